import json
from pathlib import Path

import pytest

import naysay as api
from naysay.cli.mcp_server.limits import Limits
from naysay.errors import UsageError
from support.commands import naysay
from support.reviews import CAUSAL, DRAFT, FIRST_READS, SOUND, WRONG_P
from support.seats import say
from support.servers import ModelServer, Say


@pytest.fixture
def seats():
    """Two seats on loopback, which raise the same points in their first read and then say little."""

    def respond(call):
        return Say(
            say("Read.", **FIRST_READS["B"]) if "Read it alone" in call.prompt else say("Hm.", claims=[])
        )

    Path("draft.md").write_text(DRAFT)
    Path("delays.csv").write_text("before,after\n40,30\n")
    with ModelServer(respond) as server:
        yield [{"model": f"compat/{name}", "base_url": f"{server.url}/v1"} for name in ("one", "two")]


def test_a_headless_review_parks_at_its_docket_and_goes_on_after_decide(database, seats):
    tables = (f'[[seats]]\nmodel = "{seat["model"]}"\nbase_url = "{seat["base_url"]}"\n' for seat in seats)
    Path("seats.toml").write_text("".join(tables))
    parked = naysay("review", "draft.md", "delays.csv", "--session", "seats.toml")
    assert parked.exit_code == 3 and "[x] D2 major fault" in parked.stdout and WRONG_P in parked.stdout
    naysay("decide", "last", "pick", "--text", "2")
    ended = naysay("resume", "last")
    assert ended.exit_code == 0 and ended.stdout.startswith("Review of draft.md\n\nThe draft has 2 problems")
    shown = json.loads(naysay("show", "last", "--json").stdout)
    assert [problem["quote"] for problem in shown["review"]["problems"]] == [WRONG_P, CAUSAL]
    assert [source["role"] for source in shown["sources"]] == ["subject", "evidence"]


def test_the_python_api_reviews_a_draft(database, seats):
    options = {"seats": seats, "on_escalation": "approve", "settings": {"max_items": 1}, "claims": [SOUND]}
    review = api.review("draft.md", Path("delays.csv"), **options).to_dict()["review"]
    assert [problem["basis"] for problem in review["problems"]] == ["evidence", "opinion"]
    assert SOUND in [row["text"] for row in review["untested"]]
    with pytest.raises(UsageError, match="takes no 'protocol'"):
        api.review("draft.md", protocol="panel")


def test_the_mcp_server_reviews_a_draft_whatever_the_users_own_protocol():
    Path("draft.md").write_text(DRAFT)
    Path("own.toml").write_text('protocol = "panel"\nseats = ["script/demo", "script/demo"]\n')
    spec = Limits(Path("own.toml"), None, None).spec("", "", "draft.md", [])
    assert (spec.protocol, spec.settings["review"]) == ("a2acw", True)
