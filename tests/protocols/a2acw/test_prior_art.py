from naysay.documents.markdown import to_markdown
from naysay.protocols.a2acw import PROTOCOL
from support.literature import invented
from support.scenarios import review
from support.seats import say, use
from support.servers import Raw
from support.sessions import run

NAMED = [
    {"claim": "C3", "name": "Black spots", "identifier": "https://doi.org/10.5555/SPOTS"},
    {"claim": "C3", "name": "Cameras, doi:10.5555/spots.2."},
    {"claim": "C3", "name": "A work that no search gave", "identifier": "10.5555/spots.3"},
]


def auditor(asked):
    if asked.phase != "prior_art":
        return review.respond(asked)
    if asked.results:
        return say("Known.", prior_art=NAMED)
    assert "First use search_literature" in asked.prompt
    return use(("search_literature", {"query": "black spots"}), ("look_up_work", {"id": "10.5555/spots.3"}))


async def audited(database, tmp_path):
    spec = review.spec(tmp_path, audits=["vocabulary"], literature="unasked")
    state = await run(database, spec, auditor, "approve")
    found = [each["support"] for each in state.result["audits"] if each["audit"] == "prior_art"]
    return found, to_markdown(PROTOCOL.report(state))


async def test_the_audit_cites_only_what_a_service_returned(database, tmp_path, literature_services):
    literature_services.records = [
        invented("10.5555/spots", "Regression at black spots"),
        invented("10.5555/spots.2", "Cameras at spots", update="retraction"),
    ]
    found, page = await audited(database, tmp_path)
    assert found == [
        "found by U1: A. Invented (2020). Regression at black spots. doi:10.5555/spots",
        "RETRACTED; found by U1: A. Invented (2020). Cameras at spots. doi:10.5555/spots.2",
        "recalled, unchecked",
    ]
    assert "consulted in U1, U2" in page


async def test_an_audit_whose_searches_failed_says_so(database, tmp_path, literature_services):
    literature_services.replies = dict.fromkeys(("OpenAlex", "Crossref", "arXiv"), Raw(b"", 503))
    found, page = await audited(database, tmp_path)
    assert set(found) == {"recalled, unchecked"} and "The literature was not checked" in page
