"""Short phrases for messages and labels."""


def one_line(text: str, width: int = 120) -> str:
    line = " ".join(text[: width * 8].split())
    return line if len(line) <= width else line[: width - 1].rstrip() + "…"


def count_of(number: int, noun: str, plural: str = "") -> str:
    return f"{number:,} {noun if number == 1 else plural or noun + 's'}"


def sum_of_money(usd: float) -> str:
    """A sum that someone set, such as a budget, with none of its digits lost: "$5", "$0.60" or "$0.001"."""
    whole, _, cents = f"{usd:.9f}".rstrip("0").partition(".")
    return f"${whole}.{cents:0<2}" if cents else f"${whole}"


def without_middle(text: str, chars: int) -> str:
    """At most `chars` characters, or about 50 if that is more. The cut is marked with its size."""
    if len(text) <= chars:
        return text
    half = max(chars - 50, 2) // 2
    return f"{text[:half]}\n[… {len(text) - 2 * half:,} characters cut …]\n{text[-half:]}"
