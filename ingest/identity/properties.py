"""The author, date and keywords that the program which saved a file recorded in it."""

import re
from collections.abc import Collection
from contextlib import closing, suppress
from pathlib import Path

from ingest.document import DocumentIdentity
from ingest.text.metadata import identity_from

MOST_BYTES = 200_000
_PACKAGED = ("docProps/core.xml", "meta.xml")
_ELEMENTS = {
    "authors": "initial-creator|creator",
    "date": "modified|date",
    "tags": "keywords?",
}
_FOR_MACHINES = re.compile(r"\d-\w|.{100}")
"""Keywords that are a record's number, or bait for a search engine."""
_NOBODY = re.compile(
    r"(?:\w+ )*(?:user|admin(?:istrator)?|owner|author|unknown|anonymous)|[a-z\d_.-]+", re.I
)


def recorded_properties(path: Path, readers: Collection[str]) -> DocumentIdentity:
    fields: dict[str, list[str]] = {}
    with suppress(Exception):  # The text has been read, and damaged properties must not cost it.
        if any(reader.startswith("office.") for reader in readers):
            fields = _of_package(path)
        elif "pdf" in readers:
            fields = _of_pdf(path)
    # A single word is an account's name, or that of a program.
    fields["authors"] = [each for each in fields.get("authors", ()) if not _NOBODY.fullmatch(each)]
    return identity_from(fields)


def _of_package(path: Path) -> dict[str, list[str]]:
    from html import unescape
    from zipfile import ZipFile

    with ZipFile(path) as package:
        name = next(name for name in _PACKAGED if name in package.namelist())
        with package.open(name) as file:
            xml = file.read(MOST_BYTES).decode(errors="replace")
    return {
        field: [unescape(v) for v in re.findall(rf"<\w+:(?:{names})(?: [^<>]*)?>([^<]+)<", xml)]
        for field, names in _ELEMENTS.items()
    }


def _of_pdf(path: Path) -> dict[str, list[str]]:
    import pypdfium2 as pdfium

    with closing(pdfium.PdfDocument(path)) as pdf:
        created = re.match(r"(?:D:)?(\d{4})(\d\d)(\d\d)", pdf.get_metadata_value("CreationDate"))
        keywords = pdf.get_metadata_value("Keywords")
        return {
            "authors": pdf.get_metadata_value("Author").split(";"),
            "date": ["-".join(created.groups())] if created else [],
            "tags": [] if _FOR_MACHINES.search(keywords) else [keywords],
        }
