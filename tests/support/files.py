import io
import struct
import zipfile
from pathlib import Path

from pypdf import PdfWriter
from pypdf.generic import DecodedStreamObject, DictionaryObject, NameObject

from ingest import readers

FILES = Path(__file__).parent / "samples"


def save(name, content):
    """In the test's own working folder."""
    path = Path(name).resolve()
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return path


def read(path):
    """All the parts of a file as one Document."""
    document = readers.read(path)
    for part in range(1, document.parts):
        later = readers.read(path, part)
        document.sections += later.sections
        document.scans += later.scans
    return document


def text_of(path):
    return "".join(section.text for section in read(path).sections)


def section_with(words, path):
    (found,) = [section for section in read(path).sections if words in section.text]
    return found


def zipped(entries):
    with zipfile.ZipFile(buffer := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return buffer.getvalue()


def stacked(lines, x=72, top=700):
    return [(x, top - 14 * number, line) for number, line in enumerate(lines)]


def pdf_writer(pages):
    """Each page is a list of (x, y, text), drawn in that order."""
    font = {"/Type": "/Font", "/Subtype": "/Type1", "/BaseFont": "/Helvetica"}
    font = DictionaryObject({NameObject(key): NameObject(value) for key, value in font.items()})
    fonts = DictionaryObject({NameObject("/F"): font})
    writer = PdfWriter()
    for pieces in pages:
        page = writer.add_blank_page(612, 792)
        page[NameObject("/Resources")] = DictionaryObject({NameObject("/Font"): fonts})
        content = DecodedStreamObject()
        drawn = (f"BT /F 11 Tf {x} {y} Td <{text.encode().hex()}> Tj ET" for x, y, text in pieces)
        content.set_data("\n".join(drawn).encode())
        page.replace_contents(content)
    return writer


def pdf_bytes(writer):
    writer.write(buffer := io.BytesIO())
    return buffer.getvalue()


def pdf(pages):
    return pdf_bytes(pdf_writer(pages))


def compound_file(tree):
    """[MS-CFB] from nested dicts of small streams, all of which go in the mini stream."""
    end, free = 0xFFFFFFFE, 0xFFFFFFFF
    entries, mini_table, mini = [["Root Entry", 5, free, free, 0, 0]], [], bytearray()

    def chain(table, count):
        start = len(table)
        table += [*range(start + 1, start + count), end]
        return start

    def add(children):
        sibling = free
        for name, content in children.items():
            if isinstance(content, dict):
                entry = [name, 1, sibling, add(content), 0, 0]
            else:
                count = len(content) // 64 + 1
                entry = [name, 2, sibling, free, chain(mini_table, count), len(content)]
                mini.extend(content.ljust(64 * count, b"\0"))
            sibling = len(entries)
            entries.append(entry)
        return sibling

    table, sectors = [0xFFFFFFFD], bytearray()

    def store(data):
        count = -(-len(data) // 512)
        sectors.extend(data.ljust(512 * count, b"\0"))
        return chain(table, count)

    def packed(numbers):
        return struct.pack("<128I", *numbers, *[free] * (128 - len(numbers)))

    entries[0][3:] = add(tree), store(mini), len(mini)
    mini_table_at = store(packed(mini_table))
    layout = struct.Struct("<64sHBB3I36xIQ")
    directory_at = store(
        b"".join(
            layout.pack(name.encode("utf-16-le"), 2 * len(name) + 2, kind, 1, free, *rest)
            for name, kind, *rest in entries
        )
    )
    header = bytes.fromhex("d0cf11e0a1b11ae1") + struct.pack("<16x5H10x", 62, 3, 0xFFFE, 9, 6)
    header += struct.pack("<8I", 1, directory_at, 0, 4096, mini_table_at, 1, end, 0)
    return (header + packed([0]))[:512] + packed(table) + sectors
