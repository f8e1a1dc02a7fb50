"""Checking a draft's references for retractions, and for DOIs that belong to other titles."""

import asyncio
from collections import defaultdict
from collections.abc import Callable, Sequence

from naysay.draft_checks import reference_matching as matching
from naysay.draft_checks.cited_works import CitedWork, cited_works
from naysay.draft_checks.findings import DraftFinding, DraftResult
from naysay.literature.client import Literature, Results
from naysay.literature.works import Work
from naysay.sources import place_of
from naysay.text import count_of, one_line

MAX_REFERENCES = 500
_ARXIV_BATCH = 50
_LONGEST_QUERY = 400
# Notices short of a retraction that an author should know of. A correction is not one.
_GRAVE_NOTICES = ("concern", "withdraw", "removal", "partial retraction")


def check_references(result: DraftResult, progress: Callable[[int, int], None]) -> None:
    """Add to `result` what the literature services say of its sources' references. It blocks."""
    cited = cited_works(result.sources)
    if not cited:
        result.remarks.append("No reference was found: there is no reference list, BibTeX entry or DOI.")
    if len(cited) > MAX_REFERENCES:
        result.remarks.append(
            f"References after the first {MAX_REFERENCES} of {len(cited):,} were not checked."
        )
    asyncio.run(_ReferenceCheck(result).run(cited[:MAX_REFERENCES], progress))


class _ReferenceCheck:
    def __init__(self, result: DraftResult) -> None:
        self._result, self._literature = result, Literature()
        self._preprints: dict[str, Results] = {}
        # The places of the references that were not checked, or only in part, by the reason.
        self._unchecked: defaultdict[str, list[str]] = defaultdict(list)
        self._partly: defaultdict[str, list[str]] = defaultdict(list)

    async def run(self, cited: Sequence[CitedWork], progress: Callable[[int, int], None]) -> None:
        self._result.checked["reference"] = 0
        try:
            await self._look_up_preprints([each.arxiv_id for each in cited if each.arxiv_id])
            for done, each in enumerate(cited):
                progress(done, len(cited))
                await self._check(each)
        finally:
            await self._literature.aclose()
        for what, reasons in (("not checked", self._unchecked), ("not checked in full", self._partly)):
            for reason, places in reasons.items():
                where = f" ({'; '.join(dict.fromkeys(places))})" if len(places) <= 3 else ""
                self._result.remarks.append(f"{count_of(len(places), 'reference')} {what}{where}: {reason}.")

    async def _look_up_preprints(self, ids: list[str]) -> None:
        for first in range(0, len(ids), _ARXIV_BATCH):
            batch = ids[first : first + _ARXIV_BATCH]
            results = await self._literature.by_arxiv_ids(batch)
            for id in batch:
                works = tuple(work for work in results.works if work.arxiv_id == id)
                self._preprints[id] = Results(works, results.answered, results.failures)

    async def _look_up(self, cited: CitedWork) -> Results:
        dois = [doi for doi in cited.dois if not doi.startswith("10.48550/")]
        if readings := [await self._literature.by_doi(doi) for doi in dois]:
            # Both readings of a broken DOI may exist, so the one that speaks best for the reference is taken.
            return min(readings, key=lambda results: _rank(cited, results))
        return self._preprints[cited.arxiv_id] if cited.arxiv_id else await self._search(cited)

    async def _search(self, cited: CitedWork) -> Results:
        if not cited.text:
            return Results((), (), ())
        results = await self._literature.match(cited.text[:_LONGEST_QUERY])
        same = tuple(work for work in results.works if matching.is_same(cited, work))
        return Results(same, results.answered, results.failures)

    async def _check(self, cited: CitedWork) -> None:
        results = await self._look_up(cited)
        if results.failures:
            reasons = self._partly if results.works else self._unchecked
            reasons["; ".join(results.failures)].append(_place(cited))
        if results.status == "not checked":
            return
        self._result.checked["reference"] += 1
        if not results.works:
            what = "Its DOI was" if cited.dois else "It was"
            where = " or ".join(results.answered) or "any service"
            self._doubt(cited, f"{what} not found in {where}, which may only mean that it is held elsewhere.")
            return
        work = results.works[0]
        if cited.text and matching.titles_differ(cited, work):
            await self._other_title(cited, work)
        elif work.retracted_by and all(each.retracted_by for each in results.works):
            notices = "".join(f" Notice: {each}." for each in work.notices if each.startswith("retraction"))
            problem = f"This work was retracted, according to {' and '.join(work.retracted_by)}.{notices}"
            self._report(
                cited, problem, "Another source, or a citation that says that this one was retracted."
            )
        elif any(each.retracted_by for each in results.works):
            self._doubt(cited, "Several works match it, and one was retracted. Give its DOI.")
        elif grave := [each for each in work.notices if any(word in each for word in _GRAVE_NOTICES)]:
            self._doubt(cited, f"It has a notice: {'; '.join(grave)}.")

    async def _other_title(self, cited: CitedWork, work: Work) -> None:
        kind = "DOI" if work.doi else "arXiv id"
        registered = work.citation + (". That work was retracted." if work.retracted_by else "")
        # A preprint's title often changes between versions.
        retitled = not work.doi and matching.has_author_and_year(cited, work)
        if retitled or not matching.stated_title(cited, work) or matching.may_be_translated(cited, work):
            self._doubt(cited, f"Its {kind} is registered as: {registered}")
            return
        right = next(iter((await self._search(cited)).works), None)
        own = f"{right.identifier} for the cited title" if right else f"the cited work's own {kind}"
        self._report(
            cited,
            f"Its {kind} belongs to another title: {registered}",
            f"The title “{work.title}”, or else {own}.",
        )

    def _report(self, cited: CitedWork, problem: str, expected: str) -> None:
        self._result.findings.append(DraftFinding("reference", cited.quote, _place(cited), problem, expected))

    def _doubt(self, cited: CitedWork, why: str) -> None:
        shown = one_line(cited.title or cited.text or cited.quote, 70)
        self._result.remarks.append(f"A doubt at {_place(cited)}: “{shown}” {why}")


def _rank(cited: CitedWork, results: Results) -> int:
    if results.works:
        return 2 if matching.titles_differ(cited, results.works[0]) else 0
    return 1 if results.failures else 3


def _place(cited: CitedWork) -> str:
    return place_of(cited.source, cited.start)
