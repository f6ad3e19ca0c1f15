"""The position that a numeral stands for."""

import unicodedata
from itertools import pairwise

_ROMAN = {"i": 1, "v": 5, "x": 10, "l": 50}


def ordinals(numeral: str) -> list[tuple[str, tuple[int, ...]]]:
    """Each reading, under its alphabet's first numeral: "i" is the ninth letter, or Roman one."""
    if numeral.replace(".", "").isdigit():
        return [("1", tuple(map(int, unicodedata.normalize("NFKC", numeral).split("."))))]
    if not numeral.isascii():
        return [("一", (_chinese(numeral),))]
    lower = numeral.lower()
    readings = [("a", ord(lower) - ord("a") + 1)] if len(lower) == 1 else []
    if set(lower) <= _ROMAN.keys():
        values = pairwise([*(_ROMAN[letter] for letter in lower), 0])
        readings.append(("i", sum(-value if value < after else value for value, after in values)))
    return [(first if numeral == lower else first.upper(), (value,)) for first, value in readings]


def _chinese(numeral: str) -> int:
    total = digit = 0
    for value in (int(unicodedata.numeric(sign)) for sign in numeral):
        total, digit = (total + (digit or 1) * value, 0) if value >= 10 else (total, value)
    return total + digit
