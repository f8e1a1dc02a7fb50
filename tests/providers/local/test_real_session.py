import json

import pytest
from click.testing import CliRunner

from naysay.cli.main import cli


@pytest.mark.local_model
def test_a_short_session_runs_on_the_smallest_built_in_model(database):
    flags = "--seat local/tiny --seat local/tiny --max-exchanges 2 --max-tokens 120 --headless --yes --json"
    result = CliRunner().invoke(
        cli, ["run", "--question", "Is 91 prime?", *flags.split()], catch_exceptions=False
    )

    # So small a model may ramble past its limit, which parks the session. A fault of ours fails its calls.
    assert result.exit_code in (0, 3), result.stderr
    session = json.loads(result.stdout)
    assert all(turn["outcome"] in ("ok", "truncated", "unreadable", "empty") for turn in session["turns"])
    assert any(turn["text"] for turn in session["turns"])
    assert session["usage"]["output_tokens"] > 0
    assert {row["served"] for row in database.query("SELECT served FROM calls")} == {
        "SmolLM2-135M-Instruct:q8_0"
    }
