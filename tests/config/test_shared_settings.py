import pytest

from naysay.config.session_spec import build_spec


@pytest.mark.parametrize(("protocol", "settings"), [("a2acw", {"opening": False}), ("panel", {})])
def test_a_file_that_turns_the_opening_off_runs_under_any_protocol(tmp_path, protocol, settings):
    (tmp_path / "session.toml").write_text('question = "Why?"\nopening = false\n')
    assert build_spec(tmp_path / "session.toml", protocol=protocol).settings == settings
