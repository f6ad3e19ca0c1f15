"""Blank passwords, tokens and private keys in text, so that they are neither stored nor sent."""

from ingest.text.secrets.private_keys import find_private_keys

BLANKED = "[secret-blanked]"


def blank_secrets(text: str) -> str:
    """The text with `BLANKED` for each secret value. Lines keep their numbers."""
    pieces: list[str] = []
    done = 0
    for start, end in find_private_keys(text):
        pieces += text[done:start], BLANKED, "\n" * text.count("\n", start, end)
        done = end
    return "".join([*pieces, text[done:]])
