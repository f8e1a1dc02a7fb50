"""The words that are part of a figure, in English, German and Chinese: scales, bounds and small numbers."""

from fractions import Fraction

SCALES = {"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12}
SHORT_SCALES = {"k": 10**3, "M": 10**6, "bn": 10**9}
SMALL_NUMBERS = "zero one two three four five six seven eight nine ten eleven twelve"

ALL_SCALES: dict[str, int | Fraction] = {
    **SCALES,
    **dict.fromkeys(("‰", "promille"), Fraction(1, 1000)),
    **dict.fromkeys(("tausend", "tsd", "千"), 10**3),
    **dict.fromkeys(("万", "萬"), 10**4),
    **dict.fromkeys(("millionen", "mio", "百万", "百萬"), 10**6),
    **dict.fromkeys(("千万", "千萬"), 10**7),
    **dict.fromkeys(("亿", "億"), 10**8),
    **dict.fromkeys(("milliarde", "milliarden", "mrd"), 10**9),
    **dict.fromkeys(("billionen", "万亿", "萬億"), 10**12),
}
SPELLED = {
    **{word: Fraction(value) for value, word in enumerate(SMALL_NUMBERS.split()) if value > 1},
    **dict.fromkeys(("half", "hälfte", "一半"), Fraction(1, 2)),
    **dict.fromkeys(("a third", "ein drittel"), Fraction(1, 3)),
    **dict.fromkeys(("two thirds", "zwei drittel"), Fraction(2, 3)),
    **dict.fromkeys(("a quarter", "ein viertel"), Fraction(1, 4)),
    **dict.fromkeys(("three quarters", "drei viertel"), Fraction(3, 4)),
}

# Regular expressions. Chinese has no word boundaries.
PERCENT = r"\\?%|per\ ?cent|pp\b|prozent|个百分点"
BELOW = (
    r"<=?|≤|\b(?:under|below|(?:less|fewer)\ than|at\ most|no\ more\ than|up\ to"
    r"|unter|weniger\ als|höchstens|nicht\ mehr\ als|bis\ zu)|不到|不足|低于|少于|小于|不超过|至多|最多"
)
ABOVE = (
    r"(?<![-=])>=?|≥|\b(?:over|above|(?:more|greater)\ than|at\ least"
    r"|über|mehr\ als|mindestens)|超过了?|高于|多于|大于|不低于|不少于|至少"
)
ROUGH = (
    r"[~≈]|\b(?:about|around|roughly|approximately|nearly|almost|some"
    r"|etwa|rund|ungefähr|circa|ca\.|knapp)|约为?|約|近"
)
BELOW_AFTER, ABOVE_AFTER, ROUGH_AFTER = "以下|以内", "以上", "左右"
FALL = (
    r"\b(fell|fall|drop|declin|decreas|reduc|down|lower|less|fewer|loss|lost|cut|shr[aiu]nk"
    r"|sank|gesunken|rückgang|weniger)|下降|减少|降低"
)
RISE = r"\b(rose|ris[ei]|rais|increas|gr[eo]w|higher|gain|climb|stieg|gestiegen|anstieg)|上升|增加|增长"
# "Over 3 years" is a span of time, and no bound.
PERIOD = r" (year|month|week|day|hour|Jahr|Monat|Woche|Tag|Stunde)"
