"""Searches and look-ups across the three services. A service that fails is named, and nothing is raised."""

import asyncio
import json
from collections.abc import Awaitable, Callable, Mapping, Sequence
from dataclasses import dataclass
from itertools import zip_longest
from typing import Any, Literal
from urllib.parse import quote
from xml.etree.ElementTree import ParseError

from naysay.literature.service import Service, Unavailable
from naysay.literature.works import Work, from_arxiv, from_crossref, from_openalex
from naysay.providers.auth import environment
from naysay.providers.http.connections import Connections
from naysay.text import STOP_WORDS, words

# Seconds between requests, from each service's published limits for callers with no key.
GAPS = {"openalex": 0.1, "crossref_doi": 0.2, "crossref_search": 1.0, "arxiv": 3.0}
_OPENALEX_FIELDS = (
    "doi,display_name,publication_year,authorships,primary_location,abstract_inverted_index,is_retracted"
)


@dataclass(frozen=True)
class Results:
    works: tuple[Work, ...]
    # The services that answered, and why each of the others did not.
    answered: tuple[str, ...]
    failures: tuple[str, ...]

    @property
    def status(self) -> Literal["found", "not found", "not checked"]:
        """A work is "not found" only if every service that could hold it answered."""
        return "found" if self.works else "not checked" if self.failures else "not found"


class Literature:
    def __init__(self) -> None:
        self._connections = Connections()
        key, mailto = environment.lookup("OPENALEX_API_KEY"), environment.lookup("CROSSREF_MAILTO")
        bearer = {"authorization": f"Bearer {key}"} if key else {}
        self._openalex = Service("OpenAlex", self._connections, bearer)
        self._crossref = Service("Crossref", self._connections)
        self._arxiv = Service("arXiv", self._connections)
        self._mailto = {"mailto": mailto} if mailto else {}

    async def aclose(self) -> None:
        await self._connections.aclose()

    async def search(self, query: str) -> Results:
        """Search all three services, and take their best results in turn."""
        # OpenAlex and arXiv read punctuation and capitals, as in AND, as operators.
        plain = "".join(letter if letter.isalnum() else " " for letter in query.lower()).split()
        terms = [word for word in plain if word not in STOP_WORDS] or plain
        openalex: dict[str, str | int] = {
            "search": " ".join(plain),
            "per_page": 5,
            "select": _OPENALEX_FIELDS,
        }
        arxiv: dict[str, str | int] = {"search_query": " AND ".join(f"all:{term}" for term in terms)}
        return await _combined(
            OpenAlex=_read(self._openalex, "/works", openalex, "openalex", _openalex_list),
            Crossref=self._crossref_search(query),
            arXiv=_read(self._arxiv, "/api/query", arxiv | {"max_results": 3}, "arxiv", from_arxiv),
        )

    async def match(self, reference: str) -> Results:
        """Find the works in Crossref that are most like an entry of a reference list."""
        return await _combined(Crossref=self._crossref_search(reference))

    async def by_doi(self, doi: str) -> Results:
        """Ask two services, since each knows DOIs and retractions that the other lacks."""
        path = quote(doi)
        select = {"select": _OPENALEX_FIELDS}
        results = await _combined(
            Crossref=_read(
                self._crossref, f"/works/{path}", self._mailto, "crossref_doi", _crossref_one, True
            ),
            OpenAlex=_read(
                self._openalex, f"/works/https://doi.org/{path}", select, "openalex", _openalex_one, True
            ),
        )
        if len(results.works) == 2:
            # One of them answered under an alias of the DOI.
            return Results((results.works[0].merged_with(results.works[1]),), results.answered, ())
        return results

    async def by_arxiv_ids(self, ids: Sequence[str]) -> Results:
        """Look up several in one request. An id that arXiv does not know is left out."""
        query: dict[str, str | int] = {"id_list": ",".join(ids), "max_results": len(ids)}
        return await _combined(arXiv=_read(self._arxiv, "/api/query", query, "arxiv", from_arxiv))

    async def _crossref_search(self, text: str) -> list[Work]:
        query: dict[str, str | int] = {"query.bibliographic": text, "rows": 3, **self._mailto}
        return await _read(self._crossref, "/works", query, "crossref_search", _crossref_list)


async def _read(
    service: Service,
    path: str,
    query: Mapping[str, str | int],
    gap: str,
    parse: Callable[[bytes], list[Work]],
    may_be_absent: bool = False,
) -> list[Work]:
    body = await service.get(path, query, GAPS[gap])
    if body is None:
        if may_be_absent:
            return []
        raise Unavailable(f"{service.name} answered with status 404")
    try:
        return parse(body)
    except (ValueError, LookupError, TypeError, AttributeError, RecursionError, ParseError):
        raise Unavailable(f"{service.name} sent a reply that could not be read") from None


def _crossref_one(body: bytes) -> list[Work]:
    return [from_crossref(json.loads(body)["message"])]


def _crossref_list(body: bytes) -> list[Work]:
    return [from_crossref(item) for item in json.loads(body)["message"]["items"][:5]]


def _openalex_one(body: bytes) -> list[Work]:
    return [from_openalex(json.loads(body))]


def _openalex_list(body: bytes) -> list[Work]:
    return [from_openalex(item) for item in json.loads(body)["results"][:5]]


async def _combined(**requests: Awaitable[list[Work]]) -> Results:
    answers: dict[str, list[Work]] = {}
    failures: list[str] = []
    outcomes = await asyncio.gather(*requests.values(), return_exceptions=True)
    for name, outcome in zip(requests, outcomes, strict=True):
        if isinstance(outcome, Unavailable):
            failures.append(str(outcome))
        elif isinstance(outcome, BaseException):
            raise outcome
        else:
            answers[name] = outcome
    works: dict[Any, Work] = {}
    for rank in zip_longest(*answers.values()):
        for work in filter(None, rank):
            key = work.arxiv_id or work.doi or (*words(work.title), work.year)
            works[key] = works[key].merged_with(work) if key in works else work
    return Results(tuple(works.values()), tuple(answers), tuple(failures))
