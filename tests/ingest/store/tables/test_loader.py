"""Tables as people save them load as the clean ones do."""

import csv
import io
import random
import sqlite3
from contextlib import closing
from datetime import date, timedelta

import pytest

from ingest.chunking import chunk
from ingest.readers.delimited import separator_of
from ingest.store.tables.loader import load_tables
from ingest.text.dates import read_date
from ingest.text.numbers import read_number
from tests.support.files import read, save


def load(text, encoding="utf-8"):
    """Each table's description, with its rows."""
    sections = read(save("a.csv", text.encode(encoding))).sections
    with closing(sqlite3.connect(":memory:")) as database:
        return [
            (table, [row[: len(table.columns)] for row in database.execute(query)])
            for table in load_tables(database, sections, lambda: separator_of(text))
            if not (query := f"SELECT * FROM {table.name}").endswith("_totals")
        ]


DATES = ["%Y-%m-%d", "%d.%m.%Y", "%d/%m/%Y", "%m/%d/%Y", "%d %b %Y", "%B %d, %Y", "%Y/%m/%d 00:00"]
AMOUNTS = ["{:.2f}", "{:,.2f}", "${:,.2f}", "{:,.2f} EUR"]
MARKS = [",.", ".,", " ,", "'."]
TITLES = [[], [["Sales report"]], [["Sales"], ["Exported:", "2024-05-01"], []]]


