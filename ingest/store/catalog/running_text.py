"""A document's text as one run of bytes, read at the speed of SQLite, for a search of it all."""

import json
from bisect import bisect_right
from collections.abc import Iterator
from dataclasses import replace
from itertools import accumulate, groupby
from operator import itemgetter

from ingest.document import Place, Section
from ingest.store.catalog import Catalog
from ingest.store.catalog.stored_passage import may_hold_secrets
from ingest.system.database import listed

_BLOCK = 64
# The last line of a section, which may lack its break, must not run into the next section.
_BODY = """iif(
    substr(CAST(body AS BLOB), -1) = x'0a'
    OR section = (SELECT section FROM passages AS next WHERE next.id = passages.id + 1),
    body, body || char(10))"""
_SECTION_OF = "(SELECT section FROM passages WHERE id = ?)"


class RunningText:
    """`data` is UTF-8: the header of each table, once, and then the text of the passages."""

    def __init__(self, catalog: Catalog, content: int, passages: range) -> None:
        self._catalog = catalog
        self._passages = passages
        self._may_hold_secrets = may_hold_secrets(catalog.texts.readers(content))
        self._headers = self._read_headers()
        blocks = [*(header.encode() for _, header in self._headers), *self._read_blocks()]
        self._starts = [0, *accumulate(map(len, blocks))]
        self.data = b"".join(blocks)

    def around(self, offset: int, reach: int) -> tuple[Section, int]:
        """Some `reach` bytes to either side of an offset, and no further than its section goes.

        Returns them as a section with an exact place, and the offset in its text.
        """
        block = bisect_right(self._starts, offset) - 1
        if block < len(self._headers):
            number, header = self._headers[block]
            stored = self._catalog.database.value("SELECT place FROM sections WHERE id = ?", number)
            place = replace(Place.from_dict(json.loads(stored)), rows=None)
            return Section(header, place), len(self.data[self._starts[block] : offset].decode())
        near = list(self._located(offset - reach, offset + reach))
        own = next(section for _, section, _, end in near if offset < end)
        near = [each for each in near if each[1] == own]
        [first], start, end = self._catalog.texts.passages([near[0][0]]), near[0][2], near[-1][3]
        place = first.section_place
        if place.rows:
            place = replace(place, rows=(place.rows[0] + first.line, place.rows[1]))
        elif place.lines:
            place = replace(place, lines=(place.lines[0] + first.line, place.lines[1]))
        text = first.header + self.data[start:end].decode()
        position = len(first.header) + len(self.data[start:offset].decode())
        return Section(text, place, first.kind, first.header), position

    def _located(self, low: int, high: int) -> Iterator[tuple[int, int, int, int]]:
        """The passages between two offsets: the number, section, start and end of each."""
        first = max(bisect_right(self._starts, low) - 1, len(self._headers))
        last = bisect_right(self._starts, high)
        numbers = self._passages[(first - len(self._headers)) * _BLOCK :][: (last - first) * _BLOCK]
        end = self._starts[first]
        for number, section, body in self._rows(numbers):
            start, end = end, end + len(body)
            if low < end and start <= high:
                yield number, section, start, end

    def _read_blocks(self) -> list[bytes]:
        numbers = self._passages
        if self._may_hold_secrets:
            blocks = (range(at, min(at + _BLOCK, numbers.stop)) for at in numbers[::_BLOCK])
            return [b"".join(body for _, _, body in self._rows(block)) for block in blocks]
        return self._catalog.database.column(
            f"""SELECT ifnull((
                SELECT CAST(group_concat({_BODY}, '') AS BLOB) FROM passages
                WHERE passages.id BETWEEN value AND min(value + {_BLOCK - 1}, ?)
            ), x'') FROM json_each(?)""",
            *(numbers.stop - 1, listed(numbers[::_BLOCK])),
        )

    def _rows(self, numbers: range) -> list[tuple[int, int, bytes]]:
        sql = f"SELECT id, section, CAST({_BODY} AS BLOB) FROM passages WHERE id BETWEEN ? AND ?"
        rows = self._catalog.database.rows(sql, *_ends(numbers))
        if not self._may_hold_secrets:
            return rows
        return [
            (number, section, each.body.rstrip("\n").encode() + body[len(body.rstrip(b"\n")) :])
            for (number, section, body), each in zip(
                rows, self._catalog.texts.passages(numbers), strict=True
            )
        ]

    def _read_headers(self) -> list[tuple[int, str]]:
        """Each with the first of the run of sections that repeat it."""
        rows = self._catalog.database.rows(
            "SELECT id, header FROM sections "
            f"WHERE id BETWEEN {_SECTION_OF} AND {_SECTION_OF} AND header != ''",
            *_ends(self._passages),
        )
        headers = [next(run) for _, run in groupby(rows, itemgetter(1))]
        if not self._may_hold_secrets:
            return headers
        from ingest.text.secrets import blank_secrets

        return [(number, blank_secrets(header)) for number, header in headers]


def _ends(numbers: range) -> tuple[int, int]:
    return numbers.start, numbers.stop - 1
