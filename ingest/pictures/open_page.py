"""Open one page of a PDF or an image file, wherever it lies within archives and mail."""

from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from dataclasses import dataclass
from functools import partial
from importlib import import_module
from pathlib import Path
from typing import Any

import pypdfium2.raw as raw
from PIL import Image

from ingest.discovery.exclusions import why_not_file
from ingest.document import Place
from ingest.limits import MAX_NESTING
from ingest.pictures.lettering import Lettering, from_text_layer
from ingest.pictures.page_picture import NoPicture, NotAPage
from ingest.readers import archive, images, pdf
from ingest.readers.formats import reader_of
from ingest.readers.source import Source

LEGIBLE_PIXELS = 120


@dataclass(frozen=True, slots=True)
class OpenPage:
    source: Source
    place: Place
    """Within that source."""
    pages: int
    size: tuple[float, float]
    most_scale: float
    render: Callable[[float], Image.Image]
    text_layer: Callable[[], Lettering] = Lettering
    has_images: Callable[[], bool] = bool
    """Whether a PDF's page holds one that is large enough to have words in it."""

    def drawn(self, pixels: int, side: int) -> Image.Image:
        """As large as these limits on its area and its longer side allow."""
        width, height = self.size
        scales = (pixels / (width * height)) ** 0.5, side / max(width, height), self.most_scale
        image = self.render(min(scales)).convert("RGB")
        image.thumbnail((side, side))  # Rounding up may have added a pixel.
        image.info.clear()
        return image


@contextmanager
def open_page(path: str, place: Place) -> Iterator[OpenPage]:
    labels = place.part.split(", ") if place.part else []
    source = _innermost(Source(Path(path).name, Path(path)), labels)
    number = place.page or 1
    if (reader := reader_of(source)) == "images":
        scans = images.read(source).scans
        _check_number(number, len(scans))
        image = images.picture_of(source, scans[number - 1].page)
        yield OpenPage(
            source, scans[number - 1], len(scans), image.size, 1, partial(_scaled, image)
        )
    elif reader == "pdf":
        with pdf.opened(source) as document:
            _check_number(number, len(document))
            document.init_forms()
            with closing(document[number - 1]) as page:
                yield OpenPage(
                    *(source, Place(page=number), len(document), page.get_size(), float("inf")),
                    render=lambda scale: page.render(scale=scale).to_pil(),
                    text_layer=partial(from_text_layer, page),
                    has_images=partial(_has_images, page),
                )
    else:
        raise NotAPage


def _innermost(source: Source, labels: list[str]) -> Source:
    if source.depth > MAX_NESTING:
        raise NotAPage
    reader = reader_of(source)
    if reader == "archive" and (single := archive.single_file(source)):
        return _innermost(single, labels)
    if not labels:
        return source
    if not (members := getattr(import_module(f"ingest.readers.{reader}"), "members", None)):
        raise NotAPage
    for member in members(source, labels[0]):
        if member.label == labels[0] and not why_not_file((inner := member.opened()).name):
            return _innermost(inner, labels[1:])
    raise NoPicture("the file has no such part")


def _has_images(page: Any) -> bool:
    found = page.get_objects(filter=[raw.FPDF_PAGEOBJ_IMAGE])
    return any(max(image.get_px_size()) >= LEGIBLE_PIXELS for image in found)


def _check_number(number: int, pages: int) -> None:
    if not 1 <= number <= pages:
        raise NoPicture(f"the file has {pages:,} page{'s' * (pages != 1)}")


def _scaled(image: Image.Image, scale: float) -> Image.Image:
    size = max(1, round(image.width * scale)), max(1, round(image.height * scale))
    if image.mode not in ("RGB", "L"):  # Palettes and single bits cannot be smoothed.
        image = image.convert("L" if image.mode == "1" else "RGB")
    return image.resize(size, Image.Resampling.LANCZOS, reducing_gap=3)
