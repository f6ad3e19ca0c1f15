import random

import numpy as np
import pytest
from PIL import Image, ImageDraw, ImageFilter, ImageFont

from ingest.readers.ocr import engine, networks
from ingest.readers.ocr.line_picture import LinePicture

SENTENCE = "The harbour office will sell all tickets for the ferry until noon"


def page(lines, size=28, sheet=(1100, 500), spacing=8, ink="black", paper="white"):
    picture = Image.new("RGB", sheet, paper)
    font = ImageFont.load_default(size)
    ImageDraw.Draw(picture).text((60, 60), "\n".join(lines), ink, font, spacing=spacing)
    return picture


def texts(picture):
    return [text for text, _ in engine.locate_lines(picture)]


def test_small_print_on_a_large_page_is_found_and_no_line_is_cut_between_bands():
    lines = [f"{SENTENCE} on day {day}" for day in range(10, 40)]
    assert texts(page(lines, size=15, sheet=(1700, 2200), spacing=3)) == lines


@pytest.mark.parametrize("blur", [0, 1.2])
def test_figures_keep_their_commas_points_and_repeated_digits(blur):
    chance = random.Random(1)
    figures = [f"{chance.randrange(10**7) / 100:,.2f}" for _ in range(8)] + ["1,000,000", "11.11"]
    assert texts(page(figures).filter(ImageFilter.GaussianBlur(blur))) == figures


@pytest.mark.parametrize("turn", [0, 2])
def test_the_rule_beside_a_figure_is_no_digit(turn):
    rows = [["Ferries", "5", "17"], ["Barges", "7", "2"], ["Yachts", "46", "9"], ["Tugs", "1", "3"]]
    picture = page([])
    draw = ImageDraw.Draw(picture)
    for y, row in enumerate(rows):
        for x, cell in enumerate(row):
            right, top = 300 + 250 * x, 60 + 44 * y
            draw.rectangle((right - 250, top, right + 1, top + 45), outline="black", width=2)
            draw.text((right - 4, top + 8), cell, "black", ImageFont.load_default(26), anchor="ra")
    picture = picture.rotate(turn, Image.Resampling.BICUBIC, fillcolor="white")
    assert engine.read_picture(picture).splitlines() == [" | ".join(row) for row in rows]


@pytest.mark.parametrize(
    ("ink", "paper"), [("white", "navy"), ("#c80000", "#006600"), ("#ddd", "white")]
)
def test_type_is_read_whatever_its_colours(ink, paper):
    assert texts(page([SENTENCE], ink=ink, paper=paper)) == [SENTENCE]


@pytest.mark.parametrize(("turn", "start"), [(0, (60, 60)), (90, (60, 1040)), (180, (1040, 440))])
def test_a_line_is_located_in_the_picture_as_it_was_given(turn, start):
    ((text, corners),) = engine.locate_lines(page([SENTENCE]).rotate(turn, expand=True))
    assert text == SENTENCE
    assert corners[0] == pytest.approx(start, abs=12)


@pytest.mark.parametrize("size", [(1, 1), (9, 40_000), (40_000, 9), (300, 200)])
def test_noise_or_a_blank_of_any_shape_has_no_text(size):
    noise = np.random.default_rng(0).integers(0, 256, size, np.uint8)
    assert engine.read_picture(Image.fromarray(noise)) == ""
    assert engine.read_picture(Image.new("L", size, "white")) == ""


def test_trimming_keeps_an_accent_and_drops_the_tail_of_the_line_above():
    pixels = np.full((100, 200), 255, np.uint8)
    pixels[42:62, 20:180:8] = 0
    pixels[10:36, 100:103] = 0
    box = np.float32([[0, 30], [200, 30], [200, 66], [0, 66]])
    assert (LinePicture(pixels, box).pixels[:10] == 255).all()
    pixels[34:38, 50:54] = 0
    assert (LinePicture(pixels, box).trimmed()[:, 51] == 0).sum() == 4


def test_one_chinese_character_among_western_words_is_read():
    picture = Image.new("L", (900, 48), "white")
    draw = ImageDraw.Draw(picture)
    draw.text((10, 4), "The sign on the gate of the harbour says", 0, ImageFont.load_default(32))
    western = networks.letter_chances(np.asarray(picture))
    for stroke in [(654, 9, 682, 9), (656, 23, 680, 23), (651, 39, 685, 39), (668, 9, 668, 39)]:
        draw.line(stroke, 0, 3)
    assert western.shape[1] < len(networks.letters()) / 5
    assert texts(picture)[0].replace(" ", "").endswith("says王")
