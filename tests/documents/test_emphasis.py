import pytest
from rich.console import Console

from naysay.documents.emphasis import without_emphasis
from naysay.documents.html import to_html
from naysay.documents.markdown import to_markdown
from naysay.documents.model import Card, Fields, Paragraph, Table
from naysay.documents.terminal import draw
from naysay.tui.labels import brief_statement


@pytest.mark.parametrize(
    ("typed", "shown"),
    [
        (
            "It does **not** follow, and is *regression to the mean*.",
            "It does not follow, and is regression to the mean.",
        ),
        ("**Yes**", "Yes"),
        ("(***0.31 SD***), *p* < .05", "(0.31 SD), p < .05"),
        ("**$x^* = 2$** holds", "$x^* = 2$ holds"),
    ],
)
def test_stars_for_emphasis_are_dropped(typed, shown):
    assert without_emphasis(typed) == shown


@pytest.mark.parametrize(
    "typed",
    [
        "1.7/((11.1**2+12.5**2)/2)**0.5",
        "a ** b ** c, 2*x*3 and $a *b* c$",
        "r = .31**, r = .20*; *p < .05, **p < .01",
        "*p < .05; r = .20*",
        "select count(*), count(*) from t",
        "def f(*args, **kwargs): g(*args, **kwargs)",
        "*.csv and data/*",
        "`a **b** c`",
    ],
)
def test_other_stars_stay(typed):
    assert without_emphasis(typed) == typed


def on_terminal(document):
    console = Console(width=100)
    with console.capture() as captured:
        console.print(draw(document))
    return captured.get()


@pytest.mark.parametrize("drawn", [to_html, to_markdown, on_terminal])
def test_reports_drop_emphasis_except_from_what_is_approved(drawn):
    said = "does **not** follow"
    document = [Card("1", said), Fields([("A", said)]), Table(["Position"], [[said]])]
    assert drawn(document).count("does not follow") == 3
    assert "echo **a** $x^2$" in drawn([Paragraph("echo **a** $x^2$", verbatim=True)]).replace("\\", "")


def test_the_screen_drops_emphasis_from_a_claim():
    assert brief_statement("about **5 points** ($d \\approx 0.4$)") == "about 5 points (d ≈ 0.4)"
