import json
import subprocess

import pytest

from naysay.draft_checks import check_sources
from naysay.session.values import Source
from support.commands import NAYSAY, naysay
from support.office import docx_of, paragraph, run
from support.planted_p import planted_recall
from support.shared import shared_data


def checked(text):
    return check_sources([Source("d.md", text, "hash")])


@pytest.mark.parametrize(
    ("written", "right"),
    [
        ("t(28) = 2.20, p = {}", ".036"),
        ("*t*(28) = −2.20, *p* = {}", ".036"),
        ("_t_(28) = -2.20, _p_ = {}", "0.04"),
        ("<i>t</i>(28)&nbsp;=&nbsp;2.20; <i>P</i> = {}", ".036"),
        (r"$t(28) = 2.20$, $p = {}$", ".036"),
        (r"\(t_{{28}} = 2.20\),~\textit{{p}}~=~{}", ".036"),
        (r"\newcommand{{\ttest}}[3]{{$t(#1)=#2$, $p=#3$}} so \ttest{{28}}{{2.20}}{{{}}}", ".036"),
        ("t₂₈ = 2.20, d = 0.83, 95% CI [0.05, 1.60], p = {}", ".036"),
        ("t = 2.2, df = 28, p-value = {}", "0.0362"),
        ("t(28) = 2,20, p = {}", "0,036"),
        ("t(27.4) = 2.20 (p = {})", ".036"),
        ("t(1,234) = 2.20,\np = {}", ".028"),
        ("F(2, 15) = 2.97, MSE = 117.17, p = {}", ".082"),
        ("F(1,234) = 4.84, partial η² = .02, p = {}", ".029"),
        ("F~2,15~ = 2.97, p = {}", ".082"),
        ("F<sub>2,15</sub> = 2.97, p = {}", ".082"),
        (r"$F_{{2,15}} = 2.97$, $\eta^2_p = .28$, $p = {}$", ".082"),
        ("F[1.62,24.36]=3.46, p={}", ".056"),
        ("r(48) = .30, p = {}", ".034"),
        ("Z = 1.96, p = {}", ".05"),
        ("χ²(1, N = 1,200) = 3.84, p = {}", ".050"),
        ("χ^2^(2) = 5.99, p = {}", ".05"),
        (r"$\chi^2(2) = 5.99$, $p = {}$", ".05"),
        (r"$\chi^{{2}}_{{2}} = 5.99, p = {}$", ".05"),
        ("chi-square(2) = 5.99, p = {}", ".05"),
        ("t(28) = 1.80, p = {}, one-tailed", ".041"),
    ],
)
def test_a_right_p_passes_and_a_wrong_one_is_found_in_any_markup(written, right):
    passed = checked(f"Fares fell, {written.format(right)}.")
    assert (passed.findings, passed.checked) == ([], {"statistic": 1})
    text = f"Intro.\n\nFares fell, {written.format('.004')}."
    [finding] = checked(text).findings
    assert finding.place == "d.md, line 3" and finding.quote in text and ".004" in finding.quote
    assert float(finding.expected.removeprefix("p = ")) == pytest.approx(
        float(right.replace(",", ".")), abs=0.005
    )


@pytest.mark.parametrize(
    "text",
    [
        "t(28) = 2.0, p = .051",
        "t(28) = 2.05, p < .05",
        "t(28) = 9.1, p = .000",
        "t(28) = 9.1, p < .000",
        "z = 5.00, p = 5.7 × 10⁻⁷",
        r"$z = 5.00$, $p = 5.7 \times 10^{-7}$",
        "z = 5.00, p = 5.7e-07",
        "z = 5.00, p < 10⁻⁶",
        "F(1, 20) < 1, p > .3",
        "F(1, 20) = 1,234.5, p < .001",
        "t(28) > 2.1, p < .01",
        "All tests were one-tailed.\n\nFares fell, t(28) = 1.80, p = .041.",
        "Fares did not fall, t(28) = -1.80, p = .959 (one-sided).",
        "Greenhouse-Geisser corrections were used.\n\nF(3, 60) = 3.10, p = .061",
        "Comparisons were Bonferroni-corrected.\n\nt(28) = 2.20, p = .108",
        "By permutation, F(2, 15) = 2.97, p = .031",
        "t(28) = 2.20, p_adj = .108",
        "The peak was at x = 4, y = -20, z = 1, p < .001.",
        "At t = 5, p = 0.3 of the riders had left.",
        "r(3) = 2.5, p = .9",
        "t(28) = 0.20, and a second test gave p = .001",
        "t(28) = 0.20, W = 3, z = 3.29, p = .001",
        "<!-- t(28) = 0.20, p = .001 -->",
    ],
)
def test_no_false_alarm(text):
    assert checked(text).findings == []


@pytest.mark.parametrize(
    ("text", "expected", "problem"),
    [
        ("t(28) = 1.80, p = .041", "p = .083", "If the test was one-tailed, say so."),
        ("t(28) = 1.20, p < .05", "p = .240", "changes whether it is significant"),
        ("t(28) = 4.20, p > .05", "p < .001", "changes whether it is significant"),
        ("z = 5.00, p = 5.7 × 10⁻⁹", "p = 5.7e-07", "not p = 5.7e-9"),
        ("t(9) = 1.9, p = .045, one-tailed.\n\nAlso t(28) = 1.80, p = .041.", "p = .083", "two-tailed"),
        ("Some tests are one-tailed. Here t(28) = 1.80, p = .041, two-tailed.", "p = .083", "two-tailed"),
        ("We used Tukey's test.\n\nt(28) = 2.20, p = .003", "p = .036", "not p = .003"),
    ],
)
def test_a_finding_says_what_follows_from_the_test(text, expected, problem):
    [finding] = checked(text).findings
    assert finding.expected == expected and problem in finding.problem


def test_real_drafts_raise_no_alarm_and_planted_faults_are_found():
    recall = planted_recall(shared_data("manuscripts"), each=1)
    assert recall.false_alarms == 0 and recall.tests >= 28
    assert recall.found >= 0.95 * recall.planted


def test_the_command_prints_findings_and_exits_like_a_linter(tmp_path):
    wrong = paragraph("Fares fell, ", run("t", "<w:i/>"), "(28) = 1.20, ", run("p", "<w:i/>"), " = .02.")
    (draft := tmp_path / "d.docx").write_bytes(docx_of(paragraph("Results", style="Heading1"), wrong))
    (clean := tmp_path / "c.md").write_text("Fares fell, t(28) = 2.20, p = .036.\n")

    result = naysay("check", draft, clean, "--json")
    [finding] = json.loads(result.stdout)["findings"]
    assert result.exit_code == 1
    assert finding | {"problem": ""} == {
        "kind": "statistic",
        "quote": "t(28) = 1.20, p = .02",
        "place": "d.docx, section “Results”, paragraph 1",
        "problem": "",
        "expected": "p = .240",
    }
    result = naysay("check", clean, "--text")
    assert (result.exit_code, result.stdout.strip()) == (0, clean.read_text().strip())
    assert "Checked 1 statistic, and found no problem." in result.stderr
    assert subprocess.run([*NAYSAY, "check", tmp_path / "gone.md"], capture_output=True).returncode == 2


def test_a_p_value_with_no_test_is_given_its_place():
    (remark,) = checked("It rose (p < .001).\n\nt(28) = 2.20, p = .036\n\nIt fell, p = .02, p = .03.").remarks
    assert remark.startswith("d.md: 3 p values could not be checked (line 1; line 5).")
