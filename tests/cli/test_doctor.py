import json
import socket

from naysay.checks import sandbox
from naysay.paths import config_path
from naysay.providers.catalog import discovery
from naysay.providers.catalog.presets import PRESETS
from support.commands import naysay
from support.servers import ModelServer


def doctor(*flags):
    return naysay("doctor", *flags)


def findings(*flags):
    return {finding["name"]: finding for finding in json.loads(doctor("--json", *flags).stdout)["findings"]}


def test_a_fresh_machine_has_no_problem_and_is_left_as_it_was(tmp_path):
    result = doctor()
    assert result.exit_code == 0
    assert "Set OPENAI_API_KEY" in result.stdout
    assert "downloads 0.7 GB" in result.stdout
    assert list(tmp_path.iterdir()) == []


def test_a_key_is_named_and_never_shown(tmp_path):
    (tmp_path / ".env").write_text("GROQ_API_KEY=hush-hush-hush")
    assert findings()["groq"]["status"] == "ok"
    assert "hush" not in doctor().stdout + doctor("--json").stdout


def test_a_server_is_listed_with_its_models_and_a_dead_one_is_a_problem(monkeypatch):
    monkeypatch.setattr(discovery, "PRESETS", {name: PRESETS[name] for name in ("vllm", "lmstudio")})
    monkeypatch.delenv("NAYSAY_DISCOVER")
    with ModelServer(models=["m"]) as server, socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        seat = server.seat("vllm")
        monkeypatch.setenv("VLLM_BASE_URL", seat.base_url)
        monkeypatch.setenv("LMSTUDIO_BASE_URL", f"http://127.0.0.1:{closed.getsockname()[1]}/v1")
        found = findings()
    assert seat.model in found["vllm"]["models"]
    assert found["lmstudio"]["status"] == "problem"


def test_each_problem_is_reported_with_the_others(tmp_path, monkeypatch):
    monkeypatch.setattr(sandbox, "_obstacle", lambda: "Install bubblewrap.")
    (tmp_path / "naysay.db").write_text("not a database at all")
    config_path().parent.mkdir()
    config_path().write_text('seat = "local/tiny"')
    found = findings()
    assert found["sandbox"]["advice"] == "Install bubblewrap."
    assert "not a naysay database" in found["database"]["detail"]
    assert "Did you mean 'seats'" in found["config"]["detail"]
    assert (doctor().exit_code, doctor().stdout.splitlines()[-1]) == (1, "2 problems, marked ✗.")


def test_a_default_seat_without_its_key_is_a_problem():
    config_path().parent.mkdir()
    config_path().write_text('seats = ["xai/one"]')
    assert "XAI_API_KEY is not set" in findings()["config"]["detail"]
