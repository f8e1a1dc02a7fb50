"""Markdown never alters a formula, and a formula never becomes markup."""

import io
from html.parser import HTMLParser

import pytest
from hypothesis import given
from hypothesis import strategies as st
from markdown_it import MarkdownIt
from rich.console import Console

from naysay.documents.formulas import Formula, split
from naysay.documents.html import to_html
from naysay.documents.markdown import to_markdown
from naysay.documents.model import Bullets, Fields, Paragraph, Prose, Table
from naysay.documents.terminal import draw
from naysay.documents.unicode_maths import with_unicode_maths
from naysay.tui.framework.markdown_stream import MarkdownSplitter

TABLE = "| Rule | Term | Value |\n|---|---|---|\n| Bayes | {} | 0.731 |"


class Page(HTMLParser):
    def __init__(self, html):
        super().__init__()
        self.tags, self.attributes, self.text = [], set(), ""
        self.feed(html)

    def handle_starttag(self, tag, attributes):
        self.tags.append(tag)
        self.attributes |= {name for name, _ in attributes}

    def handle_data(self, data):
        self.text += data


def html(*blocks):
    return Page(to_html(list(blocks)).partition("<main>")[2])


def viewed(*blocks):
    """As a viewer that allows HTML and knows no maths shows our Markdown."""
    return Page(MarkdownIt("commonmark").enable("table").render(to_markdown(list(blocks))))


def terminal(*blocks):
    console = Console(file=io.StringIO(), width=100)
    console.print(draw(list(blocks)))
    return console.file.getvalue()


def pane(text):
    """The text after it has streamed in, a character at a time."""
    splitter, console = MarkdownSplitter(), Console()
    for end in range(len(text)):
        splitter.blocks(text[:end], streaming=True)
    return "\n".join(line.text for block in splitter.blocks(text) for line in block.lines(console, 100))


@pytest.mark.parametrize(
    ("text", "readable", "tex"),
    [
        ("\\[\ng = gross\n- tare\n\\]", "g = gross - tare", "- tare"),
        ("So:\n$$\ng = x\n\n+ y\n$$\nas before.", "g = x + y", "+ y"),
        ("1. So\n   \\[\n   g = x\n   - y\n   \\]\n2. Next", "g = x - y", "- y"),
        ("> \\[\n> g = x\n> - y\n> \\]", "g = x - y", "- y"),
        ("\\[\nx\n> y\n\\]", "x > y", "> y"),
        ("Then $g = x\n- y$ holds.", "g = x - y", "- y"),
        (r"Here \(\hat{b}_{1} = 3\) and \(\hat{b}_{2} = 5\).", "b̂₁ = 3 and b̂₂ = 5", r"\hat{b}_{2}"),
        ("Take $x^*$ and $y^*$, or $a *b* c$.", "x* and y*", "a *b* c"),
        (r"**Since $ \alpha_1 < \beta_1 $**, no.", "Since α₁ < β₁, no.", r"\alpha_1 < \beta_1"),
        (TABLE.format("$P(a|b)$"), "P(a|b)", "P(a|b)"),
        (TABLE.format(r"\(|x| + \|y\|\)"), "|x| + ‖y‖", "|x| + "),
        ("\\begin{align}\na &= b \\\\\n- c &= d\n\\end{align}", "a &= b \\\\", "- c &= d"),
        (r"It is $\unknown_{a} *b*_{c}$.", r"$\unknown_{a} *b*_{c}$", r"\unknown_{a} *b*_{c}"),
    ],
)
def test_a_formula_survives_in_every_form(text, readable, tex):
    for shown in (terminal(Prose(text)), pane(text)):
        assert readable in shown and "•" not in shown
        assert ("0.731" in shown) == ("0.731" in text)
    for page in (html(Prose(text)), viewed(Prose(text))):
        assert tex in page.text and not {"ul", "em"} & set(page.tags)
        assert ("0.731" in page.text) == ("0.731" in text)


