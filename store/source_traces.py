"""Where a source's content can be in a session, outside the source itself, and what is known not to be it."""

from collections.abc import Iterator
from typing import Any

from naysay.session import events as e
from naysay.session.state import Check, State

OF_FINDING = ("quote", "sentence", "problem", "expected")
# The record whose options are sentences of a draft.
PICKS = "Picks"


def server_echoes(state: State) -> set[str]:
    """The messages of the errors in which a server may repeat part of the request."""
    faults = (call.reply.fault for call in state.calls.values() if call.reply and call.reply.fault)
    return {fault.message for fault in faults if fault.kind in ("request", "overflow", "server")}


def headings(state: State) -> list[str]:
    """The names of places that quote a heading, longest first."""
    labels = {region.label for source in state.sources.values() for region in source.regions}
    return sorted((label for label in labels if "“" in label), key=len, reverse=True)


def may_hold_source_text(check: Check) -> bool:
    """Code may read sources that its result does not list. A quotation that was found is source text."""
    result = check.result
    return result is not None and (
        check.kind == "code" or (check.kind, result.outcome) == ("quote", "passed")
    )


def read_from_drafts(state: State) -> list[str]:
    """What the checks of a draft found in it, and the sentences of it that small seats had to pick from."""
    checks = state.draft_checks or e.DraftChecked()
    found = [getattr(finding, name) for finding in checks.findings for name in OF_FINDING]
    schemas = (
        spec.schema for turn in state.turns.values() if (spec := turn.record_spec) and spec.name == PICKS
    )
    return [
        *checks.remarks,
        *found,
        *(text for schema in schemas for text in _strings(schema) if " " in text),
    ]


def _strings(value: Any) -> Iterator[str]:
    if isinstance(value, str):
        yield value
    elif isinstance(value, dict | list):
        for item in value.values() if isinstance(value, dict) else value:
            yield from _strings(item)


def authored(state: State) -> set[str]:
    """Whole texts that a seat or the user wrote, or that name something."""
    texts = {state.start.question, *state.sources}
    for turn in state.turns.values():
        texts.update([turn.text, *_strings(turn.record)])
    for claim in state.claims.values():
        texts.add(claim.text)
    for check in state.checks.values():
        texts.update([check.body, check.against, check.tests or ""])
    return {text.strip() for text in texts}
