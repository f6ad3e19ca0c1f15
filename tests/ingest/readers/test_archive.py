import bz2
import gzip
import io
import lzma
import random
import tarfile

import pytest

from ingest import limits, readers
from ingest.errors import Skipped, Unreadable
from ingest.readers import archive
from tests.support.files import FILES, read, save, section_with, text_of, zipped

NOTES = {
    "notes/Fähre.md": b"# Ferry\n\nIt leaves at dawn.\n",
    "notes/guide.docx": (FILES / "guide.docx").read_bytes(),
    "old.zip": zipped({"fees.csv": "Boat,Fee\nDinghy,9\n"}),
    **dict.fromkeys([".env", "id_rsa", "__MACOSX/a.txt", "node_modules/a.js"], b"kept out"),
}


def tarred(entries):
    with tarfile.open(fileobj=(buffer := io.BytesIO()), mode="w") as tar:
        for name, content in entries.items():
            entry = tarfile.TarInfo(name)
            entry.size = len(content)
            tar.addfile(entry, io.BytesIO(content))
    return buffer.getvalue()


PACKERS = {
    "a.zip": zipped,
    "a.tar": tarred,
    "a.TGZ": lambda entries: gzip.compress(tarred(entries)),
    "a.tar.bz2": lambda entries: bz2.compress(tarred(entries)),
    "download": lambda entries: lzma.compress(tarred(entries), preset=0),
}


@pytest.mark.parametrize("name", PACKERS)
def test_files_are_cited_by_their_paths_and_left_out_as_from_a_folder(name):
    path = save(name, PACKERS[name](NOTES))
    assert str(section_with("It leaves", path).place) == "notes/Fähre.md, lines 1-3"
    assert str(section_with("Dinghy", path).place) == "old.zip, fees.csv, row 2"
    assert "kept out" not in text_of(path)
    assert read(path).readers == {"archive", "markdown", "office.word", "delimited"}


@pytest.mark.parametrize("name", ["a.zip", "a.tar", "a.TGZ"])
def test_the_parts_of_a_large_archive_read_each_file_once(monkeypatch, name):
    monkeypatch.setattr(archive, "BYTES_IN_A_PART", 40_000)
    entries = {f"{n}.txt": random.Random(n).randbytes(9000).hex().encode() for n in range(20)}
    document = read(save(name, PACKERS[name](entries)))
    assert document.parts > 2
    assert [section.place.part for section in document.sections] == list(entries)


def test_one_compressed_file_reads_as_it_would_unpacked():
    path = save("fees.csv.gz", gzip.compress(b"Boat;Fee\nKayak;4\n"))
    assert str(section_with("Kayak | 4", path).place) == "row 2"
    with pytest.raises(Skipped, match="credential"):
        read(save("server.pem.gz", gzip.compress(b"kept out")))


@pytest.mark.parametrize("name", ["a.zip", "a.TGZ"])
def test_a_bad_file_costs_only_itself_and_is_reported(name):
    path = save(name, PACKERS[name]({"torn.pdf": b"%PDF-1.4 torn", "a.txt": b"Words"}))
    assert text_of(path) == "Words\n"
    (place,) = read(path).scans
    with pytest.raises(Unreadable, match="damaged"):
        readers.run_ocr(path, place)


@pytest.mark.parametrize("name", ["a.zip", "a.TGZ"])
def test_the_limit_on_unpacked_size_holds_for_all_levels_together(monkeypatch, name):
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 50_000)
    with pytest.raises(Unreadable, match="unpacks to more than the limit"):
        read(save(name, PACKERS[name]({"a.txt": b"word " * 20_000})))
    inner = zipped({"a.txt": "word " * 4000})
    with pytest.raises(Unreadable, match="unpacks to more than the limit"):
        read(save(name, PACKERS[name]({f"{n}.zip": inner for n in range(9)})))


def test_the_limit_on_nesting():
    packed = zipped({"a.txt": "The innermost."})
    for _ in range(12):
        packed = zipped({"inner.zip": packed})
    document = read(path := save("a.zip", packed))
    assert not document.sections
    with pytest.raises(Unreadable, match="nested more than 10 files deep"):
        readers.run_ocr(path, document.scans[0])
