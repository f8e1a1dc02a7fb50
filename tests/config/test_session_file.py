import codecs

import pytest
from pydantic import Field

from naysay.config.models import SeatSpec, Settings, Tier
from naysay.config.session_file import load_session_file
from naysay.config.user_config import load_user_config
from naysay.errors import UsageError
from naysay.formats.toml_file import check_table
from naysay.paths import config_path

CLEAN = """\
protocol = "panel"
question = \"\"\"Did the café's
[cameras] = work?\"\"\"
sources = ["data/crashes.csv"]  # [evidence]

[[seats]]
model = "openai/one"

[[seats]]
model = "ollama/two:8b"
tier = "light"
price = { input = 1.0, output = 5.0 }

[panel]
max_rounds = 2

[panel.tiers]
frontier = [
  "openai/three",
  { model = "openai/four", lab = "acme" },
]
"""


class PanelSettings(Settings):
    max_rounds: int = 3
    tiers: dict[Tier, list[SeatSpec]] = Field(default_factory=dict)


@pytest.fixture
def load(tmp_path):
    def load(text, protocol=None):
        path = tmp_path / "study" / "s.toml"
        path.parent.mkdir(exist_ok=True)
        path.write_bytes(text if isinstance(text, bytes) else text.encode())
        return load_session_file(path, ["a2acw", "panel"], {"panel": PanelSettings}.get, protocol)

    return load


def configure(text):
    config_path().parent.mkdir(exist_ok=True)
    config_path().write_text(text)


@pytest.mark.parametrize(
    "saved",
    [
        codecs.BOM_UTF8 + CLEAN.encode(),
        CLEAN.replace("\n", "\r\n").encode("utf-16"),
        CLEAN.encode("cp1252"),
        CLEAN.replace("panel", "Panel").replace("model", "MODEL").replace("light", "Light"),
        CLEAN.replace("max_rounds", "max-rounds").replace("frontier", "Frontier").replace("openai", "OpenAI"),
        CLEAN.replace('["data/crashes.csv"]', r"'data\crashes.csv'"),
        "```toml\n" + CLEAN.replace("tier =", "tier\xa0=") + "```\n",
    ],
    ids=["bom", "utf-16", "cp1252", "case", "spelling", "windows path", "pasted"],
)
def test_a_file_reads_the_same_however_it_was_saved(load, saved):
    assert load(saved) == load(CLEAN)


@pytest.mark.parametrize(
    ("old", "new", "says"),
    [
        ("sources", "sorces", "line 4: 'sorces' is not a known key. Did you mean 'sources'?"),
        ('"panel"', '"pannel"', "line 1: There is no protocol 'pannel'. Did you mean 'panel'?"),
        ("[panel]", "[panl]", "line 14: 'panl' is not a known key. Did you mean 'panel'?"),
        (
            "max_rounds",
            "max_round",
            "line 15: 'panel.max_round' is not a known key. Did you mean 'max_rounds'?",
        ),
        ("= 2", '= "two"', "line 15: 'panel.max_rounds' must be a whole number."),
        ("= 2", "= true", "line 15: 'panel.max_rounds' must be a whole number."),
        ('"light"', '"lite"', "line 11: 'seats.tier' cannot be 'lite'. Did you mean 'light'?"),
        ("output", "ouput", "line 12: 'seats.price.ouput' is not a known key. Did you mean 'output'?"),
        ("5.0", "-5.0", "line 12: 'seats.price.output' must be greater than or equal to 0."),
        ("5.0", "nan", "line 12: 'seats.price.output' must be a finite number."),
        ("lab =", "labb =", "line 20: 'panel.tiers.frontier.labb' is not a known key. Did you mean 'lab'?"),
        ("openai/three", "opnai/three", "line 19: 'opnai/three' is not provider/model"),
        ('model = "ollama/two:8b"', "", "line 9: 'seats.model' is missing."),
        ('tier = "light"', "seed = 1", "line 11: 'seats.seed' does not belong in this table."),
        ('tier = "light"', 'Model = "a/b"', "'seats.Model' is given twice"),
        ('"light"', "light", "line 11: this is not valid TOML (Invalid value). Put text between quotation"),
        ('"light"', "“light”", "Use straight quotation marks"),
        ("data/", "data\\", "Write a path with forward slashes"),
        ('tier = "light"', "extra = " + "{a=" * 70 + "1" + "}" * 70, "past the limit of 64"),
        ('tier = "light"', "extra = " + "[" * 5000 + "]" * 5000, "past the limit of 64"),
        (CLEAN, "", "is empty"),
    ],
    ids=lambda value: value[:20],
)
def test_a_mistake_gets_its_place_cause_and_nearest_spelling(load, old, new, says):
    with pytest.raises(UsageError, match=r"s\.toml") as raised:
        load(CLEAN.replace(old, new))
    assert says in str(raised.value)


def test_a_key_in_the_file_is_not_repeated(load):
    with pytest.raises(UsageError, match="api_key_env") as raised:
        load(CLEAN.replace('tier = "light"', 'api_key = "hush-hush"'))
    assert "hush" not in str(raised.value)


def test_paths_are_relative_to_the_file(load, tmp_path):
    spec = load(
        'seats = ["script/a.toml", "local/tiny"]\nsubject = "d.pdf"\nprompts = "p"\n'
        'sandbox.python = ".venv/bin/python"'
    )
    folder = tmp_path / "study"
    assert [seat.model for seat in spec.seats] == [f"script/{folder}/a.toml", "local/tiny"]
    assert (spec.subject, spec.prompts) == ([f"{folder}/d.pdf"], f"{folder}/p")
    assert spec.settings == {"sandbox": {"python": f"{folder}/.venv/bin/python"}}


def test_shared_settings_fold_into_the_table_of_the_protocol_that_runs(load):
    text = 'health = "Enforce"\n' + CLEAN + "[a2acw]\nwindow = 5\n"
    assert load(text).settings.keys() == {"health", "max_rounds", "tiers"}
    assert load(text, "A2ACW").settings == {"health": "enforce", "window": 5}
    with pytest.raises(UsageError, match=r"line 1: 'health' is also set in \[a2acw\]"):
        load(text + 'health = "advise"', "a2acw")


def test_a_roster_comes_from_the_user_config(load):
    configure('[rosters]\nquick = ["local/tiny"]\n[rosters.Big]\nseats = ["xai/a", "xai/b"]\nhub = "xai/c"')
    spec = load('roster = "big"')
    assert [seat.model for seat in (*spec.seats, spec.hub)] == ["xai/a", "xai/b", "xai/c"]
    with pytest.raises(UsageError, match=r"line 1: There is no roster 'quik'.*Did you mean 'quick'"):
        load('roster = "quik"')


def test_the_user_config_is_optional_and_strict():
    assert load_user_config().seats == []
    configure('Theme = "light"\n[keys]\npause = "p"')
    assert (load_user_config().theme, load_user_config().keys) == ("light", {"pause": "p"})
    configure('\nthem = "light"')
    with pytest.raises(UsageError, match=r"config\.toml, line 2: 'them' .* 'theme'"):
        load_user_config()


def test_a_table_from_elsewhere_is_checked_under_its_own_name():
    assert check_table(Settings, {"Window": 5, "embedder": None}, "[a2acw]").window == 5
    with pytest.raises(UsageError, match=r"\[a2acw\]: 'weights.af' .* 'afr'"):
        check_table(Settings, {"weights": {"af": 1}}, "[a2acw]")
