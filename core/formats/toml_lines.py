"""The line on which each key of a TOML text stands, which `tomllib` does not keep."""

import re
from collections import Counter, deque

# The path to a value: table keys, and positions in lists.
Keys = tuple[str | int, ...]

_TOKEN = re.compile(
    r'"""(?:\\.|[^\\])*?"{3,5}'
    r"|'''.*?'{3,5}"
    r'|"(?:\\.|[^"\\])*"'
    r"|'[^']*'"
    r"""|#[^\n]*|[\[\]{}=,.\n]|[^\s\[\]{}=,.#"']+""",
    re.DOTALL,
)


def spelling(key: str) -> str:
    """Normalise a name: lower case, with underscores for hyphens and spaces."""
    return re.sub(r"[- ]", "_", key.strip().casefold())


def lines_of(text: str) -> dict[Keys, int]:
    """Map each key of valid TOML, normalised by `spelling`, to its line."""
    return _Scanner(text).scan()


class _Scanner:
    def __init__(self, text: str) -> None:
        self._tokens: deque[tuple[str, int]] = deque()
        self._lines: dict[Keys, int] = {}
        line = 1
        for token in _TOKEN.findall(text + "\n"):
            if not token.startswith("#"):
                self._tokens.append((token, line))
            line += token.count("\n")

    def scan(self) -> dict[Keys, int]:
        table: Keys = ()
        listed: Counter[Keys] = Counter()
        while self._tokens:
            if self._take("\n", "]"):
                continue
            if not self._take("["):
                self._pair(table)
                continue
            adds_to_list, table = self._take("["), ()
            while not self._take("]"):
                table = self._key(table)
                if adds_to_list and self._tokens[0][0] == "]":
                    listed[table] += 1
                if listed[table]:
                    table = self._mark((*table, listed[table] - 1))
        return self._lines

    def _pair(self, at: Keys) -> None:
        while not self._take("="):
            at = self._key(at)
        self._value(at)

    def _value(self, at: Keys) -> None:
        if self._take("["):
            index = 0
            while not self._take("]"):
                if not self._take(",", "\n"):
                    self._value(self._mark((*at, index)))
                    index += 1
        elif self._take("{"):
            while not self._take("}"):
                if not self._take(",", "\n"):
                    self._pair(at)
        else:
            while self._tokens[0][0] not in (",", "]", "}", "\n"):
                self._tokens.popleft()

    def _key(self, at: Keys) -> Keys:
        at = self._mark((*at, spelling(self._tokens[0][0].strip("\"'"))))
        self._tokens.popleft()
        self._take(".")
        return at

    def _mark(self, at: Keys) -> Keys:
        self._lines.setdefault(at, self._tokens[0][1])
        return at

    def _take(self, *tokens: str) -> bool:
        return self._tokens[0][0] in tokens and bool(self._tokens.popleft())
