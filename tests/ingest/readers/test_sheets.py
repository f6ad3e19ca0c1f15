import random
import sqlite3
import struct
from contextlib import closing

import pytest

from ingest.chunking import chunk
from ingest.errors import Unreadable
from ingest.readers.layout.grid import grid_sections
from ingest.readers.office.number_formats import shown_number
from ingest.readers.office.sheets.sheet import CellStyle, Sheet
from ingest.store.tables.loader import load_tables
from tests.support.files import FILES, read, save, section_with, text_of, zipped


def query(path, sql="SELECT * FROM t0"):
    with closing(sqlite3.connect(":memory:")) as database:
        load_tables(database, [chunk(section).section for section in read(path).sections], str)
        return database.execute(sql).fetchall()


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_cells_read_as_shown_and_sql_has_their_values(extension):
    path = FILES / f"stock.{extension}"
    assert text_of(path).splitlines()[1:] == [
        "North | Tank 10⁶ litres | 00742 | €900 | 7.5% | 7 | ✓ | Jan 2024",
        "North | Nuts | 00015 | €1,250 | 12.0% | 7 |  | Feb 2024",
        "South | Rope | 00003 | €4 | 0.0% | 5 |  | Mar 2024",
    ]
    sums = "SELECT Depot, sum(Price), max(Duty), sum(Freight), min(Since) FROM t0 GROUP BY 1"
    assert query(path, sums) == [
        ("North", pytest.approx(2150.456), 0.12, 7, "2024-01-01"),
        ("South", 4.125, 0, 5, "2024-03-01"),
    ]


@pytest.mark.parametrize(
    ("number", "code", "shown"),
    [
        (1.005, "0.00", "1.01"),
        (-1234.5, "#,##0.00;(#,##0.00)", "(1,234.50)"),
        (-2, "0.0;[Red]0.0", "-2.0"),
        (-0.001, "0.0", "0.0"),
        (0, '_("$"* #,##0_);_("$"* \\(#,##0\\);_("$"* "-"??_)', "$-"),
        (9.5, "#,##0.00\\ [$€-407]", "9.50 €"),
        (5551234, "000-0000", "555-1234"),
        (2_560_000, '[>=1000000]0.0,,"M";0', "2.6M"),
        (99_999, "0.00E+00", "1.00E+05"),
        (2.375, "# ?/?", "2 3/8"),
        (2.5, 'General "t"', "2.5 t"),
        (45321, "m/d/yy", "2024-01-30"),
        (45321, "dddd d mmmm yyyy", "Tuesday 30 January 2024"),
        (0.4, "h:mm AM/PM", "09:36"),
        (1.5, "[h]:mm:ss", "36:00:00"),
    ],
)
def test_number_formats(number, code, shown):
    assert shown_number(float(number), code)[0] == shown


def xlsx(rows, after="", prefix=""):
    sheet = f"<worksheet xmlns:x='urn:x'><sheetData>{rows}</sheetData>{after}</worksheet>"
    sheet = sheet.replace("<", f"<{prefix}").replace(f"<{prefix}/", f"</{prefix}")
    book = '<b xmlns:r="urn:r"><sheets><sheet name="Data" r:id="a"/></sheets></b>'
    entries = {"xl/workbook.xml": book, "xl/_rels/workbook.xml.rels": LINK, "xl/a": sheet}
    return save("a.xlsx", zipped({"[Content_Types].xml": "", **entries}))


LINK = '<links><link Id="a" Type="x/worksheet" Target="a"/></links>'


def row(*cells):
    written = (
        f"<c t='inlineStr'><is><t>{c}</t></is></c>" if isinstance(c, str) else f"<c><v>{c}</v></c>"
        for c in cells
    )
    return f"<row>{''.join(written)}</row>"


@pytest.mark.parametrize("prefix", ["", "x:"])
def test_a_sheet_as_programs_write_it(prefix):
    odd = '<row>\n<c t="b" r="A3">\n<v>1</v></c> <c s="0" r="B3"/><c t="e"><v>#N/A</v></c></row>'
    rows = row("Boat", "Fee", "Note") + row("Oar &amp; sail", 4) + odd
    assert (
        text_of(xlsx(rows, prefix=prefix)) == "Boat | Fee | Note\nOar & sail | 4\nTRUE |  | #N/A\n"
    )


