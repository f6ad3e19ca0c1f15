"""One-off paths stay apart, and what the user kept out stays out."""

import os
import shutil
import time

import pytest

from ingest.collection import Collection
from ingest.errors import IbidError
from tests.support.folders import names, prose, search, write


@pytest.fixture
def work(tmp_path):
    files = ["plan.md", "pay.md", "2026/goals.md", "2026/hr/review.md", "hr/staff.txt"]
    return write(tmp_path.resolve() / "work", {name: f"The ledger of {name}." for name in files})


def seen(collection, *paths):
    """The files that a search finds, after `--from` if paths are given."""
    if paths:
        collection.visit(paths)
    found = search(collection, "ledger", scope=collection.scope(paths), vectors=False, rerank=False)
    assert names(collection.current_documents(collection.scope(paths))) == names(
        sorted(found, key=lambda passage: passage.source)
    )
    return {name.partition(".")[0] for name in names(found)}


def holds(collection, word):
    return any(
        word.encode() in file.read_bytes()
        for file in collection.folder.rglob("*")
        if file.is_file()
    )


def test_a_one_off_folder_is_seen_only_when_named_or_ingested(collection, work, folder):
    collection.ingest(folder)
    assert seen(collection, work / "2026") == {"goals", "review"}
    assert not {"goals.md", "review.md"} & set(names(search(collection, "ledger of goals")))
    assert search(collection, "ledger", within=work) == []
    status = collection.status()
    assert (status.documents, status.paths) == (3, [str(folder)])
    assert status.one_off == [str(work / "2026")]
    assert collection.visit(work / "2026").unchanged == 2
    assert collection.ingest().unchanged == 3

    report = collection.ingest(work)
    assert (report.added, report.unchanged, collection.status().one_off) == (3, 2, [])


def test_an_ingest_embeds_nothing_of_a_one_off_folder(collection, work, folder, monkeypatch):
    monkeypatch.setattr("ingest.pipeline.MOMENT_PASSAGES", 0)
    collection.visit(work)
    assert collection.ingest(folder).embedded == 3


@pytest.mark.parametrize("cause", ["deleted", "unused"])
def test_a_one_off_folder_is_forgotten(collection, work, cause, monkeypatch):
    collection.visit(write(work, {"pay.md": "The ledger says xylophonquartz."}))
    collection.forget_lapsed()
    assert holds(collection, "xylophonquartz")
    if cause == "deleted":
        shutil.rmtree(work)
    else:
        later = time.time() + 31 * 86_400
        monkeypatch.setattr("ingest.discovery.root.time.time", lambda: later)
    collection.forget_lapsed()
    assert collection.status().one_off == []
    assert not holds(collection, "xylophonquartz")


def test_a_removal_holds_until_that_path_is_ingested(collection, work):
    collection.ingest(work, quick=True)
    assert collection.remove(work / "pay.md") == 1
    assert "pay" not in seen(collection, work)
    assert seen(collection, work / "pay.md") == {"pay"}
    collection.ingest(work, quick=True)
    assert "pay" not in seen(collection) | seen(collection, work) | seen(collection, work.parent)
    collection.ingest(work / "pay.md", quick=True)
    assert "pay" in seen(collection)


def test_a_removed_root_keeps_its_patterns_and_stays_out_of_a_wider_folder(collection, work):
    collection.ingest(work, exclude=["hr/"], quick=True)
    collection.remove(work)
    assert seen(collection, work.parent) == set()
    assert seen(collection, work) == {"plan", "pay", "goals"}


@pytest.mark.parametrize("how", ["exclude", "ignore"])
def test_an_exclusion_holds_in_folders_below_and_above(collection, work, how):
    if how == "ignore":
        write(work, {".ibidignore": "hr/"})
    collection.ingest(work, exclude=["hr/"] * (how == "exclude"), quick=True)
    assert seen(collection, work / "2026") == {"goals"}
    assert seen(collection, work / "hr") == {"staff"}
    assert seen(collection, work.parent) == {"plan", "pay", "goals"}
    collection.ingest(work / "2026", quick=True)
    assert seen(collection) == {"plan", "pay", "goals"}


def test_patterns_add_up_and_one_is_undone_by_its_name(collection, work):
    collection.ingest(work, exclude=["hr/"], quick=True)
    collection.ingest(work, exclude=["pay.*"], quick=True)
    collection.ingest(include=["*.md"], quick=True)
    assert seen(collection) == {"plan", "goals"}
    collection.ingest(work, include=["HR"], quick=True)
    assert seen(collection) == {"plan", "goals", "review"}
    collection.ingest(work, include=["*"], quick=True)
    assert seen(collection) == {"plan", "goals", "review", "staff"}