@pytest.mark.parametrize(
    ("tex", "readable"),
    [
        (r"p \approx .26", "p ≈ .26"),
        (r"\frac{a+b}{c}", "(a + b)/c"),
        (r"\frac{a}{bc} + \frac12 x", "a/(bc) + (1/2)x"),
        (r"a/\frac{b}{c}", "a/(b/c)"),
        (r"1.7/\sqrt{(11.1^2+12.5^2)/2}", "1.7/√((11.1² + 12.5²)/2)"),
        (r"\sqrt2 x", "(√2)x"),
        (r"d_{\text{pre}} = -0.31", "d_pre = -0.31"),
        (r"e^{-\lambda t} y", "e^(-λt) y"),
        (r"{a+b}^2", "(a + b)²"),
        (r"\log n + 10^{-3}", "log n + 10⁻³"),
        (r"x = 50% + 1{,}200", "x = 50% + 1,200"),
        *((tex, None) for tex in (r"\binom{n}{k}", r"2\frac12", r"\cancel{x}", r"\phantom{-}1", r"\foo x")),
        *((tex, None) for tex in (r"\mathbf{ab}", r"\overline{xy}", r"a \not< b", "{a", "net weight")),
    ],
)
def test_unicode_is_used_only_where_it_loses_nothing(tex, readable):
    assert with_unicode_maths(rf"\({tex}\)") == (readable or rf"\({tex}\)")


@pytest.mark.parametrize(
    "text",
    [
        *("$5 and $6", "$5-$6, or $7/$8", "US$5 or CA$ 6", "5$ or 6$", "Cost ($) and gain ($)", "$ 5 = $ 6"),
        *("$5 a unit, in US$.", "$HOME/$USER", "票价是$5，不是$六", r"\$x\$", r"See \[3\].", "$$ or $$$"),
        *("`$x$` and ``\\(y\\)``", "```sh\necho $a$ \\(b\\)\n```", "- ~~~\n  $a$\n  ~~~", "|$5|6$|"),
    ],
)
def test_prices_and_code_are_no_formulas(text):
    assert list(split(text)) == [text]


def test_a_formula_is_found_beside_a_price():
    assert [part.tex for part in split("At $5, $x$ buys $2y$.") if isinstance(part, Formula)] == ["x", "2y"]


def test_a_claim_shows_its_maths_wherever_a_report_quotes_it():
    claim = r"It is $p \le .05$."
    for block in (Paragraph(claim), Bullets([claim]), Fields([("C1", claim)]), Table(["Claim"], [[claim]])):
        assert "p ≤ .05" in terminal(block)
        assert "math" in html(block).tags
        assert claim in to_markdown([block])
    assert claim in terminal(Paragraph(claim, verbatim=True))


PIECES = [
    *(
        "$",
        "$$",
        "\\(",
        "\\)",
        "\\[",
        "\\]",
        "$`",
        "`$",
        "`",
        "\n",
        "\n\n",
        " ",
        "|",
        "\n|-|-|\n",
        "x",
        "_",
        "*",
    ),
    *("<b>", r"\text{<script>}", r"\text{&#x3C;i&#x3E;}", r"\href{http://h}{x}", "[a](http://h)", "![a](b)"),
    *(r"\style{color:red}{x}", r"\color{x\" onclick=y}", r"\text{&#x1B;}", r"\hspace{9999em}", "\x01", "\\"),
]
hostile = st.lists(st.sampled_from(PIECES), max_size=6).map("".join)


@given(hostile, st.sampled_from(["{}", "${}$", "\\({}\\)", "\\[\n{}\n\\]", TABLE.format("${}$")]))
def test_nothing_in_a_formula_becomes_markup_or_a_link(inside, form):
    text = form.replace("{}", inside)
    blocks = [Prose(text), Paragraph(text), Table(["a", "b"], [[text, text]])]
    for page in (html(*blocks), viewed(*blocks)):
        assert not {"a", "b", "i", "img", "script"} & set(page.tags)
        assert not {"href", "onclick", "style", "src"} & page.attributes
    assert not {"\x1b", "\x01"} & set(terminal(*blocks) + to_html(blocks) + to_markdown(blocks))
