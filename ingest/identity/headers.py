"""The labelled lines at the top of a message, a memo or a note, as in "From: Ines Ortiz"."""

import re
from email.utils import parsedate

from ingest.document import DocumentIdentity
from ingest.text.metadata import field_named, identity_from

FIRST_LINES = 10
_LABELLED = re.compile(r"[\s*_|-]{0,6}([^\W\d][\w ]{1,20}?)[*_]{0,2} ?:[*_|\s]+(\S.*)")


def header_fields(opening: str) -> DocumentIdentity:
    fields: dict[str, list[str]] = {}
    for line in [line for line in opening.split("\n") if line.strip()][:FIRST_LINES]:
        if (match := _LABELLED.match(line)) and (name := field_named(match[1])):
            value = match[2].strip(" *_|")
            if name == "date" and (sent := parsedate(value)):
                value = "{:04}-{:02}-{:02}".format(*sent[:3])
            fields.setdefault(name, [value])
        elif len(line) > 200 and not match:
            break  # The text has begun.
    return identity_from(fields)
