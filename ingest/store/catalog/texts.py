"""The catalog's record of what the files say: contents, sections, passages and scans."""

from __future__ import annotations

import json
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise
from operator import itemgetter
from typing import TYPE_CHECKING, Any

from ingest.document import Place, Section
from ingest.reports import Problem
from ingest.store.catalog.database import CatalogDatabase
from ingest.store.catalog.stored_passage import StoredPassage, may_hold_secrets, without_secrets
from ingest.system.database import AMONG, listed
from ingest.text.rows import SEPARATOR

if TYPE_CHECKING:
    from ingest.chunking import Chunked


EMBEDDED_TABLE_PASSAGES = 2000
"""Of one file. Further rows mean much the same, and are found by keywords and by SQL."""
SAMPLED_TABLE_PASSAGES = 32
"""Of a table whose vectors would serve only to find the file."""
_SPACES_IN_A_ROW_OF_PROSE = 6
_BATCH = 2000


@dataclass(frozen=True, slots=True)
class ScannedPage:
    id: int
    content: int
    place: Place


def _place(stored: str) -> Place:
    return Place.from_dict(json.loads(stored))


def _stored(place: Place) -> str:
    return json.dumps(place.to_dict())


def _most_table_vectors(chunks: Sequence[Chunked]) -> int:
    """Records are worth embedding if all of them can be, and rows of prose if a tenth can."""
    grids = [each for each in chunks if each.section.place.rows]
    passages = sum(len(each.ends) for each in grids)
    if passages <= EMBEDDED_TABLE_PASSAGES:
        return EMBEDDED_TABLE_PASSAGES
    if passages > 10 * EMBEDDED_TABLE_PASSAGES:
        return SAMPLED_TABLE_PASSAGES
    texts = [each.section.text for each in grids]
    spaces = sum(text.count(" ") - 2 * text.count(SEPARATOR) for text in texts)
    is_prose = spaces >= _SPACES_IN_A_ROW_OF_PROSE * sum(text.count("\n") for text in texts)
    return EMBEDDED_TABLE_PASSAGES if is_prose else SAMPLED_TABLE_PASSAGES


