"""Ties the works that the prior-art audit names to the searches and look-ups that returned them."""

import re

from pydantic import BaseModel

from naysay.protocols.kit import State, Turn
from naysay.protocols.kit.runs import tools_for

_TOOLS = ("search_literature", "look_up_work")
# How those tools list a work: a citation that ends in its identifier, then indented lines.
_LISTED = re.compile(r"^(?:\d+\. )?(\S.* (?:doi|arXiv):(\S+))$(\n   RETRACTED)?", re.M)


class FoundWork(BaseModel):
    """A work as a literature service gave it. Whether it anticipates the claim is the seat's opinion."""

    citation: str
    tool_call: str
    retracted: bool = False


def can_search(state: State, letter: str) -> bool:
    return any(tool.name in _TOOLS for tool in tools_for(state, state.seats[letter], by_default=True))


def found_work(state: State, named: str) -> FoundWork | None:
    """Return the work whose DOI or arXiv id is in `named`, if a tool call of this session returned it."""
    matches = [
        FoundWork(citation=citation, tool_call=call.id, retracted=bool(retracted))
        for call in state.tool_calls.values()
        if call.tool in _TOOLS and call.status == "ok"
        for citation, identifier, retracted in _LISTED.findall(call.output)
        if re.search(rf"(?<!\d){re.escape(identifier)}(?:v\d+)?(?![./-]?\w)", named, re.I)
    ]
    # Only one of the services may know of a retraction.
    return max(matches, key=lambda work: work.retracted, default=None)


def coverage(state: State, turns: list[Turn]) -> str:
    """Say whether these turns reached the literature, so that finding nothing is not taken for novelty."""
    ids = {turn.id for turn in turns}
    calls = [call for call in state.tool_calls.values() if call.tool in _TOOLS and call.turn in ids]
    if not calls:
        return "The literature was not searched." if state.settings.literature else ""
    answered = ", ".join(call.id for call in calls if call.status == "ok")
    others = ", ".join(call.id for call in calls if call.status != "ok")
    if not answered:
        return f"The literature was not checked: {others} failed or did not run."
    return f"The literature was consulted in {answered}." + (f" Not checked: {others}." if others else "")
