"""Image files. Reading one only finds its pages; OCR gives the text later."""

import warnings
from collections.abc import Iterator
from contextlib import contextmanager

from PIL import Image, ImageOps, UnidentifiedImageError

from ingest.document import Document, Place
from ingest.errors import Skipped, Unreadable
from ingest.limits import MAX_IMAGE_PIXELS
from ingest.readers.source import Source

MAX_ICON_PIXELS = 64

Image.MAX_IMAGE_PIXELS = MAX_IMAGE_PIXELS


def read(source: Source) -> Document:
    with _opened(source) as image:
        if max(image.size) <= MAX_ICON_PIXELS or min(image.size) < 8:
            raise Skipped("an image too small to hold text")
        pages = getattr(image, "n_frames", 1) if image.format == "TIFF" else 1
    return Document([], scans=[Place(page=n + 1 if pages > 1 else None) for n in range(pages)])


def run_ocr(source: Source, place: Place) -> str:
    from ingest.readers.ocr import engine

    return engine.read_picture(picture_of(source, place.page))


def picture_of(source: Source, page: int | None) -> Image.Image:
    """The page as a viewer shows it: turned as its camera says, and on white."""
    with _opened(source) as image:
        if page:
            image.seek(page - 1)
        return _on_white(ImageOps.exif_transpose(image))


@contextmanager
def _opened(source: Source) -> Iterator[Image.Image]:
    with source.open() as file, warnings.catch_warnings():
        warnings.simplefilter("error", Image.DecompressionBombWarning)
        try:
            yield Image.open(file)
        except (Image.DecompressionBombError, Image.DecompressionBombWarning):
            raise Unreadable(f"larger than the limit of {MAX_IMAGE_PIXELS:,} pixels") from None
        except UnidentifiedImageError:
            if source.head[4:8] == b"ftyp":
                raise Unreadable("HEIC images are not read; export it as JPEG") from None
            raise Unreadable("damaged: not a valid image") from None


def _on_white(image: Image.Image) -> Image.Image:
    if image.mode.startswith("I"):  # Converting 16 bits to 8 would clip them, not scale them.
        image = image.convert("I").point(lambda value: value / 256)
    if not image.has_transparency_data:
        return image
    return Image.alpha_composite(Image.new("RGBA", image.size, "white"), image.convert("RGBA"))
