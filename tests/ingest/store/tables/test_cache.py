import pytest

from ingest.chunking import chunk
from ingest.collection import Collection
from ingest.errors import IbidError
from ingest.sql import Tables
from ingest.store.tables import cache
from tests.support.files import read, save

TOTAL = "SELECT sum(n) FROM stock"


@pytest.fixture
def collection():
    with Collection() as opened:
        opened.ingest([save("docs/stock.csv", "item,n\nquillwort,1\nrope,2\n").parent], quick=True)
        yield opened


def cached_files(collection):
    return list(collection.folder.glob("tables/*"))


def test_text_that_is_written_anew_as_after_ocr_is_loaded_anew(collection):
    assert Tables(collection).query(TOTAL).rows == [(3,)]
    texts, (document,) = collection.catalog.texts, collection.documents()
    longer = read(save("longer.csv", "item,n\nquillwort,1\nrope,2\noar,4\n"))
    texts.write(texts.find(document.digest), list(map(chunk, longer.sections)))
    assert Tables(collection).query(TOTAL).rows == [(7,)]
    assert len(cached_files(collection)) == 1


def test_a_file_removed_as_its_load_begins_leaves_nothing(collection, monkeypatch):
    def build_after_removal(file, source, sections, build=cache._build):
        sections = list(sections)
        collection.remove(source)
        build(file, source, sections)

    monkeypatch.setattr(cache, "_build", build_after_removal)
    with pytest.raises(IbidError, match="changed while its tables were loaded"):
        Tables(collection).query(TOTAL)
    assert cached_files(collection) == []


def test_an_edit_is_never_kept_under_the_name_of_the_old_text(collection):
    (old,) = collection.documents()
    collection.ingest([save("docs/stock.csv", "item,n\nquillwort,100\n")], quick=True)
    with pytest.raises(IbidError, match="changed while"):
        cache.cached_tables(collection.catalog, old.digest, old.source)
    assert cached_files(collection) == []
