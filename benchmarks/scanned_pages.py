"""Pictures of pages whose words are known, made from PDFs, and how many of them a reading has."""

import io
import random
import re
import unicodedata
from collections import Counter
from collections.abc import Callable, Iterator
from itertools import cycle, islice
from pathlib import Path

import numpy as np
import pypdfium2 as pdfium
from PIL import Image, ImageFilter

DPI = 200
SETS = ("filings", "contracts", "reports", "tables")
FEWEST_WORDS = 150


def words(text: str) -> Counter[str]:
    """Letter case counts, and so do the points and commas within a figure."""
    return Counter(re.findall(r"\d+(?:[.,]\d+)+|[^\W_]+", unicodedata.normalize("NFKC", text)))


def pages(eval_folder: Path, count: int, *, tuning: bool) -> Iterator[tuple[Image.Image, str]]:
    """A page of each of so many PDFs, with its text. Every other PDF is kept for tuning."""
    chance = random.Random(1)
    files = {}
    for name in SETS:
        half = sorted((eval_folder / "sets" / name / "docs").glob("*.pdf"))[tuning::2]
        files[name] = cycle(chance.sample(half, len(half)))
    for name in islice(cycle(SETS), count):
        yield next(filter(None, (_typed_page(file, chance) for file in files[name])))


def _typed_page(file: Path, chance: random.Random) -> tuple[Image.Image, str] | None:
    with pdfium.PdfDocument(file) as pdf:
        page = pdf[chance.randrange(len(pdf))]
        text = page.get_textpage().get_text_bounded().replace("\x02", "")
        has_picture = any(page.get_objects([pdfium.raw.FPDF_PAGEOBJ_IMAGE]))
        if has_picture or words(text).total() < FEWEST_WORDS:
            return None
        return page.render(scale=DPI / 72).to_pil().convert("L"), text


def _scaled(page: Image.Image, scale: float) -> Image.Image:
    return page.resize((round(page.width * scale), round(page.height * scale)))


def _speckled(page: Image.Image, spread: float) -> Image.Image:
    pixels = np.asarray(page) + np.random.default_rng(0).normal(0, spread, page.size[::-1])
    return Image.fromarray(pixels.clip(0, 255).astype(np.uint8))


def _small_print(page: Image.Image) -> Image.Image:
    sheet = Image.new("L", page.size, "white")
    sheet.paste(_scaled(page, 0.55), (100, 100))
    return sheet


def _photographed(page: Image.Image) -> Image.Image:
    """From an angle, on a dark desk, unevenly lit and out of focus."""
    view = (1.12, 0.05, -130, -0.03, 1.16, -60, 1e-5, 3e-5)
    photo = page.transform(
        page.size, Image.Transform.PERSPECTIVE, view, Image.Resampling.BICUBIC, fillcolor=70
    )
    lit = np.asarray(photo.filter(ImageFilter.GaussianBlur(1))) * np.linspace(0.9, 0.5, page.width)
    _speckled(Image.fromarray(lit.astype(np.uint8)), 4).save(out := io.BytesIO(), "JPEG")
    return Image.open(out)


CONDITIONS: dict[str, Callable[[Image.Image], Image.Image]] = {
    "clean": lambda page: page,
    "skewed": lambda page: page.rotate(3, Image.Resampling.BICUBIC, True, fillcolor="white"),
    "noisy": lambda page: _speckled(page.filter(ImageFilter.GaussianBlur(0.8)), 35),
    "faxed": lambda page: _speckled(_scaled(page, 0.6), 12).point(lambda v: 255 * (v > 170)),
    "turned": lambda page: page.rotate(90, expand=True),
    "small print": _small_print,
    "photographed": _photographed,
}
