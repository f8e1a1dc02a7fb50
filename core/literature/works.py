"""A published work, and how each service's reply describes one."""

import html
import re
from dataclasses import dataclass, replace
from typing import Any
from xml.etree import ElementTree

from naysay.literature.identifiers import arxiv_id_of, doi_of
from naysay.text import one_line, storable

_ATOM = {"": "http://www.w3.org/2005/Atom", "arxiv": "http://arxiv.org/schemas/atom"}
_MARKUP = re.compile(r"</?[a-zA-Z][\w:-]*(?:\s[^<>]*)?/?>")


@dataclass(frozen=True)
class Work:
    title: str
    # The services that hold it.
    services: tuple[str, ...]
    authors: tuple[str, ...] = ()
    year: int | None = None
    venue: str = ""
    doi: str | None = None
    arxiv_id: str | None = None
    abstract: str = ""
    # What else it is registered as, such as its title in the original language.
    other_titles: tuple[str, ...] = ()
    # The services that mark it as retracted.
    retracted_by: tuple[str, ...] = ()
    # Corrections, retractions and the like, such as "correction, 2012 (doi:10.1371/…)".
    notices: tuple[str, ...] = ()

    @property
    def identifier(self) -> str:
        return f"doi:{self.doi}" if self.doi else f"arXiv:{self.arxiv_id}" if self.arxiv_id else ""

    @property
    def citation(self) -> str:
        authors = ", ".join(self.authors[:3]) + (" et al." if len(self.authors) > 3 else "")
        byline = f"{authors} ({self.year or 'no date'})".strip()
        parts = (byline, self.title or "No title", self.venue)
        return " ".join([*(f"{part.rstrip('.')}." for part in parts if part), self.identifier]).strip()

    def merged_with(self, other: "Work") -> "Work":
        """Fill this record's gaps from another service's record of the same work."""
        gaps = ("title", "authors", "year", "venue", "doi", "arxiv_id", "abstract")
        return replace(
            self,
            **{name: getattr(self, name) or getattr(other, name) for name in gaps},
            services=tuple(dict.fromkeys(self.services + other.services)),
            other_titles=(*self.other_titles, other.title, *other.other_titles),
            retracted_by=tuple(dict.fromkeys(self.retracted_by + other.retracted_by)),
            notices=self.notices + other.notices,
        )


def from_crossref(record: dict[str, Any]) -> Work:
    titles = [_plain(title) for title in record.get("title") or [""]]
    subtitle = _plain((record.get("subtitle") or [""])[0])
    updates = record.get("updated-by") or []
    kinds = {update.get("type") for update in updates}
    return Work(
        title=f"{titles[0]}: {subtitle}" if subtitle else titles[0],
        services=("Crossref",),
        authors=tuple(
            _plain(author.get("name") or f"{author.get('given', '')} {author.get('family', '')}")
            for author in record.get("author") or record.get("editor") or []
        ),
        year=_year(record.get("issued")) or _year(record.get("published")),
        venue=_plain((record.get("container-title") or [""])[-1]),
        doi=record["DOI"].lower(),
        abstract=_plain(record.get("abstract"), 1500),
        other_titles=(*titles, *map(_plain, record.get("original-title") or [])),
        retracted_by=("Crossref",) if "retraction" in kinds and "reinstatement" not in kinds else (),
        notices=tuple(dict.fromkeys(map(_notice, updates))),
    )


def from_openalex(record: dict[str, Any]) -> Work:
    index = record.get("abstract_inverted_index") or {}
    abstract = sorted((place, word) for word, places in index.items() for place in places)
    doi = record.get("doi") or ""
    return Work(
        title=_plain(record["display_name"]),
        services=("OpenAlex",),
        authors=tuple(
            _plain((entry.get("author") or {}).get("display_name") or entry.get("raw_author_name"))
            for entry in record.get("authorships") or []
        ),
        year=int(record.get("publication_year") or 0) or None,
        venue=_plain(((record.get("primary_location") or {}).get("source") or {}).get("display_name")),
        doi=doi_of(doi),
        arxiv_id=arxiv_id_of(doi),
        abstract=_plain(" ".join(word for _, word in abstract), 1500),
        retracted_by=("OpenAlex",) if record.get("is_retracted") is True else (),
    )


def from_arxiv(feed: bytes) -> list[Work]:
    root = ElementTree.fromstring(feed)
    if not root.tag.endswith("}feed"):
        raise ValueError("no Atom feed")
    works = []
    for entry in root.iterfind("entry", _ATOM):
        # arXiv reports a fault as an entry, whose id is no paper's.
        if not (arxiv_id := arxiv_id_of(entry.findtext("id", "", _ATOM))):
            raise ValueError("an error in place of a paper")
        comment = _plain(entry.findtext("arxiv:comment", "", _ATOM))
        works.append(
            Work(
                title=_plain(entry.findtext("title", "", _ATOM)),
                services=("arXiv",),
                authors=tuple(_plain(name.text) for name in entry.iterfind("author/name", _ATOM)),
                year=int(entry.findtext("published", "", _ATOM)[:4] or 0) or None,
                venue="arXiv preprint",
                arxiv_id=arxiv_id,
                abstract=_plain(entry.findtext("summary", "", _ATOM), 1500),
                # A withdrawal has no field of its own.
                notices=(f"its authors' comment, “{comment}”",) if "withdrawn" in comment.lower() else (),
            )
        )
    return works


def _plain(marked_up: str | None, width: int = 400) -> str:
    text = re.sub(r"</(?:jats:)?(?:p|title)>", " ", html.unescape((marked_up or "")[:20_000]))
    return one_line(storable(_MARKUP.sub("", text)), width)


def _year(date: dict[str, Any] | None) -> int | None:
    parts = ((date or {}).get("date-parts") or [[]])[0]
    return int(parts[0]) if parts and parts[0] else None


def _notice(update: dict[str, Any]) -> str:
    year = _year(update.get("updated"))
    kind = _plain(update.get("type") or "update").replace("_", " ")
    doi = _plain(update.get("DOI"))
    return kind + (f", {year}" if year else "") + (f" (doi:{doi})" if doi else "")
