"""What a collection says about its work and its state."""

from collections.abc import Callable
from dataclasses import dataclass, field
from typing import Literal

from ingest.document import DocumentIdentity


@dataclass(frozen=True, slots=True)
class Problem:
    source: str
    reason: str


@dataclass(slots=True)
class IngestReport:
    added: int = 0
    updated: int = 0
    removed: int = 0
    unchanged: int = 0
    skipped: list[Problem] = field(default_factory=list)
    """Left out on purpose, or holding nothing to index."""
    failed: list[Problem] = field(default_factory=list)
    without_text: list[Problem] = field(default_factory=list)
    """Scanned pages and images in which OCR found nothing; the reason names the page."""
    embedded: int = 0
    """Texts that went through the embedder."""
    secrets_blanked: int = 0
    """Passwords, keys and tokens in the files that were read, which were not stored."""
    missing: list[Problem] = field(default_factory=list)
    """Followed paths that were deleted, moved or are out of reach. The reason follows the path."""
    refused_workers: list[Problem] = field(default_factory=list)
    """Those of the cluster that got no work, or no more. The reason follows the address."""


@dataclass(frozen=True, slots=True)
class Progress:
    stage: Literal["waiting", "reading", "ocr", "embedding", "indexing"]
    """`waiting` is for another ingest, and comes once."""
    done: int = 0
    total: int = 0


OnProgress = Callable[[Progress], None]


def ignore_progress(progress: Progress) -> None:
    """The listener of a caller that shows no progress."""


@dataclass(frozen=True, slots=True)
class DocumentInfo:
    source: str
    identity: DocumentIdentity
    digest: str
    """Names the content, so copies share it."""
    size: int
    pages: int
    """Pages or slides; 0 in a format that has neither."""
    passages: int
    has_tables: bool
    """Whether it holds a table with numbered rows: a CSV or a sheet."""

    @property
    def title(self) -> str:
        return self.identity.title


@dataclass(frozen=True, slots=True, kw_only=True)
class Status:
    name: str
    folder: str
    paths: list[str] = field(default_factory=list)
    """What was given to `ingest`."""
    documents: int = 0
    pages: int = 0
    passages: int = 0
    awaiting_vectors: int = 0
    awaiting_ocr: int = 0
    embedder: str
    failed: list[Problem] = field(default_factory=list)
    without_text: list[Problem] = field(default_factory=list)
    disk_bytes: int = 0
    one_off: list[str] = field(default_factory=list)
    """What was given to `--from` and is still stored. The counts above leave it out."""
    missing: list[Problem] = field(default_factory=list)
    kept_out: list[Problem] = field(default_factory=list)
    """What was removed, and each folder's patterns."""
