import random

import numpy as np
import pytest
from pypdf.generic import RectangleObject

from ingest.document import Place
from ingest.pictures import Quotation
from ingest.pictures.locating import locate
from ingest.pictures.open_page import open_page
from tests.support.drawn_pdfs import at, drawn
from tests.support.files import pdf_bytes, save


def lines_marked(operators, *quotation):
    """For each mark, its left edge and the baseline that it covers, to the nearest ten points."""
    with open_page(str(save("a.pdf", pdf_bytes(drawn(operators)))), Place()) as page:
        boxes = locate(Quotation(*quotation), page.text_layer())
    return sorted((round(box[0] * 612, -1), round(792 - box[3] * 792 + 2, -1)) for box in boxes)


def test_a_sentence_is_followed_over_a_hyphen_and_into_the_next_column():
    page = [
        at(320, 700, "ments fall due in May. Keys are kept."),
        at(70, 700, "Nothing else is owed."),
        at(70, 100, "All the quarterly pay-"),
    ]
    assert lines_marked(page, "All the quarterly payments fall due in May.") == [
        (70, 100),
        (320, 700),
    ]


def test_a_row_is_marked_in_its_own_line_though_the_table_is_drawn_by_columns():
    columns = {70: ["Ropes", "Sails", "Oars"], 300: ["15", "5", "5"], 500: ["900", "35", "900"]}
    page = [at(x, 700 - 20 * n, cell) for x in columns for n, cell in enumerate(columns[x])]
    assert lines_marked(page, "Oars | 5 | 900") == [(70, 660), (300, 660), (500, 660)]


def test_words_that_stand_twice_are_told_apart_by_their_neighbours():
    lines = ["Flat A.", "No pets are allowed.", "Flat B.", "No pets are allowed."]
    page = [at(70, 700 - 20 * n, line) for n, line in enumerate(lines)]
    assert lines_marked(page, lines[1], "Flat A.\n") == [(70, 680)]
    assert lines_marked(page, lines[1], "Flat B.\n") == [(70, 640)]


@pytest.mark.parametrize("quote", ["The deposit is returned in the spring.", "95", "...", ""])
def test_words_that_are_not_there_mark_nothing(quote):
    assert lines_marked([at(70, 700, "The rent is due in 1952.")], quote) == []


@pytest.mark.parametrize("seed", range(8))
def test_the_marks_cover_the_ink_however_a_page_is_turned_and_cropped(seed):
    chance = random.Random(seed)
    writer = drawn([at(chance.randint(120, 300), chance.randint(200, 600), "Rent is $4,200.")])
    writer.pages[0].rotate(90 * seed)
    corners = [chance.randint(0, 100), chance.randint(0, 100), 500 + seed, 700 - seed]
    writer.pages[0].cropbox = RectangleObject(corners)
    with open_page(str(save("a.pdf", pdf_bytes(writer))), Place()) as page:
        [box] = locate(Quotation("Rent is $4,200."), page.text_layer())
        image = page.drawn(500_000, 1000)
    rows, columns = (np.asarray(image)[..., 0] < 128).nonzero()
    ink = np.array([columns.min(), rows.min(), columns.max(), rows.max()])
    assert box * np.tile(image.size, 2) == pytest.approx(ink, abs=6)
