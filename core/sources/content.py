"""What a reader is given, and what it returns."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

from naysay.config.models import ReadOptions
from naysay.errors import UsageError
from naysay.session.values import Region, SourceImage
from naysay.sources.notes import decode_with_notes
from naysay.text import one_line

_ENCODING_ADVICE = "Save it as UTF-8, or name its encoding with --encoding or in the session file."


@dataclass(frozen=True)
class SourceFile:
    path: Path
    data: bytes
    options: ReadOptions
    # The folder, resolved, inside which the files that this one names may be read.
    project: Path
    # Without this, figures are only listed and measured, which is much faster.
    with_pixels: bool = True

    def decoded(self) -> tuple[str, list[str]]:
        """Return its text, and notes on its encoding."""
        return decode_with_notes(self.data, self.path, self.options.encoding, _ENCODING_ADVICE)

    def may_read(self, path: Path) -> bool:
        """Whether `path`, with links followed, lies in the project and is not hidden."""
        real = path.resolve()
        return real.is_relative_to(self.project) and not any(
            part.startswith(".") for part in real.relative_to(self.project).parts
        )


@dataclass
class Content:
    """What a reader makes of a file, or of one of its sheets. Most fields are those of `Source`."""

    text: str
    form: Literal["text", "table", "pdf", "image"] = "text"
    notes: list[str] = field(default_factory=list)
    digest: str = ""
    pages: tuple[int, ...] = ()
    regions: list[Region] = field(default_factory=list)
    images: list[SourceImage] = field(default_factory=list)
    asides: tuple[tuple[int, int], ...] = ()
    # Added to the file's name, so that code finds a sheet under a name that ends in .csv.
    name_ending: str = ""
    # The other files that went into it, resolved.
    included: set[Path] = field(default_factory=set)


class TextBuilder:
    """Joins pieces of text, and keeps where each region starts."""

    def __init__(self) -> None:
        self._pieces: list[str] = []
        self.length = 0
        self.regions: list[Region] = []

    def begin(
        self, label: str = "", file: str = "", line: int = 0, unit: Literal["line", "paragraph"] = "line"
    ) -> None:
        if self.regions and self.regions[-1].start == self.length:
            self.regions.pop()
        self.regions.append(Region(self.length, label, file, line, unit))

    def add(self, text: str) -> None:
        self._pieces.append(text)
        self.length += len(text)

    @property
    def text(self) -> str:
        return "".join(self._pieces)


@contextmanager
def refused_if_damaged(path: Path, kind: str) -> Iterator[None]:
    """A damaged file makes libraries raise errors of every kind. This turns each into one message."""
    try:
        yield
    except UsageError:
        raise
    except Exception as error:
        cause = one_line(str(error), 80) or type(error).__name__
        raise UsageError(f"{path} is damaged or is not {kind} ({cause}). Save it again.") from None


def some_of(names: list[str], most: int = 5) -> str:
    """The first few names, and how many more there are."""
    more = f" and {len(names) - most:,} more" if len(names) > most else ""
    return ", ".join(names[:most]) + more
