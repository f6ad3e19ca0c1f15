"""What an earlier release stored opens whole, and is mended by the next ingest."""

import shutil
import sqlite3
from contextlib import closing
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFont

from ingest.discovery.scan import stamp
from ingest.errors import IbidError
from ingest.readers import versions
from ingest.sql import Tables
from ingest.store.catalog.database import CatalogDatabase
from ingest.system.disks import device_of
from tests.support.folders import counts, names, search, write

PASSWORD = "Tr0ub4dor-horse-91"
FILES = {
    "lease.md": "# Lease\n\nThe rent is 950 euros a month.\n\n## Parking\n\n"
    "Visitors park in bay seventeen.\n",
    "costs.csv": "item,cost\nboiler,120\nroof,30\n",
    "hr/pay.md": "Salaries rise in May.\n",
    "old/draft.md": "The draft rent is 800 euros.\n",
    "service.yaml": f"host: db.internal\npassword: {PASSWORD}\n",
    "torn.pdf": "%PDF-1.7 torn",
}


@pytest.fixture
def folder(tmp_path, collection):
    """Ingested with `--exclude docs/hr/` in format 1, after which `old` was removed."""
    return stored_as("catalog-1.sql", collection, write(tmp_path.resolve() / "docs", FILES))


def stored_as(sample, collection, folder):
    script = Path(__file__).with_name(sample).read_text("utf-8")
    collection.folder.mkdir(parents=True)
    with closing(sqlite3.connect(collection.folder / "catalog.sqlite")) as old, old:
        old.executescript("PRAGMA journal_mode = WAL;" + script.replace("$FOLDER", str(folder)))
        old.execute("UPDATE roots SET device = ?", [device_of(str(folder))])
        for file in map(folder.joinpath, FILES):
            old.execute(
                "UPDATE files SET stamp = ? WHERE path = ?", [stamp(file.stat()), str(file)]
            )
    return folder


def unplug(collection, folder):
    with closing(sqlite3.connect(collection.folder / "catalog.sqlite")) as old, old:
        old.execute("UPDATE roots SET device = 'another disk'")
    shutil.rmtree(folder)


@pytest.mark.parametrize("is_unplugged", [False, True])
def test_format_1_opens_whole(collection, folder, is_unplugged):
    if is_unplugged:
        unplug(collection, folder)
        assert counts(collection.ingest()) == (0, 0, 0, 0)
    status = collection.status()
    assert (status.paths, status.documents, status.awaiting_vectors) == ([str(folder)], 3, 0)
    assert names(status.failed) == ["torn.pdf"]
    best = search(collection, "where can guests leave a car?", keywords=False)[0]
    assert "bay seventeen" in best.text
    assert best.out_of_reach == is_unplugged
    assert Tables(collection).query("SELECT sum(cost) FROM costs").rows == [(150,)]


def test_format_2_opens_whole_and_keeps_its_vectors(collection, tmp_path):
    folder = stored_as("catalog-2.sql", collection, write(tmp_path.resolve() / "docs", FILES))
    with closing(sqlite3.connect(collection.folder / "catalog.sqlite")) as old:
        rows = old.execute("SELECT passage, data FROM embeddings JOIN vectors ON id = vector")
        halves = {passage: np.frombuffer(data, "<f2") for passage, data in rows}
    (earlier_index := collection.folder / "chroma" / "chroma.sqlite3").parent.mkdir()
    earlier_index.touch()

    passages, vectors = collection.catalog.vectors.of(list(halves))

    assert len(passages) == collection.status().passages > 0
    assert np.allclose(vectors, [halves[passage] for passage in passages], atol=0.002)
    best = search(collection, "where can guests leave a car?", keywords=False)[0]
    assert (best.source, "bay seventeen" in best.text) == (str(folder / "lease.md"), True)
    assert not earlier_index.exists()


def test_a_secret_that_format_1_stored_is_not_given_out_and_goes_at_the_next_ingest(
    collection, folder
):
    found = search(collection, "password of the host")[0].text
    [section] = collection.sections(folder / "service.yaml")
    assert "db.internal" in found
    assert PASSWORD not in found + section.text
    assert collection.ingest().secrets_blanked == 1
    for file in collection.folder.rglob("*"):
        assert not file.is_file() or PASSWORD.encode() not in file.read_bytes(), file


def test_the_next_ingest_reads_again_embeds_what_changed_and_keeps_the_rules(collection, folder):
    report = collection.ingest(folder)
    assert (report.added, report.removed, report.embedded) == (0, 0, 1)
    assert names(collection.documents()) == ["costs.csv", "lease.md", "service.yaml"]
    assert counts(collection.ingest()) == (0, 0, 0, 3)


def test_only_the_files_of_a_reader_that_improved_are_read_again(collection, tmp_path, monkeypatch):
    picture = Image.new("L", (600, 100), "white")
    ImageDraw.Draw(picture).text((20, 30), "Harbour fees rise", font=ImageFont.load_default(40))
    picture.save(tmp_path / "scan.png")
    collection.ingest(write(tmp_path, {"a.md": "Tea is at four.", "b.txt": "Lunch is at one."}))

    def stages_after_raising(reader):
        monkeypatch.setitem(versions.VERSIONS, reader, versions.VERSIONS.get(reader, 1) + 1)
        seen = []
        assert collection.ingest(on_progress=seen.append).embedded == 0
        assert "Harbour fees" in search(collection, "harbour")[0].text
        return {step.stage: step.total for step in seen if step.stage in ("reading", "ocr")}

    assert stages_after_raising("pdf") == {}
    assert stages_after_raising("markdown") == {"reading": 1}
    assert stages_after_raising("all") == {"reading": 3}
    assert stages_after_raising("ocr") == {"reading": 1, "ocr": 1}


def test_a_migration_that_fails_leaves_the_old_format_whole(collection, folder, monkeypatch):
    scripts = shutil.copytree(CatalogDatabase.migrations, Path("migrations"))
    (scripts / f"{len(list(scripts.iterdir())) + 1}.sql").write_text("DROP TABLE files; nonsense;")
    with monkeypatch.context() as patched, pytest.raises(IbidError, match="Could not use"):
        patched.setattr(CatalogDatabase, "migrations", scripts)
        collection.status()
    with closing(sqlite3.connect(collection.folder / "catalog.sqlite")) as old:
        assert old.execute("PRAGMA user_version").fetchone() == (1,)
    assert collection.status().documents == 3
