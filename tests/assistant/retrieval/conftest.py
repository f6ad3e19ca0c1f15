import pytest

from ingest.collection import Collection
from tests.support.folders import write


@pytest.fixture
def ingested(tmp_path):
    with Collection() as collection:

        def ingest(files):
            collection.ingest(write(tmp_path.resolve() / "docs", files))
            return collection

        yield ingest
