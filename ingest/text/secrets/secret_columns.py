"""Find the cells under a header such as "Password", in a table that is written as lines."""

import re
from collections.abc import Iterator
from dataclasses import dataclass

from ingest.text.secrets.secrecy import Secrecy, secrecy_of
from ingest.text.secrets.values import Span, is_mixed, is_secret

_LONGEST_NAME = 40
_MOST_WORDS = 5

_QUOTED = r' *+"(?P<quoted>(?:[^"]|""){0,20000}+)"'
_CELL = {
    " | ": re.compile(r"(?P<bare>(?:(?! \|(?: |$)).)*+)(?P<more> \| )?(?: \|$)?", re.MULTILINE),
    "|": re.compile(r"(?P<bare>(?:\\\||[^|\n])*+)(?P<more>\|)?"),
    **{
        mark: re.compile(rf"(?:{_QUOTED}(?![^{mark}\n])|(?P<bare>[^{mark}\n]*+))(?P<more>{mark})?")
        for mark in "\t;,"
    },
    "  ": re.compile(r" *+(?P<bare>(?:(?!  ).)*+)(?P<more>  +(?=\S))? *+"),
}
"""For each separator, a cell and what follows it."""

_NAME = re.compile(r"[\w .#/*`'’&?-]*+:?(?:\([\w ./-]*+\))?")
_CELL_END = re.compile(r'[|\t;,\n"]|  ')
_ACCOUNT = re.compile(r"user|login|url|site|mail|account|host|benutzer|service", re.IGNORECASE)


@dataclass(frozen=True, slots=True)
class _Header:
    separator: str
    width: int
    columns: dict[int, Secrecy]


def find_in_columns(text: str, label_words: list[int]) -> Iterator[Span]:
    done = 0
    for offset in label_words:
        if offset < done or _is_amid_prose(text, offset):
            continue
        start = text.rfind("\n", 0, offset) + 1
        done = _line_end(text, offset) + 1
        if header := _header(text, start, done - 1):
            for cells in _rows(text, done, header):
                done = cells[-1][1]
                for column, secrecy in header.columns.items():
                    if column >= len(cells):
                        break
                    if is_secret(text[slice(*cells[column])].strip("`"), secrecy):
                        yield cells[column]


def _is_amid_prose(text: str, offset: int) -> bool:
    """Whether the cell is too long for a name, which can be told without parsing its row."""
    reach = _LONGEST_NAME + 2
    sides = text[max(0, offset - reach) : offset][::-1], text[offset : offset + reach]
    before, after = (_CELL_END.split(side, 1)[0] for side in sides)
    return not _is_short((before[::-1] + after).strip())


def _header(text: str, start: int, end: int) -> _Header | None:
    line = text[start:end]
    separator = next((mark for mark in _CELL if mark in line.strip()), None)
    if separator is None:
        return None
    if line.lstrip().startswith("|"):
        separator = "|"
    names = [text[slice(*cell)] for cell in _cells(text, start, end, separator)[0]]
    columns = {
        column: secrecy
        for column, name in enumerate(names)
        if _is_name(name) and (secrecy := _secrecy(name))
    }
    is_code = line.startswith("  ") and separator in (",", ";", " | ")
    if not columns or is_code or len(names) - names.count("") < 2:
        return None
    above = text[text.rfind("\n", 0, max(start - 1, 0)) + 1 : start]
    has_account = any(
        _is_name(name) and _ACCOUNT.search(name) and not is_mixed(name) and "." not in name
        for column, name in enumerate(names)
        if column not in columns
    )
    if "|" in separator or separator == "\t":
        # "Password | hunter2" and "password | The user's password" are rows of a form or a manual.
        is_row = len(names) == 2 and (names[0].endswith(":") or is_mixed(names[1]))
        is_first = separator.strip(" ") not in above.strip() or not above.strip(" |\t\n")
        if is_row or not (is_first or (has_account and min(columns) > (separator == "|"))):
            return None
    elif not all(map(_is_name, names)) or (separator in above.strip() and not has_account):
        return None
    elif separator == "  " or f"{separator} " in line:  # Prose and code look like this too.
        columns = {column: min(each, Secrecy.LIKELY) for column, each in columns.items()}
    return _Header(separator, len(names), columns)


def _is_name(cell: str) -> bool:
    return _is_short(cell) and bool(_NAME.fullmatch(cell))


def _is_short(cell: str) -> bool:
    return len(cell) <= _LONGEST_NAME and cell.count(" ") < _MOST_WORDS


def _secrecy(name: str) -> Secrecy:
    """A column named "Key" holds identifiers, and one named "Token" as often holds words."""
    secrecy = secrecy_of(name.partition("(")[0].strip(" *`"))
    return Secrecy.NONE if name.lower() == "key" else secrecy


def _rows(text: str, start: int, header: _Header) -> Iterator[list[Span]]:
    """The rows under a header. A reader's table may have empty and short ones to its end."""
    is_after_gap = False
    while start < len(text):
        cells, end = _cells(text, start, len(text), header.separator)
        is_empty = not text[start:end].strip()
        if header.separator == "|" and len(cells) == 1:
            return
        if not is_empty:
            is_other_table = is_after_gap and (
                _header(text, start, _line_end(text, start))
                or (header.separator != " | " and len(cells) != header.width)
            )
            if is_other_table or (len(cells) == 1 and header.separator != " | "):
                return
            if len(cells) > 1 or " " not in text[start:end]:
                yield cells
        is_after_gap = len(cells) == 1
        start = end + 1


def _cells(text: str, start: int, limit: int, separator: str) -> tuple[list[Span], int]:
    """The cells of the row at `start`, without quotes and padding, and where the row ends."""
    cells = []
    while cell := _CELL[separator].match(text, start, limit):
        group = "quoted" if cell["bare"] is None else "bare"
        first = cell.end(group) - len(cell[group].lstrip())
        cells.append((first, first + len(cell[group].strip())))
        start = cell.end()
        if not cell["more"]:
            break
    return cells, start


def _line_end(text: str, offset: int) -> int:
    end = text.find("\n", offset)
    return len(text) if end < 0 else end
