"""Facts that were read from real drafts by other means, and must survive our reading."""

import csv
import io
from functools import cache

import pytest

from naysay.checks.quotes import find_in_source
from naysay.sources import place_of, read_sources
from support.shared import shared_data


@cache
def sources_of(name):
    return read_sources(shared_data("manuscripts") / name, with_pixels=False)


@pytest.mark.parametrize(
    ("name", "fact", "place"),
    [
        ("papaja-example.docx", "table captions are set to the left page margin.", "footnote 1"),
        (
            "papaja-example.docx",
            "| Task | 43.13 | 1 | 15 | 2.23 | < .001 |",
            "“Report statistical analyses.”",
        ),
        ("papaja-example.docx", "no effect on recall, F(2,15)=2.97, MSE=117.17, p=.082", "paragraph"),
        ("microcystin.docx", "Chlorophyll a is commonly measured, can be estimated in situ", "paragraph"),
        ("microcystin.docx", "Adult Drinking Water Advisory | 1.6 μg/L", "section"),
        ("microcystin.docx", "65.60", "section"),
        ("starch-biofilm.docx", "F(3, 43) = 1.16, p = 0.335", "section"),
        ("starch-biofilm.docx", "r = 0.659, 90%CI[0.463, 0.794], p = < 0.001", "section"),
        ("starch-biofilm.docx", "| potato | 6.25 | 2.07 |", "section"),
        ("attention-capture.tex", r"\(F(1, 62) = 0.21\), \(p = .647\)", "attention-capture.tex, line"),
        ("attention-capture.tex", "t(31) = 5.87", "attention-capture.tex, line"),
        ("attention-capture.tex", "This aspect of our design differs from that of Gaspelin", "line"),
        ("lazysets/paper.tex", "LazySets is the core library of JuliaReach", "abstract.tex, line"),
        ("lazysets/paper.tex", r"\newcommand{\R}{\ensuremath{\mathbb{R}}", "macros.tex, line 3"),
        ("lazysets", "JuliaReach also participated in the 2021 edition", "applications.tex, line"),
        (
            "literature-graph.pdf",
            "to facilitate algorithmic discovery in the scientific literature.",
            "page 1",
        ),
        ("literature-graph.pdf", "(e.g., Xiong et al., 2017).", "page 1"),
        ("literature-graph.pdf", "bibliography venues 91.7 89.7 90.7", "page"),
    ],
)
def test_a_fact_survives_reading_and_has_its_place(name, fact, place):
    source = sources_of(name)[0]
    offset = source.text.index(fact) if fact in source.text else find_in_source(fact, source)
    assert offset is not None
    assert place in place_of(source, offset)


def test_each_line_of_a_latex_project_is_cited_in_its_own_file():
    [source] = sources_of("lazysets/paper.tex")
    assert "4.617000000000001" not in source.text
    offset, files = 0, set()
    for line in source.text.splitlines(keepends=True):
        name, number = place_of(source, offset).split(", line ")
        written = (shared_data("manuscripts") / "lazysets" / name).read_text().split("\n")[int(number) - 1]
        assert line.strip() in written or not written.strip() or "\\input" in written
        offset += len(line)
        files.add(name)
    assert {"ref.bib", "appendix.tex"} <= files


def test_a_real_workbook_keeps_its_sheets_dates_and_stored_sums():
    sheets = {
        s.name.split(".")[2]: list(csv.reader(io.StringIO(s.text))) for s in sources_of("mau-a-lithics.xlsx")
    }
    assert list(sheets) == ["flakes", "cores", "tally", "sieved", "plotted"]
    assert (sheets["flakes"][0][1], sheets["flakes"][8][:2]) == ("2016-04-25", ["mass", "10.7"])
    assert len(sheets["flakes"][0]) == 1159
    assert sheets["tally"][15][1] == "38"
