import io
import os
import random
from contextlib import suppress

import pytest
from PIL import Image

from ingest import limits
from ingest.errors import Skipped, Unreadable
from tests.support.files import FILES, compound_file, read, save, text_of, zipped

KEY = "-----BEGIN {0}-----\n{1}\n-----END {0}-----\n".format("RSA PRIVATE KEY", "Ab3+" * 30)
LOCKED_ODT = {"mimetype": "opendocument.text", "META-INF/manifest.xml": "<encryption-data/>"}
REFUSED = {
    "empty.pdf": (b"", Skipped, "empty"),
    "blank.txt": (" \n\n", Skipped, "empty"),
    "noise.dat": (random.Random(1).randbytes(4000), Skipped, "a binary file"),
    "bundle.dat": (zipped({"a.mp3": "sound"}), Skipped, "an archive with no documents"),
    "torn.pdf": (b"%PDF-1.7\n1 0 obj", Unreadable, "damaged"),
    "torn.docx": ((FILES / "guide.docx").read_bytes()[:3000], Unreadable, "damaged"),
    "torn.png": (b"\x89PNG\r\n", Unreadable, "damaged"),
    "torn.ipynb": ('{"cells": [', Unreadable, "damaged"),
    "words.xlsx": ("not a workbook", Unreadable, "damaged: not a valid XLSX"),
    "quote.csv": ('a,b\n1,"x\n2,y\n3,z\n', Unreadable, "opens in row 2 is never closed"),
    "locked.docx": (compound_file({"EncryptedPackage": b"x"}), Unreadable, "locked"),
    "locked.odt": (zipped(LOCKED_ODT), Unreadable, "locked"),
    "talk.pages": (zipped({"Index/Document.iwa": "x"}), Unreadable, "export it as PDF"),
}


@pytest.mark.parametrize("name", REFUSED)
def test_what_cannot_be_read_is_named_with_its_cause(name):
    content, kind, reason = REFUSED[name]
    with pytest.raises(Unreadable, match=reason) as raised:
        read(save(name, content))
    assert raised.type is kind


def test_a_key_within_a_document_is_blanked_and_the_lines_stay_put():
    text = text_of(save("runbook.md", "How to deploy.\n" * 50 + KEY + "Then restart.\n"))
    assert "Ab3+" not in text
    assert text.splitlines()[53] == "Then restart."


def test_the_limits_on_size(monkeypatch):
    os.truncate(huge := save("huge.txt", "words"), limits.MAX_FILE_BYTES + 1)
    with pytest.raises(Unreadable, match="larger than the limit of 1 GB"):
        read(huge)
    huge.unlink()
    monkeypatch.setattr(limits, "MAX_UNPACKED_BYTES", 1000)
    with pytest.raises(Unreadable, match="unpacks to more than the limit"):
        read(FILES / "guide.docx")


def test_the_limit_on_pixels():
    Image.new("1", (8, 8)).save(saved := io.BytesIO(), "BMP")
    data = saved.getvalue()
    with pytest.raises(Unreadable, match="250,000,000 pixels"):
        read(save("vast.bmp", data[:18] + (20_000).to_bytes(4, "little") * 2 + data[26:]))


@pytest.mark.parametrize("name", ["guide.doc", "guide.docx", "guide.rtf", "fees.xls", "talk.pptx"])
def test_a_file_cut_short_gives_its_own_words_or_a_reason(name):
    data = (FILES / name).read_bytes()
    for length in random.Random(name).sample(range(len(data)), 15):
        with suppress(Unreadable):
            assert "\0" not in text_of(save(name, data[:length]))