@pytest.mark.parametrize(
    ("amounts", "total"), [(["1.250,5", "2.300", "15,25"], 3565.75), ([4.125, "15,25"], 19.375)]
)
def test_numbers_typed_as_text_settle_each_other_and_no_true_number(amounts, total):
    path = xlsx(row("Item", "Amount") + "".join(row("Rope", amount) for amount in amounts))
    assert query(path, "SELECT sum(Amount) FROM t0") == [(total,)]


def test_a_number_that_nothing_settles_is_not_guessed():
    assert query(xlsx(row("Item", "Mass") + row("Rope", "4,125"))) == [("Rope", "4,125")]
    table = "<table><tr><th>Boat<th>Fee<tr><td>Kayak<td>1.250</table>"
    german = "Die Gebühren für die Boote der Stadt sind hoch und werden im Mai fällig."
    assert query(save("a.html", f"{german}{table}")) == [("Kayak", "1.250")]
    assert query(save("a.html", f"These are the fees.{table}")) == [("Kayak", 1.25)]


def ods(rows):
    content = f'<d xmlns:t="urn:t"><table t:name="Data">{rows}</table></d>'
    return save("a.ods", zipped({"mimetype": "opendocument.spreadsheet", "content.xml": content}))


def xlsb(*cells):
    def record(kind, body):
        head = [kind] if kind < 128 else [kind % 128 + 128, kind // 128]
        return bytes([*head, len(body)]) + body

    def text(words):
        return struct.pack("<I", len(words)) + words.encode("utf-16-le")

    sheet = b""
    for number, column, value in cells:
        kind, body = (6, text(value)) if isinstance(value, str) else (5, struct.pack("<d", value))
        sheet += record(0, struct.pack("<I13x", number))
        sheet += record(kind, struct.pack("<II", column, 0) + body)
    styles = record(43, bytes(21) + text("Arial")) + record(617, bytes(4))
    entries = {
        "xl/workbook.bin": record(156, bytes(8) + text("a") + text("Data")),
        "xl/styles.bin": styles + record(47, struct.pack("<3H10x", 0, 9, 0)),
        "xl/_rels/workbook.bin.rels": LINK,
    }
    return save("a.xlsb", zipped({"[Content_Types].xml": "", "xl/a": sheet, **entries}))


SPARSE = {
    "xlsx": lambda: xlsx(
        row("near") + '<row r="990000"><c r="XFD990000" t="str"><v>75%</v></c></row>',
        '<mergeCell ref="B1:XFC1048576"/>',
    ),
    "xlsb": lambda: xlsb((0, 0, "near"), (989_999, 16_383, 0.75)),
    "ods": lambda: ods(
        "<table-row><table-cell><p>near</p></table-cell></table-row>"
        '<table-row t:number-rows-repeated="989998"><table-cell/></table-row><table-row>'
        '<table-cell t:number-columns-repeated="16383"/>'
        "<table-cell><p>75%</p></table-cell></table-row>"
    ),
}


@pytest.mark.parametrize("kind", SPARSE)
def test_cells_far_apart_cost_nothing_for_the_space_between(kind):
    path = SPARSE[kind]()
    assert text_of(path) == "near\n |  | 75%\n"
    assert section_with("75%", path).place.rows == (990_000, 990_000)


def test_a_header_of_two_rows_names_the_columns_of_a_web_page():
    groups = "<tr><td><td colspan=2>2023<td colspan=2>2024<tr><td>Month" + "<td>High<td>Low" * 2
    path = save("a.html", f"<table>{groups}<tr><td>May<td>4<td>3<td>6<td>5</table>")
    assert query(path, 'SELECT Month, "2024 Low" FROM t0') == [("May", 5)]


def test_a_table_goes_on_after_a_long_gap():
    far = row("Yacht", 25).replace("<row>", '<row r="5000">')
    path = xlsx(row("Boat", "Fee") + row("Kayak", 4) + far)
    assert query(path, "SELECT rowid, * FROM t0") == [(2, "Kayak", 4), (5000, "Yacht", 25)]


def test_the_limits_on_empty_and_repeated_cells():
    last = '<row><c r="HZZ1"><v>1</v></c></row>'
    with pytest.raises(Unreadable, match="more than the limit of 10,000,000 empty cells"):
        read(xlsx(row(*range(6000)) + last * 2000))
    cell = '<table-cell t:number-columns-repeated="16000"><p>x</p></table-cell>'
    with pytest.raises(Unreadable, match="repeats more than the limit"):
        read(ods(f'<table-row t:number-rows-repeated="1000000">{cell}</table-row>'))


def wide(extension, columns):
    rows = [["id", *(f"c{n}" for n in columns)]]
    rows += [[key, *(str(n * factor) for n in columns)] for key, factor in [("one", 1), ("two", 2)]]
    if extension == "html":
        return "<table>" + "".join("<tr><td>" + "<td>".join(each) for each in rows)
    lines = [("," if extension == "csv" else "|").join(each) for each in rows]
    return "\n".join(lines if extension == "csv" else [lines[0], "--|--", *lines[1:]])


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        *((f"a.{each}", wide(each, range(10_000))) for each in ("csv", "html", "md")),
        ("name.csv", "long " * 20_000 + ",b\nx,1\ny,2\n"),
        ("row.csv", "a,b\nx,1\n" + "7," * 10_000),
    ],
    ids=lambda value: value[:8],
)
def test_no_passage_is_huge_however_wide_the_table(name, saved):
    for each in map(chunk, read(save(name, saved)).sections):
        header = len(each.section.header)
        bodies = map(int.__sub__, each.ends, [header, *each.ends])
        assert header + max(bodies) < 2000


