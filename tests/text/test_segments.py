import pytest

from naysay.text import sentences


@pytest.mark.parametrize(
    "parts",
    [
        ["It fell by approx. 0.7, e.g. In Leeds.", "Why?", "**Nobody** knows."],
        ["A vs. B is close.", "Élan won!"],
        ["船は遅れた。", "なぜか？"],
    ],
)
@pytest.mark.parametrize("gap", [" ", "\n\n"])
def test_sentences_end_at_their_marks_and_not_at_abbreviations(parts, gap):
    assert sentences(gap.join(parts)) == parts
