import shutil
import threading

import pytest

from ingest.collection import Collection
from ingest.errors import IbidError
from tests.support.folders import counts, names, write


def test_it_follows_changes(collection, folder):
    reports = collection.watch(folder)
    assert next(reports).added == 3
    write(folder, {"early.txt": "Written before the watch began."})
    assert next(reports).added == 1
    threading.Timer(0.2, (folder / "parking.txt").unlink).start()
    assert next(reports).removed == 1
    reports.close()


def test_it_follows_what_another_terminal_does(collection, folder):
    collection.ingest(folder, quick=True)
    reports = collection.watch()
    next(reports)
    with Collection() as other:
        other.remove(folder / "team")
        other.ingest(folder, exclude=["*.txt"], quick=True)
        added = write(folder.with_name("more"), {"a.md": "Tea is at four."})
        other.ingest(added, quick=True)
        write(folder, {"team/leave.md": "Leave has changed.", "new.md": "This is new."})
        assert next(reports).added == 1
        write(added, {"b.md": "Lunch is at one."})
        assert next(reports).added == 1
        assert names(other.documents()) == ["boiler.md", "new.md", "a.md", "b.md"]
        other.delete()
    with pytest.raises(IbidError, match="deleted"):
        next(reports)
    assert not collection.exists()


def test_it_follows_a_folder_that_is_swapped(collection, folder):
    reports = collection.watch(folder)
    next(reports)
    write(folder, {"early.txt": "The watch is running."})
    next(reports)
    folder.rename(folder.with_name("old"))
    write(folder, {"a.md": "Tea is at four."})
    assert counts(next(reports)) == (1, 0, 4, 0)
    shutil.rmtree(folder)
    assert next(reports).removed == 1
    for name in ("b.md", "c.md"):
        write(folder, {name: f"This is {name}."})
        assert next(reports).added == 1
    reports.close()
