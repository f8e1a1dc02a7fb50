"""Handing text to the user's own editor."""

import os
import shlex
import subprocess
import tempfile
from pathlib import Path
from typing import Any

from textual.app import App, SuspendNotSupported

from naysay.errors import UsageError
from naysay.limits import MAX_REPLY_BYTES
from naysay.text import read_text


def edit_outside(app: App[Any], text: str) -> str:
    editor = os.environ.get("VISUAL") or os.environ.get("EDITOR")
    if not editor:
        raise UsageError("No editor is named. Set $EDITOR before you start naysay, or type the text here.")
    with tempfile.TemporaryDirectory(prefix="naysay-") as folder:
        path = Path(folder, "text.md")
        path.write_text(text, encoding="utf-8")
        fault = None
        try:
            with app.suspend():
                # An error must not pass through `suspend`, which would leave the screen suspended.
                try:
                    subprocess.run([*shlex.split(editor), str(path)], check=True)
                except (OSError, ValueError, subprocess.CalledProcessError) as error:
                    fault = getattr(error, "strerror", None) or "it ended with an error"
        except SuspendNotSupported:
            fault = "this terminal cannot be handed over"
        if fault:
            raise UsageError(
                f"The editor '{editor}' gave no text: {fault}. Check $EDITOR, or type the text here."
            )
        return read_text(path, MAX_REPLY_BYTES)
