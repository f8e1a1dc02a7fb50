"""Numbers in any notation, rewritten with ASCII digits and a decimal point.

Some have two readings: "1.200" is 1.2 in London and 1200 in Berlin, and "120 100" is one number or two.
"""

import re
import unicodedata
from decimal import Decimal

# What separates thousands in a reading. No notation uses it for anything else.
GROUP_MARK = "\u202f"

_SIGNS = str.maketrans("．％＋－＊／＝（）＜＞＾＄￥٫٬٪﹪", ".%+-*/=()<>^$¥." + GROUP_MARK + "%%")
_OTHER_DIGIT = re.compile(r"(?![0-9])\d")
_VULGAR_FRACTION = re.compile(r"(?:(?<![\d.,])(\d{1,9}) ?)?([¼½¾⅐-⅞])")
_PERCENT_FIRST = re.compile(r"(?:百分之|(?<![\d)])(?<![\d)]\s)%)(\d+(?:[.,]\d+)?)")

_HAN_DIGITS = dict(zip("〇一二三四五六七八九零两兩", "0123456789022", strict=True))
_HAN_UNITS = {"十": 10, "百": 100, "千": 1000, "万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8}
_DIGIT, _UNIT = f"[{''.join(_HAN_DIGITS)}]", f"[{''.join(_HAN_UNITS)}]"
_HAN = rf"(?:{_DIGIT}|十)(?:{_DIGIT}|{_UNIT}){{0,20}}(?:[点點]{_DIGIT}{{1,9}})?"
# A numeral of one character is as often part of a word, as in 一些 and 十分.
_HAN_NUMBER = re.compile(
    rf"(?<=分之){_HAN}|(?<=分之)百|{_HAN}(?=分之)|(?={_DIGIT}{{1,2}}(?:{_UNIT}|[点點]{_DIGIT})|十{_DIGIT}){_HAN}"
    rf"|(?<![\d.,])(?:\d{{1,4}}{_UNIT}{{1,2}}){{1,4}}\d{{1,4}}{_UNIT}{{0,2}}(?![\d.,]\d|\d)"
)
_HAN_FRACTION = re.compile(r"(\d+)分之(\d+)")

_NUMBER = re.compile(
    r"(?<![\d.])(?:[1-9]\d{0,2}(?:[ ，]\d{3}(?!\d))+(?:[.,]\d+)?|\d+(?:[.,·'’\u202f\u2009\xa0]\d+)*)"
)
_GROUPED = re.compile(
    r"(?P<whole>[1-9]\d{0,2}(?P<mark>\D)(?:\d{2,3}(?P=mark))*\d{3})(?:(?!(?P=mark))(?P<point>[.,·])\d+)?"
)


def plain_digits(text: str) -> str:
    """Rewrite the digits and signs of other scripts, Chinese numerals and "¾" in ASCII."""
    if not text.isascii():
        text = _OTHER_DIGIT.sub(lambda digit: str(int(digit[0])), text.translate(_SIGNS))
        text = _VULGAR_FRACTION.sub(_as_ratio, text)
        text = _HAN_FRACTION.sub(r"\2/\1", _HAN_NUMBER.sub(_han_value, text))
    return _PERCENT_FIRST.sub(r"\1%", re.sub(r"(?<=\d)\{,\}(?=\d)", ",", text))


def readings(text: str) -> list[str]:
    """Return each way to read the numbers in `text`, the likeliest first.

    A reading is as long as the text, with a point for each decimal mark and `GROUP_MARK` between thousands.
    The text's other numbers say which decimal mark is likelier, and without them it is the point.
    """
    marks = {_decimal_mark(number) for number in _NUMBER.findall(text)}
    order = ",." if "," in marks and "." not in marks else ".,"
    return list(dict.fromkeys(_reading(text, mark, usual) for usual in (True, False) for mark in order))


def _reading(text: str, decimal_mark: str, usual: bool) -> str:
    """With `usual`, a space groups thousands, a raised dot is a decimal mark, and "(1,38)" is a pair."""

    def rewrite(match: re.Match[str]) -> str:
        number = match[0]
        if re.search("[ ，]", number) and not (usual or re.search(r"[ ，]0", number)):
            return re.sub(r"[^ ，]+", lambda part: _reading(part[0], decimal_mark, usual), number)
        if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number):
            return re.sub(r"\D", "." if decimal_mark in number else GROUP_MARK, number)
        if grouped := _GROUPED.fullmatch(number):
            whole = grouped["whole"].replace(grouped["mark"], GROUP_MARK)
            return whole + re.sub(r"\D", ".", number[len(whole) :])
        if re.fullmatch(r"\d+,\d+", number):
            around = text[max(0, match.start() - 1) : match.start()] + text[match.end() : match.end() + 1]
            return number.replace(",", ";" if usual and around in ("()", "[]", "{}") else ".")
        return number.replace("·", ".") if usual and re.fullmatch(r"\d+·\d+", number) else number

    return _NUMBER.sub(rewrite, text)


def _decimal_mark(number: str) -> str | None:
    """The decimal mark of the notation that a number is in, if only one notation could have written it."""
    if re.fullmatch(r"[1-9]\d{0,2}[.,]\d{3}", number):
        return None
    if grouped := _GROUPED.fullmatch(number):
        return grouped["point"] or {".": ",", ",": "."}.get(grouped["mark"])
    decimal = re.fullmatch(r"\d+([.,])\d+", number)
    return decimal[1] if decimal else None


def _as_ratio(match: re.Match[str]) -> str:
    above, below = map(int, unicodedata.normalize("NFKC", match[2]).split("⁄"))
    whole = int(match[1] or 0)
    return (
        str(whole + above / below) if whole and below in (2, 4, 5, 8) else f"{whole * below + above}/{below}"
    )


def _han_value(match: re.Match[str]) -> str:
    """The value of a numeral like 三十七点五 or 1万2000. A last 万 or 亿 stays: it sets the precision."""
    numeral = match[0].translate(str.maketrans(_HAN_DIGITS))
    scale = numeral[-1] if _HAN_UNITS.get(numeral[-1], 0) >= 10**4 else ""
    whole, _, decimals = numeral.replace("點", "点").partition("点")
    terms: list[int] = []
    for part in re.findall(r"\d+|\D", whole):
        if unit := _HAN_UNITS.get(part):
            # A unit multiplies all the smaller terms before it.
            smaller = [term for term in terms if term < unit]
            terms = [term for term in terms if term >= unit] + [(sum(smaller) or 1) * unit]
        else:
            terms.append(int(part))
    if scale:
        return f"{Decimal(sum(terms)) / _HAN_UNITS[scale]:f}{scale}"
    return f"{sum(terms)}.{decimals}" if decimals else str(sum(terms))
