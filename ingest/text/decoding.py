"""Bytes to text, and text fit to store."""

import re
import unicodedata
from contextlib import suppress

from ingest.errors import BINARY, Skipped

# In a few words several encodings fit about as well, and this one is by far the commonest.
_HEAD_START = {"Windows-1252": 0.005}

_UNFIT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u2028\u2029\ud800-\udfff\ufb00-\ufb06\ufeff]")
_COLOUR = re.compile(r"\x1b\[[0-9;]*[mK]")
_FIT_ASCII = bytes([9, 10, *range(32, 127)])
_REPLACEMENTS = {
    **dict.fromkeys("\0\xad\ufeff", ""),
    **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
}


def decode(data: bytes, *, or_else: str | None = None) -> str:
    """The text, with "\\n" for line ends. What is not text is skipped, or decoded as `or_else`."""
    encoding = _encoding(data) or or_else
    if encoding is None:
        raise Skipped(BINARY)
    return unify_line_ends(data.decode(encoding, "replace").removeprefix("\ufeff"))


def _encoding(data: bytes) -> str | None:
    # chardet takes 0.2 ms to say the same, which is ten times the rest of reading a small file.
    if b"\0" not in data and b"\x1b$" not in data:
        with suppress(UnicodeDecodeError):
            data.decode()
            return "utf-8"

    from chardet import EncodingEra, detect_all

    era = EncodingEra.ALL & ~EncodingEra.MAINFRAME
    guesses = detect_all(data, True, encoding_era=era, max_bytes=len(data), prefer_superset=True)
    best = max(guesses, key=lambda g: g["confidence"] + _HEAD_START.get(str(g["encoding"]), 0))
    return best["encoding"]


def unify_line_ends(text: str) -> str:
    return re.sub(r"\r\r\n|\r\n?", "\n", text) if "\r" in text else text


def clean(text: str) -> str:
    """Without control characters, lone surrogates, soft hyphens and ligatures; lines stay put."""
    if text.isascii() and not text.encode().translate(None, _FIT_ASCII):
        return text
    text = unicodedata.normalize("NFC", _COLOUR.sub("", text))  # One spelling for each accent.
    return _UNFIT.sub(lambda match: _REPLACEMENTS.get(match[0], " "), text)
