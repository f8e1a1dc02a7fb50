"""Wrong p values, planted one at a time in real drafts. The tests are located without naysay's own parser."""

import random
import re
from dataclasses import replace
from typing import NamedTuple

from naysay.draft_checks import check_files, check_sources

DRAFTS = ("attention-capture.tex", "papaja-example.docx", "starch-biofilm.docx", "microcystin.docx")
OTHERS = ("lazysets", "literature-graph.pdf")
_P_AFTER_A_TEST = re.compile(r"\b[tF]\s?[(\[]\d[\s\S]{5,70}?\bp\s?(?P<p>[=<]\s?(?P<value>0?\.\d+))")


class Recall(NamedTuple):
    tests: int
    planted: int
    found: int
    false_alarms: int


def planted_recall(folder, each):
    """Plant `each` values in every test. Each is at least .02 from the true one, and differs by a third."""
    clean = check_files([folder / name for name in (*DRAFTS, *OTHERS)])
    draw, tests, found = random.Random(1), 0, 0
    for source in clean.sources[: len(DRAFTS)]:
        for test in _P_AFTER_A_TEST.finditer(source.text):
            true = float(test["value"])
            wrong = [p / 1000 for p in range(1, 1000) if abs(p / 1000 - true) > max(0.02, true / 3)]
            tests += 1
            # Small values are the likelier slips, so they are drawn more often.
            for p in draw.choices(wrong, [1 / p for p in wrong], k=each):
                text = f"{source.text[: test.start('p')]}= {p:.3f}{source.text[test.end('p') :]}"
                findings = check_sources([replace(source, text=text)]).findings
                found += len(findings) == 1 and f"{p:.3f}" in findings[0].quote
    return Recall(tests, tests * each, found, len(clean.findings))
