"""Noticing that a session's folder of prompt templates is gone, so that the built-in ones stand in."""

from pathlib import Path

from pydantic import BaseModel

from naysay.protocols.kit import Shelf, State, Step


class LostTemplates(BaseModel):
    # The last event before the folder was first found to be gone.
    after: int


LOST_TEMPLATES = Shelf("lost_templates", LostTemplates)


def warning(state: State) -> str | None:
    folder = state.start.prompts
    if not folder or state.over:
        return None
    if any(any(place.glob("*.j2")) for place in (Path(folder), Path(folder, state.protocol))):
        return None
    return (
        f"The prompts folder {folder} is gone or holds no template, so the built-in prompts are used from "
        "here on, and the report will say so."
    )


def record(step: Step) -> list[str]:
    """Log the loss, the first time that it is seen. Returns what to tell the user."""
    said = warning(step.state)
    if said and not LOST_TEMPLATES.get(step.state):
        LOST_TEMPLATES.put(step, LostTemplates(after=step.state.seq))
    return [said] if said else []
