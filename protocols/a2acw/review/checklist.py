"""A review's docket as a checklist, for the moderator to tick, edit and order."""

import re
from collections.abc import Sequence

from naysay.errors import UsageError
from naysay.health import offers
from naysay.protocols.a2acw.actions import A2ACWAction
from naysay.protocols.a2acw.review import docket, items, merging
from naysay.protocols.a2acw.review.items import DOCKET, Entries, Entry, Item
from naysay.protocols.kit import HUMAN, Choice, Offer, State, Step
from naysay.session import events as e
from naysay.text import count_of, one_line

TRIGGER = "docket"
# "[x] D3 claim | quotation". Any of it may be left out.
_LINE = re.compile(
    r"\s*(?:[-*•]\s+|\d{1,3}[.)]\s+)?(?:\[(?P<box>[^\]]?)\]\s*)?(?:(?P<id>D\d+)(?:[.:]?\s+|$))?(?P<rest>.*)",
    re.IGNORECASE,
)
_NUMBERS = re.compile(r"D?(\d{1,4})(?:[-–]D?(\d{1,4}))?", re.IGNORECASE)
_TRY_TICKED = Offer(
    "Put the ticked items on trial",
    Choice(A2ACWAction.ACCEPT_DOCKET),
    effect="Each costs about one turn from every seat, unless it is already checked.",
)


def offer(step: Step) -> bool:
    """Log the merged docket and stop for the moderator, once. Return whether it stopped."""
    state = step.state
    if state.last_escalation(TRIGGER):
        return False
    DOCKET.put(step, Entries(entries=items.proposed(state, merging.groups(state))))
    listed = items.on_docket(state)
    text = listing([item.entry for item in listed], listed)
    edit = Offer(
        "Tick, edit and order the list", Choice(A2ACWAction.EDIT_DOCKET, text=text), ("text",), False
    )
    if not (listed or state.human_claims):
        detail = "No seat raised anything. Write the claims to put on trial, one a line, or end."
        step.escalate(
            TRIGGER,
            "The docket is empty",
            detail,
            recommended=offers.END,
            offers=[edit],
            question="Is there a claim of your own to test?",
        )
        return True
    ticked = sum(item.entry.ticked for item in listed)
    step.escalate(
        TRIGGER,
        f"The docket has {count_of(len(listed), 'item')}, and {ticked} ticked",
        "\n".join(filter(None, [*(_described(state, item) for item in listed), merging.account(state)])),
        recommended=_TRY_TICKED,
        offers=[
            edit,
            Offer("Try only these, in order, as in “3 1 5-7”", Choice(A2ACWAction.PICK), ("text",), False),
            Offer("Run the three audits, then the trial", Choice(A2ACWAction.ACCEPT_AND_AUDIT)),
        ],
        question="Which of these points are worth testing?",
    )
    return True


def is_waiting(state: State) -> bool:
    """Whether a review's docket waits for the moderator."""
    return DOCKET.get(state) is not None and any(each.trigger == TRIGGER for each in state.waiting_on)


def _described(state: State, item: Item) -> str:
    label = " ".join(filter(None, (item.severity, item.kind)))
    place = item.place or (docket.NOT_IN_DRAFT if item.quotation else "")
    box, said = "x" if item.entry.ticked else " ", one_line(item.problem or item.text, 300)
    return f"[{box}] {item.id} {label}, {items.support(state, item)}: {said}" + (
        f" ({place})" if place else ""
    )


def listing(entries: Sequence[Entry], listed: Sequence[Item]) -> str:
    """The entries as lines that `edit` takes. `listed` has the words of those that were not edited."""
    texts = {item.id: item.text for item in listed}
    return "\n".join(
        f"[{'x' if entry.ticked else ' '}] {entry.id if entry.id in texts else ''} "
        + _in_a_line(entry.text or texts[entry.id])
        for entry in entries
    )


