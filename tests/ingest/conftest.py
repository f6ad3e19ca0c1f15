import pytest

from ingest.collection import Collection
from tests.support.folders import write


@pytest.fixture
def collection():
    with Collection() as opened:
        yield opened


@pytest.fixture
def folder(tmp_path):
    return write(
        tmp_path.resolve() / "docs",
        {
            "boiler.md": "# Boiler\n\nThe boiler is serviced every October by the supplier.\n",
            "parking.txt": "Visitors park in bay seventeen, behind the warehouse.\n",
            "team/leave.md": "# Leave\n\nStaff get twenty-eight days of holiday a year.\n",
        },
    )
