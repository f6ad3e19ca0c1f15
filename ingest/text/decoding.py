"""Bytes to text, and text fit to store."""

import re
import unicodedata

from ingest.errors import BINARY, Skipped

_MAILERS_DEFAULTS = ("ascii", "utf-8", "iso8859-1")

_UNFIT = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f\xad\u2028\u2029\ud800-\udfff\ufb00-\ufb06\ufeff]")
COLOUR_CODE = r"\x1b\[[0-9;]*[mK]"
_ASCII = bytes(range(128))
_FIT_ASCII = bytes([9, 10, *range(32, 127)])
_REPLACEMENTS = {
    **dict.fromkeys("\0\xad\ufeff", ""),
    **dict(zip("ﬀﬁﬂﬃﬄﬅﬆ", ("ff", "fi", "fl", "ffi", "ffl", "st", "st"), strict=True)),
}


def decode(data: bytes, declared: str | None = None) -> str:
    """The text, with "\\n" for line ends. What is not text is skipped."""
    encoding = encoding_of(data, declared)
    if encoding is None:
        raise Skipped(BINARY)
    return unify_line_ends(data.decode(encoding, "replace").removeprefix("\ufeff"))


def encoding_of(data: bytes, declared: str | None = None) -> str | None:
    """None for what is not text. A mail's charset is only a candidate, since many are wrong."""
    from chardet import EncodingEra, detect
    from chardet.registry import lookup_encoding

    named = declared and lookup_encoding(declared)
    legacy = "cp1252" if not named or named in _MAILERS_DEFAULTS else named
    return detect(
        data,
        encoding_era=EncodingEra.ALL if named else EncodingEra.MODERN_WEB,
        include_encodings=[legacy, "utf-8"] if named else None,
        no_match_encoding=legacy,
        max_bytes=len(data) or 1,
        prefer_superset=True,
    )["encoding"]


def unify_line_ends(text: str) -> str:
    return re.sub(r"\r\r\n|\r\n?", "\n", text) if "\r" in text else text


def beyond_ascii(text: str) -> str:
    """Its other characters. Most texts have few, so it is quicker to search these than the text."""
    return "" if text.isascii() else _without(text, _ASCII)


def _without(text: str, characters: bytes) -> str:
    data = text.encode(errors="surrogatepass")
    return data.translate(None, characters).decode(errors="surrogatepass")


def clean(text: str) -> str:
    """Without control characters, lone surrogates, soft hyphens and ligatures; lines stay put."""
    if _UNFIT.search(_without(text, _FIT_ASCII)):
        text = unicodedata.normalize("NFC", re.sub(COLOUR_CODE, "", text))
        return _UNFIT.sub(lambda match: _REPLACEMENTS.get(match[0], " "), text)
    return unicodedata.normalize("NFC", text)  # One spelling an accent.
