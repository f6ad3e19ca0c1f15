"""The second stage of an ingest: give scanned pages their text."""

import os
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from itertools import groupby

from ingest.chunking import Chunked, chunk
from ingest.discovery.scan import patterns_in
from ingest.document import Place, Section
from ingest.errors import IbidError, Unreadable
from ingest.identity import with_scanned
from ingest.pipeline.changes import changes_in
from ingest.pipeline.reader_pool import ReaderPool
from ingest.pipeline.workers import THIS_MACHINE, Workers
from ingest.reports import OnProgress, Progress
from ingest.store.catalog import Catalog
from ingest.store.catalog.texts import ScannedPage
from ingest.store.stores import Stores
from ingest.text.secrets import BLANKED

SCANS_PER_SAVE = 16
SAVING_SHARE = 0.02
"""Of the time, at most. Each save writes the whole file anew, so a long one is saved less often."""


def read_scans(
    stores: Stores,
    scans: Sequence[ScannedPage],
    on_progress: OnProgress,
    workers: Workers = THIS_MACHINE,
) -> int:
    """Return how many secrets were blanked in them."""
    catalog = stores.catalog
    paths = catalog.files.paths_of({scan.content for scan in scans})
    present = {c: path for c in paths for path in paths[c] if os.path.isfile(path)}
    scans = [scan for scan in scans if scan.content in present]
    if not scans:
        return 0
    secrets = done = 0
    on_progress(Progress("ocr", 0, len(scans)))
    with ReaderPool(workers) as pool:
        pages = ((present[scan.content], scan.place) for scan in scans)
        found = pool.run_ocr(pages, lambda path: _must_stay_here(catalog, path))
        for content, group in groupby(scans, lambda scan: scan.content):
            with _saving(catalog, content) as keep:
                for scan in group:
                    keep(scan, text := next(found))
                    secrets += str(text).count(BLANKED)
                    done += 1
                    on_progress(Progress("ocr", done, len(scans)))
    stores.keywords.catch_up()
    return secrets


def _must_stay_here(catalog: Catalog, path: str) -> bool:
    """OCR takes hours, in which time the file may have been removed or excluded."""
    record = catalog.files.get(path)
    try:
        return not record or bool(patterns_in(record.stamp) or changes_in(catalog, [path]))
    except IbidError:
        return True


@contextmanager
def _saving(
    catalog: Catalog, content: int
) -> Iterator[Callable[[ScannedPage, str | Unreadable], None]]:
    """Yield a function that takes each page's text. All that it took is saved, come what may."""
    unsaved: list[tuple[ScannedPage, str | Unreadable]] = []
    due = 0.0

    def keep(scan: ScannedPage, text: str | Unreadable) -> None:
        nonlocal due
        unsaved.append((scan, text))
        if len(unsaved) >= SCANS_PER_SAVE and (started := time.monotonic()) >= due:
            _save(catalog, content, unsaved)
            unsaved.clear()
            due = started + (time.monotonic() - started) / SAVING_SHARE

    try:
        yield keep
    finally:
        if unsaved:
            _save(catalog, content, unsaved)


def with_earlier_ocr(
    chunks: list[Chunked], scans: list[Place], earlier: Sequence[Section]
) -> tuple[list[Chunked], list[Place]]:
    """A file that is read again keeps the text of its wholly scanned pages, which is slow to make.

    Returns its text, and the scans that still need OCR.
    """
    typed = {_page_of(each.section.place) for each in chunks}
    blank = {_page_of(place) for place in scans} - typed
    kept = [section for section in earlier if _page_of(section.place) in blank]
    done = {_page_of(section.place) for section in kept}
    if kept:
        chunks = [chunk(each) for each in in_reading_order([*(c.section for c in chunks), *kept])]
    return chunks, [place for place in scans if _page_of(place) not in done]


def _save(
    catalog: Catalog, content: int, found: list[tuple[ScannedPage, str | Unreadable]]
) -> None:
    texts = catalog.texts
    with catalog.database.transaction():
        old, new = list(texts.sections(content)), []
        with_text = {_page_of(section.place) for section in old}
        for scan, text in found:
            if isinstance(text, str) and text.strip():
                if texts.settle_scan(scan, None):
                    new.append(Section(text, scan.place))
            elif isinstance(text, str) and _page_of(scan.place) in with_text:
                texts.settle_scan(scan, None)
            else:
                texts.settle_scan(scan, str(text).strip() or "no text found")
        if new:
            sections = in_reading_order([*old, *new])
            texts.write(content, [chunk(section) for section in sections])
            known = catalog.identities.of([content])[content]
            catalog.identities.write(content, with_scanned(known, sections, {s.place for s in new}))


def _page_of(place: Place) -> tuple[str | None, int | None]:
    return place.part, place.page or place.slide


def in_reading_order(sections: list[Section]) -> list[Section]:
    parts = {part: n for n, part in enumerate(dict.fromkeys(s.place.part for s in sections))}
    return sorted(sections, key=lambda s: (parts[s.place.part], s.place.page or s.place.slide or 0))
