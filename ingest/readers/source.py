"""What a reader is given: a file on disk, or one that came inside another."""

import io
from collections import Counter
from dataclasses import dataclass, field, replace
from functools import cached_property
from pathlib import Path
from typing import BinaryIO

from ingest.limits import check_unpacked_size
from ingest.text.decoding import decode

HEAD_BYTES = 2**16


@dataclass
class Source:
    name: str
    content: Path | bytes
    part: int = 0
    depth: int = 0
    """How many files it lies within."""
    readers: set[str] = field(default_factory=set)
    """The modules that have read the outermost file or any file within it."""
    unpacked: Counter[str] = field(default_factory=Counter)
    """Under "bytes", how much the archives in the outermost file have unpacked to."""

    @property
    def extension(self) -> str:
        _, dot, extension = self.name.rpartition(".")
        return extension.lower() if dot else ""

    @property
    def size(self) -> int:
        content = self.content
        return len(content) if isinstance(content, bytes) else content.stat().st_size

    def open(self) -> BinaryIO:
        content = self.content
        return io.BytesIO(content) if isinstance(content, bytes) else content.open("rb")

    @cached_property
    def head(self) -> bytes:
        with self.open() as file:
            return file.read(HEAD_BYTES)

    def data(self) -> bytes:
        if len(self.head) < HEAD_BYTES:
            return self.head
        with self.open() as file:
            return file.read()

    def text(self) -> str:
        return decode(self.data())

    def inner(self, name: str, data: bytes) -> "Source":
        return replace(self, name=name, content=data, part=0, depth=self.depth + 1)

    def count_unpacked(self, size: int) -> None:
        self.unpacked["bytes"] += size
        check_unpacked_size(self.unpacked["bytes"])
