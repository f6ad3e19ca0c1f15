"""What the child process does: draw a page, mark words on it, and encode it."""

import io
from dataclasses import replace
from typing import Any

import numpy as np
from PIL import Image, ImageChops, ImageDraw

from ingest.document import Place
from ingest.pictures.lettering import Boxes, Lettering, from_ocr
from ingest.pictures.locating import locate
from ingest.pictures.open_page import OpenPage, open_page
from ingest.pictures.page_picture import SECRET, Framing, NoPicture, PagePicture, Quotation
from ingest.readers import ocr_source
from ingest.text.secrets import BLANKED, blank_secrets

# Each is a limit on the area and on the longer side, in pixels.
FOR_MODEL = 1_500_000, 2000  # Claude takes no longer side in a request with many pictures.
FOR_SCREEN = 4_000_000, 6000
FOR_EXCERPT = 2_000_000, 4000
FOR_OCR = 2400**2, 2400
UNMARKED_SIDE = 900
LARGEST_PNG_BYTES = 500_000
"""A larger one is a photograph or a scan, which JPEG suits better."""
MARGIN_PIXELS = 110
"""Above and below the marks of an excerpt: about four lines."""
HEADER_PIXELS = 330
"""Above a table's row, to take in the names of its columns."""
EDGE_PIXELS = 24
MARKER = (255, 236, 110)
MARKER_EDGE = (235, 160, 0)


def draw_for_model(path: str, place: Place, is_unread: bool) -> PagePicture:
    with open_page(path, place) as page:
        lettering = page.text_layer()
        # An ingest does not read a screenshot that stands among typed text, but a model would.
        is_unread = is_unread or (bool(lettering.text.strip()) and page.has_images())
        _refuse_secrets(page, lettering, is_unread)
        image = page.drawn(*FOR_MODEL)
    picture = _encoded(image, page, "png")
    if len(picture.data) > LARGEST_PNG_BYTES:
        return _encoded(image, page, "jpeg", quality=85)
    return picture


def draw_marked(
    path: str, place: Place, is_unread: bool, quotations: list[Quotation], framing: Framing
) -> PagePicture:
    with open_page(path, place) as page:
        _refuse_secrets(page, lettering := page.text_layer(), is_unread)
        boxes = _boxes(quotations, lettering)
        if quotations[0].words and not len(boxes):
            boxes = _boxes(quotations, from_ocr(page.drawn(*FOR_OCR)))
        image = page.drawn(*(FOR_SCREEN if framing is Framing.PAGE else FOR_EXCERPT))
    boxes = boxes.clip(0, 1) * np.tile(image.size, 2)
    image = _highlighted(image, boxes)
    if framing is Framing.PAGE:
        picture = _encoded(image, page, "png")
    else:
        excerpt = _excerpt(image, boxes, is_row="|" in quotations[0].words)
        picture = _encoded(excerpt, page, "webp", quality=60)
    return replace(picture, is_marked=bool(len(boxes)))


def _boxes(quotations: list[Quotation], lettering: Lettering) -> Boxes:
    return np.concatenate([locate(quotation, lettering) for quotation in quotations])


def _refuse_secrets(page: OpenPage, lettering: Lettering, is_unread: bool) -> None:
    """A page also shows what its stored text leaves out, such as a footer or struck words."""
    typed = blank_secrets(lettering.text.replace("\r\n", "\n"))
    if BLANKED in typed or (is_unread and BLANKED in ocr_source(page.source, page.place)):
        raise NoPicture(SECRET)


def _highlighted(image: Image.Image, boxes: Boxes) -> Image.Image:
    """Multiplying keeps the ink dark. The edge shows where the ground is dark or yellow."""
    mask = Image.new("L", image.size)
    for margin, level in ((3, 1), (1, 2)):
        for box in boxes + margin * np.array([-1, -1, 1, 1]):
            ImageDraw.Draw(mask).rectangle(box.tolist(), fill=level)
    tinted = ImageChops.multiply(image, Image.new("RGB", image.size, MARKER))
    image.paste(tinted, mask=mask.point(lambda level: 255 * (level == 2)))
    image.paste(MARKER_EDGE, mask=mask.point(lambda level: 255 * (level == 1)))
    return image


def _excerpt(image: Image.Image, boxes: Boxes, *, is_row: bool) -> Image.Image:
    """A strip of the page, without its blank margins, so that the type comes out large."""
    if not len(boxes):
        image.thumbnail((UNMARKED_SIDE, UNMARKED_SIDE))
        return image
    top = max(0, int(boxes[:, 1].min()) - (HEADER_PIXELS if is_row else MARGIN_PIXELS))
    bottom = min(image.height, int(boxes[:, 3].max()) + MARGIN_PIXELS)
    strip = image.crop((0, top, image.width, bottom))
    left, _, right, _ = ImageChops.invert(strip).getbbox() or (0, 0, strip.width, 0)
    return strip.crop(
        (max(0, left - EDGE_PIXELS), 0, min(strip.width, right + EDGE_PIXELS), strip.height)
    )


def _encoded(image: Image.Image, page: OpenPage, kind: str, **options: Any) -> PagePicture:
    image.save(data := io.BytesIO(), kind, **options)
    return PagePicture(data.getvalue(), f"image/{kind}", image.size, page.place.page, page.pages)