class Texts:
    def __init__(self, database: CatalogDatabase) -> None:
        self._database = database
        self._languages: tuple[int | None, list[str]] = None, []

    def find(self, digest: str) -> int | None:
        found: int | None = self._database.value("SELECT id FROM contents WHERE digest = ?", digest)
        return found

    def digest(self, content: int) -> str:
        return str(self._database.value("SELECT digest FROM contents WHERE id = ?", content))

    def add(self, digest: str, size: int) -> int:
        """A new content, which has no text yet."""
        sql = "INSERT INTO contents (digest, size, title) VALUES (?, ?, '') RETURNING id"
        return int(self._database.value(sql, digest, size))

    def describe(self, content: int, title: str, readers: str, scans: Sequence[Place]) -> None:
        """Set all that a reading gives but the text."""
        self._database.rows(
            "UPDATE contents SET title = ?, readers = ?, pages = ? WHERE id = ?",
            *(title, readers, max((place.page or 0 for place in scans), default=0), content),
        )
        self._database.rows("DELETE FROM scans WHERE content = ?", content)
        self._database.run_many(
            "INSERT INTO scans (content, place) VALUES (?, ?)",
            [(content, _stored(place)) for place in scans],
        )

    def readers(self, content: int) -> str:
        return str(self._database.value("SELECT readers FROM contents WHERE id = ?", content))

    def write(self, content: int, chunks: Sequence[Chunked]) -> None:
        """Give the content this text in place of what it had."""
        database = self._database
        with database.transaction():
            self._erase_text(content)
            first = number = database.fact("next_passage")
            table_passages = pages = 0
            most = _most_table_vectors(chunks)
            for chunked in chunks:
                section = chunked.section
                bodies = self._add_section(content, chunked, number)
                embedded = range(number, number + bodies)
                if section.place.rows:
                    embedded = embedded[: max(0, most - table_passages)]
                    table_passages += bodies
                database.run_many("INSERT INTO embeddings VALUES (?, NULL)", zip(embedded))
                number += bodies
                if not section.place.part:
                    pages = max(pages, section.place.page or section.place.slide or 0)
            tables = (each.section for each in chunks if each.section.kind == "table")
            has_tables = any(table.place.rows or table.header for table in tables)
            database.set_fact("next_passage", number)
            database.rows(
                "UPDATE contents SET first = ?, last = ?, pages = max(pages, ?), has_tables = ? "
                "WHERE id = ?",
                *(first, number - 1, pages, has_tables, content),
            )

    def _add_section(self, content: int, chunked: Chunked, first: int) -> int:
        section = chunked.section
        number = self._database.value(
            "INSERT INTO sections VALUES (NULL, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
            *(content, section.kind, chunked.language, _stored(section.place)),
            *(section.header, chunked.lead, section.values),
        )

        def rows() -> Iterator[tuple[object, ...]]:
            line = 0
            for offset, (start, end) in enumerate(pairwise([len(section.header), *chunked.ends])):
                yield first + offset, number, line, section.text[start:end]
                line += section.text.count("\n", start, end)

        self._database.run_many("INSERT INTO passages VALUES (?, ?, ?, ?)", rows())
        return len(chunked.ends)

    def _erase_text(self, content: int) -> None:
        run = self._database.rows
        run("REPLACE INTO text_changes (content) VALUES (?)", content)
        for span in filter(None, self.spans([content]).values()):
            run("DELETE FROM sections WHERE content = ?", content)
            run("DELETE FROM passages WHERE id BETWEEN ? AND ?", span[0], span[-1])
            held = "DELETE FROM embeddings WHERE passage BETWEEN ? AND ? RETURNING passage"
            if embedded := self._database.column(held, span[0], span[-1]):
                run("INSERT INTO vector_changes VALUES (NULL, ?, ?, 1)", span[0], max(embedded))

    def erase_unused(self) -> list[str]:
        """Erase the contents that no file has any more, and return their digests."""
        unused = self._database.rows(
            "SELECT id, digest FROM contents "
            "WHERE NOT EXISTS (SELECT 1 FROM files WHERE content = contents.id)"
        )
        for content, _ in unused:
            with self._database.transaction():
                self._erase_text(content)
                self._database.rows("DELETE FROM scans WHERE content = ?", content)
                self._database.rows("DELETE FROM identities WHERE content = ?", content)
                self._database.rows("DELETE FROM contents WHERE id = ?", content)
        return [digest for _, digest in unused]

    def spans(self, contents: Iterable[int]) -> dict[int, range]:
        """The numbers of each content's passages."""
        sql = f"SELECT id, first, last FROM contents WHERE id {AMONG}"
        rows = self._database.rows(sql, listed(contents))
        return {content: range(first, last + 1) for content, first, last in rows}

    def with_tables(self, least_passages: int) -> dict[int, str]:
        """The digests of the contents that have tables and are this long."""
        sql = "SELECT id, digest FROM contents WHERE has_tables AND last - first + 1 >= ?"
        return dict(self._database.rows(sql, least_passages))

    def count(self) -> int:
        return int(self._database.value("SELECT total(last - first + 1) FROM contents"))

    def languages(self) -> list[str]:
        """The commonest first. They are counted again only after the text has changed."""
        position = self._database.value("SELECT max(position) FROM text_changes")
        if position != self._languages[0]:
            sql = "SELECT language FROM sections GROUP BY language ORDER BY count(*) DESC, language"
            self._languages = position, self._database.column(sql)
        return self._languages[1]

    def count_contents(self) -> int:
        return int(self._database.value("SELECT count(*) FROM contents"))

    def passages(self, ids: Iterable[int]) -> list[StoredPassage]:
        """Those that still exist, in order of their numbers."""
        rows = self._database.rows(
            "SELECT passages.id, content, title, section, kind, language, place, header, lead, "
            "line, body, readers FROM passages JOIN sections ON sections.id = section "
            f"JOIN contents ON contents.id = content WHERE passages.id {AMONG} ORDER BY 1",
            listed(ids),
        )
        places = {place: _place(place) for place in {row[6] for row in rows}}
        values: Iterator[Any] = ((*row[:6], places[row[6]], *row[7:]) for row in rows)
        return [without_secrets(StoredPassage(*fields), readers) for *fields, readers in values]

    def passages_in(self, span: range) -> Iterator[StoredPassage]:
        for start in range(0, len(span), _BATCH):
            yield from self.passages(span[start : start + _BATCH])

    def sections(self, content: int) -> Iterator[Section]:
        span = self.spans([content]).get(content, range(0))
        sql = "SELECT id, place, kind, header, cell_values FROM sections WHERE content = ?"
        stored = {number: rest for number, *rest in self._database.rows(sql, content)}
        for number, group in groupby(self._bodies(content, span), itemgetter(0)):
            _, headers, bodies = zip(*group, strict=True)
            place, kind, header, values = stored[number]
            header = headers[0] or header
            yield Section(header + "".join(bodies), _place(place), kind, header, values or "")

    def _bodies(self, content: int, span: range) -> Iterator[tuple[int, str, str]]:
        """Each passage's section, its header if that needed blanking, and its body."""
        if may_hold_secrets(self.readers(content)):
            yield from ((each.section, each.header, each.body) for each in self.passages_in(span))
            return
        sql = "SELECT section, '', body FROM passages WHERE id BETWEEN ? AND ? ORDER BY id"
        for start in span[::_BATCH]:
            yield from self._database.rows(sql, start, min(start + _BATCH - 1, span[-1]))

    def changes_after(self, position: int) -> list[tuple[int, int]]:
        """Each later position in the log, with the content that changed there."""
        return self._database.rows("SELECT * FROM text_changes WHERE position > ?", position)

    def awaiting_ocr(self) -> list[ScannedPage]:
        rows = self._database.rows("SELECT id, content, place FROM scans WHERE problem IS NULL")
        return [ScannedPage(number, content, _place(place)) for number, content, place in rows]

    def settle_scan(self, scan: ScannedPage, problem: str | None) -> bool:
        """False if another process has settled it, or its content has gone."""
        waiting = "WHERE id = ? AND problem IS NULL RETURNING 1"
        if problem:
            sql = f"UPDATE scans SET problem = ? {waiting}"
            return bool(self._database.rows(sql, problem, scan.id))
        return bool(self._database.rows(f"DELETE FROM scans {waiting}", scan.id))

    def without_text(self) -> list[Problem]:
        rows = self._database.rows(
            "SELECT path, place, scans.problem FROM scans JOIN files USING (content) "
            "WHERE scans.problem IS NOT NULL ORDER BY path, scans.id"
        )
        return [
            Problem(path, ": ".join(filter(None, [str(_place(place)), problem])))
            for path, place, problem in rows
        ]
