import pytest

from assistant.retrieval import CollectionRetriever
from ingest.collection import Collection

LIBRARY = {
    "handbook/leave.md": """# Leave

Staff get 28 days of paid leave a year. Up to five unused days carry over until 31 March.

## Sick leave

A doctor's note is needed from the fourth day of illness. Sick pay is the full
salary for six weeks.

## Requests

To request leave, do the following:

- Open the staff portal.
- Choose the dates.
- Send the form to your manager.
""",
    "handbook/canteen.txt": (
        "The canteen opens at 11:30 and closes at 14:00.\n\n"
        "Lunch costs $9 for adults. Children eat for $4. Guests pay at the till.\n"
    ),
    "finance/leave.md": "# Leave accruals\n\nUnused leave is booked to account ERR-4012.\n",
    "finance/orders.csv": "order,customer,city,amount\n"
    + "".join(f"{n},Customer {n},Oslo,{n}.50\n" for n in range(1, 300))
    + "300,Marlow Bakery,Bergen,812.25\n",
}


def write_library(folder):
    for name, text in LIBRARY.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_text(text, "utf-8")
    return folder.resolve()


@pytest.fixture(scope="session")
def library(tmp_path_factory):
    return write_library(tmp_path_factory.mktemp("library"))


@pytest.fixture(scope="session")
def collection(library, tmp_path_factory):
    """Shared, so no test may change it."""
    with Collection(home=tmp_path_factory.mktemp("home")) as collection:
        collection.ingest(library)
        yield collection


@pytest.fixture
def retriever(collection):
    return CollectionRetriever(collection)