@pytest.mark.parametrize("typed", ["work/hr", "./work/hr/", "{work}/hr"])
def test_a_pattern_typed_as_a_path_holds_from_any_folder(collection, work, typed, monkeypatch):
    monkeypatch.chdir(work.parent)
    collection.ingest("work", exclude=[typed.format(work=work)], quick=True)
    monkeypatch.chdir(work / "2026")
    collection.ingest(quick=True)
    assert seen(collection) == {"plan", "pay", "goals", "review"}


def test_the_later_word_wins_over_a_folder_that_was_named(collection, work):
    collection.ingest([work / "hr", work / "pay.md"], quick=True)
    write(work, {".ibidignore": "pay.md"})
    assert seen(collection) == {"staff"}
    for _ in range(2):
        collection.ingest(work, exclude=["hr/"], quick=True)
        assert seen(collection) == {"plan", "goals"}
        collection.ingest(work / "hr", quick=True)
        collection.ingest(quick=True)
        assert seen(collection) == {"plan", "goals", "staff"}


def test_what_is_newly_ignored_makes_way_at_once(collection, work):
    write(work, {f"hr/{n}.txt": f"Ledger, ledger, ledger {n}." for n in range(60)})
    collection.ingest(work, quick=True)
    write(work, {".ibidignore": "hr/\npay.md"})
    assert seen(collection) == {"plan", "goals"}


def test_patterns_hold_within_an_archive(collection, work, tmp_path):
    backup = shutil.make_archive(str(tmp_path / "backups/all"), "zip", work)

    def parts():
        return {passage.place.part for passage in search(collection, "ledger", vectors=False)}

    collection.ingest(tmp_path / "backups", exclude=["hr/"], quick=True)
    assert parts() == {"plan.md", "pay.md", "2026/goals.md"}
    write(tmp_path, {".ibidignore": "PAY.*"})
    assert parts() == {"plan.md", "2026/goals.md"}
    collection.ingest(backup, exclude=["/2026"], quick=True)
    assert parts() == {"plan.md"}
    assert collection.ingest(quick=True).unchanged == 1


def test_a_remembered_path_does_not_undo_a_later_removal(collection, work):
    collection.visit(work)
    collection.remove(work)
    with pytest.raises(IbidError, match="is now kept out"):
        collection.visit(work, remembered=True)
    collection.visit(work)
    assert collection.visit(work, remembered=True).unchanged == 5


def test_rules_follow_a_rename(collection, work):
    collection.ingest(work, exclude=["/hr/"], quick=True)
    collection.remove(work / "pay.md")
    collection.remove(work / "2026/hr")
    (work / "pay.md").rename(work / "wages.md")
    (work / "2026").rename(work / "this year")
    collection.ingest(quick=True)
    assert seen(collection) == {"plan", "goals"}
    office = work.rename(work.with_name("office"))
    assert seen(collection, office / "this year") == {"goals"}
    collection.ingest(office, quick=True)
    assert seen(collection) == {"plan", "goals"}


def test_a_new_file_is_not_taken_for_a_removed_one_that_was_deleted(collection, work):
    collection.ingest(work, quick=True)
    collection.remove(work / "pay.md")
    (work / "pay.md").unlink()
    collection.ingest(write(work, {"new.md": "A new ledger, perhaps on that inode."}), quick=True)
    assert "new" in seen(collection)


@pytest.mark.parametrize("how", ["remove", "delete", "exclude"])
def test_no_file_of_the_collection_keeps_the_words_of_one_that_went(collection, work, how):
    rows = "".join(f"{n},{prose(n, 1, 140)}\n" for n in range(1100))  # Too many to rebuild anyway.
    write(work, {"long.csv": f"id,text\n{rows}", "pay.md": "The code is xylophonquartz."})
    collection.ingest(work, quick=True)
    if how == "remove":
        collection.remove("pay.md")
    elif how == "delete":
        os.remove(work / "pay.md")
    collection.ingest(exclude=["pay.md"] * (how == "exclude"), quick=True)
    assert not holds(collection, "xylophonquartz")


def test_an_open_collection_follows_a_deletion_and_a_new_start(collection, work, folder):
    collection.ingest(work)
    assert search(collection, "ledger")
    with Collection() as other:
        other.delete()
        assert (search(collection, "ledger"), collection.exists()) == ([], False)
        other.ingest(folder)
    assert set(names(search(collection, "ledger"))) == {"boiler.md", "parking.txt", "leave.md"}
