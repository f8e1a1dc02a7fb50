"""Every work here is invented, but for those in the shared manuscripts and recorded replies."""

import json
import re

import pytest
from click.testing import CliRunner

from naysay.cli.main import cli
from naysay.draft_checks import DraftResult, check_files, check_literature
from naysay.draft_checks.cited_works import cited_works
from naysay.session.values import Source
from support.literature import invented, recorded
from support.servers import Raw
from support.shared import shared_data

SLEEP = "Sleep deprivation impairs recall of paired words"
QUIZ = "Weekly quizzes raise final examination scores"
RECORDS = [
    invented("10.5555/sleep_1", SLEEP, "Müller"),
    invented("10.5555/quiz(2)", f"RETRACTED: {QUIZ}", "Okafor", update="retraction"),
    invented("10.5555/soil", "Nitrogen cycling in alpine meadow soils", "Tanaka", update="correction"),
]
# Each style's heading, and an entry of an author, a title and a DOI.
STYLES = {
    "apa.md": ("# References\n\n", "{0}, A. (2020). {1}. *Memory*, *3*, 1–9. https://doi.org/{2}\n\n"),
    "links.md": ("**References**\n\n", "- {0}, A. 2020. “{1}.” Memory 3. [{2}](https://doi.org/{2}).\n"),
    "notes.md": ("No heading.\n\n", "[^1]: {0}, A. (2020). {1}. Memory, 3. https://doi.org/{2}\n"),
    "vancouver.txt": ("REFERENCES\n", "1. {0} A, Li B. {1}. Memory. 2020;3:1-9. doi:{2}.\n"),
    "ieee.txt": ("VI. References\n", '[1] A. {0} and B. Li, "{1}," Memory, vol. 3, 2020, doi: {2}.\n'),
    "lines.txt": ("Works Cited\n", "{0}, A., & Li, B. (2020).\n{1}.\nMemory, 3, 1–9. doi:{2}\n"),
    "items.tex": (
        "\\begin{thebibliography}{9}\n",
        "\\bibitem[X(2020)]{{x}} A.~{0}.\n\\newblock {1}.\n\\newblock \\emph{{Memory}}, 2020. \\doi{{{2}}}\n",
    ),
    "refs.bib": ("", '@article{{{0},\n author={{{0}, A.}}, title={{{{{1}}}}},\n year=2020, DOI="{2}"}}\n'),
}


@pytest.fixture
def services(literature_services):
    literature_services.records = list(RECORDS)
    return literature_services


def checked(text, form="text"):
    return check_literature(DraftResult([Source("draft.md", text, "", "subject", form)]))


@pytest.mark.parametrize("name", STYLES)
def test_a_retraction_and_a_wrong_doi_are_found_in_each_style(services, tmp_path, name):
    heading, entry = STYLES[name]
    cited = [
        ("Müller", SLEEP.title(), "10.5555/SLEEP\\_1"),
        ("Okafor", QUIZ, "10.5555/quiz(2)"),
        ("Muller", SLEEP, "10.5555/soil"),
        ("Nobody", "Lost works of the later empire", "10.5555/absent"),
    ]
    (tmp_path / name).write_text(heading + "".join(entry.format(*each) for each in cited), "utf-8")
    run = CliRunner().invoke(cli, ["check", name, "--literature", "--json"])
    result = json.loads(run.stdout)
    retracted, wrong = result["findings"]
    assert run.exit_code == 1 and result["checked"]["reference"] == 4
    assert (
        "retracted" in retracted["problem"] and QUIZ in retracted["quote"] and SLEEP not in retracted["quote"]
    )
    assert "Nitrogen cycling" in wrong["problem"] and "doi:10.5555/sleep_1" in wrong["expected"]
    assert wrong["kind"] == "reference" and wrong["place"].startswith(f"{name}, line ")
    (doubt,) = result["remarks"]
    assert "doubt" in doubt and "not found" in doubt


@pytest.mark.parametrize(
    "entry",
    [
        "A. Müller and B. Li, Phys. Rev. Lett. 12, 345 (2020), doi:10.5555/sleep_1",
        "Müller, A.; Li, B. Proc. Natl. Acad. Sci. 2020, 12, 345. doi:10.5555/sleep_1",
        "Müller, A. (2020). Sleep deprivation impairs recall. Memory. doi:10.5555/sleep_1",
        f"Müller, A. (2020). {SLEEP}: a long subtitle about undergraduate volunteers. doi:10.5555/sleep_1",
        "Müller, A. (2020). Schlafentzug beeinträchtigt das Erinnern. Memory. doi:10.5555/sleep_1",
        "Tanaka, A. (2020). Nitrogen cycling in alpine meadow soils. https://x.org/doi/10.5555/soil/full",
    ],
)
def test_a_right_reference_is_never_a_finding(services, entry):
    result = checked(f"References\n\n{entry}\n")
    assert result.checked == {"reference": 1} and not result.findings
    assert not any("not found" in remark for remark in result.remarks)


