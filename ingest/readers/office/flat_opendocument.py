"""OpenDocument saved as one XML file, which holds what the usual zip archive spreads over two."""

import io
import re
from dataclasses import replace
from zipfile import ZipFile

from ingest.document import Document
from ingest.readers import read_source
from ingest.readers.source import Source

_KINDS = {"fodt": "text", "fods": "spreadsheet", "fodp": "presentation"}
_PICTURE = re.compile(rb"<office:binary-data>[^<]*+</office:binary-data>")


def read(source: Source) -> Document:
    content = _PICTURE.sub(b"", source.data())
    styles, body, _ = content.partition(b"<office:body>")
    packed = io.BytesIO()
    with ZipFile(packed, "w") as package:
        kind = _KINDS[source.extension]
        package.writestr("mimetype", f"application/vnd.oasis.opendocument.{kind}")
        package.writestr("content.xml", content)
        if body:
            package.writestr("styles.xml", styles + b"</office:document>")
    return read_source(replace(source, content=packed.getvalue()))
