"""Blank passwords, tokens and private keys in text, so that they are neither stored nor sent.

Each finder gives the spans of the values that it knows. All of them start from a plain search for
a few letters and look a bounded way around each hit, so the time is linear in the text.
"""

from collections.abc import Iterator

from ingest.errors import CREDENTIALS, Skipped
from ingest.text.secrets.assignments import find_assigned
from ingest.text.secrets.private_keys import find_private_keys
from ingest.text.secrets.secrecy import Secrecy, find_label_words, secrecy_of
from ingest.text.secrets.secret_columns import find_in_columns
from ingest.text.secrets.shapes import find_by_shape
from ingest.text.secrets.values import BLANKED, Span, is_secret

__all__ = ["BLANKED", "blank_secrets", "skip_if_only_a_secret"]

_LONGEST_KEY_FILE = 20_000
_MOST_BESIDE_A_KEY = 200


def blank_secrets(text: str) -> str:
    """The text with `BLANKED` for each secret value. Lines keep their numbers."""
    # A second look finds nothing, unless a blanked value had hidden the shape of its line.
    while spans := sorted(_find_secrets(text)):
        text = _blanked(text, spans)
    return text


def _blanked(text: str, spans: list[Span]) -> str:
    pieces: list[str] = []
    done = 0
    for start, end in spans:
        if start >= done:
            pieces += text[done:start], BLANKED
        if end > done:
            pieces.append("\n" * text.count("\n", max(start, done), end))
            done = end
    return "".join([*pieces, text[done:]])


def skip_if_only_a_secret(file_name: str, text: str) -> None:
    """Refuse a file that is little more than a private key, or one word under a telling name."""
    if len(text) > _LONGEST_KEY_FILE:
        return
    in_keys = sum(end - start for start, end in find_private_keys(text))
    if (in_keys and len(text) - in_keys < _MOST_BESIDE_A_KEY) or text.startswith("PuTTY-User-Key"):
        raise Skipped("a private key")
    if len(words := text.split(maxsplit=1)) == 1:
        secrecy = secrecy_of(file_name.removesuffix(".txt"))
        if secrecy > Secrecy.NONE and is_secret(words[0], secrecy):
            raise Skipped(CREDENTIALS)


def _find_secrets(text: str) -> Iterator[Span]:
    label_words = find_label_words(text)
    yield from find_assigned(text, label_words)
    yield from find_in_columns(text, label_words)
    yield from find_by_shape(text)
    yield from find_private_keys(text)
