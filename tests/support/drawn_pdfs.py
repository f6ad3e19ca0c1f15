"""PDFs written from drawing operators, for tests of how pages are read."""

from pypdf import PdfWriter
from pypdf.generic import (
    ArrayObject,
    DecodedStreamObject,
    DictionaryObject,
    FloatObject,
    NameObject,
    NumberObject,
    TextStringObject,
)

from tests.support.files import pdf_bytes, read, save

FONTS = {
    "plain": "Helvetica",
    "bold": "Helvetica-Bold",
    "symbol": "Symbol",
    "dingbats": "ZapfDingbats",
}


def as_pdf(value):
    """A string that starts with a slash is a name, and bytes are a stream."""
    if isinstance(value, dict):
        return DictionaryObject({NameObject(f"/{k}"): as_pdf(v) for k, v in value.items()})
    if isinstance(value, list):
        return ArrayObject(map(as_pdf, value))
    if isinstance(value, str):
        return NameObject(value) if value.startswith("/") else TextStringObject(value)
    if isinstance(value, bytes):
        (stream := DecodedStreamObject()).set_data(value)
        return stream
    return {int: NumberObject, float: FloatObject}.get(type(value), lambda same: same)(value)


def show(words, font="plain", size=11, before=""):
    return f"{before} /{font} {size} Tf <{words.encode('cp1252').hex()}> Tj"


def at(x, y, *pieces, **look):
    """One line of text. A piece is words, or what `show` gave."""
    shown = (piece if piece.endswith(" Tj") else show(piece, **look) for piece in pieces)
    return f"q BT {x} {y} Td {' '.join(shown)} ET Q"


def rule(x0, y0, x1, y1):
    return f"q 0.5 w {x0} {y0} m {x1} {y1} l S Q"


def rows_at(rows, xs, top=700, pitch=15, **look):
    return [
        at(x, top - pitch * number, cell, **look)
        for number, row in enumerate(rows)
        for x, cell in zip(xs, row, strict=False)
        if cell
    ]


def font_with(differences, letters):
    """Helvetica, with glyphs by name from code 1 on, which say that they are these letters."""
    pairs = (f"<{n:02x}> <{text.encode('utf-16-be').hex()}>" for n, text in letters.items())
    mapping = f"begincmap {len(letters)} beginbfchar {' '.join(pairs)} endbfchar endcmap"
    return {"Encoding": {"Differences": [1, *differences]}, "ToUnicode": mapping.encode()}


def drawn(*pages, own_font=None):
    """Each page is a list of operators."""
    writer = PdfWriter()
    fonts = {key: {"BaseFont": f"/{name}"} for key, name in FONTS.items()}
    for key in ("plain", "bold"):
        fonts[key]["Encoding"] = "/WinAnsiEncoding"
    if own_font:  # A stream must be an object of its own.
        letters = writer._add_object(as_pdf(own_font["ToUnicode"]))
        fonts["own"] = fonts["plain"] | own_font | {"ToUnicode": letters}
    fonts = {key: {"Type": "/Font", "Subtype": "/Type1", **font} for key, font in fonts.items()}
    for operators in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = as_pdf({"Font": fonts})
        page.replace_contents(as_pdf("\n".join(operators).encode()))
    return writer


def document_of(writer):
    return read(save("drawn.pdf", pdf_bytes(writer)))


def sections_of(*pages):
    return document_of(drawn(*pages)).sections


def lines_in(writer):
    text = "".join(section.text for section in document_of(writer).sections)
    return list(filter(None, text.splitlines()))


def lines_on(*operators):
    return lines_in(drawn(operators))
