"""Handing text to the user's own editor."""

import asyncio
import os
import shlex
import shutil
import sys
import tempfile
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from naysay.errors import UsageError
from naysay.formats.text_file import read_text
from naysay.limits import MAX_REPLY_BYTES


def editor_command(editor: str) -> list[str]:
    """The program and its arguments. On Windows a backslash separates folders, and escapes nothing."""
    # A path with spaces in it often comes unquoted.
    if program := shutil.which(editor):
        return [program]
    words = shlex.shlex(editor, posix=True)
    words.whitespace_split, words.commenters = True, ""
    words.escape = "" if sys.platform == "win32" else "\\"
    program, *arguments = list(words) or [editor]
    return [shutil.which(program) or program, *arguments]


async def edit_outside(app: App[Any], text: str) -> str:
    """Suspend the screen, open the text in $EDITOR, and return the result. Background tasks go on."""
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise UsageError("No editor is named. Set $EDITOR before you start naysay, or type the text here.")
    with tempfile.TemporaryDirectory(prefix="naysay-") as folder:
        path = Path(folder, "text.md")
        path.write_text(text, encoding="utf-8")
        # Closed by hand, since an error that passed through `suspend` would leave the screen suspended.
        away = ExitStack()
        try:
            away.enter_context(app.suspend())
            away.enter_context(app.batch_update())
            process = await asyncio.create_subprocess_exec(*editor_command(editor), path)
            fault = "it ended with an error" if await process.wait() else None
        except SuspendNotSupported:
            fault = "this terminal cannot be handed over"
        except (OSError, ValueError) as error:
            fault = getattr(error, "strerror", None) or str(error)
        finally:
            away.close()
        if fault:
            raise UsageError(
                f"The editor '{editor}' gave no text: {fault}. Check $EDITOR, or type the text here."
            )
        return read_text(path, MAX_REPLY_BYTES)
