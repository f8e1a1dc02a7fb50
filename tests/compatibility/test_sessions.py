"""Sessions under the first release's prompt overrides: each is used, and the results keep their shape."""

import json
import re
from pathlib import Path

import pytest

import naysay
from naysay.paths import config_folder
from support.surface import session_surface
from support.template_tour import SESSIONS

FIRST_RELEASE = Path(__file__).with_name("first_release")
FROZEN = json.loads((FIRST_RELEASE / "surface.json").read_text())
# The folder that holds each protocol's templates.
FOLDERS = {name: name for name in ("a2acw", "panel", "octagon", "claims")}
FOLDERS |= dict.fromkeys(("single", "matched", "audit"), "baseline")


def install_overrides(protocol):
    """Copy each template to the user's folder, marked, and made to fail if a variable is missing."""
    folder = config_folder() / "prompts" / protocol
    folder.mkdir(parents=True)
    for owner in ("kit", FOLDERS[protocol]):
        for path in (FIRST_RELEASE / "prompts" / owner).glob("*.j2"):
            variables = FROZEN["template_variables"].get(f"{protocol}/{path.name}", [])
            uses = "".join(f"{{% if {name} %}}{{% endif %}}" for name in variables)
            marked = f"(override {owner}/{path.name})\n{uses}\n{path.read_text('utf-8')}"
            (folder / path.name).write_text(marked, "utf-8")


@pytest.mark.parametrize("folder", sorted(set(FOLDERS.values())))
async def test_every_override_reaches_a_seat_and_no_key_or_attribute_is_gone(database, tmp_path, folder):
    protocols = [protocol for protocol in FOLDERS if FOLDERS[protocol] == folder]
    for protocol in protocols:
        install_overrides(protocol)
    used, keys, attributes = set(), set(), set()
    for name, play in SESSIONS.items():
        if name.split()[0] in protocols:
            state = await play(database, tmp_path)
            assert state.status != "failed", name
            prompts = [item.prompt for item in (*state.turns.values(), *state.calls.values()) if item.prompt]
            used.update(*(re.findall(r"\(override (.*?)\)", prompt.text) for prompt in prompts))
            found = session_surface(naysay.open_recording(state.id))
            keys |= found[0]
            attributes |= found[1]

    # A2ACW is the protocol that uses every shared template and fills every part of the state.
    owners = [folder, "kit"] if folder == "a2acw" else [folder]
    templates = {f"{o}/{path.name}" for o in owners for path in (FIRST_RELEASE / "prompts" / o).iterdir()}
    assert sorted(templates - used) == []
    assert [key for key in FROZEN["json_keys"] if key.split(".")[0] in protocols and key not in keys] == []
    if folder == "a2acw":
        assert sorted(set(FROZEN["state_attributes"]) - attributes) == []
