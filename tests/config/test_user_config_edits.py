import pytest

from naysay.config.models import Price, SeatSpec
from naysay.config.user_config import Roster, load_user_config
from naysay.config.user_config_edits import save_roster, save_theme
from naysay.errors import UsageError
from naysay.paths import config_path

FULL = SeatSpec(
    model="openai/gpt-5", price=Price(input=1, output=2), persona='A "é"\nb', extra={"a": {"b": [1]}}
)
ROSTER = Roster(seats=[SeatSpec(model="local/tiny"), FULL], hub=FULL)
LAYOUTS = {
    "empty": "# First\n",
    "tables": '# First\nTheme = "dark" # Second\n[[seats]]\nmodel = "local/small"\n# Third\n[keys]\nx = "P"',
    "rosters": '[Rosters.old] # First\nseats = ["local/small"]\n[keys]\n[Rosters.b]\nseats = ["local/tiny"]',
    "same name": '[rosters.My_Lab] # First\nhub = "local/small"\nseats = ["local/small"]\n# Second\n[keys]\n',
    "seat tables": '# First\n[[rosters."my lab".seats]]\nmodel = "local/small"\n[keys]\n',
    "inline": 'rosters = { old = { seats = ["local/small"] } } # First\n',
}


def configure(data):
    config_path().parent.mkdir()
    config_path().write_bytes(data)


@pytest.mark.parametrize(
    ("encoding", "newline"), [("utf-8", "\n"), ("utf-8-sig", "\r\n"), ("utf-16", "\r\n")]
)
@pytest.mark.parametrize("layout", LAYOUTS)
def test_saving_changes_nothing_else_and_keeps_every_comment(layout, encoding, newline):
    configure(LAYOUTS[layout].replace("\n", newline).encode(encoding))
    before = load_user_config()
    save_roster("my lab", ROSTER)
    save_theme("light")
    after, text = load_user_config(), config_path().read_bytes().decode()
    assert (after.roster("my lab").model_dump(), after.theme) == (ROSTER.model_dump(), "light")
    assert (after.seats, after.keys, after.budget_usd) == (before.seats, before.keys, before.budget_usd)
    assert all(after.rosters[name] == before.rosters[name] for name in {"old", "b"} & before.rosters.keys())
    assert all(f"# {word}" in text for word in ("First", "Second", "Third") if word in LAYOUTS[layout])
    assert text.count("\n") == text.count(newline)


@pytest.mark.parametrize(
    "text",
    [b'rosters.old.seats = ["local/small"]\nbudget_usd = 2', b'[rosters.a]\nseats = [\n# Why\n"local/tiny"]'],
)
def test_an_edit_that_would_lose_a_setting_or_a_comment_is_refused(text):
    configure(text)
    with pytest.raises(UsageError, match="Edit it by hand"):
        save_roster("a", ROSTER)
    assert config_path().read_bytes() == text


def test_a_config_with_a_mistake_is_left_as_it_is():
    configure(b'thme = "dark"')
    with pytest.raises(UsageError, match=r"Nothing was saved.*thme"):
        save_theme("light")
    assert config_path().read_bytes() == b'thme = "dark"'
