"""The desktop's clipboard, for terminals that ignore a request to copy (macOS Terminal, GNOME's)."""

import os
import shutil
import subprocess
from contextlib import suppress

# Each program, with the variable that shows its desktop to be there.
_PROGRAMS = (
    (("pbcopy",), "HOME"),
    (("wl-copy",), "WAYLAND_DISPLAY"),
    (("xclip", "-selection", "clipboard"), "DISPLAY"),
    (("xsel", "--clipboard", "--input"), "DISPLAY"),
)


def copy_on_desktop(text: str) -> None:
    for command, variable in _PROGRAMS:
        if os.environ.get(variable) and shutil.which(command[0]):
            with suppress(OSError, subprocess.SubprocessError):
                quiet = subprocess.DEVNULL
                subprocess.run(
                    command, input=text.encode(), stdout=quiet, stderr=quiet, timeout=2, check=True
                )
                return
