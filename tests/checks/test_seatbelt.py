"""No Mac is at hand, so these test the self-test and its use, with stand-ins for sandbox-exec."""

import os
import sys
from pathlib import Path

import pytest

from naysay.checks import sandbox, sandbox_advice, seatbelt
from naysay.cli.diagnosis import _sandbox


@pytest.fixture
def macos(monkeypatch, tmp_path):
    """Install a shell script as sandbox-exec. It is given the command that follows the options."""

    def install(script):
        program = tmp_path / "bin" / "sandbox-exec"
        program.parent.mkdir()
        if script:
            program.write_text(
                f'#!/bin/sh\nwhile [ "$1" = -p ] || [ "$1" = -D ]; do shift 2; done\n{script}\n'
            )
            program.chmod(0o755)
        monkeypatch.setenv("PATH", f"{program.parent}{os.pathsep}{os.defpath}")
        monkeypatch.setattr(sandbox, "_on_macos", lambda: True)
        monkeypatch.setattr(sandbox, "_obstacle", sandbox._obstacle.__wrapped__)

    if sys.platform != "linux":
        pytest.skip("stands in for macOS on Linux")
    return install


@pytest.mark.parametrize(
    ("script", "why"),
    [
        ('exec "$@"', "code could write a file and read a file and open a connection outside it"),
        ("echo sandbox_apply: Operation not permitted >&2; exit 71", "sandbox_apply"),
        ("exit 0", "Python did not start"),
        (None, "could not be started"),
    ],
)
def test_a_sandbox_that_fails_its_test_runs_no_code(macos, script, why):
    macos(script)
    assert sandbox.run_code("print(1)").ending == "not_run"
    diagnosis = _sandbox()
    assert diagnosis.status == "absent" and why in diagnosis.advice and "WSL" not in diagnosis.advice


@pytest.mark.skipif(not sandbox.available(), reason="needs a sandbox")
def test_a_sandbox_that_holds_passes_the_test():
    assert seatbelt.self_test(sandbox._probe) is None


def test_no_path_is_written_into_the_profile(tmp_path):
    scratch = tmp_path / 'a") (allow default) ("'
    _, _, profile, *definitions = seatbelt.wrap(Path(sys.executable), scratch, [tmp_path / "lib"])
    assert "allow default" not in profile and "network" not in profile
    assert profile.count("(") == profile.count(")")
    parameters = dict(each.split("=", 1) for each in definitions[1::2])
    assert parameters["SCRATCH"] == str(scratch) and str(tmp_path / "lib") in parameters.values()
    assert all(f'(param "{name}")' in profile for name in parameters)


@pytest.mark.parametrize(("switch", "advice"), [("1\n", "apparmor_parser -r"), ("0\n", "user namespaces")])
def test_a_blocked_bubblewrap_gets_the_advice_for_its_cause(tmp_path, monkeypatch, switch, advice):
    (tmp_path / "switch").write_text(switch)
    monkeypatch.setattr(sandbox_advice, "_APPARMOR_SWITCH", tmp_path / "switch")
    assert advice in sandbox_advice.to_repair("setting up uid map: Permission denied")


def test_the_install_command_is_this_systems(monkeypatch):
    monkeypatch.setattr("shutil.which", lambda name: name == "pacman")
    assert "sudo pacman -S bubblewrap" in sandbox_advice.to_install()
