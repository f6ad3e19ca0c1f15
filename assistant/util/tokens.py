"""Counting tokens with tiktoken, and without it when its vocabulary cannot be had."""

import os
import re
from collections.abc import Callable
from concurrent.futures import Future, wait
from functools import cache, lru_cache
from pathlib import Path

from assistant.util.threads import start_thread
from ingest.system.paths import cache_folder

Count = Callable[[str], int]

ENCODING = "o200k_base"
VOCABULARY_FILE = "fb374d419588a4632f3f557e76b4b70aebbca790"  # tiktoken's name for it.
SLICE = 20_000  # A far longer run of spaces overflows the stack of tiktoken's regex.
REMEMBERED_TEXTS = 8192

_PIECE = re.compile(r"[A-Z]?[a-z]{1,5}|[A-Z]{1,2}|\d{1,2}| (?=\d)| {2,8}|[^ ]")
_CONSONANTS = re.compile(r"[b-df-hj-np-tv-xz]{3}|[jqxz]", re.IGNORECASE)


def upper_bound(text: str) -> int:
    """No token is shorter than a byte."""
    return len(text) if text.isascii() else len(text.encode(errors="replace"))


@lru_cache(REMEMBERED_TEXTS)
def estimate(text: str) -> int:
    """A count that errs high. Consonant runs mark codes and names, which take more tokens."""
    wide = upper_bound(text) - len(text)
    return _PIECE.subn("", text)[1] + _CONSONANTS.subn("", text)[1] + wide // 3


def counter(*, download: bool) -> Count:
    """tiktoken's count if its vocabulary is on disk, or else the estimate.

    A download goes on in the background, once a process, and nothing ever waits for it.
    """
    folder = os.environ.setdefault("TIKTOKEN_CACHE_DIR", str(cache_folder() / "tiktoken"))
    vocabulary = Path(folder, VOCABULARY_FILE)
    if not download and not vocabulary.exists():
        return estimate
    loading = _load(folder)
    while not loading.done() and vocabulary.exists():  # tiktoken deletes a damaged one.
        wait([loading], timeout=0.05)
    return loading.result() if loading.done() and not loading.exception() else estimate


@cache
def _load(folder: str) -> Future[Count]:
    def load() -> Count:
        import tiktoken

        encode = tiktoken.get_encoding(ENCODING).encode_ordinary

        @lru_cache(REMEMBERED_TEXTS)
        def count(text: str) -> int:
            return sum(len(encode(text[at : at + SLICE])) for at in range(0, len(text), SLICE))

        return count

    return start_thread(load)
