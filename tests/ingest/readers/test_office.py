import gzip
import re
from zipfile import ZipFile

import pytest

from ingest.document import Place
from tests.support.files import FILES, read, save, section_with, text_of, zipped

BODY, SHEET = "word/document.xml", "xl/worksheets/sheet1.xml"


def sample(name):
    if name == "talk.ppt":
        return save(name, gzip.decompress((FILES / "talk.ppt.gz").read_bytes()))
    return FILES / name


@pytest.mark.parametrize("extension", ["docx", "doc", "odt", "rtf"])
def test_a_text_document_is_whole_and_placed_by_heading(extension):
    path = sample(f"guide.{extension}")
    text = text_of(path)
    once = ["The café opens at dawn. (note 1)", "Note 1: Except in winter.", "Mind the slipway."]
    once += ["Harbour office circular", "Valid until spring", "Check the kayak rate."]
    assert [words for words in once if text.count(words) != 1] == []
    assert "withdrawn" not in text
    table = section_with("Yacht | 25", path)
    assert (table.kind, table.header) == ("table", "Boat | Fee\n")
    assert str(table.place) == "Harbour guide > Fees"
    assert read(path).title == "Harbour guide"


def edited(name, entry, pattern, replacement):
    with ZipFile(FILES / name) as archive:
        entries = {each: archive.read(each) for each in archive.namelist()}
    entries[entry] = re.sub(pattern, replacement, entries[entry].decode())
    return save(name, zipped(entries))


def test_a_no_break_hyphen_is_kept():
    hyphened = "2023</w:t><w:noBreakHyphen/><w:t>24"
    assert "Mind the 2023-24." in text_of(edited("guide.docx", BODY, "slipway", hyphened))


@pytest.mark.parametrize(
    ("cell", "row"),
    [
        ('<c r="C5"><f>C4*2</f><v></v></c>', "2024-03-04 | =C4*2 (never calculated)\n"),
        ('<c r="C5"><f>C4*2</f><v>8.25</v></c>', "2024-03-04 | 8.25\n"),
        ('<c r="C5" t="str"><f>""</f><v></v></c>', "2024-03-04\n"),
    ],
)
def test_a_formula_gives_its_value_or_says_that_it_has_none(cell, row):
    assert row in text_of(edited("fees.xlsx", SHEET, '<c r="C5".*?</c>', cell))


def test_an_epub():
    assert section_with("Yacht | 25", sample("guide.epub")).header == "Boat | Fee\n"
    assert "The café opens at dawn." in text_of(sample("guide.epub"))


@pytest.mark.parametrize("extension", ["xlsx", "xls", "ods"])
def test_a_workbook_is_placed_by_sheet_and_rows(extension):
    path = sample(f"fees.{extension}")
    table = section_with("Kayak | 2024-02-01 | 4.125", path)
    assert table.place == Place(sheet="Moorings", rows=(4, 6), headings=("Fees paid",))
    assert table.header == "Boat | Paid | Fee\n"
    assert str(section_with("Pilot", path).place) == "sheet Staff, rows 2-3"


@pytest.mark.parametrize("extension", ["xlsx", "ods"])
def test_comments_on_cells(extension):
    section = section_with("Comment", sample(f"fees.{extension}"))
    assert section.text.endswith(": Paid in cash.\n")
    assert section.place.sheet == "Moorings"


@pytest.mark.parametrize("extension", ["pptx", "ppt", "odp"])
def test_a_presentation_is_placed_by_slide_with_its_notes(extension):
    path = sample(f"talk.{extension}")
    assert section_with("The café gets a terrace.", path).place.slide == 1
    for words in ("Work starts in March.", "North", "Speaker's notes: Mention the herons."):
        assert section_with(words, path).place.slide == 2
    assert read(path).title == "Harbour plans"


@pytest.mark.parametrize("name", ["guide.docx", "guide.doc", "guide.rtf", "fees.xls", "talk.odp"])
@pytest.mark.parametrize("saved_as", ["ÜBER sicht.DOC", "download"])
def test_the_content_decides_the_format(name, saved_as):
    assert text_of(save(saved_as, sample(name).read_bytes())) == text_of(sample(name))


@pytest.mark.parametrize(
    "export",
    [
        "<table><tr><td>Boat<td>Fee<tr><td>Kayak<td>4<tr><td>Yacht<td>25</table>",
        "Boat\tFee\nKayak\t4\nYacht\t25\n",
    ],
)
def test_what_web_applications_export_as_xls(export):
    assert section_with("Kayak | 4", save("export.xls", export)).place.rows == (2, 3)


def test_a_document_that_is_only_a_picture_is_left_to_ocr():
    namespace = "urn:oasis:names:tc:opendocument:xmlns"
    content = (
        f'<office:document-content xmlns:office="{namespace}:office:1.0" '
        f'xmlns:draw="{namespace}:drawing:1.0" xmlns:xlink="http://www.w3.org/1999/xlink">'
        '<office:body><office:presentation><draw:page><draw:frame><draw:image xlink:href="a.png"/>'
        "</draw:frame></draw:page></office:presentation></office:body></office:document-content>"
    )
    kind = "application/vnd.oasis.opendocument.presentation"
    path = save("a.odp", zipped({"mimetype": kind, "content.xml": content, "a.png": "x" * 20_000}))
    assert read(path).scans == [Place(slide=1)]
