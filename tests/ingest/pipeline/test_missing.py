"""Folders that are deleted, moved or out of reach, and files that cannot be read just now."""

import errno
import os
import shutil

import pytest

from ingest.pipeline import reader_pool
from tests.support.folders import counts, names, search, write


def said(problems):
    return [(os.path.basename(each.source), each.reason.partition(",")[0]) for each in problems]


def boiler(collection):
    found = search(collection, "boiler", vectors=False, rerank=False)
    return [(each.text.split()[-1], each.out_of_reach) for each in found]


def test_a_deleted_folder_stops_answering_and_the_others_sync(collection, folder):
    other = write(folder.with_name("other"), {"a.txt": "Tea is at four."})
    collection.ingest([folder, other], quick=True)
    shutil.rmtree(folder)
    assert boiler(collection) == []
    assert said(collection.status().missing) == [("docs", "was deleted or renamed")]

    write(other, {"b.txt": "Lunch is at one."})
    report = collection.ingest(quick=True)
    assert counts(report) == (1, 0, 3, 1)
    assert said(report.missing) == [("docs", "was deleted or renamed")]
    assert (collection.ingest(quick=True).missing, collection.status().paths) == ([], [str(other)])

    write(folder, {"boiler.md": "The boiler is back."})
    assert collection.ingest(quick=True).added == 1


@pytest.mark.parametrize("move", [os.rename, shutil.copytree])
def test_a_move_is_recognised(collection, folder, move):
    collection.ingest(folder)
    (folder.parent / "archive").mkdir()
    moved = folder.with_name("contracts") if move is os.rename else folder.parent / "archive/docs"
    move(folder, moved)
    shutil.rmtree(folder, ignore_errors=True)
    write(moved, {"boiler.md": "The boiler is serviced in May."})
    report = collection.ingest(moved)
    assert (report.embedded, said(report.missing)) == (1, [("docs", f"has moved to {moved}")])
    assert boiler(collection) == [("May.", False)]
    assert collection.status().paths == [str(moved)]


def test_a_folder_on_an_unplugged_disk_keeps_its_text_and_is_marked(collection, folder):
    other = write(folder.with_name("other"), {"a.txt": "Tea is at four."})
    collection.ingest([folder, other], quick=True)
    collection.catalog.database.rows("UPDATE roots SET device = 'another disk'")
    shutil.rmtree(folder)
    for _ in ("no mount point", "a bare mount point"):
        report = collection.ingest(quick=True)
        assert (counts(report), said(report.missing)) == (
            (0, 0, 0, 1),
            [("docs", "is out of reach")],
        )
        assert boiler(collection) == [("supplier.", True)]
        folder.mkdir(exist_ok=True)
    assert collection.ingest(folder, exclude=["boiler.md"], quick=True).removed == 1


def test_an_unmounted_subfolder_keeps_its_text(collection, folder, monkeypatch):
    """The mount is simulated, since a real one needs root."""
    share, ismount = str(folder / "team"), os.path.ismount
    with monkeypatch.context() as mounted:
        mounted.setattr("os.path.ismount", lambda path: str(path) == share or ismount(path))
        collection.ingest(folder, quick=True)
    (folder / "team/leave.md").unlink()
    (folder / "parking.txt").unlink()
    for removed in (1, 0):
        report = collection.ingest(quick=True)
        assert (report.removed, said(report.missing)) == (removed, [("team", "is out of reach")])
    assert search(collection, "holiday")[0].out_of_reach
    assert boiler(collection) == [("supplier.", False)]


def test_a_link_that_is_repointed_is_followed_with_its_patterns(collection, folder):
    link = folder.with_name("current")
    link.symlink_to(folder)
    collection.ingest(link, exclude=["*.txt"], quick=True)
    newer = write(folder.with_name("v2"), {"boiler.md": "The boiler is new.", "a.txt": "Boiler."})
    link.unlink()
    link.symlink_to(newer)
    assert boiler(collection) == []
    assert counts(collection.ingest(quick=True)) == (1, 0, 2, 0)
    assert boiler(collection) == [("new.", False)]


def while_reading(monkeypatch, action):
    hashed = reader_pool._hashed
    monkeypatch.setattr(reader_pool, "_hashed", lambda path: action(path) or hashed(path))


def offline(path):
    raise OSError(errno.ETIMEDOUT, "The cloud provider is not running")


def test_a_cloud_file_is_read_though_its_download_changes_its_ctime(
    collection, folder, monkeypatch
):
    while_reading(monkeypatch, lambda path: path.chmod(0o640))
    assert collection.ingest(folder, quick=True).added == 3
    monkeypatch.setattr(reader_pool, "_hashed", offline)
    assert collection.ingest(quick=True).unchanged == 3


def test_a_cloud_file_that_is_offline_goes_on_answering(collection, folder, monkeypatch):
    collection.ingest(folder, quick=True)
    (folder / "boiler.md").chmod(0o640)
    (folder / "parking.txt").rename(folder / ".parking.txt.icloud")
    with monkeypatch.context() as patched:
        while_reading(patched, offline)
        assert boiler(collection) == [("supplier.", True)]
        report = collection.ingest(quick=True)
    assert (report.removed, names(report.failed)) == (0, ["boiler.md"])
    assert search(collection, "visitors park")[0].out_of_reach
    assert collection.ingest(quick=True).failed == []
    assert boiler(collection) == [("supplier.", False)]


def test_an_edit_that_cannot_be_read_erases_nothing_and_does_not_answer(collection, folder):
    collection.ingest(folder, quick=True)
    whole = (folder / "boiler.md").read_text()
    (folder / "boiler.md").write_bytes(b"%PDF-1.7 and then nothing")
    assert boiler(collection) == []
    assert names(collection.ingest(quick=True).failed) == ["boiler.md"]
    assert "October" in next(collection.sections(folder / "boiler.md")).text
    write(folder, {"boiler.md": whole})
    assert collection.ingest(quick=True).embedded == 0
    assert boiler(collection) == [("supplier.", False)]
