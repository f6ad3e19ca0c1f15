import pytest

from ingest.collection import Collection
from ingest.pipeline import large_tables
from ingest.sql import Tables
from ingest.store.tables import cache
from tests.support.files import save

ROWS = "".join(f"quillwort,{number},Tr0ub4dor{number}\n" for number in range(60))


@pytest.fixture
def stock(monkeypatch):
    monkeypatch.setattr(large_tables, "LARGE_PASSAGES", 2)
    save("docs/small.csv", "item,n\nrope,2\n")
    return save("docs/stock.csv", f"item,n,password\n{ROWS}")


def test_a_whole_ingest_loads_large_tables_blanked_and_they_go_with_their_file(stock, monkeypatch):
    monkeypatch.delattr(cache, "_build")  # Only the ingest's child process can load a table.
    with Collection() as collection:
        collection.ingest([stock.parent])
        (cached,) = collection.folder.glob("tables/*")
        assert b"Tr0ub4dor" not in cached.read_bytes()
        assert Tables(collection).query("SELECT sum(n) FROM stock").rows == [(1770,)]
        collection.remove(stock)
        assert not cached.exists()


def test_a_quick_ingest_leaves_them_to_the_first_query(stock):
    with Collection() as collection:
        collection.ingest([stock], quick=True)
        assert not list(collection.folder.glob("tables/*"))


def test_a_load_that_fails_is_left_to_the_first_query(stock):
    with Collection() as collection:
        obstacle = save(collection.folder / "tables", "A file stands where the folder belongs.")
        assert collection.ingest([stock]).added == 1
        obstacle.unlink()
        assert Tables(collection).query("SELECT sum(n) FROM stock").rows == [(1770,)]
