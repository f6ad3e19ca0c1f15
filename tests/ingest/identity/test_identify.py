"""What a document is found to be."""

import random

import pytest

from ingest import DocumentIdentity, Place, Section
from ingest.document import Document
from ingest.identity import identify, with_scanned
from ingest.readers import read
from tests.support.files import pdf_bytes, pdf_writer, save, stacked, zipped

NOTE = """\
---
title: "Budget: second try"
date: 2024-03-12T09:30:00Z
authors: ["Ortiz, Ines", Tom Beck]
tags:
  - work/budget
layout: post
status: approved
---
The roof comes first. #urgent `#define` #ff0000
"""


def identities(name, content):
    path = save(name, content)
    return identify(read(path), path)


def of_page(text, title=""):
    document = Document([Section(text, Place(page=1))], title)
    return identify(document, save("scan.pdf", b""))[""]


def test_front_matter_is_metadata_and_lines_keep_their_numbers():
    path = save("note.md", NOTE)
    document = read(path)
    assert identify(document, path)[""] == DocumentIdentity(
        "Budget: second try", "2024-03-12", ("Ortiz, Ines", "Tom Beck"), ("work/budget", "urgent")
    )
    [section] = document.sections
    assert section.text.startswith("status: approved\n\nThe roof")
    assert section.place.lines == (8, 10)


def test_a_note_in_an_archive_keeps_its_front_matter():
    assert identities("notes.zip", zipped({"a/note.md": NOTE}))["a/note.md"].date == "2024-03-12"


def test_a_contract_has_its_parties_and_not_the_date_of_another():
    found = of_page(
        "Exhibit 10.2\n\nSUPPLY AGREEMENT\n\nThis Agreement is made on the 4th day of March, 2021 "
        "between Harbour\nLines Ltd, a Delaware Corporation of 4 Quay Street (the “Buyer”), and "
        "Mara Lind (the “Seller”).\n\nWHEREAS the Buyer and Other Corp. have a lease dated "
        "May 1, 2009."
    )
    assert found == DocumentIdentity(
        "SUPPLY AGREEMENT", "2021-03-04", ("Harbour Lines Ltd", "Mara Lind")
    )


def test_a_form_is_not_called_what_its_template_was():
    cover = "FORM 10-K\nFor the fiscal year ended May 31, 2023\nKESTREL, INC.\nSee the 2023 Proxy."
    assert of_page(cover, "Kestrel 2023 Proxy") == DocumentIdentity(
        "Form 10-K", "2023-05-31", ("KESTREL, INC.",)
    )


def test_a_page_that_opens_with_prose_has_no_title():
    prose = "The roof of the boathouse was inspected in the spring, when it was\nfound to leak.\n"
    assert of_page(prose).title == ""
    assert of_page(f"Roofs: A Survey\n{prose}").title == "Roofs: A Survey"


def test_prose_does_not_lend_its_dates_and_companies():
    text = "# The quay\n\nIt was opened on 3 May 1974 by Harbour Lines Ltd, which still runs it.\n"
    assert identities("quay.md", text)[""] == DocumentIdentity("The quay")


@pytest.mark.parametrize(
    ("written", "date"),
    [("3 April 2024", "2024-04-03"), ("13/04/2024", "2024-04-13"), ("03/04/2024", "2024")],
)
def test_a_memo_is_dated_only_as_far_as_is_certain(written, date):
    memo = f"From: Ines Ortiz\nDate: {written}\nSubject: Roof\n\nIt leaks.\n"
    assert identities("memo.txt", memo)[""] == DocumentIdentity("Roof", date, ("Ines Ortiz",))


def test_recorded_properties_come_last():
    writer = pdf_writer([stacked(["Roof Report", "12 March 2024"])])
    writer.add_metadata({"/Author": "Ines Ortiz", "/CreationDate": "D:20200101000000"})
    assert identities("a.pdf", pdf_bytes(writer))[""] == DocumentIdentity(
        "Roof Report", "2024-03-12", ("Ines Ortiz",)
    )


def test_a_scan_is_known_once_its_first_page_is_read():
    known = {"": DocumentIdentity(date="2025-01-01")}
    pages = [Section("Roof Report\n12 March 2024\n", Place(page=n)) for n in (1, 2)]
    assert with_scanned(known, pages, {Place(page=2)}) == known
    assert with_scanned(known, pages, {Place(page=1)})[""].date == "2024-03-12"


def test_secrets_are_blanked():
    key = "ghp_" + "a1B2c3D4e5" * 3 + "F6g7H8"
    note = f"---\ntitle: Use {key}\nauthor: {key}\ntags: [{key}]\n---\nText. #{key}\n"
    assert "a1B2c3" not in str(identities("note.md", note)[""])


def test_any_opening_has_an_identity():
    pieces = (
        "--- \n title: date: tags: [ ] - between and Inc. AGREEMENT Acme 31 May 2024 ( | #x From:"
    )
    rng = random.Random(0)
    for _ in range(300):
        text = "".join(rng.choice(pieces.split(" ")) + rng.choice(" \n") for _ in range(30))
        for found in of_page(text), identities("a.md", f"---\ntitle: {text}\n---\nText.\n")[""]:
            assert "\n" not in str(found)
            assert len(found.date) in (0, 4, 7, 10)
