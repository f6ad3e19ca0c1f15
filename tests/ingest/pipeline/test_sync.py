import os
import random
import shutil
import sqlite3
import stat
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont

from ingest.collection import Collection, list_collections
from ingest.errors import IbidError
from tests.support.folders import counts, names, prose, search, snapshot, write


def test_a_second_ingest_does_only_what_changed(collection, folder):
    assert counts(collection.ingest(folder)) == (3, 0, 0, 0)
    assert counts(collection.ingest(folder)) == (0, 0, 0, 3)
    write(folder, {"parking.txt": "Visitors park on the roof.", "new.txt": "Tea is at four."})
    (folder / "boiler.md").unlink()
    os.utime(folder / "team/leave.md")

    report = collection.ingest()

    assert (counts(report), report.embedded) == ((1, 1, 1, 1), 2)
    assert search(collection, "where do visitors park?")[0].text == "Visitors park on the roof."
    assert "boiler.md" not in names(search(collection, "boiler"))


def test_an_ingest_with_nothing_to_do_loads_no_model_and_opens_no_document(collection, folder):
    collection.ingest(folder)
    script = f"""
import sys
from ingest.collection import Collection
seen = []
sys.addaudithook(lambda event, args: event in ("open", "subprocess.Popen") and seen.append(args))
assert Collection().ingest().unchanged == 3
assert not [args for args in seen if {str(folder)!r} in str(args) or "workers'" in str(args)], seen
assert not {{"onnxruntime", "chromadb", "numpy"}} & set(sys.modules)
"""
    subprocess.run([sys.executable, "-c", script], check=True)


def test_every_spelling_of_a_path_and_every_overlap_is_one_document(
    collection, folder, monkeypatch
):
    collection.ingest(folder, quick=True)
    (folder.parent / "link").symlink_to(folder)
    monkeypatch.chdir(folder / "team")
    for spelling in ["..", f"{folder}/", "../team/..", folder.parent / "link"]:
        assert counts(collection.ingest(spelling, quick=True)) == (0, 0, 0, 3)
    assert counts(collection.ingest([".", "..", "leave.md"], quick=True)) == (0, 0, 0, 3)
    assert counts(collection.ingest(quick=True)) == (0, 0, 0, 3)


def test_a_hidden_file_named_directly_survives_a_sync_of_its_folder(collection, folder):
    write(folder, {".plans.txt": "The fair is in June."})
    collection.ingest([folder, folder / ".plans.txt"], quick=True)
    assert counts(collection.ingest(folder, quick=True)) == (0, 0, 0, 4)
    (folder / ".plans.txt").unlink()
    assert counts(collection.ingest(quick=True)) == (0, 0, 1, 3)
    assert collection.status().paths == [str(folder)]


def test_an_edit_embeds_its_own_passages_and_a_move_or_copy_none(collection, folder):
    text = prose(1, paragraphs=20)
    write(folder, {"long.txt": text})
    collection.ingest(folder)

    write(folder, {"long.txt": "A new first paragraph. " + prose(2, 1) + "\n\n" + text})
    assert collection.ingest().embedded == 1

    (folder / "long.txt").rename(folder / "team/moved.txt")
    shutil.copy(folder / "parking.txt", folder / "parking copy.txt")
    report = collection.ingest()
    assert (counts(report), report.embedded) == ((2, 0, 1, 3), 0)
    assert [name for name in names(search(collection, "visitors park")) if "park" in name] == [
        "parking.txt"
    ]


def test_a_search_never_rests_on_a_stale_file(collection, folder):
    collection.ingest(folder)
    write(folder, {"parking.txt": "Visitors park on the roof."})
    (folder / "boiler.md").unlink()
    found = search(collection, "visitors park, boiler")
    assert found[0].text == "Visitors park on the roof."
    assert "boiler.md" not in names(found)


def test_an_unreadable_file_is_named_each_time_and_stops_nothing(collection, folder):
    (folder / "broken.pdf").write_bytes(b"%PDF-1.7 and then nothing")
    first, second = collection.ingest(folder, quick=True), collection.ingest(quick=True)
    assert first.added == 3
    assert [problem.source for problem in first.failed] == [str(folder / "broken.pdf")]
    assert first.failed == second.failed == collection.status().failed


