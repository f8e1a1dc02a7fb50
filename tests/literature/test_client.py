import asyncio
import time

import pytest

from naysay.literature import client, service
from naysay.literature.client import Literature
from naysay.literature.identifiers import arxiv_id_of, doi_of
from support.literature import invented, recorded
from support.servers import Raw


@pytest.fixture
async def literature(literature_services):
    opened = Literature()
    yield opened
    await opened.aclose()


@pytest.mark.parametrize(
    ("written", "doi", "arxiv_id"),
    [
        ("10.1016/S0140-6736(97)11096-0", "10.1016/s0140-6736(97)11096-0", None),
        (" https://dx.doi.org/10.1073%2Fpnas.1414271111.", "10.1073/pnas.1414271111", None),
        ("DOI: 10.7554/eLife.01567", "10.7554/elife.01567", None),
        ("arXiv:1605.08386v2", None, "1605.08386"),
        ("https://arxiv.org/pdf/math.CO/0309136.pdf", None, "math.CO/0309136"),
        ("10.48550/arXiv.2312.07559", "10.48550/arxiv.2312.07559", "2312.07559"),
        ("10.1000/x our secret result", None, None),
        ("10.1000/x%20secret", None, None),
        ("10.1000/x?query=secret", None, None),
        ("10.1000/../../members", None, None),
        ("10.1000/" + "x" * 200, None, None),
        ("Attention is all you need", None, None),
    ],
)
def test_identifiers(written, doi, arxiv_id):
    assert (doi_of(written), arxiv_id_of(written)) == (doi, arxiv_id)


@pytest.mark.parametrize(
    ("name", "title", "year"),
    [
        ("crossref-work-article", "Automated quantitative histology", 2014),
        ("crossref-work-chapter", "Clinical Symptoms and Physical Examinations", 2015),
        ("crossref-work-corrected", "Methylphenidate Exposure", 2012),
        ("openalex-work-article", "Developing functional musculoskeletal", 2014),
        ("openalex-work-book", "The Politics of the Past in Early China", 2019),
        ("openalex-work-chapter", "Clinical Symptoms and Physical Examinations", 2015),
    ],
)
async def test_a_recorded_work_is_read(literature, literature_services, name, title, year):
    literature_services.replies["Crossref" if "crossref" in name else "OpenAlex"] = recorded(name)
    (work,) = (await literature.by_doi("10.1000/any")).works
    assert work.title.startswith(title) and work.year == year and work.authors and work.doi
    assert not work.retracted_by and "<" not in work.abstract
    assert [notice[:16] for notice in work.notices] == ["correction, 2012"] * ("corrected" in name)


@pytest.mark.parametrize(
    ("name", "count"), [("title-hit", 1), ("title-wrong-paper", 1), ("three-rows", 3), ("empty", 0)]
)
async def test_a_search_takes_from_all_three_services(literature, literature_services, name, count):
    literature_services.replies = {
        "OpenAlex": recorded("openalex-search-title"),
        "Crossref": recorded(f"crossref-search-{name}"),
        "arXiv": recorded("arxiv-id"),
    }
    results = await literature.search('the "chemistry" AND tools?')
    assert len(results.works) == 3 + count and not results.failures
    assert results.works[0].identifier == "doi:10.1038/s42256-024-00832-8"
    sent = {request.service: request.query for request in literature_services.requests}
    assert sent["arXiv"]["search_query"] == "all:chemistry AND all:tools"


async def test_recorded_absences_are_not_found(literature, literature_services):
    literature_services.replies = {
        "Crossref": recorded("crossref-404"),
        "OpenAlex": recorded("openalex-404"),
        "arXiv": recorded("arxiv-unknown-id"),
    }
    assert (await literature.by_doi("10.1371/notarealdoi")).status == "not found"
    assert (await literature.by_arxiv_ids(["0808.05394"])).status == "not found"
    literature_services.replies["arXiv"] = recorded("arxiv-known-and-unknown-id")
    results = await literature.by_arxiv_ids(["0808.05394", "1707.08567"])
    assert [work.arxiv_id for work in results.works] == ["1707.08567"]


@pytest.mark.parametrize(
    ("update", "flag", "by"),
    [("retraction", False, ("Crossref",)), (None, True, ("OpenAlex",)), ("expression_of_concern", False, ())],
)
async def test_either_service_can_report_a_retraction(literature, literature_services, update, flag, by):
    literature_services.records = [invented("10.5555/a", "A title", update=update)]
    literature_services.replies["OpenAlex"] = Raw(
        {"doi": "10.5555/a", "display_name": "A", "is_retracted": flag}
    )
    (work,) = (await literature.by_doi("10.5555/a")).works
    assert work.retracted_by == by


@pytest.mark.parametrize(
    "reply",
    [
        Raw(b"", 500),
        Raw(b"", 403),
        Raw(b"", 429, {"retry-after": "7200"}),
        Raw(b"<html>Sign in to this network</html>"),
        Raw({"message": None}),
        Raw([]),
        Raw(b" " * (service.MAX_REPLY_BYTES + 1)),
        lambda request: time.sleep(0.5),
    ],
)
async def test_a_failure_is_never_not_found(literature, literature_services, monkeypatch, reply):
    monkeypatch.setattr(service, "TIMEOUT_SECONDS", 0.2)
    literature_services.replies = {"Crossref": reply, "arXiv": reply}
    assert (await literature.by_doi("10.5555/a")).status == "not checked"
    assert (await literature.by_arxiv_ids(["1605.08386"])).status == "not checked"


@pytest.mark.parametrize(("reply", "sent"), [(Raw(b"", 429, {"retry-after": "7200"}), 1), (Raw(b"", 503), 6)])
async def test_a_service_that_refuses_is_left_alone(literature, literature_services, reply, sent):
    literature_services.replies["Crossref"] = reply
    for _ in range(10):
        assert (await literature.match("a reference")).status == "not checked"
    assert len(literature_services.requests) == sent


@pytest.mark.parametrize("stated", [False, True])
async def test_requests_keep_their_distance(literature, literature_services, stated):
    limit = {"x-rate-limit-limit": "10", "x-rate-limit-interval": "1s"} if stated else {}
    client.GAPS["crossref_search"] = 0 if stated else 0.1
    literature_services.replies["Crossref"] = Raw({"message": {"items": []}}, 200, limit)
    start = time.monotonic()
    await asyncio.gather(*(literature.match("a") for _ in range(3)))
    assert literature_services.requests[-1].at - start >= 0.19


async def test_a_key_and_an_address_go_only_to_their_own_service(literature_services, monkeypatch):
    monkeypatch.setenv("OPENALEX_API_KEY", "key")
    monkeypatch.setenv("CROSSREF_MAILTO", "a@example.org")
    literature = Literature()
    await literature.search("quiz")
    await literature.aclose()
    sent = {
        r.service: (r.headers.get("authorization"), r.query.get("mailto"))
        for r in literature_services.requests
    }
    assert sent == {
        "OpenAlex": ("Bearer key", None),
        "Crossref": (None, "a@example.org"),
        "arXiv": (None, None),
    }
