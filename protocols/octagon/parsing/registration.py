"""Parsing a registration: a seat's description of itself, under five headers."""

from pydantic import BaseModel

from naysay.protocols.octagon.parsing.lines import lines_of
from naysay.protocols.octagon.parsing.sections import Headers

_HEADERS = Headers(
    {
        "identification": r"(?:self[- ]|model )?identification",
        "what_i_bring_to_the_frontier": r"what i bring(?: to the \w+)?",
        "immediate_tool_capabilities": r"(?:immediate )?tool(?:ing)? capabilit(?:y|ies)|immediate tools",
        "recent_surprise": r"recent surprises?",
        "chain_of_thought": r"chain[- ]of[- ]thoughts?",
    }
)


class Registration(BaseModel, frozen=True):
    """Each field is named for its header. A missing section is None."""

    identification: str | None = None
    what_i_bring_to_the_frontier: str | None = None
    immediate_tool_capabilities: str | None = None
    recent_surprise: str | None = None
    chain_of_thought: str | None = None

    @property
    def gaps(self) -> list[str]:
        return [header_of(name) for name, text in self if text is None]

    def updated_with(self, later: "Registration") -> "Registration":
        return self.model_copy(update=later.model_dump(exclude_none=True))


def header_of(field: str) -> str:
    return field.replace("_", " ").upper()


def read_registration(reply: str) -> Registration:
    return Registration(**_HEADERS.read(lines_of(reply)))
