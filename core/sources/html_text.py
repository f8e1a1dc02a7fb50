"""HTML as text with headings, lists and tables, divided into sections. Word files come through here too."""

import re
from collections.abc import Callable
from typing import Any

from bs4 import BeautifulSoup, Tag
from markdownify import MarkdownConverter

from naysay.sources.content import TextBuilder
from naysay.text import one_line
from naysay.text.scripts import lowered, raised

# Marks the start of a heading or a note, which code and prose could otherwise imitate.
_REGION = "\ufdd0"
_MARKED = re.compile(f"{_REGION}([^{_REGION}]*){_REGION}")
_NOTE_ID = re.compile(r"#?((?:foot|end)note)-(-?\d+)")
_LONGEST_BOLD_HEADING = 80
_MOST_SPANNED = 100


def sections_of(page: BeautifulSoup, name_image: Callable[[Tag], str]) -> TextBuilder:
    """`name_image` gives what the text calls an `img`, or nothing to leave it out."""
    text = re.sub(r"\n\s*\n", "\n\n", _Converter(name_image).convert_soup(page)).strip()
    opening, *marked = _MARKED.split(f"{text}\n")
    built = TextBuilder()
    built.begin(unit="paragraph")
    built.add(opening)
    for label, body in zip(marked[::2], marked[1::2], strict=True):
        built.begin(label, unit="paragraph")
        built.add(body)
    return built


def plain_text_of(html: str) -> str:
    return sections_of(BeautifulSoup(html, "html.parser"), lambda image: "").text


def _mark(label: str) -> str:
    return f"{_REGION}{label}{_REGION}"


class _Converter(MarkdownConverter):
    """Emphasis is dropped, so that a sentence reads and is quoted the same across changes of font."""

    def __init__(self, name_image: Callable[[Tag], str]) -> None:
        super().__init__(
            escape_asterisks=False, escape_underscores=False, bullets="-", wrap=True, wrap_width=None
        )
        self._name_image = name_image
        self._note_numbers: dict[str, str] = {}

    def escape(self, text: str, parent_tags: Any) -> str:
        return text.replace(_REGION, "")

    def _unchanged(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text

    def convert_br(self, el: Tag, text: str, parent_tags: Any) -> str:
        return f" {text}" if "_inline" in parent_tags else f"\n{text}"

    convert_b = convert_strong = convert_i = convert_em = _unchanged

    def convert_hN(self, n: int, el: Tag, text: str, parent_tags: Any) -> str:
        title = " ".join(_MARKED.sub("", text).split())
        if "_inline" in parent_tags or not title:
            return text
        return f"\n\n{_mark(f'section “{one_line(title, 60)}”')}{'#' * min(n, 6)} {title}\n\n"

    def convert_p(self, el: Tag, text: str, parent_tags: Any) -> str:
        # Many authors make a heading by setting a short line in bold.
        if 0 < len(line := text.strip()) <= _LONGEST_BOLD_HEADING and line[-1] not in ".,;":
            bold = "".join(part.get_text() for part in el.find_all(("strong", "b"), recursive=False))
            if bold.strip() == line and parent_tags.isdisjoint(("li", "_inline")):
                return self.convert_hN(2, el, text, parent_tags)
        return f" {text.strip()} " if "_inline" in parent_tags else f"\n\n{text.strip()}\n\n"

    def convert_sup(self, el: Tag, text: str, parent_tags: Any) -> str:
        return text if text.lstrip().startswith("[") else raised(text)

    def convert_sub(self, el: Tag, text: str, parent_tags: Any) -> str:
        return lowered(text)

    def convert_a(self, el: Tag, text: str, parent_tags: Any) -> str:
        address = str(el.get("href", ""))
        if _NOTE_ID.fullmatch(address):
            return f"[^{self._note_numbers.setdefault(address[1:], text.strip('[]'))}]"
        if address.startswith(("#footnote-ref-", "#endnote-ref-")):
            return ""
        # Only a DOI says something that the link's words do not.
        doi = address.partition("doi.org/")[2]
        return f"{text} ({address})" if doi and doi not in text and "sup" not in parent_tags else text

    def convert_li(self, el: Tag, text: str, parent_tags: Any) -> str:
        if (note := _NOTE_ID.fullmatch(str(el.get("id", "")))) and (
            number := self._note_numbers.get(note[0])
        ):
            return f"\n\n{_mark(f'{note[1]} {number}')}[^{number}]: {' '.join(text.split())}\n\n"
        if el.parent and el.parent.name == "ol":
            # Markdownify counts an item's earlier siblings, which is slow in a long list of references.
            start = str(el.parent.get("start", ""))
            number = str(int(start) if start.isdecimal() else 1)
            el.parent["start"] = str(int(number) + 1)
            return f"{number}. {text.strip()}\n"
        return "- " + text.strip().replace("\n", "\n  ") + "\n"

    def convert_img(self, el: Tag, text: str, parent_tags: Any) -> str:
        name, described = self._name_image(el), one_line(str(el.get("alt", "")), 300)
        return f"[{name}{': ' if described else ''}{described}]" if name else ""

    def convert_td(self, el: Tag, text: str, parent_tags: Any) -> str:
        el["data-text"] = " ".join(text.split()).replace("|", "\\|")
        return text

    convert_th = convert_td
    convert_tr = _unchanged

    def convert_table(self, el: Tag, text: str, parent_tags: Any) -> str:
        """Markdownify ignores `rowspan`, which would shift the cells beside it into other columns."""
        rows = [row for row in el.find_all("tr") if row.find_parent("table") is el]
        grid: list[dict[int, str]] = [{} for _ in rows]
        for at, row in enumerate(rows):
            column = 0
            for cell in row.find_all(("td", "th"), recursive=False):
                while column in grid[at]:
                    column += 1
                for covered in grid[at : at + _span(cell, "rowspan")]:
                    covered |= dict.fromkeys(range(column, column + _span(cell, "colspan")), "")
                    covered[column] = str(cell.get("data-text", ""))
        if not any(grid):
            return text
        width = max(max(cells, default=0) for cells in grid) + 1
        lines = [f"| {' | '.join(cells.get(column, '') for column in range(width))} |" for cells in grid]
        caption = el.find("caption", recursive=False)
        title = [" ".join(caption.get_text().split())] if caption else []
        return "\n\n" + "\n".join([*title, lines[0], "|" + " --- |" * width, *lines[1:]]) + "\n\n"


def _span(cell: Tag, name: str) -> int:
    written = str(cell.get(name, ""))
    return max(1, min(int(written), _MOST_SPANNED)) if written.isdecimal() else 1
