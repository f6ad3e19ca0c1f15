"""Read whole files, scans included, and store nothing."""

import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field

from ingest.discovery.exclusions import why_not_file
from ingest.discovery.scan import patterns_in, stamp
from ingest.document import Place, Section
from ingest.errors import CREDENTIALS, IbidError, Unreadable
from ingest.pipeline.ocr import in_reading_order, with_earlier_ocr
from ingest.pipeline.reader_pool import FileText, ReaderPool
from ingest.reports import OnProgress, Progress, ignore_progress
from ingest.store.catalog import Catalog
from ingest.system.paths import tail_of


@dataclass(slots=True)
class UnstoredFile:
    source: str
    sections: list[Section]
    digest: str = ""
    readers: set[str] = field(default_factory=set)
    """The modules that read it, with "ocr" if it has scans."""
    running_lines: set[str] = field(default_factory=set)
    unread: dict[Place, str] = field(default_factory=dict)
    """Scans and attachments that gave no text, each with the reason, or "" if it has none."""
    is_empty: bool = False


def read_unstored(
    paths: Sequence[str], catalog: Catalog | None = None, on_progress: OnProgress = ignore_progress
) -> list[UnstoredFile]:
    """With a catalog, what it keeps out of an archive stays out, and its OCR is used again."""
    stamps = {path: _stamp(path, catalog) for path in paths}
    files = {}
    on_progress(Progress("reading"))
    with ReaderPool() as pool:
        for path, text in list(pool.read(stamps, lambda digest: False)):
            if isinstance(text, Unreadable) and not os.path.getsize(path):
                files[path] = UnstoredFile(path, [], is_empty=True)
                continue
            if isinstance(text, Unreadable):
                raise IbidError(f"{tail_of(path)} could not be read: {text}.")
            if catalog and text.scans and (content := catalog.texts.find(text.digest)):
                earlier = list(catalog.texts.sections(content))
                text.chunks, text.scans = with_earlier_ocr(text.chunks, text.scans, earlier)
                text.readers.add("ocr")
            scanned = pool.run_ocr((path, place) for place in text.scans)
            files[path] = _with_scans(path, text, scanned, on_progress)
    return [files[path] for path in paths]


def _stamp(path: str, catalog: Catalog | None) -> str:
    if not os.path.isfile(path):
        problem = "is a folder, not a file" if os.path.isdir(path) else "is not a file on disk"
        raise IbidError(f"{tail_of(path)} {problem}.")
    record = catalog and catalog.files.get(path)
    if not record and why_not_file(os.path.basename(path)) == CREDENTIALS:
        raise IbidError(f"{tail_of(path)} is not read, since it is named like {CREDENTIALS}.")
    return stamp(os.stat(path), patterns_in(record.stamp) if record else ())


def _with_scans(
    path: str, text: FileText, scanned: Iterator[str | Unreadable], on_progress: OnProgress
) -> UnstoredFile:
    sections = [each.section for each in text.chunks]
    file = UnstoredFile(path, sections, text.digest, text.readers, text.running_lines)
    for done, place in enumerate(text.scans):
        on_progress(Progress("ocr", done, len(text.scans)))
        if isinstance(found := next(scanned), str) and found.strip():
            sections.append(Section(found, place))
            file.readers.add("ocr")
        else:
            file.unread[place] = str(found).strip()
    if text.scans:
        file.sections = in_reading_order(sections)
    return file
