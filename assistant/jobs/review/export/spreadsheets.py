"""A review as CSV or as an Excel workbook. In neither can a document's text become a formula."""

import csv
import io
from collections.abc import Iterator

from assistant.jobs.review.table import Cell, Review
from assistant.util.sanitise import safe

_FORMULA_STARTS = ("=", "+", "-", "@", "＝", "＋", "－", "＠")
_COLOURS = {
    "unsupported": "#FCE0C8",
    "unchecked": "#FFF6D6",
    "unread": "#F8D7DA",
    "failed": "#F8D7DA",
}
_EVIDENCE = {
    "Document": 36,
    "Question": 36,
    "Answer": 50,
    "Quotation": 70,
    "Place": 20,
    "Verdict": 24,
}


def to_csv(review: Review) -> bytes:
    """A row for each document. Its byte order mark tells Excel that it is UTF-8."""
    header = ["Document"]
    for number, question in enumerate(review.questions, 1):
        header += [question, *(f"{name} {number}" for name in ("Quotation", "Place", "Verdict"))]
    rows = (
        [row.source, *(field for cell in row.cells for field in _fields(cell))]
        for row in review.rows
    )
    text = io.StringIO()
    writer = csv.writer(text, quoting=csv.QUOTE_ALL)  # A spreadsheet may split at semicolons.
    writer.writerows(map(_as_text, row) for row in [header, *rows])
    return text.getvalue().encode("utf-8-sig")


def to_xlsx(review: Review) -> bytes:
    """One sheet holds the answers, and another has a row of evidence for each."""
    import xlsxwriter  # type: ignore[import-untyped]

    content = io.BytesIO()
    with xlsxwriter.Workbook(content, {"in_memory": True}) as book:
        plain = {"text_wrap": True, "valign": "top", "num_format": "@"}
        styles = {state: book.add_format(plain | {"bg_color": c}) for state, c in _COLOURS.items()}
        styles |= {"": book.add_format(plain), "header": book.add_format(plain | {"bold": True})}
        answers = {"Document": 36} | {f"{n}. {q}": 50 for n, q in enumerate(review.questions, 1)}
        for name, columns, rows in (
            ("Review", answers, _answers(review)),
            ("Evidence", _EVIDENCE, _evidence(review)),
        ):
            sheet = book.add_worksheet(name)
            for at, row in enumerate([[(heading, "header") for heading in columns], *rows]):
                for column, (text, state) in enumerate(row):
                    if text:
                        sheet.write_string(at, column, safe(text), styles.get(state, styles[""]))
            for column, width in enumerate(columns.values()):
                sheet.set_column(column, column, width)
            sheet.freeze_panes(1, 1)
            sheet.autofilter(0, 0, at, len(columns) - 1)
    return content.getvalue()


def _answers(review: Review) -> Iterator[list[tuple[str, str]]]:
    for name, row in zip(review.names, review.rows, strict=True):
        yield [(name, ""), *((cell.flagged, cell.state) for cell in row.cells)]


def _evidence(review: Review) -> Iterator[list[tuple[str, str]]]:
    for name, row in zip(review.names, review.rows, strict=True):
        for cell in row.cells:
            yield [(name, ""), (cell.question, ""), *((each, cell.state) for each in _fields(cell))]


def _fields(cell: Cell) -> list[str]:
    quotation = " … ".join(" ".join(each.quote.split()) for each in cell.citations)
    return [cell.text, quotation, cell.place, cell.verdict]


def _as_text(field: str) -> str:
    field = safe(field)
    return f"'{field}" if field.lstrip().startswith(_FORMULA_STARTS) else field
