"""Small helpers for text: cleaning it, splitting it and phrasing messages."""

from naysay.text.cleaning import printable, storable
from naysay.text.formatting import count_of, one_line, sum_of_money, without_middle
from naysay.text.segments import sentences, words
from naysay.text.word_lists import FUNCTION_WORDS, NEGATORS, STOP_WORDS

__all__ = [
    "FUNCTION_WORDS",
    "NEGATORS",
    "STOP_WORDS",
    "count_of",
    "one_line",
    "printable",
    "sentences",
    "storable",
    "sum_of_money",
    "without_middle",
    "words",
]
