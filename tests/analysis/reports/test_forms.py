"""Whatever a model writes stays text in HTML, Markdown and CSV."""

import csv
import io
from html.parser import HTMLParser

import pytest
from hypothesis import example, given, settings
from hypothesis import strategies as st
from markdown_it import MarkdownIt

from naysay.analysis.reports.as_csv import to_csv
from naysay.documents.html import to_html
from naysay.documents.markdown import to_markdown
from naysay.documents.model import Bullets, Code, Fields, Heading, Paragraph, Prose, Table
from support.logs import Log

PIECES = [
    *("<script>alert(1)</script>", "<img src=x onerror=y>", "![a](http://h/p.png)", "[a](javascript:b)"),
    *("[a]: http://h", "![a]", "<http://h>", "&lt;b&gt;", "<!--", "\x1b[2J", "word", "</title>"),
    *(
        "\n",
        "\n\n",
        "\r",
        " ",
        "    ",
        "\t",
        "`",
        "``",
        "```",
        "~~~",
        "\\",
        "|",
        "\n|-|-|\n",
        "> ",
        "- ",
        "1. ",
    ),
    *("*", "**", "_", "# ", "===", "\n- a\n"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=10).map("".join)
INERT = {"p", "br", "hr", "em", "strong", "code", "pre", "blockquote", "ul", "ol", "li", "h2"}
INERT |= {"table", "thead", "tbody", "tr", "th", "td"}


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = set(), set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.add(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def everywhere(text):
    return [
        *(Heading(text), Paragraph(text), Paragraph(text, strong=True), Bullets([text, text])),
        *(Fields([(text, text)]), Table([text, "b"], [[text, text]]), Code(text, text), Prose(text)),
    ]


def viewed(document):
    """As a viewer that allows HTML shows our Markdown."""
    return Page(MarkdownIt("commonmark").enable("table").render(to_markdown(document)))


@settings(max_examples=150)
@given(hostile)
@example("|a|b|\n|-|-|\n|`x\\|<img src=x>`|c|")
@example("- ```\n  <img src=x>\n<img src=y>")
def test_markdown_brings_no_html_link_or_image_to_a_viewer(text):
    assert viewed(everywhere(text)).tags <= INERT
    assert "\x1b" not in to_markdown(everywhere(text))


@given(hostile)
def test_html_holds_no_element_or_attribute_of_a_models(text):
    page, harmless = Page(to_html(everywhere(text))), Page(to_html(everywhere("word")))
    assert page.tags <= harmless.tags | INERT | {"h6"}
    assert page.attributes <= harmless.attributes | {"start", "style"}


@pytest.mark.parametrize(
    "text",
    ["Vec<String> & a[i] | b", "2*3*4 = $24 in __init__", "![a](http://h/p.png)", r"C:\x\y &amp; $5 and $6"],
)
def test_text_reads_as_it_was_typed(text):
    for block in everywhere(text):
        assert text in viewed([block]).text
        assert text in Page(to_html([block])).text


def test_a_replys_markdown_keeps_its_form_and_its_headings_stay_out_of_the_outline():
    reply = Prose("# Verdict\n\n**No**, see `a<b`:\n\n1. first\n2. second\n\n```python\nx = 1\n```")
    for page in (viewed([reply]), Page(to_html([reply]))):
        assert {"strong", "code", "ol", "pre"} <= page.tags
        assert "h1" not in page.tags
        assert "a<b" in page.text


@pytest.mark.parametrize("text", ["=1+1", "+1", "-1+2", "@SUM(A1)", "\t=1", "\n =1"])
def test_no_csv_cell_is_a_formula(text):
    (row,) = csv.DictReader(io.StringIO(to_csv(Log().turn(text).state)))
    assert row["text"] == f"'{text}"


def test_the_csv_has_a_row_for_each_turn_with_its_text():
    state = Log().turn('One, "two"\nthree').turn("平均", seat="B").state
    rows = list(csv.DictReader(io.StringIO(to_csv(state))))
    assert [(row["seat"], row["text"], row["cost_usd"]) for row in rows] == [
        ("A", 'One, "two"\nthree', "0.01"),
        ("B", "平均", "0.01"),
    ]
