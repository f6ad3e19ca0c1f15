from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from ingest.collection import Collection
from ingest.errors import IbidError
from ingest.sql import Tables
from ingest.sql import tables as sql_tables
from tests.support.files import FILES, save

CONTENTS = {
    "Sales 2024.csv": "Boat;Net amount\nKayak;0,1\nYacht;0,2\nKayak;-0,3\nTotal;0\n",
    "visits.csv": "day,boat\n01/02/2024,Kayak\n03/04/2024,Yacht\n",
    "fees.xlsx": (FILES / "fees.xlsx").read_bytes(),
    "stock.xls": (FILES / "stock.xls").read_bytes(),
    "lease.docx": (FILES / "lease.docx").read_bytes(),
    **{f"parts/part{n}.csv": f"k,n\na,{n}\nb,0\n" for n in range(12)},
}


@pytest.fixture(scope="module")
def collection(tmp_path_factory):
    base = tmp_path_factory.mktemp("tables")
    for name, content in CONTENTS.items():
        save(base / "docs" / name, content)
    with Collection(home=base / "home") as opened:
        opened.ingest([base / "docs"], quick=True)
        yield opened


@pytest.fixture
def tables(collection):
    return Tables(collection)


def test_sums_are_exact_and_leave_out_the_files_own_total(tables):
    result = tables.query('SELECT count(*), sum("Net amount") FROM sales_2024')
    assert result.rows == [(3, 0)]
    assert [str(table.place) for table in result.tables] == ["rows 2-5"]
    assert "totals (row 5) are left out" in result.notes[0]


def test_the_catalog_keeps_the_values_behind_cells_and_the_tables_of_a_text(tables):
    assert tables.query("SELECT min(Price), max(Duty) FROM stock").rows == [(4.125, 0.12)]
    result = tables.query("SELECT sum(Count), sum(Freight) FROM lease")
    assert (result.rows, str(result.tables[0].place)) == ([(95, 7)], "2. Payment > 2.2 Late rent")


def test_a_bare_count_names_its_table(tables):
    result = tables.query("SELECT count(*) FROM visits")
    assert (result.rows, [table.name for table in result.tables]) == ([(2,)], ["visits"])


def test_sheets_are_typed_and_join_with_other_files(tables):
    (moorings, *_) = tables.describe(s for s in tables.names() if s.endswith("xlsx"))
    assert [column.type for column in moorings.columns] == ["text", "date", "number"]
    sql = "SELECT max(Paid), sum(Fee) FROM fees_moorings JOIN sales_2024 USING (Boat)"
    assert tables.query(sql).rows == [("2024-03-04", 33.25)]


def test_more_files_than_sqlite_can_attach(tables):
    parts = " UNION ALL ".join(f"SELECT n FROM part{n}" for n in range(12))
    assert tables.query(f"SELECT sum(n) FROM ({parts})").rows == [(66,)]


def test_an_ambiguous_column_must_be_given_a_reading(tables):
    with pytest.raises(IbidError, match="the day or the month may come first"):
        tables.query("SELECT max(day) FROM visits")
    assert tables.query("SELECT max(as_date(day, 'dmy')) FROM visits").rows == [("2024-04-03",)]


@pytest.mark.parametrize(
    ("sql", "cause"),
    [
        ('SELECT sum("Amount") FROM sales_2024', 'no such column.*"Net amount"'),
        ("SELECT sum(Boat) FROM sales_2024", "'Kayak' is text"),
        ("SELECT * FROM nothing_here", "sales_2024"),
        ("DELETE FROM visits", "failed"),
        ("SELECT 1; DROP VIEW visits", "one statement"),
        ("ATTACH 'made.db' AS other", "only a SELECT"),
        ("VACUUM INTO 'made.db'", "failed"),
        ("PRAGMA database_list", "only a SELECT"),
        ("SELECT * FROM pragma_database_list", "only a SELECT"),
        ("SELECT load_extension('missing')", "only a SELECT"),
    ],
)
def test_mistakes_are_explained_and_nothing_else_is_reached(tables, sql, cause):
    with pytest.raises(IbidError, match=cause):
        tables.query(sql)
    assert not Path("made.db").exists()


def test_an_endless_query_is_cut_short_or_stopped(tables, monkeypatch):
    endless = "WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n) SELECT {} FROM n"
    assert tables.query(endless.format("i")).truncated
    monkeypatch.setattr(sql_tables, "QUERY_SECONDS", 0.5)
    with pytest.raises(IbidError, match="took more than"):
        tables.query(endless.format("max(i)"))


def test_only_tables_within_the_scope_are_seen(collection, tables):
    (visits,) = [source for source in tables.names() if "visits" in source]
    with pytest.raises(IbidError, match="no such table"):
        Tables(collection, collection.scope().narrowed(visits)).query("SELECT * FROM sales_2024")


def test_first_queries_at_once_are_all_answered():
    with Collection() as collection, ThreadPoolExecutor() as pool:
        collection.ingest([save("docs/fees.csv", "a,b,c\n1,2,3\n1,2,3\n")], quick=True)
        results = pool.map(Tables(collection).query, [f"SELECT sum({c}) FROM fees" for c in "abc"])
        assert [result.rows for result in results] == [[(2,)], [(4,)], [(6,)]]


def test_an_edit_is_seen_a_damaged_cache_rebuilt_and_a_removed_file_forgotten():
    path = save("docs/stock.csv", "item,n\nquillwort,1\nrope,2\n")
    with Collection() as collection:
        collection.ingest([path.parent], quick=True)
        total = "SELECT sum(n) FROM stock"
        assert Tables(collection).query(total).rows == [(3,)]
        save(path, "item,n\nquillwort,1\nrope,20\n")
        assert Tables(collection).query(total).rows == [(21,)]
        (cached,) = (collection.folder / "tables").iterdir()
        cached.write_bytes(b"torn" * 500)
        assert Tables(collection).query(total).rows == [(21,)]
        collection.remove(path)
        assert not cached.exists()
