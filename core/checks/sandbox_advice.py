"""How to get a working bubblewrap on this Linux system."""

import shutil
from contextlib import suppress
from pathlib import Path

_INSTALLERS = {
    "apt": "apt install",
    "dnf": "dnf install",
    "pacman": "pacman -S",
    "zypper": "zypper install",
    "apk": "apk add",
}
_APPARMOR_SWITCH = Path("/proc/sys/kernel/apparmor_restrict_unprivileged_userns")
_LOAD_PROFILE = (
    "sudo apt install apparmor-profiles"
    " && sudo cp /usr/share/apparmor/extra-profiles/bwrap-userns-restrict /etc/apparmor.d/"
    " && sudo apparmor_parser -r /etc/apparmor.d/bwrap-userns-restrict"
)


def to_install() -> str:
    for manager, command in _INSTALLERS.items():
        if shutil.which(manager):
            return f"Install bubblewrap: `sudo {command} bubblewrap`."
    return "Install bubblewrap with your system's package manager."


def to_repair(problem: str) -> str:
    opening = f"bubblewrap is installed but does not work here ({problem})."
    with suppress(OSError):
        if _APPARMOR_SWITCH.read_text().strip() == "1":
            return f"{opening} On Ubuntu 24.04, AppArmor blocks it until you run: `{_LOAD_PROFILE}`."
    return (
        f"{opening} It needs user namespaces: allow them with sysctl (user.max_user_namespaces), "
        "or in the container's security options."
    )
