from hypothesis import given
from hypothesis import strategies as st
from rich.cells import cell_len

from naysay.tui.framework.blocks import BLOCK_LIMIT, GAP, Markdown, Plain, wrapped
from naysay.tui.framework.markdown_stream import MarkdownSplitter

PIECES = st.sampled_from(
    ["word ", "\n", "\n\n", "```", "```json\n", "- ", "1. ", "日本語", "{}", "~~~\n", "  "]
)


def cut(text, streaming=False):
    return MarkdownSplitter().blocks(text, streaming)


def test_a_block_is_plain_until_it_closes():
    assert cut("One **two**.\n\nThree **fo", streaming=True) == [
        Markdown("One **two**."),
        GAP,
        Plain("Three **fo"),
    ]


def test_code_keeps_its_empty_lines():
    assert cut("```py\na\n\nb\n```\nAfter") == [Markdown("```py\na\n\nb\n```"), GAP, Markdown("After")]


def test_the_record_never_shows_while_it_streams():
    reply = 'It is prime.\n\n```json\n{"claims": []}\n```\n'
    for end in range(len("It is prime."), len(reply) + 1):
        assert [block.text for block in cut(reply[:end], streaming=True)] == ["It is prime."]


def test_json_that_prose_follows_is_shown():
    assert Markdown("```json\n{}\n```") in cut("Say:\n```json\n{}\n```\nand then\n", streaming=True)


def test_a_huge_line_is_cut_into_plain_pieces_with_nothing_lost():
    blocks = cut("x" * 1_000_000)
    assert max(len(block.text) for block in blocks) <= BLOCK_LIMIT
    assert sum(len(block.text) for block in blocks) == 1_000_000


@given(st.lists(PIECES, max_size=30), st.lists(PIECES, max_size=5))
def test_text_cuts_the_same_however_it_arrived(pieces, earlier):
    cutter = MarkdownSplitter()
    cutter.blocks("".join(earlier), streaming=True)
    for count in range(len(pieces)):
        cutter.blocks("".join(pieces[:count]), streaming=True)
    assert cutter.blocks("".join(pieces)) == cut("".join(pieces))


@given(st.text("ab 日é", max_size=80), st.integers(2, 20))
def test_wrapping_fits_and_keeps_every_character(line, width):
    rows = list(wrapped(line, width))
    assert max(map(cell_len, rows)) <= width
    assert "".join(rows).replace(" ", "") == line.replace(" ", "")
