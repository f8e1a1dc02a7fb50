from pathlib import Path

from naysay.config.session_file import load_session_file
from naysay.protocols import registry

EXAMPLE = Path(__file__).parents[3] / "examples" / "claims" / "four-day-week.toml"


def load(path, protocol=None):
    return load_session_file(
        path, registry.names(), lambda name: registry.load(name).settings_model, protocol
    )


def test_a_claims_table_is_the_protocols_and_is_passed_over_by_another():
    assert (load(EXAMPLE).settings["turns"], load(EXAMPLE).claims) == (10, [])
    assert (load(EXAMPLE, "a2acw").settings, load(EXAMPLE, "a2acw").claims) == ({}, [])


def test_a_claims_list_is_the_humans(tmp_path):
    (tmp_path / "s.toml").write_text('protocol = "claims"\nclaims = ["Mine."]')
    assert (load(tmp_path / "s.toml").claims, load(tmp_path / "s.toml").settings) == (["Mine."], {})


def test_an_earlier_graph_is_found_beside_the_session_file(tmp_path):
    (folder := tmp_path / "work").mkdir()
    (folder / "graph.json").write_text("{}")
    (folder / "s.toml").write_text('protocol = "claims"\n[claims]\ncontinues = "graph.json"')
    assert load(folder / "s.toml").settings["continues"] == str(folder / "graph.json")
