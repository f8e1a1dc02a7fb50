"""Running the checks of a draft as a session starts, so that their findings are in its log."""

import asyncio
from collections.abc import Sequence
from dataclasses import asdict
from typing import TYPE_CHECKING

from naysay.providers.base import Host
from naysay.session.events import DraftChecked, LoggedFinding
from naysay.session.values import Source
from naysay.text import sentences

if TYPE_CHECKING:
    from naysay.draft_checks import DraftFinding

# How far a sentence is followed on each side of a finding.
_CONTEXT_CHARS = 400


async def check_drafts(sources: Sequence[Source], literature: bool, host: Host) -> DraftChecked:
    from naysay.draft_checks import check_literature, check_sources

    drafts, loop = [source for source in sources if source.role == "subject"], asyncio.get_running_loop()

    def progress(done: int, total: int) -> None:
        loop.call_soon_threadsafe(host.progress, "Looking up references", done, total)

    result = await asyncio.to_thread(check_sources, drafts)
    if literature:
        await asyncio.to_thread(check_literature, result, progress)
    return DraftChecked(
        findings=tuple(LoggedFinding(**asdict(f), sentence=_sentence(f, drafts)) for f in result.findings),
        checked={str(kind): count for kind, count in result.checked.items()},
        remarks=tuple(result.remarks),
    )


def _sentence(finding: "DraftFinding", drafts: Sequence[Source]) -> str:
    """The sentence at the finding's place that holds its quote, or else the quote."""
    from naysay.sources import place_of

    quote = " ".join(finding.quote.split())
    for source in drafts if finding.kind == "statistic" else ():
        at = -1
        while (at := source.text.find(finding.quote, at + 1)) >= 0:
            if place_of(source, at) == finding.place:
                before = source.text[max(0, at - _CONTEXT_CHARS) : at].rpartition("\n\n")[2]
                after = source.text[at : at + len(finding.quote) + _CONTEXT_CHARS].partition("\n\n")[0]
                around = sentences(" ".join((before + after).split()))
                return next((sentence for sentence in around if quote in sentence), quote)
    return quote
