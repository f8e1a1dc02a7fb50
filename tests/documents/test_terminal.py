import io

import pytest
from rich.console import Console

from naysay.documents.model import Bullets, Code, Fields, Figure, Heading, Paragraph, Prose, Table
from naysay.documents.terminal import draw


def drawn(*blocks, width=80):
    console = Console(file=io.StringIO(), width=width)
    console.print(draw(list(blocks)))
    return "\n".join(line.rstrip() for line in console.file.getvalue().splitlines())


@pytest.mark.parametrize(
    "text",
    [
        "see [/var/tmp] or x[i",
        "[@click=app.quit]x[/] :smile:",
        "Vec<String> <b>x</b>",
        "<x://a/%1B[2J> &#27;",
        "![a](http://h/p.png)",
        "2*3*4 in __init__",
        r"$5 and $6 in C:\new",
    ],
)
def test_text_is_shown_as_typed_in_every_block(text):
    blocks = [Heading(text), Paragraph(text), Bullets([text]), Fields([("a", text)]), Prose(text), Code(text)]
    for block in [*blocks, Table(["a"], [[text]])]:
        assert text in drawn(block)


def test_nothing_reaches_the_terminal_that_it_would_act_on():
    text = "a\x1b]52;c;eA==\x07\x9b2J"
    shown = drawn(Heading(text), Prose(f"`{text}`"), Fields([(text, text)]), Table([text], [[text]]))
    assert not {"\x1b", "\x07", "\x9b"} & set(shown)


def test_markdown_keeps_its_structure():
    shown = drawn(
        Prose("# Title\n\n**Bold**\nnext\n\n3. one\n4. two\n   - deep\n\n> said\n\n```\nx = 1\n```")
    )
    assert shown == "Title\n\nBold\nnext\n\n3. one\n4. two\n   • deep\n\n> said\n\n  x = 1"


def test_deep_nesting_loses_no_text():
    assert "bottom" in drawn(Prose("> " * 200 + "bottom"))
    assert "bottom" in drawn(Prose("- " * 7 + "bottom"), width=20)


def test_a_table_wraps_where_it_fits_and_becomes_records_where_it_does_not():
    table = Table(["Id", "Claim", "Objection"], [["C1", "many words " * 8, "other words " * 8]])
    wide, narrow = drawn(table), drawn(table, width=40)
    assert wide.split("\n")[0].split() == ["Id", "Claim", "Objection"]
    assert narrow.split("\n")[0].split() == ["Id", "C1"]
    assert wide.count("words") == narrow.count("words") == 16


def test_figures_and_empty_blocks_draw_nothing():
    assert drawn(Figure("<svg/>", "A plot"), Bullets([]), Fields([]), Prose("")).strip() == ""