@pytest.mark.parametrize("doi", ["10.5555/sleep\n_1", "10.5555/sleep_1\n2"])
def test_a_doi_at_the_end_of_a_pdfs_line_is_read_both_ways(services, doi):
    services.records += [
        invented(other, "A handbook of bees") for other in ("10.5555/sleep", "10.5555/sleep_12")
    ]
    result = checked(f"References\nMüller, A. (2020). {SLEEP}. https://doi.org/{doi}\n", "pdf")
    assert not (result.findings or result.remarks)


def test_a_retraction_is_found_without_a_doi_and_in_running_text(services):
    assert checked(f"References\n\nOkafor, A. (2020). {QUIZ}. Memory, 3.\n").findings
    assert checked("As shown before (doi:10.5555/quiz(2)), it works.").findings[0].quote == "10.5555/quiz(2)"
    assert not checked(f"References\n\nOther, A. (2020). {QUIZ}. Memory, 3.\n").findings


def test_running_text_is_never_held_to_a_title(services):
    result = checked("Tanaka (2020) measured wholly different things, with 10.1234/56 left: 10.5555/soil\n")
    assert result.checked == {"reference": 1} and not (result.findings or result.remarks)


def test_a_search_that_gives_another_paper_is_only_a_doubt(services):
    services.replies["Crossref"] = recorded("crossref-search-title-wrong-paper")
    result = checked("References\n\nVaswani, A. (2017). Attention is all you need. NeurIPS.\n")
    assert not result.findings and "not found" in result.remarks[0]


def test_an_arxiv_doi_is_looked_up_in_arxiv(services):
    services.replies["arXiv"] = recorded("arxiv-id")
    entry = "References\n\nLi, C. (2016). {}. https://doi.org/10.48550/arXiv.1605.08386\n"
    assert not checked(entry.format("Heat-bath random walks with Markov bases")).remarks
    assert "Heat-bath" in checked(entry.format(SLEEP)).findings[0].problem


def test_a_failed_look_up_is_not_checked(services):
    services.replies["Crossref"] = Raw(b"", 503)
    result = checked(f"References\n\nOkafor, A. (2020). {QUIZ}. doi:10.5555/quiz(2)\n")
    assert not result.findings and result.checked == {"reference": 0}
    assert result.remarks == [
        "1 reference not checked (draft.md, line 3): Crossref answered with status 503."
    ]


def test_only_references_leave_the_machine_and_only_when_asked(services, tmp_path):
    secret = "In 2019 we found a secret, at doi:10.5555/soil.\n\n"
    entry = f"Okafor, A. (2020). {QUIZ}.\n\n"
    (tmp_path / "d.md").write_text(
        f"{secret}References\n\n{entry}{secret}Figure 1. Secret, 2019\n\n# Notes\n{secret}"
    )
    assert CliRunner().invoke(cli, ["check", "d.md"]).exit_code == 0 and not services.requests
    CliRunner().invoke(cli, ["check", "d.md", "--literature"])
    assert services.requests and "secret" not in str(services.requests).lower()


@pytest.mark.parametrize(
    ("cite", "count"), [("\\citep[p.~3]{x, a}", 1), ("[@a]", 1), ("\\cite{a}\\nocite{*}", 2)]
)
def test_a_bibliography_counts_only_where_it_is_cited(cite, count):
    entries = "".join(STYLES["refs.bib"][1].format(key, SLEEP, f"10.5555/{key}") for key in "ab")
    assert len(cited_works([Source("d.tex", cite, ""), Source("refs.bib", entries, "")])) == count


@pytest.mark.parametrize(
    ("name", "count", "dois"),
    [
        ("attention-capture.tex", 53, 44),
        ("literature-graph.pdf", 27, 0),
        ("starch-biofilm.docx", 67, 57),
        ("lazysets/paper.tex", 32, 22),
    ],
)
def test_a_real_reference_list_is_split_into_its_entries(name, count, dois):
    works = cited_works(check_files([shared_data("manuscripts") / name]).sources)
    assert (len(works), sum(bool(work.dois) for work in works)) == (count, dois)


def test_a_real_list_raises_no_alarm_until_its_dois_are_moved(services):
    """The records are made from the draft's own entries."""
    draft = check_files([shared_data("manuscripts") / "attention-capture.tex"])
    works = [work for work in cited_works(draft.sources) if work.dois]
    read = [re.match(r"(.*?),.*?\((\d{4})\w?\)\. (.*?)[.?] ", work.text) for work in works]
    for shift in (0, 5):
        services.records = [
            invented(works[index - shift].dois[0], found[3], found[1], int(found[2]))
            for index, found in enumerate(read)
        ]
        result = check_literature(DraftResult(draft.sources))
        assert len(result.findings) == (44 if shift else 0)