@pytest.mark.parametrize("extension", ["csv", "html"])
def test_a_wide_table_is_quoted_in_bands_and_queried_whole(extension):
    path = save(f"a.{extension}", wide(extension, range(600)))
    band = section_with(" c555 ", path)
    names, _, second = (line.split(" | ") for line in band.text.splitlines())
    assert (second[0], second[names.index("c555")]) == ("two", "1110")
    assert band.place.columns[0] <= 557 <= band.place.columns[1]
    assert query(path, "SELECT id, c1, c555 FROM t0") == [("one", 1, 555), ("two", 2, 1110)]


@pytest.mark.parametrize("extension", ["docx", "doc", "odt", "rtf", "epub"])
def test_sql_over_the_table_of_a_text_counts_a_merged_amount_once(extension):
    sums = "SELECT sum(Count), sum(Freight) FROM t0 WHERE Depot = 'North'"
    assert query(FILES / f"lease.{extension}", sums) == [(95, 7)]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.md", "# Fees\n| Boat | Fee |\n|:--|--:|\n| **Kayak** | $4 |\n| Yacht | $1,025 |\n"),
        ("a.html", "<h1>Fees</h1><table><tr><th>Boat<th>Fee<tr><td>Kayak<td>$4<tr><td>Yacht"
         "<td>$1,025</table><p>Last year</p><table><tr><th>Boat<th>Fee<tr><td>Kayak<td>$3</table>"),
    ],
)  # fmt: skip
def test_sql_over_tables_in_running_text(name, saved):
    assert query(save(name, saved), "SELECT Boat, Fee FROM t0") == [("Kayak", 4), ("Yacht", 1025)]


@pytest.mark.parametrize("seed", range(12))
def test_sql_has_every_cell_of_a_sheet_whatever_its_width_and_gaps(seed):
    chance = random.Random(seed)
    width = chance.choice([3, 90, 400])
    sheet = Sheet("Data")
    for column in range(width):
        sheet.put(0, column, CellStyle().text(f"name {column} " + "x" * chance.randrange(30)))
    expected, number = [], 0
    for _ in range(chance.randrange(3, 12)):
        number += chance.choice([1, 1, 2, 500]) if expected else 1
        length = chance.randrange(2, width + 1) if expected else width
        values = [chance.randrange(1, 10**6) / 1000 for _ in range(length)]
        for column, value in enumerate(values):
            style = CellStyle(chance.choice(["", "0%", "#,##0.0", '"€"0']))
            sheet.put(number, column, style.number(value))
        expected.append((number + 1, *values, *[None] * (width - length)))
    with closing(sqlite3.connect(":memory:")) as database:
        load_tables(database, grid_sections(sheet.grid_rows(), "Data"), str)
        assert database.execute("SELECT rowid, * FROM t0").fetchall() == expected
