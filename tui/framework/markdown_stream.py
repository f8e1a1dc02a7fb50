"""Cutting Markdown into blocks while it streams. A block is styled once, when it closes."""

import re

from naysay.documents.formulas import ends_in_formula, may_have_formula
from naysay.tui.framework.blocks import BLOCK_LIMIT, GAP, Block, Markdown, plain_pieces

_FENCE = re.compile(r"\s*(`{3,}(?=[^`]*$)|~{3,})(.*)")
_ITEM = re.compile(r"(?:[-*+]|\d{1,9}[.)]) ")
_HALF_A_FENCE = re.compile(r"(?:^|\n)\s*(?:`{1,3}|```(?:j|js|jso|json))$", re.IGNORECASE)


class MarkdownSplitter:
    """Splits growing Markdown into blocks. It remembers its position, so each line is read once."""

    def __init__(self) -> None:
        self._restart()

    def _restart(self) -> None:
        self._read = ""
        self._closed: list[Block] = []
        # Where the open block starts, and whether an empty line came before it.
        self._start = 0
        self._gap = False
        self._fence = ""
        # How many blocks precede the last JSON fence, while nothing follows it.
        self._record: int | None = None

    def blocks(self, text: str, streaming: bool = False) -> list[Block]:
        """Return the text's blocks.

        While `streaming`, the last is plain and a trailing JSON fence is hidden.
        """
        if not text.startswith(self._read):
            self._restart()
        at = len(self._read)
        while (end := text.find("\n", at)) >= 0:
            self._take(text, at, end)
            at = end + 1
        self._read = text[:at]
        rest = text[self._start :].rstrip()
        if streaming and self._record is not None and (self._fence or not rest):
            return self._closed[: self._record]
        if streaming and not self._fence:
            rest = rest[:-16] + _HALF_A_FENCE.sub("", rest[-16:]) if "`" in rest[-16:] else rest
        return self._closed + self._finished(rest, styled=not streaming)

    def _take(self, text: str, start: int, end: int) -> None:
        line = text[start:end]
        fence = _FENCE.fullmatch(line) if len(line) < 200 else None
        if self._fence:
            if fence and fence[1].startswith(self._fence) and not fence[2].strip():
                self._fence = ""
                self._close(text, end + 1, gap=True)
        elif fence:
            self._close(text, start, gap=True)
            self._fence = fence[1]
            self._record = len(self._closed) if fence[2].strip().lower() == "json" else None
        elif not line.strip():
            if not self._in_formula(text, end + 1):
                self._close(text, end + 1, gap=True)
        else:
            self._record = None
            if (_ITEM.match(line) and not self._in_formula(text, start)) or start - self._start > BLOCK_LIMIT:
                self._close(text, start, gap=False)

    def _in_formula(self, text: str, end: int) -> bool:
        """Whether the open block ends inside a formula, where a cut would turn a minus into a bullet."""
        source = text[self._start : end]
        return may_have_formula(source) and len(source) <= BLOCK_LIMIT and ends_in_formula(source)

    def _close(self, text: str, end: int, gap: bool) -> None:
        finished = self._finished(text[self._start : end].rstrip(), styled=True)
        self._closed += finished
        self._start, self._gap = end, gap or (self._gap and not finished)

    def _finished(self, source: str, styled: bool) -> list[Block]:
        if not source:
            return []
        short = len(source) <= BLOCK_LIMIT
        blocks = [Markdown(source)] if styled and short else plain_pieces(source, growing=not styled)
        return [GAP, *blocks] if self._gap and self._closed else [*blocks]
