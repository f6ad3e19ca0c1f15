import io
import subprocess
import sys

import pytest
from PIL import Image, ImageDraw, ImageFont

from ingest import readers
from ingest.collection import Collection
from ingest.document import Place
from ingest.readers.ocr.page_text import Box, page_text
from tests.support.files import pdf_bytes, pdf_writer, read, save, stacked

LINES = ["The ferry leaves at dawn", "Tickets cost 14 pounds"]


def scan(kind, turn=0, lines=LINES, **options):
    picture = Image.new("L", (700, 400), "white")
    font = ImageFont.load_default(30)
    ImageDraw.Draw(picture).text((60, 60), "\n".join(lines), "black", font, spacing=12)
    picture.rotate(turn, expand=True, fillcolor="white").save(out := io.BytesIO(), kind, **options)
    return out.getvalue()


@pytest.mark.parametrize("turn", [90, 180, 270, 3])
def test_an_image_is_read_whichever_way_up_it_is(turn):
    path = save("photo.PNG", scan("PNG", turn))
    (place,) = read(path).scans
    assert readers.run_ocr(path, place).splitlines() == LINES


def test_each_page_of_a_tiff_is_a_scan():
    path = save("fax.tif", scan("TIFF", save_all=True, append_images=[Image.new("L", (99, 99))]))
    assert read(path).scans == [Place(page=1), Place(page=2)]


def test_a_half_scanned_pdf_is_whole_and_a_blank_scan_is_reported():
    writer = pdf_writer([stacked(["A typed first page"])])
    writer.append(io.BytesIO(scan("PDF")))
    writer.append(io.BytesIO(scan("PDF", lines=[])))
    writer.append(io.BytesIO(pdf_bytes(pdf_writer([stacked(["A typed last page"])]))))
    writer.pages[1].rotate(90)
    path = save("half.pdf", pdf_bytes(writer))
    with Collection() as collection:
        report = collection.ingest([path])
        pages = [(s.place.page, s.text.splitlines()) for s in collection.sections(path)]
    assert pages == [(1, ["A typed first page"]), (2, LINES), (4, ["A typed last page"])]
    (blank,) = report.without_text
    assert "page 3" in blank.reason


def test_a_page_with_words_is_not_reported_when_its_picture_has_none():
    writer = pdf_writer([stacked(["The harbour at night"])])
    writer.append(io.BytesIO(scan("PDF", lines=[])))
    writer.pages[1].merge_page(pdf_writer([stacked(["A caption"], top=100)]).pages[0])
    path = save("album.pdf", pdf_bytes(writer))
    assert read(path).scans == [Place(page=2)]
    with Collection() as collection:
        assert collection.ingest([path]).without_text == []


@pytest.mark.skipif(sys.platform != "linux", reason="reads /proc")
def test_ocr_loads_no_desktop_library():
    code = "import ingest.readers.ocr.engine;"
    code += "print(open('/proc/self/maps').read())"
    loaded = subprocess.check_output([sys.executable, "-c", code], text=True)
    assert "cv2" in loaded
    of_the_system = "".join(line for line in loaded.splitlines() if "site-packages" not in line)
    assert not [name for name in ("libGL", "libX11", "libxcb", "libglib") if name in of_the_system]


def test_scanned_prose_is_read_by_column_and_a_table_by_row():
    def page(cell):
        boxes = [
            Box(cell(x, y), 320 * x, 20 * y, 320 * x + 300, 20 * y + 18)
            for y in range(6)
            for x in range(2)
        ]
        return page_text(boxes).splitlines()

    prose = "line {1} of column {0} goes on and on".format
    assert page(prose) == [prose(x, y) for x in range(2) for y in range(6)]
    assert page("{}:{}".format) == [f"0:{y} | 1:{y}" for y in range(6)]


def test_the_rows_of_a_slanted_table_keep_their_cells():
    rows = [["Day", "Out", "In"], ["Mon", "", "75"], ["Tue", "81", ""], ["Wed", "4", "120"]]
    boxes = [
        Box(cell, 300 * x, 30 * y + 5 * x, 300 * x + 50, 30 * y + 5 * x + 20)
        for y, row in enumerate(rows)
        for x, cell in enumerate(row)
        if cell
    ]
    assert page_text(boxes) == "Day | Out | In\nMon |  | 75\nTue | 81\nWed | 4 | 120"
