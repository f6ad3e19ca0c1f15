import pytest

from ingest.collection import Collection
from ingest.store.catalog import texts
from tests.support.files import save


@pytest.mark.parametrize(("rows", "vectors"), [(300, 2), (3000, 1)])
def test_a_long_table_gets_few_vectors_and_a_huge_one_fewer(rows, vectors, monkeypatch):
    monkeypatch.setattr(texts, "EMBEDDED_TABLE_PASSAGES", 2)
    monkeypatch.setattr(texts, "SAMPLED_TABLE_PASSAGES", 1)
    lines = "".join(f"Kayak number {row},{row}\n" for row in range(rows))
    with Collection() as collection:
        report = collection.ingest([save("docs/fees.csv", f"boat,fee\n{lines}")], quick=True)
        assert report.embedded == vectors
        assert collection.stores.keywords.searcher().doc_freq("text", str(rows - 1)) == 1
