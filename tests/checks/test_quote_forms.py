"""True quotations that differ from the source's text, because of how it is typeset."""

import pytest

from naysay.checks.quotes import check_quote
from naysay.session.values import Source
from naysay.sources import read_source
from support.pdfs import pdf_of


def outcome(quotation, text, name):
    return check_quote(quotation, quotation, [Source(name, text, "hash")]).outcome


@pytest.mark.parametrize(
    ("text", "quotation", "expected"),
    [
        ("Doe²⁵ reports that delays fell in every harbour.", "Doe reports that delays fell", "passed"),
        (
            "It serves for ferries⁴,⁵ and for trams⁶⁻¹⁰ alike.",
            "serves for ferries and for trams alike",
            "passed",
        ),
        (
            "Delays fell.¹² Fares rose, said Li et al.³ in May.",
            "fell. Fares rose, said Li et al. in",
            "passed",
        ),
        ("Delays fell[^1] in every harbour.", "Delays fell in every harbour", "passed"),
        ("Doe²⁵ reports that delays fell.", "Doe²⁵ reports that delays fell", "passed"),
        (
            "As [a survey](https://x.org/a) shows [@doe20], fares fell.",
            "As a survey shows, fares fell",
            "passed",
        ),
        ("We seeded 10⁶ cells in each well.", "We seeded 10 cells in each", "failed"),
        ("We seeded 10⁶ cells in each well.", "We seeded 106 cells in each", "failed"),
        ("We seeded 10¹²³ cells in each well.", "We seeded 10 cells in each", "failed"),
        ("Each plot had 5 km² of forest.", "Each plot had 5 km of forest", "failed"),
        ("The cost grows as n⁴ with size.", "The cost grows as n with size", "failed"),
        ("It gave 5 mol⁻¹ in each run.", "It gave 5 mol in each run", "failed"),
    ],
)
def test_a_quotation_may_leave_out_a_raised_citation_but_not_a_power(text, quotation, expected):
    assert outcome(quotation, text, "d.pdf") == expected


@pytest.mark.parametrize(
    ("text", "quotation", "expected"),
    [
        (
            r"As work shows~\citep{doe20}, fares were \emph{flat}.",
            "As work shows, fares were flat.",
            "passed",
        ),
        (
            r"As work shows~\citep[p.~3]{doe20}, fares fell.",
            "As work shows (Doe, 2020), fares fell.",
            "passed",
        ),
        (r"As work shows~\cite{a,b}, fares fell.", "As work shows [3, 4], fares fell.", "passed"),
        (r"In K\"{o}ln, 5\% left\footnote{Or so.} early.", "In Köln, 5% left early.", "passed"),
        (r"\newcommand{\n}{120} We asked \n{} riders.", "We asked 120 riders", "passed"),
        (r"It held for $\alpha \leq 10^{-3}$ in all.", "It held for α ≤ 10⁻³ in all", "passed"),
        (r"It \textbf{held} for $\alpha$ in all.", r"It held for $\alpha$ in all", "passed"),
        (r"Fares were \emph{not} flat in winter.", "Fares were flat in winter", "failed"),
        (r"So $a \not= b$ holds in winter.", "So a = b holds in winter", "failed"),
        (r"\def\x{\x\x} We seeded \x $10^6$ cells a day.", "10 cells a day", "failed"),
    ],
)
def test_tex_may_be_quoted_as_it_prints(text, quotation, expected):
    assert outcome(quotation, text, "d.tex") == expected


def small(text):
    return f") Tj /F1 8 Tf 0 -40 Td ({text}) Tj /F1 12 Tf 0 -14 Td ("


OPENING = "Ferries run to fixed hours in all the seasons of the year.\nSuch timetables are widely used in"
CLOSING = "small ports along the coast."


@pytest.mark.parametrize(
    ("pages", "expected"),
    [
        ([f"{OPENING}{small('1 See the appendix.')}{CLOSING}"], "passed"),
        ([f"{OPENING}{small('1 See the appendix.')}", CLOSING], "passed"),
        ([f"{OPENING}\nTable 2: Ports by size,\nand by year.\n{CLOSING}"], "passed"),
        ([f"{OPENING}\nlarge towns, but never in\n{CLOSING}"], "failed"),
    ],
)
def test_a_sentence_may_run_around_a_footnote_or_a_caption(tmp_path, pages, expected):
    (path := tmp_path / "d.pdf").write_bytes(pdf_of(*pages))
    sentence = "Such timetables are widely used in small ports along the coast."
    result = check_quote(sentence, sentence, [read_source(path)])
    assert result.outcome == expected
    assert expected == "failed" or "d.pdf, page 1" in result.detail
