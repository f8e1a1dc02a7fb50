"""The argument's events in words, for a claim's thread and for what is new."""

from collections.abc import Iterator
from dataclasses import dataclass

from rich.console import Console, ConsoleOptions, RenderResult
from rich.text import Text

from naysay.session import events as e
from naysay.session.state import Check, Claim, Development, State
from naysay.session.state.claim_account import account, ruling_label
from naysay.session.values import HUMAN
from naysay.text import printable
from naysay.tui import labels
from naysay.tui.framework.lines import left_and_right
from naysay.tui.framework.text_view import Page
from naysay.tui.ids import with_links
from naysay.tui.labels import brief, dotted, seat_style, who

_MOST_CHARS, _OUTPUT_LINES = 3000, 5
_ANSWERS = {
    "accepted": "accepted",
    "rebutted": "rebutted",
    "withdrawn": "withdrew",
    "contested": "contested",
    "open": "reopened",
}


@dataclass(frozen=True)
class Entry:
    """A mark, a heading with an aside at the right edge, and paragraphs under it."""

    mark: Text
    head: Text
    aside: Text
    body: tuple[Text, ...]

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        room = max(4, options.max_width - 2)
        fits = self.head.cell_len + self.aside.cell_len + 2 <= room
        head = left_and_right(self.head, self.aside, room) if fits else dotted(self.head, self.aside)
        rows = (row for text in (head, *self.body) for row in text.wrap(console, room, overflow="fold"))
        for y, row in enumerate(rows):
            row.rstrip()
            yield Text.assemble(" " if y else self.mark, " ", row)


def entry(
    state: State, mark: Text, head: Text, *body: Text, aside: Text | None = None, own: str = ""
) -> Entry:
    """Build an entry whose ids, other than `own`, are links."""
    head, aside, *linked = (
        with_links(state, text, own) for text in (head, aside or Text(), *filter(None, body))
    )
    return Entry(mark, head, aside, tuple(linked))


def words(text: str | None, style: str = "", name: str = "") -> Text:
    """A seat's or the moderator's words, after a name for them. Empty if there are none."""
    said = labels.brief_statement(text or "", _MOST_CHARS)
    return Text.assemble((f"{name}: " if name else "", "muted"), (said, style)) if said else Text()


def last_lines(output: str) -> Text:
    lines = output.strip().split("\n")
    shown = [brief(line, 300) for line in lines[-_OUTPUT_LINES:]]
    return Text(printable("\n".join(["…", *shown] if len(lines) > len(shown) else shown)), "muted")


def check_body(check: Check) -> Iterator[Text]:
    """What a check found, with as much of its input or output as that does not repeat."""
    detail, output = (check.result.detail, check.result.output.strip()) if check.result else ("", "")
    if check.kind == "code":
        earlier, _, last = output.rpartition("\n")
        yield last_lines(earlier if last in detail else output)
    elif check.body not in detail:
        yield words(check.body, name="Quotation" if check.kind == "quote" else "Expression")
    # A detail that ends so is only the start of that output.
    yield words("" if check.kind == "code" and detail.endswith("…”") else detail)


def _origin(origin: str) -> Text:
    return Text("" if origin in ("organic", "human") else origin, "muted")


def _did(seat: str, *what: str | Text | tuple[str, str]) -> Text:
    name = Text("You" if seat == HUMAN else who(seat), seat_style(seat) if len(seat) == 1 else "")
    name.stylize("bold")
    return Text.assemble(name, " ", *what)


def _toned(text: str, word: str) -> Text:
    return Text(brief(text), labels.STANDING_TONES.get(word, ""))


