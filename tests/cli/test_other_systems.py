"""What differs on Windows, and with an old SQLite."""

import sqlite3
import sys

import pytest
from click.testing import CliRunner

from naysay.cli.main import cli
from naysay.tui.framework.editor import editor_command
from support.seats import say
from support.sessions import run, session_spec


@pytest.mark.parametrize(
    ("platform", "editor", "command"),
    [
        ("win32", r"C:\tools\ed.exe --wait", [r"C:\tools\ed.exe", "--wait"]),
        ("win32", r'"C:\Program Files\Ed\ed.exe" -n', [r"C:\Program Files\Ed\ed.exe", "-n"]),
        ("win32", r"'C:\My Tools\ed.exe' -n", [r"C:\My Tools\ed.exe", "-n"]),
        ("linux", r"/opt/my\ ed -n", ["/opt/my ed", "-n"]),
    ],
)
def test_an_editors_path_keeps_its_backslashes_on_windows(monkeypatch, platform, editor, command):
    monkeypatch.setattr("shutil.which", lambda name: None)
    with monkeypatch.context() as system:
        system.setattr(sys, "platform", platform)
        assert editor_command(editor) == command


async def test_import_reads_stdin_itself_and_opens_no_device(database):
    state = await run(database, session_spec(max_exchanges=2), lambda asked: say("So."))
    exported = CliRunner().invoke(cli, ["export", state.id, "--format", "jsonl"]).stdout
    # The runner replaces sys.stdin, and leaves /dev/stdin as it was.
    result = CliRunner().invoke(cli, ["import", "-", "--db", "other.db"], input=exported)
    assert (result.exit_code, result.stdout.strip()) == (0, state.id)


def test_an_old_sqlite_is_named(monkeypatch):
    monkeypatch.setattr(sqlite3, "sqlite_version_info", (3, 31, 1))
    monkeypatch.setattr(sqlite3, "sqlite_version", "3.31.1")
    result = CliRunner().invoke(cli, ["demo", "--headless"])
    assert result.exit_code and "needs SQLite 3.34 or later, and this Python has 3.31.1" in str(
        result.exception
    )