@pytest.mark.parametrize("seed", range(150))
def test_a_table_however_it_is_saved(seed):
    chance = random.Random(seed)
    names = ["Rope", "Anchor, small", 'Sail "Gull"', "Café; bar", "a|b", "Total Marine Ltd"]
    records = [
        (
            date(2024, 1, 25) + timedelta(number and chance.randrange(300)),
            chance.choice(names),
            chance.randrange(1, 900),
            chance.randrange(-50_000, 900_000) / 100,
        )
        for number in range(chance.randrange(3, 60))
    ]
    spelling, marks, shape = map(chance.choice, (DATES, MARKS, AMOUNTS))

    def amount(value):
        written = shape.format(abs(value)).translate(str.maketrans(",.", marks))
        return chance.choice(["-{}", "({})", "{}-"]).format(written) if value < 0 else written

    header = ["day", "product", "units", "amount"]
    rows = [[day.strftime(spelling), *same, amount(value)] for day, *same, value in records]
    for extra in chance.choices([[], [""] * 4, header], k=chance.randrange(3)):
        rows.insert(chance.randrange(1, len(rows)), extra)
    if chance.random() < 0.4:
        rows.append(["Total", "", sum(r[2] for r in records), amount(sum(r[3] for r in records))])
    rows += chance.choice([[], [[], ["Source: the harbour office"]]])
    csv.writer(
        saved := io.StringIO(),
        delimiter=chance.choice(",;\t|"),
        lineterminator=chance.choice(["\n", "\r\n", "\r"]),
        quoting=chance.choice([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
    ).writerows([*chance.choice(TITLES), header, *rows])

    ((table, loaded),) = load(saved.getvalue(), chance.choice(["utf-8", "utf-8-sig", "utf-16"]))
    assert [column.name for column in table.columns] == header
    assert loaded == [(str(day), *rest) for day, *rest in records]


@pytest.mark.parametrize(
    ("text", "rows"),
    [
        ("sep=;\nzip;n\n01234;1\n99501;2\n", [("01234", 1), ("99501", 2)]),
        ('k,n\na,"1,500"\nb,12\n', [("a", 1500), ("b", 12)]),
        ("k;n\na;1.500\nb;2,5\n", [("a", 1500), ("b", 2.5)]),
        ("n\n1,5\n2,25\n", [(1.5,), (2.25,)]),
        ("k,n\na,1\nb,n/a\nc,3\n", [("a", 1), ("b", None), ("c", 3)]),
        ("k,mass,fee\n,kg,$\na,1,2\nb,3,4\n", [("a", 1, 2), ("b", 3, 4)]),
        ("k,n\n---,---\na,1\nb,2\n,-\n", [("a", 1), ("b", 2)]),
        ("k,n\nNorth\xa0Cliff,1\u202f500\nb,2\n", [("North Cliff", 1500), ("b", 2)]),
        ("k,n\na,1\nb,2\nTotal,=SUM(B2:B3)\n", [("a", 1), ("b", 2)]),
        ("Due date,n\n45296,1\n45297,2\n", [("2024-01-05", 1), ("2024-01-06", 2)]),
        ("Year to date,n\n45296,1\n45297,2\n", [(45296, 1), (45297, 2)]),
        ("a,1\nb,2\nc,3\n", [("a", 1), ("b", 2), ("c", 3)]),
        ("```\nk,n\na,1\nb,2\n```\n", [("a", 1), ("b", 2)]),
        ("firm,n\nGull,5\nTotal,9\nTern,2\n", [("Gull", 5), ("Total", 9), ("Tern", 2)]),
        ("k,n\na,1\nb,2\nSubtotal,3\nc,4\nSubtotal,4\nTotal,7\n", [("a", 1), ("b", 2), ("c", 4)]),
        ("Fees\nk,n\na,1\n\nFees\nk,n\nb,2\nc,3\n", [("a", 1), ("b", 2), ("c", 3)]),
        ("Fees\nk,n\na,1\n\nPage 2\nk,n\nb,2\nc,3\n", [("a", 1), ("b", 2), ("c", 3)]),
    ],
)
def test_layouts(text, rows):
    ((_, loaded),) = load(text)
    assert loaded == rows


@pytest.mark.parametrize(
    "text",
    [
        "boat,fee\na,1\nb,2\n\nrole,hours,rate\nc,3,4\nd,5,6\n",
        "In 2023\nboat,fee\na,1\nb,2\n\nIn 2024\nboat,fee\nc,3\nd,5\n",
        "CHF,,2023 H1\n,in,out\na,1,0\nb,2,0\n\nCHF,,2022 H1\n,in,out\nc,3,0\nd,5,0\n",
    ],
)
def test_tables_one_under_another_stay_apart(text):
    assert [[row[1] for row in rows] for _, rows in load(text)] == [[1, 2], [3, 5]]


@pytest.mark.parametrize("text", ["k,v\na,01/02/2024\nb,03/04/2024\n", "k;v\na;1.234\nb;2.500\n"])
def test_what_has_two_readings_is_not_guessed(text):
    ((table, _),) = load(text)
    assert table.columns[1].ambiguous


def test_a_stray_word_among_numbers_is_kept_and_pointed_out():
    ((table, rows),) = load("k,n\na,1\nb,pending\nc,3\n")
    assert rows[1] == ("b", None, "pending")
    assert "'pending' (row 3)" in table.columns[1].note


def test_a_long_table_splits_between_rows_and_keeps_their_numbers():
    lines = ["Fees", "boat,fee", *(f"boat {n},{n}" if n % 7 else "" for n in range(3, 4500))]
    sections = read(save("a.csv", "\n".join(lines))).sections[1:]
    assert len(sections) == 3
    for section in sections:
        assert section.header == "boat | fee\n"
        numbered = enumerate(section.text.splitlines()[1:], section.place.rows[0])
        assert all(line in ("", f"boat {n} | {n}") for n, line in numbered)
        assert {section.text[end - 1] for end in chunk(section).ends} == {"\n"}


@pytest.mark.parametrize(
    ("text", "value"),
    [("1,23,456.5", 123456.5), ("−７", -7), ("1.5E+3", 1500), ("12 %", 12), ("CHF 1'200.-", 1200)],
)
def test_numbers(text, value):
    assert read_number(text).point == value


@pytest.mark.parametrize("text", ["1.2.3", "2024-01-05", "12-34", "A12", "1e999", "--5"])
def test_what_is_not_a_number(text):
    assert read_number(text) is None


@pytest.mark.parametrize(
    ("text", "iso"),
    [
        ("5. März 2024", "2024-03-05"),
        ("Tuesday, March 5th, 2024", "2024-03-05"),
        ("05-Mar-24", "2024-03-05"),
        ("2024年3月5日", "2024-03-05"),
        ("2024-03-05 2:30 PM", "2024-03-05 14:30:00"),
    ],
)
def test_dates(text, iso):
    assert read_date(text) == (iso, iso)


@pytest.mark.parametrize(
    "cell",
    [
        lambda row: "pending" if row < 2100 else "1.234",
        lambda row: f"see note {row}" if 0 < row < 2100 else "1.234",
        lambda row: f"see note {row}" if row % 2 and row < 2000 else "1.234",
    ],
    ids=["one word", "many words", "every other row"],
)
def test_words_in_the_first_rows_do_not_type_a_column(cell):
    rows = "".join(f"Gull;{cell(row)}\n" for row in range(5000))
    [(table, loaded)] = load(f"Boat;Fee\nTern;7\n{rows}Tern;2,5\n")
    assert table.columns[1].type == "number"
    assert [row[1] for row in loaded[-2:]] == [1234, 2.5]


def test_numbers_in_the_first_rows_do_not_type_a_column():
    rows = "".join(f"Gull,{row if row < 2100 else f'berth {row}'}\n" for row in range(9000))
    [(table, loaded)] = load(f"Boat,Place\n{rows}")
    assert (table.columns[1].type, loaded[-1][1]) == ("text", "berth 8999")