def _told(state: State, development: Development, headline: str) -> tuple[Text, ...]:
    """Return an event's mark, heading and paragraphs, or nothing if it is not worth telling."""
    ruling = Text("§", "muted")
    match event := development.event:
        case e.ClaimMade():
            sure = labels.confidence(state.claims[event.id])
            head = dotted(
                _did(event.seat, f"{'entered' if event.seat == HUMAN else 'claimed'} {event.id}"),
                sure and Text(f"confidence {sure}", "muted"),
                event.stakes and Text(f"stakes {event.stakes}", "muted"),
                _origin(event.origin),
            )
            quotation = words(event.quotation and f"“{event.quotation}”", name="Quotation")
            text = words("" if event.text == headline else event.text)
            return Text("◆", "accent"), head, text, quotation, words(event.place, name="Place")
        case e.ClaimRevised():
            head = _did(event.by, f"{'reworded' if event.wording else 'withdrew'} {event.id}")
            return Text("✎", "caution"), head, words(event.wording)
        case e.ClaimVerified():
            return Text("✓", "good"), _did(HUMAN, f"verified {event.id}"), words(event.source, name="Source")
        case e.ClaimRuled():
            head = _did(event.by, f"ruled {event.id} ", _toned(event.fate, event.fate))
            return ruling, head, words(event.reason)
        case e.ChallengeMade():
            challenge = state.challenges[event.id]
            how = f", pressing {event.presses}" if event.presses else ""
            head = dotted(
                _did(event.seat, brief(f"challenged {event.target} with {event.id}{how}")),
                labels.challenge_standing(challenge),
                _origin(event.origin),
            )
            by, passed, reason = challenge.first_ruling
            refused = words("" if passed else reason, "muted", f"Not substantive, by the {by}")
            said = words(event.problem), words(event.evidence, name="Evidence")
            return labels.challenge_mark(challenge), head, *said, refused
        case e.ChallengeAnswered():
            author = state.challenges[event.id].seat
            whose = "" if author == event.by else f"{labels.whose(author)} "
            head = _did(event.by, f"{_ANSWERS[event.status]} {whose}{event.id}")
            return Text("↩", "accent"), head, words(event.text)
        case e.ChallengeRuled():
            head = _did(event.by, f"ruled {event.id} {'' if event.substantive else 'not '}substantive")
            return ruling, head, words(event.reason)
        case e.CheckEnded():
            check = state.checks[event.id]
            of = f" of {check.claim}" if check.claim else ""
            how = f"run {check.run}" if check.run else check.kind
            head = dotted(
                _did(check.by, f"made check {check.id}{of}, by {how}"), labels.check_standing(state, check)
            )
            return labels.check_mark(check), head, *check_body(check)
        case e.CheckRuled() | e.RewordingRuled():
            said_of = _toned(ruling_label(event), event.ruling if event.counts else "")
            return ruling, _did(event.by, "ruled that ", said_of), words(event.reason)
        case e.CheckStruck():
            return ruling, _did(HUMAN, f"struck {event.id}"), words(event.reason)
        case e.QuestionQueued():
            return Text("?", "accent"), _did(event.asker, f"asked {event.id}"), words(event.text)
        case e.QuestionChanged() if event.reply:
            head = _did(event.by, f"answered {labels.whose(state.questions[event.id].asker)} {event.id}")
            return Text("↩", "accent"), head, words(event.reply)
    return ()


def tell(state: State, development: Development, thread: Claim | None = None) -> Entry | None:
    """Put an event into words. In a claim's `thread`, the words at its top are not repeated."""
    if not (told := _told(state, development, thread.judged_text if thread else "")):
        return None
    turn = state.turns.get(development.turn or "")
    where = dotted(f"round {turn.round}" if turn.round else "", turn.id) if turn else Text()
    where.stylize_before("muted")
    return entry(state, *told, aside=where, own=thread.id if thread else "")


def standing_entry(state: State, claim: Claim) -> Entry:
    name = "Verdict" if claim.verdict else "Fate"
    head = Text.assemble((f"{name}{'' if state.over else ' so far'}: ", "bold"), labels.claim_label(claim))
    return entry(state, labels.claim_mark(claim), head, words(account(state, claim)), own=claim.id)


def thread_of(state: State, id: str) -> list[Development]:
    """Return the events of a claim, or of a challenge that is aimed at something else."""
    if id in state.claims:
        return [each for each in state.developments if each.claim and each.claim.id == id]
    return [each for each in state.developments if getattr(each.event, "id", None) == id]


def thread_page(state: State, id: str) -> Page:
    """A claim's words, each event in order, and how it stands. Part n + 1 tells event n of `thread_of`."""
    claim = state.claims.get(id)
    page: list[Entry | Text] = []
    if claim:
        standing = dotted(labels.claim_label(claim), Text(f"{labels.whose(claim.seat)} claim", "muted"))
        head = Text.assemble((f"{brief(id)} ", "bold"), standing)
        page.append(entry(state, labels.claim_mark(claim), head, words(claim.judged_text, "bold"), own=id))
    else:
        page.append(Text(f"{brief(id)} is not aimed at a claim.", "aside"))
    page += [tell(state, development, claim) or Text() for development in thread_of(state, id)]
    return [*page, standing_entry(state, claim)] if claim else page
