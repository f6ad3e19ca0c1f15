import pytest

from ingest.collection import Collection
from ingest.store.catalog import texts
from tests.support.files import save

PROSE = "The kayak was brought back late and with a cracked paddle"


@pytest.mark.parametrize(
    ("cell", "rows", "vectors"),
    [("Kayak", 100, 2), ("Kayak", 400, 1), (PROSE, 100, 2), (PROSE, 1000, 1)],
)
def test_a_long_table_gets_few_vectors_and_one_of_records_fewer(cell, rows, vectors, monkeypatch):
    monkeypatch.setattr(texts, "EMBEDDED_TABLE_PASSAGES", 2)
    monkeypatch.setattr(texts, "SAMPLED_TABLE_PASSAGES", 1)
    lines = "".join(f"{cell} {row}a,{row}\n" for row in range(rows))
    with Collection() as collection:
        report = collection.ingest([save("docs/fees.csv", f"boat,fee\n{lines}")], quick=True)
        assert report.embedded == vectors
        assert collection.stores.keywords.searcher().doc_freq("text", str(rows - 1)) == 1
