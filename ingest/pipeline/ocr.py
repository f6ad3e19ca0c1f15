"""The second stage of an ingest: give scanned pages their text."""

import os
from collections.abc import Sequence
from itertools import groupby

from ingest.chunking import Chunked, chunk
from ingest.document import Place, Section
from ingest.errors import Unreadable
from ingest.identity import with_scanned
from ingest.pipeline.reader_pool import ReaderPool
from ingest.reports import OnProgress, Progress
from ingest.store.catalog import Catalog
from ingest.store.catalog.texts import ScannedPage
from ingest.store.stores import Stores
from ingest.text.secrets import BLANKED

SCANS_PER_SAVE = 16


def read_scans(stores: Stores, scans: Sequence[ScannedPage], on_progress: OnProgress) -> int:
    """Return how many secrets were blanked in them."""
    catalog = stores.catalog
    paths = catalog.files.paths_of({scan.content for scan in scans})
    present = {c: path for c in paths for path in paths[c] if os.path.isfile(path)}
    scans = [scan for scan in scans if scan.content in present]
    if not scans:
        return 0
    secrets = 0
    on_progress(Progress("ocr", 0, len(scans)))
    with ReaderPool() as pool:
        found = pool.run_ocr((present[scan.content], scan.place) for scan in scans)
        done = 0
        for content, group in groupby(scans, lambda scan: scan.content):
            unsaved = []
            for scan in group:
                unsaved.append((scan, text := next(found)))
                secrets += str(text).count(BLANKED)
                done += 1
                on_progress(Progress("ocr", done, len(scans)))
                if len(unsaved) == SCANS_PER_SAVE:
                    _save(catalog, content, unsaved)
                    unsaved = []
            _save(catalog, content, unsaved)
    stores.keywords.catch_up()
    return secrets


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
