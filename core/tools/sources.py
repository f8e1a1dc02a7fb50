"""`search_sources` and `read_source`: any passage, page or rows of the attached files."""

import asyncio
import re
from typing import Annotated, Any

from pydantic import BaseModel, BeforeValidator, Field

from naysay.errors import UsageError, suggest
from naysay.limits import MAX_TOOL_OUTPUT_CHARS
from naysay.session.values import Source, ToolResult
from naysay.text import one_line
from naysay.tools.base import Model, ModelTool, Opened, ToolContext, ToolError, Toolset

_HITS = 8
# Leaves room for the lines that say where the text is from, and how to read on.
_READ_CHARS = MAX_TOOL_OUTPUT_CHARS - 1000
_RANGE = re.compile(r"\s*(\d{1,9})\s*(?:(-|–|:|,|\.\.|to)\s*(\d{1,9})?\s*)?")


def _as_text(given: Any) -> Any:
    """Models also write a range as a number, or as a list of its ends."""
    if isinstance(given, list) and len(given) in (1, 2):
        return "-".join(map(str, given))
    return f"{given:.0f}" if isinstance(given, int | float) else given


Range = Annotated[str, BeforeValidator(_as_text)]


class Query(BaseModel):
    query: str = Field(description='Some words. Put an exact phrase in "double quotes".')


class Selection(BaseModel):
    name: str = Field(description="The file's name.")
    page: Range = Field(default="", description='Of a PDF, such as "3" or "3-4".')
    lines: Range = Field(default="", description='Such as "120-160".')
    rows: Range = Field(default="", description='Of a table, from 1 after its header, such as "1-50".')
    section: str = Field(default="", description="A heading, or words of it.")
    offset: int = Field(default=0, ge=0, description="Characters to skip, to read on after a cut.")


class SourceTool(ModelTool[Model]):
    def __init__(self, description: str, context: ToolContext) -> None:
        super().__init__(description)
        self._context = context

    @property
    def sources(self) -> list[Source]:
        return [source for source in self._context.sources if source.form != "image"]

    @property
    def applies(self) -> bool:
        return bool(self.sources)


class SearchSources(SourceTool[Query]):
    name, model = "search_sources", Query

    def __init__(self, context: ToolContext) -> None:
        super().__init__(
            "Search the whole of every attached file, including what your prompt leaves out. Returns the "
            f"best {_HITS} passages or rows, each with its place.",
            context,
        )
        self._searching = asyncio.Lock()

    async def run(self, arguments: Query) -> ToolResult:
        from naysay.sources import place_of
        from naysay.sources.search import search

        if not any(letter.isalnum() for letter in arguments.query):
            raise ToolError("Invalid arguments. query: give some words to search for.")
        # One at a time, so that a long source is indexed once.
        async with self._searching:
            hits = await asyncio.to_thread(search, self.sources, arguments.query, _HITS)
        if not hits:
            names = ", ".join(source.name for source in self.sources)
            return ToolResult("ok", f"Nothing in {names} matches. Try other words.")
        found = [f"{place_of(hit.source, hit.start)}:\n{hit.text}" for hit in hits]
        return ToolResult("ok", "\n\n".join(found), {hit.source.name: hit.source.sha256 for hit in hits})


class ReadSource(SourceTool[Selection]):
    name, model = "read_source", Selection

    def __init__(self, context: ToolContext) -> None:
        super().__init__(
            "Read an attached file from its start, or only some of its pages, lines, rows or one section. "
            f"Returns up to {_READ_CHARS:,} characters.",
            context,
        )

    def parse(self, arguments: dict[str, Any]) -> Selection:
        spelled = {"pages": "page", "line": "lines", "row": "rows"}
        return super().parse({spelled.get(name, name): value for name, value in arguments.items()})

    async def run(self, arguments: Selection) -> ToolResult:
        try:
            return await asyncio.to_thread(self._read, arguments)
        except UsageError as error:
            raise ToolError(str(error)) from None

    def _read(self, wanted: Selection) -> ToolResult:
        from naysay.sources import place_of, spans

        source, file = self._find(wanted.name)
        given = [name for name in ("page", "lines", "rows", "section") if getattr(wanted, name).strip()]
        if len(given) > 1:
            raise ToolError(f"Invalid arguments. Give only one of {' and '.join(given)}.")
        if given == ["page"]:
            start, end = spans.of_pages(source, *_ends(wanted.page))
        elif given == ["lines"]:
            start, end = spans.of_lines(source, *_ends(wanted.lines), file)
        elif given == ["rows"]:
            start, end = spans.of_rows(source, *_ends(wanted.rows))
        elif given == ["section"]:
            start, end = spans.of_section(source, wanted.section)
        else:
            start, end = spans.of_file(source, file)
        first = start + wanted.offset
        if wanted.offset and first >= end:
            raise ToolError(f"The offset is past the end: that part has {end - start:,} characters.")
        last = end
        if end - first > _READ_CHARS:
            limit = first + _READ_CHARS
            last = source.text.rfind("\n", first + _READ_CHARS // 2, limit) + 1 or limit
        opening, closing = place_of(source, first), place_of(source, max(first, last - 1))
        places = [opening] if opening == closing else [opening, closing.removeprefix(f"{source.name}, ")]
        lines = [
            f"{' to '.join(places)}:",
            spans.header_before(source, first) + source.text[first:last].rstrip(),
        ]
        if last < end:
            lines.append(f"[… {end - last:,} more characters. To read on, add offset={last - start}.]")
        return ToolResult("ok", "\n".join(lines), {source.name: source.sha256})

    def _find(self, name: str) -> tuple[Source, str]:
        """The source, and the file within it if the name is one that a LaTeX draft includes."""
        known = {
            each.file: (source, each.file) for source in self.sources for each in source.regions if each.file
        }
        known |= {source.name: (source, "") for source in self.sources}
        folded = {key.casefold(): value for key, value in known.items()}
        written = name.strip().casefold()
        if found := known.get(name) or folded.get(written) or folded.get(written.rpartition("/")[2]):
            return found
        raise ToolError(f"There is no source '{one_line(name, 80)}'. {suggest(name, known)}")


def _ends(written: str) -> tuple[int, int]:
    if not (found := _RANGE.fullmatch(written)):
        raise ToolError(f'Invalid arguments. "{one_line(written, 40)}" is no range, such as "3" or "3-7".')
    first = int(found[1])
    last = int(found[3]) if found[3] else 10**9 if found[2] else first
    if last < max(first, 1):
        raise ToolError("Invalid arguments. A range counts from 1, and its first number is the smaller.")
    return max(first, 1), last


class SourceTools(Toolset):
    async def open(self, context: ToolContext) -> Opened:
        return Opened([SearchSources(context), ReadSource(context)])
