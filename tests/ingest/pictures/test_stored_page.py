import gzip
import io
from pathlib import Path

import pytest
from PIL import Image
from pypdf import PdfReader

from ingest import Collection, Place, pictures
from ingest.pictures import Framing, NoPicture, NotAPage, Quotation, StoredPage
from tests.support.drawn_pdfs import at, drawn, rule
from tests.support.files import pdf_bytes, zipped
from tests.support.pictured import RENT, letter, marked_area, photo, report, skip_slow_stages


@pytest.fixture
def stored(monkeypatch):
    """Stores one file, with neither vectors nor OCR, and gives a page of it."""
    skip_slow_stages(monkeypatch)
    with Collection() as collection:

        def store(name, content, **place):
            (path := Path(name).resolve()).write_bytes(content)
            collection.ingest(path, quick=True)
            return StoredPage(collection, str(path), Place(**place))

        yield store


@pytest.mark.parametrize(
    ("name", "pack", "part"),
    [
        ("a.pdf.gz", gzip.compress, None),
        (
            "a.zip",
            lambda pdf: zipped({"in/m.eml": letter("ann@example.com", "r.pdf", pdf)}),
            "in/m.eml, attachment r.pdf",
        ),
    ],
)
def test_a_page_is_reached_within_archives_and_mail(stored, name, pack, part):
    picture = stored(name, pack(report()), page=1, part=part).marked(Quotation(RENT), Framing.PAGE)
    assert marked_area(picture.data) == pytest.approx([0.117, 0.154, 0.38, 0.17], abs=0.01)


def test_words_are_marked_on_a_photo_that_its_camera_turned(stored):
    sideways, file = (
        Image.open(io.BytesIO(photo("Oars are kept dry", "Sails are blue"))),
        io.BytesIO(),
    )
    (exif := Image.Exif())[0x0112] = 6
    sideways.rotate(90, expand=True).save(file, "jpeg", exif=exif)
    picture = stored("a.jpg", file.getvalue()).marked(Quotation("Sails are blue"), Framing.PAGE)
    assert marked_area(picture.data) == pytest.approx([0.04, 0.43, 0.33, 0.57], abs=0.05)
    assert not Image.open(io.BytesIO(picture.data)).getexif()


def test_a_secret_is_not_shown_before_ocr_has_blanked_it(stored):
    with pytest.raises(NoPicture, match="password"):
        stored("a.png", photo("password: tulip7734x")).for_model()


def test_nor_is_one_that_the_stored_text_leaves_out(stored):
    struck = [at(72, 700, RENT), at(72, 600, "password: tulip7734x"), rule(70, 603, 180, 603)]
    page = stored("a.pdf", pdf_bytes(drawn(struck)), page=1)
    assert [section.text.strip() for section in page.sections] == [RENT]
    with pytest.raises(NoPicture, match="password"):
        page.for_model()


def test_nor_is_one_in_a_screenshot_among_typed_text(stored):
    writer = drawn([at(72, 700 - 15 * line, f"{line}. {RENT}") for line in range(15)])
    screenshot = PdfReader(io.BytesIO(photo("password: tulip7734x", kind="pdf", resolution=200)))
    writer.pages[0].merge_page(screenshot.pages[0])
    with pytest.raises(NoPicture, match="password"):
        stored("a.pdf", pdf_bytes(writer), page=1).for_model()


def test_a_file_that_changed_after_it_was_read_is_not_shown(stored):
    page = stored("a.pdf", report(), page=1)
    Path("a.pdf").write_bytes(pdf_bytes(drawn([at(72, 700, "Something new")])))
    with pytest.raises(NoPicture, match="changed"):
        page.for_model()


@pytest.mark.parametrize("size", [(14_400, 14_400), (14_400, 800)])
def test_a_huge_page_gives_a_bounded_picture(stored, size):
    writer = drawn([at(72, 700, RENT)])
    writer.pages[0].mediabox.upper_right = size
    width, height = stored("a.pdf", pdf_bytes(writer), page=1).for_model().size
    assert width * height < 1_510_000
    assert 1000 < width <= 2000


def test_what_cannot_be_drawn_says_why(stored):
    with pytest.raises(NotAPage):
        stored("a.txt", RENT.encode()).for_model()
    with pytest.raises(NoPicture, match="has 3 pages"):
        stored("a.pdf", report(), page=4).for_model()


def test_a_page_that_takes_too_long_costs_one_call(stored, monkeypatch):
    page = stored("a.pdf", report(), page=1)
    pictures._worker.kill()  # A new child takes longer than this to start.
    with monkeypatch.context() as patch, pytest.raises(NoPicture, match="took more than"):
        patch.setattr(pictures, "DRAWING_SECONDS", 0.01)
        page.for_model()
    assert page.for_model().pages == 3
