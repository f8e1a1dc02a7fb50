import pytest
from hypothesis import given
from hypothesis import strategies as st

from naysay.providers.http.stream_filter import StreamFilter
from support.calls import KEY


def sift(pieces, key=KEY):
    streamed = []
    stream = StreamFilter(lambda text, reasoning: streamed.append(text), key)
    for piece in pieces:
        stream.feed(piece, "")
    return stream.finish(), "".join(streamed)


@given(
    st.lists(
        st.sampled_from(
            [
                "<think>",
                "</think>",
                "<|channel>thought",
                "<channel|>",
                "<",
                " ",
                "\n",
                "s",
                "sk-",
                KEY,
                "数",
                "\ud83d\ude42",
            ]
        )
    ),
    st.integers(1, 9),
)
def test_the_result_does_not_depend_on_where_the_chunks_end(parts, size):
    text = "".join(parts)
    result, streamed = sift(text[at : at + size] for at in range(0, len(text), size))
    assert (result, streamed) == sift([text])
    assert KEY not in "".join(result) + streamed


@pytest.mark.parametrize(
    ("text", "prose", "reasoning"),
    [
        ("<think>Hm</think>\nSo.", "So.", "Hm"),
        ("<think>Cut short</thi", "", "Cut short</thi"),
        ("No opener\n</think>\n\nSo.", "So.", "No opener\n"),
        ("Models end with `</think>` tags.", "Models end with `</think>` tags.", ""),
        ("<thing> yes", "<thing> yes", ""),
        ("<thi", "<thi", ""),
        (f"It broke at {KEY[:-1]}", "It broke at [key hidden]", ""),
    ],
)
def test_reasoning_and_keys_are_kept_from_the_prose(text, prose, reasoning):
    assert sift([text])[0] == (prose, reasoning)


def test_a_word_that_stands_in_for_a_key_stays_in_the_reply():
    assert sift(["Ask me anything."], key="anything")[0] == ("Ask me anything.", "")


def test_reasoning_that_is_sent_both_ways_is_kept_once():
    stream = StreamFilter(lambda text, reasoning: None)
    stream.feed("<think>Hm</think>So.", "Hm")
    assert stream.finish() == ("So.", "Hm")


REASONED = [
    "<thought>Hmm, doubts.</thought>So.",
    "\n<Thought>\nHmm, doubts.\n</Thought>\n\nSo.",
    "<reasoning>Hmm, doubts.</reasoning> So.",
    "<seed:think>Hmm, doubts.</seed:think>So.",
    "<think>Hmm,</think>\n<think> doubts.</think>So.",
    "<|channel>thought\nHmm, doubts.<channel|>So.",
    "<|channel|>analysis<|message|>Hmm, doubts.<|end|><|start|>assistant<|channel|>final<|message|>So.",
    "[THINK]Hmm, doubts.[/THINK]So.",
    "◁think▷Hmm, doubts.◁/think▷So.",
    "Hmm, doubts.</think>So.",
    "Hmm, doubts. </think> So.",
    "Hmm, doubts.</thought> So.",
    "Hmm, doubts.<channel|>So.",
]


@pytest.mark.parametrize("text", REASONED)
def test_reasoning_is_set_apart_wherever_the_stream_is_split(text):
    for pieces in [list(text), *([text[:at], text[at:]] for at in range(len(text)))]:
        prose, reasoning = sift(pieces)[0]
        assert (prose, reasoning.strip()) == ("So.", "Hmm, doubts.")


@pytest.mark.parametrize(
    "text",
    [
        "Qwen ends with </think> and then answers.",
        'It strips "</think>" from each reply.',
        "It wraps them as <thought>like so</thought> and goes on.",
        "The output was:\n```\nhm\n</think>\n```\nSo.",
        "[THE] claim holds.",
    ],
)
def test_a_marker_that_is_talked_about_stays_in_the_prose(text):
    assert sift(text)[0] == (text, "")