@pytest.mark.parametrize("seed", range(3))
def test_any_sequence_of_changes_ends_equal_to_a_fresh_ingest(collection, tmp_path, seed):
    rng = random.Random(seed)
    folder = write(tmp_path.resolve() / "docs", {"a/0.txt": prose(0), "b/0.md": prose(1)})
    for _ in range(40):
        files = sorted(path for path in folder.rglob("*") if path.is_file())
        target = folder / rng.choice("ab") / f"{rng.randrange(5)}.{rng.choice(['txt', 'md'])}"
        action = rng.choice(["write", "append", "move", "copy", "delete", "ingest", "search"])
        file = rng.choice(files) if files else None
        if action == "write" or not file:
            target.write_text(prose(rng.randrange(6), rng.randrange(4)))
        elif action == "append":
            file.write_text(file.read_text() + "\n\n" + prose(rng.randrange(6), 1))
        elif action == "move":
            file.replace(target)
        elif action == "copy":
            target.write_bytes(file.read_bytes())
        elif action == "delete":
            file.unlink()
        elif action == "ingest":
            collection.ingest(rng.choice([folder, folder / "a"]), quick=rng.random() < 0.5)
        else:
            search(collection, "harbour lantern", rerank=False)
    collection.ingest(folder)
    with Collection("fresh") as fresh:
        fresh.ingest(folder)
        assert snapshot(collection) == snapshot(fresh)
        ours, theirs = (search(c, "harbour lantern", limit=3) for c in (collection, fresh))
        assert [p.score for p in ours] == pytest.approx([p.score for p in theirs], abs=1e-3)


def test_collections_are_separate_private_and_can_be_deleted(collection, folder):
    assert collection.status().documents == 0
    assert list_collections() == []
    collection.ingest(folder, quick=True)
    with Collection("other") as other:
        other.ingest(folder / "team", quick=True)
        assert (list_collections(), other.status().documents) == (["default", "other"], 1)
        other.delete()
    assert list_collections() == ["default"]
    if os.name == "posix":
        assert stat.S_IMODE(collection.folder.stat().st_mode) == 0o700


@pytest.mark.parametrize("name", ["", "..", "a/b", "../x", "a" * 65])
def test_a_collection_name_is_never_a_path(name):
    with pytest.raises(IbidError, match="cannot name a collection"):
        Collection(name)


def test_a_catalog_from_a_newer_release_is_refused(collection, folder):
    collection.ingest(folder, quick=True)
    collection.close()
    with sqlite3.connect(collection.folder / "catalog.sqlite") as connection:
        connection.execute("PRAGMA user_version = 99")
    with pytest.raises(IbidError, match="newer ibid"):
        collection.status()


@pytest.mark.parametrize(
    ("name", "expected"),
    [
        ("LEAVE.MD", ["leave.md"]),
        ("boiler", ["boiler.md"]),
        ("team", ["leave.md"]),
        ("*.md", ["boiler.md", "leave.md"]),
        ("eave.md", []),
    ],
)
def test_files_are_found_by_what_people_call_them(collection, folder, name, expected):
    collection.ingest(folder, quick=True)
    assert [os.path.basename(path) for path in collection.find(name)] == expected


def test_a_secret_that_ocr_finds_is_counted(collection, tmp_path):
    picture = Image.new("L", (700, 100), "white")
    ImageDraw.Draw(picture).text((20, 30), "password: tulip7734x", font=ImageFont.load_default(40))
    picture.save(tmp_path / "scan.png")
    assert collection.ingest(tmp_path).secrets_blanked == 1


def test_an_ingest_leaves_no_write_ahead_log_and_waits_for_no_reader(collection, folder):
    collection.ingest(folder)
    assert (collection.folder / "catalog.sqlite-wal").stat().st_size == 0
    with Collection() as reader, reader.catalog.database.transaction(write=False):
        assert reader.catalog.texts.count() == 3
        assert collection.ingest(write(folder, {"tea.txt": "Tea is at four."})).added == 1


def test_the_scans_that_a_quick_ingest_left_can_be_read_without_embedding(collection, folder):
    picture = Image.new("L", (600, 100), "white")
    ImageDraw.Draw(picture).text((20, 30), "Harbour fees rise", font=ImageFont.load_default(40))
    picture.save(folder / "scan.png")
    collection.ingest(write(folder, {"long.txt": prose(1, 450)}), quick=True)
    assert collection.status().awaiting_ocr == 1

    collection.read_scans(collection.scope())

    assert [s.text.strip() for s in collection.sections(folder / "scan.png")] == [
        "Harbour fees rise"
    ]
    assert not collection.catalog.vectors.any()
