import pytest

from naysay.protocols.octagon.parsing.ballot import Candidate, read_ballot
from naysay.protocols.octagon.parsing.registration import Registration, header_of, read_registration

HEADERS = [header_of(name) for name in Registration.model_fields]
CANDIDATES = {
    "A": Candidate("alpha", "a.py"),
    "B": Candidate("beta", "b.py"),
    "C": Candidate("gamma", "c.py"),
}


@pytest.mark.parametrize(
    "form",
    [
        "{H}\n{body}\n",
        "**{H}**\n{body}\n\n---\n\n",
        "## {H}\n\n{body}\n\n",
        "# {H}\n{body}\n",
        "### **{n}. {h}:**\n{body}\n",
        "{H}: {body}\n",
        "{n}) **{h}** — {body}\n",
        "{h}\n=============================================\n{body}\n",
        "## 🔹 {H} (required)\r\n{body}\r\n",
        "{H} {Body}\n\n",
        "## **{H}** ##\n{body}\n",
        "\\*\\*{H}\\*\\*\n{body}\n",
        "0.{n} {H}\n{body}\n",
        "| {H} | {body} |\n",
        "[{H}]\n{body}\n",
        "=== {H} ===\n{body}\n",
    ],
)
@pytest.mark.parametrize("chat", ["", "Certainly! Here is my identification.\n\n"])
def test_headers_are_found_however_they_are_marked(form, chat):
    text = "".join(
        form.format(H=h, h=h.capitalize(), n=n, body=f"text {n}", Body=f"Text {n}")
        for n, h in enumerate(HEADERS, 1)
    )
    registration = read_registration(f"{chat}{text}ROUND 1 RESPONSE: FEASIBILITY\nIt can be done.")
    assert [section.lower() for _, section in registration] == [f"text {n}" for n in range(1, 6)]


@pytest.mark.parametrize("header", ["IDENTIFICATION", "## Identification"])
def test_a_header_may_follow_chat_on_its_line(header):
    assert read_registration(f"I will begin.{header}\nA model").identification == "A model"


@pytest.mark.parametrize(
    "title", ["Round 1 Response", "Question 1: Signals", "[ROUND 1]", "The answers\n====="]
)
def test_a_registration_ends_where_round_1_begins(title):
    text = f"IDENTIFICATION\nA model\nCHAIN OF THOUGHT\nSlowly.\n\n{title}\nIdentification\nneeds logs."
    registration = read_registration(text)
    assert (registration.identification, registration.chain_of_thought) == ("A model", "Slowly.")


def test_of_two_drafts_the_last_stands_and_a_gap_is_named():
    registration = read_registration("IDENTIFICATION\nfirst\nRECENT SURPRISE\nnone\nIDENTIFICATION\nsecond")
    assert (registration.identification, registration.recent_surprise) == ("second", "none")
    assert registration.gaps == [HEADERS[1], HEADERS[2], HEADERS[4]]


def test_sections_with_different_qualifiers_are_no_drafts_of_each_other():
    ballot = read_ballot("Convergences (deep):\nfines\nConvergences (slight):\nnames", "A", CANDIDATES)
    assert ballot.convergences == "fines\n\nnames"


def test_a_section_keeps_its_subheadings_and_its_code():
    body = "### Steps\n- Identification: of risks\n```python\n# RECENT SURPRISE\nx = 1\n```"
    registration = read_registration(f"## IDENTIFICATION\nme\n## CHAIN OF THOUGHT\n{body}\n## Answers\nyes")
    assert (registration.identification, registration.recent_surprise) == ("me", None)
    assert "x = 1" in registration.chain_of_thought
    assert "yes" not in registration.chain_of_thought


def test_capitals_inside_a_section_do_not_empty_it():
    registration = read_registration("IDENTIFICATION\nMODEL NAME: GLM 5\nRECENT SURPRISE\nNONE REPORTED.")
    assert (registration.identification, registration.recent_surprise) == (
        "MODEL NAME: GLM 5",
        "NONE REPORTED.",
    )


@pytest.mark.parametrize(
    ("text", "seat", "inferred"),
    [
        ("NOMINATION: seat B, over seat C", "B", False),
        ("## Nomination\n\n**B** — it is smallest", "B", False),
        ("Nomination: `c.py`", "C", False),
        ("NOMINATION\nA good case can be made for seat C.", "C", False),
        ("Seat C is close, but I nominate Beta's module.", "B", False),
        ("Final vote: my own.", "A", False),
        ("We should not build b.py. Build c.py this week.", "C", True),
        ("NOMINATION: other.py", None, False),
    ],
)
def test_a_nomination_names_a_seat_or_a_file(text, seat, inferred):
    nomination = read_ballot(text, "A", CANDIDATES).nomination
    assert (nomination.seat, nomination.inferred) == (seat, inferred)


@pytest.mark.parametrize(
    "text", ["NOMINATION: seat K", "NOMINATION: I cannot choose.", "Seat B is interesting."]
)
def test_an_unreadable_nomination_is_no_vote(text):
    assert "NOMINATION" in read_ballot(text, "A", CANDIDATES).gaps
