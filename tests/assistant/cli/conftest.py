import shutil
from pathlib import Path

import pytest

from ingest.collection import Collection

LEASE = """\
# Office lease

## Term

The lease begins on 1 March 2024 and ends on 28 February 2029. It may be renewed once.

## Rent

The monthly rent is 4,200 euros. The deposit is 12,600 euros.
"""
HOLIDAYS = "Staff get 28 days of paid holiday each year. Unused days expire in March.\n"


def write_documents(folder):
    folder.mkdir(exist_ok=True)
    (folder / "lease.md").write_text(LEASE)
    (folder / "staff holidays.txt").write_text(HOLIDAYS)
    return folder.resolve()


@pytest.fixture(autouse=True)
def capable_terminal(monkeypatch):
    monkeypatch.setenv("TERM", "xterm-256color")
    monkeypatch.setenv("COLUMNS", "80")
    monkeypatch.setenv("LINES", "24")
    monkeypatch.delenv("NO_COLOR", raising=False)


@pytest.fixture
def folder():
    """Documents in the working folder that have not been ingested."""
    return write_documents(Path("docs"))


@pytest.fixture(scope="session")
def ingested_once(tmp_path_factory):
    base = tmp_path_factory.mktemp("ingested")
    with Collection(home=base / "home") as collection:
        collection.ingest(write_documents(base / "docs"))
    return base


@pytest.fixture
def ingested(ingested_once, home):
    """The folder that the default collection holds. Tests share it, and must not change it."""
    shutil.copytree(ingested_once / "home", home, dirs_exist_ok=True)
    return (ingested_once / "docs").resolve()