def _in_a_line(text: str) -> str:
    return " ".join(text.replace(docket.SEPARATOR, " / ").split())


def accept(step: Step, choice: Choice) -> None:
    """Apply the moderator's choice, and enter each ticked item as a claim. A finding needs no trial."""
    state = step.state
    listed = items.on_docket(state)
    if choice.action == A2ACWAction.PICK:
        entries = _picked(listed, choice.text or "")
    else:
        entries = _edited(state, listed, choice.text) if choice.text else [item.entry for item in listed]
    if not (any(entry.ticked for entry in entries) or state.human_claims):
        raise UsageError("Nothing is ticked. Tick an item, or end the session to have the report as it is.")
    claimed = []
    for item in items.resolved(state, entries):
        id = state.claims.next_id("C") if item.entry.ticked and not item.finding else None
        if id:
            place = item.place or (docket.NOT_IN_DRAFT if item.quotation else "")
            step.emit(
                e.ClaimMade(
                    id=id, seat=HUMAN, text=item.text, origin="human", quotation=item.quotation, place=place
                )
            )
        claimed.append(item.entry.model_copy(update={"claim": id}))
    DOCKET.put(step, Entries(entries=claimed))


def _picked(listed: Sequence[Item], text: str) -> list[Entry]:
    """The items named, ticked and in that order. Findings stay ticked, as they take no turn."""
    known, ids = {item.id: item.entry for item in listed}, []
    for word in re.findall(r"[^\s,;]+", re.sub(r"\s*([-–])\s*", r"\1", text)):
        found = _NUMBERS.fullmatch(word)
        named = [f"D{n}" for n in range(int(found[1]), int(found[2] or found[1]) + 1)] if found else []
        if not named or not known.keys() >= set(named):
            raise _unknown(word, listed)
        ids += named
    if not ids:
        raise _unknown(text, listed)
    first = [item.id for item in listed if item.finding and item.id not in ids]
    ticked = [known.pop(id).model_copy(update={"ticked": True}) for id in dict.fromkeys([*first, *ids])]
    return ticked + [entry.model_copy(update={"ticked": False}) for entry in known.values()]


def _edited(state: State, listed: Sequence[Item], text: str) -> list[Entry]:
    """The entries in the order of the lines. A line with no id is new, unless it repeats an item."""
    known, entries = {item.id: item for item in listed}, dict[str, Entry]()
    by_text = {_in_a_line(item.text): item.id for item in reversed(listed)}
    for line in filter(None, map(_LINE.fullmatch, text.splitlines())):
        words, _, quotation = (" ".join(part.split()) for part in line["rest"].partition(docket.SEPARATOR))
        id = (line["id"] or "").upper() or by_text.get(words, "")
        if not (id or words):
            continue
        if line["id"] and id not in known:
            raise _unknown(id, listed)
        if line["id"] and id in entries:
            raise UsageError(f"{id} is listed twice. Keep one of its lines.")
        item = known.get(id) or Item(Entry(id=f"D{len({*known, *entries}) + 1}"))
        changes: dict[str, object] = {"ticked": line["box"] is None or bool(line["box"].strip())}
        if not item.finding and words not in ("", _in_a_line(item.text)):
            changes["text"] = words
        if not item.finding and (quotation or not item.points):
            place = docket.locate(state, quotation or words)
            changes |= {"quotation": quotation or (words if place else ""), "place": place}
        entries[item.id] = item.entry.model_copy(update=changes)
    left_out = [item for item in listed if item.id not in entries]
    return [
        *(item.entry for item in left_out if item.finding),
        *entries.values(),
        *(item.entry.model_copy(update={"ticked": False}) for item in left_out if not item.finding),
    ]


def _unknown(word: str, listed: Sequence[Item]) -> UsageError:
    return UsageError(f"'{one_line(word, 40)}' is no item of the docket. They run from D1 to D{len(listed)}.")
