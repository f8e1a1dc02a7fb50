"""Finding copies of known texts inside other text, even if they were cut short or spaced differently."""

import re
from collections.abc import Iterable

# Text that shares this many characters in a row with an original, white space apart, is a copy of it.
_RUN_CHARS = 10
_WORD = re.compile(r"\S+")
_SPACE = re.compile(r"\s+")


class CopyFinder:
    def __init__(self, originals: Iterable[str]) -> None:
        self._runs: set[str] = set()
        short = set()
        for original in originals:
            packed = _packed(original)
            self._runs.update(packed[at : at + _RUN_CHARS] for at in range(len(packed) - _RUN_CHARS + 1))
            if 0 < len(packed) < _RUN_CHARS:
                short.add(r"\s+".join(map(re.escape, original.split())))
        # A short original counts only where it stands whole, not inside a longer word or number.
        longest_first = "|".join(sorted(short, key=len, reverse=True)) or "(?!)"
        self._short = re.compile(rf"(?<!\w)(?<!\d\.)(?:{longest_first})(?!\w|\.\d)")

    def replace(self, text: str, gap: str) -> str:
        """Return `text` with `gap` in place of each copy."""
        pieces, end = [], 0
        for start, stop in self._spans(text):
            pieces += [text[end:start], gap]
            end = stop
        return self._short.sub(lambda _: gap, "".join([*pieces, text[end:]]))

    def _spans(self, text: str) -> list[tuple[int, int]]:
        packed = _packed(text)
        starts = [
            at for at in range(len(packed) - _RUN_CHARS + 1) if packed[at : at + _RUN_CHARS] in self._runs
        ]
        if not starts:
            return []
        places = [at for word in _WORD.finditer(text) for at in range(*word.span())]
        runs: list[list[int]] = []
        for start in starts:
            if runs and start <= runs[-1][1]:
                runs[-1][1] = start + _RUN_CHARS
            else:
                runs.append([start, start + _RUN_CHARS])
        return [(places[start], places[stop - 1] + 1) for start, stop in runs]


def _packed(text: str) -> str:
    return _SPACE.sub("", text)
