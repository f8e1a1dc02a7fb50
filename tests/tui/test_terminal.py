"""The installed command in a real pseudo-terminal."""

import signal
import sys
from contextlib import suppress

import pytest

pytest.importorskip("termios")

from support.terminal import NAYSAY, Terminal

MANUAL = [NAYSAY, "run", "--question", "Is 91 prime?", "--seat", "manual/one", "--seat", "manual/two"]


def output_to_the_end(terminal):
    with suppress(EOFError):
        terminal.watch(120)
    return terminal.seen.decode(errors="replace")


@pytest.mark.parametrize("way", ["key", "terminated", "closed"])
def test_however_the_screen_goes_the_session_is_parked(database, way):
    with Terminal([NAYSAY, "demo"], (120, 35)) as terminal:
        terminal.wait_for("streaming")
        if way == "closed":
            terminal.hang_up()
        else:
            terminal.send("\x11") if way == "key" else terminal.process.send_signal(signal.SIGTERM)
            assert f"naysay resume {database.resolve('last')}" in output_to_the_end(terminal)
        assert terminal.process.wait(120) == 3
    assert database.load(database.resolve("last")).status == "parked"


def test_a_mistake_found_behind_the_screen_is_one_message():
    with Terminal([*MANUAL, "--source", "absent.csv"], NAYSAY_DEBUG="") as terminal:
        said = output_to_the_end(terminal)
        assert terminal.process.wait() == 2
    assert "absent.csv does not exist" in said and "Traceback" not in said


def test_a_reply_is_written_in_the_users_editor(tmp_path):
    editor = tmp_path / "editor.py"
    editor.write_text("import sys; open(sys.argv[1], 'w').write('Seven times thirteen.')")
    (tmp_path / "session.toml").write_text("opening = false")
    with Terminal([*MANUAL, "session.toml"], VISUAL=f"{sys.executable} {editor}") as terminal:
        terminal.wait_for("reply by hand")
        terminal.send("be")
        terminal.wait_for("Seven times thirteen.")
        terminal.send("\x13")
        terminal.wait_for("no readable record")
