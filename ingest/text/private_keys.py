"""Keep private keys out of the index, whatever file they are in."""

import re

from ingest.errors import Skipped

# The line breaks may be written as \n, as they are in the JSON of a cloud service account.
_KEY = re.compile(
    r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,7}-{4,5}"
    r"(?P<body>(?:(?!-{4})[\s\S]){40,20000}+)"
    r"-{4,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY"
)
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/]{40}")


def without_private_keys(text: str, whole_length: int) -> str:
    """Blank each key, keeping the lines. A file that is little more than a key is skipped."""
    if text.startswith("PuTTY-User-Key-File-"):
        raise Skipped("a private key")

    def blank(key: re.Match[str]) -> str:
        if not _KEY_MATERIAL.search(key["body"]):
            return key[0]  # A manual that only shows the markers.
        if len(key[0]) * 3 > whole_length:
            raise Skipped("a private key")
        return key[0].replace(key["body"], " (left out) " + "\n" * key["body"].count("\n"))

    return _KEY.sub(blank, text) if "PRIVATE KEY" in text else text
