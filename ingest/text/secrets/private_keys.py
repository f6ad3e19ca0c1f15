"""Find the bodies of private keys."""

import re
from collections.abc import Iterator

# The line breaks may be written as \n, as they are in the JSON of a cloud service account.
_KEY = re.compile(
    r"-{4,5} ?BEGIN [A-Z0-9 ]{0,30}PRIVATE KEY[A-Z ]{0,7}-{4,5}"
    r"(?P<body>(?:(?!-{4})[\s\S]){40,20000}+)"
    r"-{4,5} ?END [A-Z0-9 ]{0,30}PRIVATE KEY"
)
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/]{40}")


def find_private_keys(text: str) -> Iterator[tuple[int, int]]:
    if "PRIVATE KEY" in text:
        yield from (key.span("body") for key in _KEY.finditer(text) if _KEY_MATERIAL.search(key[0]))
