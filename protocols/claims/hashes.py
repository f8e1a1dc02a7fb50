"""48-bit fingerprints of a text: simhash, which keeps like texts close, and its control, which does not."""

from collections.abc import Callable, Mapping
from functools import lru_cache
from hashlib import blake2b

BITS = 48
Fingerprint = Callable[[str], int]


def whole_hash(text: str) -> int:
    return int.from_bytes(blake2b(text.encode(), digest_size=BITS // 8).digest(), "big")


@lru_cache(maxsize=1 << 15)
def simhash(text: str) -> int:
    plain = " ".join(text.lower().split())
    grams = [plain[i : i + 3] for i in range(max(1, len(plain) - 2))]
    digits = "".join(map(_binary, grams))
    return int("".join("01"[2 * digits[bit::BITS].count("1") > len(grams)] for bit in range(BITS)), 2)


@lru_cache(maxsize=1 << 15)
def _binary(gram: str) -> str:
    return f"{whole_hash(gram):0{BITS}b}"


def hamming(one: int, other: int) -> int:
    return (one ^ other).bit_count()


FINGERPRINTS: Mapping[str, Fingerprint] = {"simhash": simhash, "blake2b": whole_hash}
