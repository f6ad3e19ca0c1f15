"""Documents to look at, and a way to tell what is marked on a picture of one."""

import io
from email.message import EmailMessage

import numpy as np
from PIL import Image, ImageDraw, ImageFont

from ingest.pictures.drawing import MARKER
from tests.support.drawn_pdfs import at, drawn
from tests.support.files import pdf_bytes

RENT = "The monthly rent is 4,200 euros."
RED_BAR = "q 1 0 0 rg 100 100 200 400 re f Q"


def skip_slow_stages(monkeypatch):
    """Pictures need neither vectors nor the entailment model, and must not wait for OCR."""
    monkeypatch.setattr("ingest.pipeline.Pipeline._finish_what_is_quick", lambda *_: None)
    monkeypatch.setattr("assistant.turn.checking.entailment_model", lambda: None)


def report():
    """A page of text, a page that is only a chart, and a page with a password."""
    lease = [at(72, 700, "The lease begins in March."), at(72, 660, RENT)]
    return pdf_bytes(drawn(lease, [RED_BAR], [at(72, 700, "Portal password: tulip7734x")]))


def photo(*lines, kind="png", size=(700, 240), **options):
    picture, file = Image.new("RGB", size, "white"), io.BytesIO()
    for number, line in enumerate(lines):
        font = ImageFont.load_default(32)
        ImageDraw.Draw(picture).text((30, 30 + 70 * number), line, "black", font)
    picture.save(file, kind, **options)
    return file.getvalue()


def letter(sender, name, attachment):
    message = EmailMessage()
    message["From"], message["Subject"] = sender, "Papers"
    message.set_content("Here they are.")
    message.add_attachment(attachment, "application", "octet-stream", filename=name)
    return message.as_bytes()


def marked_area(png):
    """Left, top, right and bottom of all that is highlighted, as shares of the page."""
    picture = Image.open(io.BytesIO(png))
    rows, columns = (np.asarray(picture) == MARKER).all(2).nonzero()
    corners = [columns.min(), rows.min(), columns.max(), rows.max()]
    return (corners / np.tile(picture.size, 2)).tolist()
