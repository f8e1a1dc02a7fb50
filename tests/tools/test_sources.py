import re

import pytest

from naysay.config.models import Settings
from naysay.providers.base import Host
from naysay.session.values import Region, Source
from naysay.tools.base import ToolContext, ToolError
from naysay.tools.sources import ReadSource, SearchSources

FILLER = "".join(f"Line {number} says nothing about the trial.\n" for number in range(3, 2000))
ENDING = "## Attrition\nNine students dropped out.\n# Results\n効果は小さい。\n"
DRAFT = f"# Introduction\nWe ran a trial.\n{FILLER}{ENDING}"
SOURCES = [
    Source("draft.md", DRAFT, "1"),
    Source("paper.pdf", "First page.\nSecond, on cafés.\nThird.", "2", form="pdf", pages=(0, 12, 30)),
    Source("scores.csv", 'id,note\ns1,"two\nlines"\ns2,absent\ns3,late\n', "3", form="table"),
    Source(
        "main.tex",
        "\\begin{document}\nGain: 4.6\nSpread: 2\nThe end.\n",
        "4",
        regions=(Region(0, line=1), Region(17, file="results.tex", line=1), Region(37, line=3)),
    ),
]


async def call(kind, **arguments):
    tool = kind(ToolContext(Settings(), SOURCES, Host()))
    return (await tool.run(tool.parse(arguments))).output


@pytest.mark.parametrize(
    ("query", "place", "words"),
    [
        ("how many student dropping in the trial?", "draft.md, line", "Nine students dropped out."),
        ("CAFE", "paper.pdf, page 2:", "Second"),
        ('absent AND (NOT "', "scores.csv, line 4:", "id,note\ns2,absent"),
        ("4.6", "results.tex, line 1:", "Gain"),
        ("効果", "draft.md", "効果は小さい"),
        ("zebra*", "Nothing in draft.md", "matches"),
    ],
)
async def test_search_puts_the_best_passage_first_with_its_place(query, place, words):
    first = (await call(SearchSources, query=query)).split("\n\n")[0]
    assert first.startswith(place)
    assert words in first


@pytest.mark.parametrize(
    ("arguments", "output"),
    [
        ({"name": "Paper.PDF", "page": 2}, "paper.pdf, page 2:\nSecond, on cafés."),
        ({"name": "paper.pdf", "pages": [2, 9]}, "page 3:\nSecond, on cafés.\nThird."),
        ({"name": "./scores.csv", "rows": "2-3", "page": None}, "line 5:\nid,note\ns2,absent\ns3,late"),
        ({"name": "draft.md", "lines": "2"}, "draft.md, line 2:\nWe ran a trial."),
        ({"name": "draft.md", "section": "attrition"}, ":\n## Attrition\nNine students dropped out."),
        ({"name": "results.tex", "lines": "2"}, "results.tex, line 2:\nSpread: 2"),
        ({"name": "main.tex", "lines": "3"}, "main.tex, line 3:\nThe end."),
    ],
)
async def test_reading_a_page_rows_lines_or_a_section(arguments, output):
    assert (await call(ReadSource, **arguments)).endswith(output)


async def test_reading_on_after_each_cut_gives_the_whole_source():
    read, offset = "", 0
    while offset is not None:
        output = await call(ReadSource, name="draft.md", offset=offset)
        assert len(output) < 10_000
        text, _, more = output.partition(":\n")[2].partition("\n[…")
        read, offset = f"{read}{text}\n", int(re.search(r"offset=(\d+)", more)[1]) if more else None
    assert read == DRAFT


@pytest.mark.parametrize(
    ("arguments", "error"),
    [
        ({"name": "/etc/passwd"}, "no source '/etc/passwd'"),
        ({"name": "paper.pdf", "page": 4}, "has 3 pages"),
        ({"name": "draft.md", "page": 1}, "has no pages"),
        ({"name": "scores.csv", "rows": "4"}, "has 3 rows"),
        ({"name": "scores.csv", "rows": "3-1"}, "counts from 1"),
        ({"name": "scores.csv", "rows": "all"}, "is no range"),
        ({"name": "draft.md", "section": "Methods"}, "Introduction; Attrition; Results"),
    ],
)
async def test_a_place_that_is_not_there_says_what_is(arguments, error):
    with pytest.raises(ToolError, match=error):
        await call(ReadSource, **arguments)
