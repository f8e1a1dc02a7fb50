"""`search_literature` and `look_up_work`, which send their arguments to OpenAlex, Crossref and arXiv."""

import asyncio
import pkgutil
from typing import TYPE_CHECKING, Any

from pydantic import BaseModel, Field

from naysay.literature.addresses import recipients
from naysay.literature.identifiers import arxiv_id_of, doi_of
from naysay.session.values import ToolResult
from naysay.text import one_line
from naysay.tools.base import Approval, ModelTool, Opened, ToolContext, ToolError, Toolset

if TYPE_CHECKING:
    from naysay.literature.client import Literature, Results
    from naysay.literature.works import Work

MAX_QUERY_CHARS = 300
_WORKS_SHOWN = 8


class Search(BaseModel):
    query: str = Field(description="A few keywords, or a title and an author.")


class LookUp(BaseModel):
    id: str = Field(description="A DOI such as 10.1038/nature14539, or an arXiv id such as 1706.03762.")


class SearchLiterature(ModelTool[Search]):
    name, model = "search_literature", Search
    reads_sources = False

    def __init__(self, literature: "Literature", context: ToolContext) -> None:
        super().__init__(
            "Search published work in OpenAlex, Crossref and arXiv. Gives each work's authors, year, title, "
            "DOI, the start of its abstract, and any retraction. The query goes to those services, so use "
            "the field's general terms and never an unpublished file's sentences or figures."
        )
        self._literature, self._context = literature, context

    def parse(self, arguments: dict[str, Any]) -> Search:
        query = " ".join(super().parse(arguments).query.split())
        if len(query) > MAX_QUERY_CHARS or not any(letter.isalnum() for letter in query):
            raise ToolError(
                f"Invalid arguments. query: give some words, in {MAX_QUERY_CHARS} characters at most."
            )
        # The moderator must be able to see all that is sent.
        return Search(query="".join(letter for letter in query if letter.isprintable()))

    def approval(self, arguments: Search, seat: str) -> Approval | None:
        if self._context.settings.literature == "unasked" or not self._context.sources:
            return None
        return Approval(
            f"Let seat {seat} search the literature?",
            f"“{arguments.query}”\n\nThese words would go to {recipients()}. "
            "Check that they give away nothing private from your files.",
        )

    async def run(self, arguments: Search) -> ToolResult:
        results = await self._literature.search(arguments.query)
        if not results.answered:
            return _not_checked(results)
        works = results.works[:_WORKS_SHOWN]
        searched = ", ".join(results.answered)
        opening = (
            f"The nearest works in {searched}. They may be on another subject, so read before you cite."
            if works
            else f"No work matched in {searched}. That does not show that none exists."
        )
        listed = [f"{number}. {_described(work, 300)}" for number, work in enumerate(works, 1)]
        return ToolResult("ok", "\n".join([opening, *listed, *_failures(results)]))


class LookUpWork(ModelTool[LookUp]):
    name, model = "look_up_work", LookUp
    reads_sources = False

    def __init__(self, literature: "Literature") -> None:
        super().__init__(
            "Look up one work by its DOI or arXiv id, and nothing else. Gives its authors, year, title and "
            "abstract, and says whether it was corrected or retracted."
        )
        self._literature = literature

    def parse(self, arguments: dict[str, Any]) -> LookUp:
        # Models also call the one argument `doi` or `arxiv_id`.
        given = [value for value in arguments.values() if value not in (None, "")]
        written = super().parse({"id": given[0]} if len(given) == 1 else arguments).id
        if not (identifier := arxiv_id_of(written) or doi_of(written)):
            raise ToolError(
                "Invalid arguments. id: give only a DOI or an arXiv id. For a title, use search_literature."
            )
        return LookUp(id=identifier)

    async def run(self, arguments: LookUp) -> ToolResult:
        if doi_of(arguments.id):
            results = await self._literature.by_doi(arguments.id)
        else:
            results = await self._literature.by_arxiv_ids([arguments.id])
        if results.status == "not checked":
            return _not_checked(results)
        if results.status == "not found":
            # The id is not repeated: an id in an output counts as a work that was found.
            where = " or ".join(results.answered)
            return ToolResult(
                "ok", f"It was not found in {where}. It may be mistyped, new or held elsewhere."
            )
        work = results.works[0]
        lines = [_described(work, 1500), f"Found in {' and '.join(work.services)}.", *_failures(results)]
        return ToolResult("ok", "\n".join(lines))


def _not_checked(results: "Results") -> ToolResult:
    why = "; ".join(results.failures)
    return ToolResult("error", f"This was not checked: {why}. Conclude nothing from that.")


def _failures(results: "Results") -> list[str]:
    return [f"One service was not checked: {failure}." for failure in results.failures]


def _described(work: "Work", abstract_chars: int) -> str:
    lines = [work.citation]
    if work.retracted_by:
        lines.append(f"RETRACTED, according to {' and '.join(work.retracted_by)}.")
    lines += [f"Notice: {notice}." for notice in work.notices[:5]]
    if work.abstract:
        lines.append(f"Abstract: {one_line(work.abstract, abstract_chars)}")
    return "\n   ".join(lines)


class LiteratureTools(Toolset):
    _literature: "Literature | None" = None

    async def open(self, context: ToolContext) -> Opened:
        if not context.settings.literature:
            reason = "its queries leave this machine, so it needs literature = true."
            return Opened(unavailable=dict.fromkeys((SearchLiterature.name, LookUpWork.name), reason))
        make = await asyncio.to_thread(pkgutil.resolve_name, "naysay.literature.client:Literature")
        self._literature = literature = make()
        return Opened([SearchLiterature(literature, context), LookUpWork(literature)])

    async def aclose(self) -> None:
        if self._literature:
            await self._literature.aclose()
