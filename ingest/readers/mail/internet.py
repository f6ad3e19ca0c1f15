"""One message in the internet's format, as in an .eml file."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import replace
from email import message_from_bytes, policy
from email.message import Message
from mimetypes import guess_extension

from ingest.document import Document, Place, Section
from ingest.readers import html
from ingest.readers.layout.members import Member, as_attachments, ocr_member, with_members
from ingest.readers.source import Source
from ingest.text.decoding import decode

HEADERS = ("Subject", "From", "To", "Cc", "Date")
MAX_LOGO_BYTES = 40_000

_ENCODING = "Content-Transfer-Encoding"
_MEANINGFUL_MARKUP = re.compile(rb"<(?:su[pb]|s|del|strike|th)[ >]|line-through", re.IGNORECASE)
_UNWANTED = re.compile(r"signature|delivery-status|text/css|font")


def read(source: Source) -> Document:
    message = _parse(source)
    headers = {name: _header(message, name) for name in HEADERS}
    bodies = [_body(part) for part in _leaves(message) if _is_body(part)]
    return with_members(_letter(headers, bodies), _attachments(message, source))


def run_ocr(source: Source, place: Place) -> str:
    return ocr_member(_attachments(_parse(source), source), place)


def members(source: Source, label: str) -> list[Member]:
    return _attachments(_parse(source), source)


def _letter(headers: dict[str, str], bodies: list[list[Section]]) -> Document:
    """The headers stay with the first words, so that a passage says who wrote it and when."""
    top = "".join(f"{name}: {value}\n" for name, value in headers.items() if value) + "\n"
    sections = [section for body in bodies for section in body]
    if sections and sections[0].kind == "prose":
        top += sections.pop(0).text
    subject = headers["Subject"]
    above = (subject,) if subject else ()
    placed = [
        replace(s, place=replace(s.place, headings=(*above, *s.place.headings)))
        for s in (Section(top.lstrip()), *sections)
    ]
    return Document(placed, subject)


def _parse(source: Source) -> Message:
    data = source.data()
    if b"\0" in data[:8] or data.startswith(codecs.BOM_UTF8):  # Saved again by a text editor.
        data = decode(data).encode()
    # The default policy parses every header in full, which takes five times as long.
    return message_from_bytes(data.lstrip(), policy=policy.compat32)


def _header(message: Message, name: str) -> str:
    values = (value for key, value in message.raw_items() if key.lower() == name.lower())
    return ", ".join(map(_decoded_words, values))


def _decoded_words(value: str) -> str:
    value = " ".join(decode(value.encode(errors="surrogateescape")).split())
    return str(policy.default.header_factory("subject", value)) if "=?" in value else value


def _leaves(part: Message) -> Iterator[Message]:
    """Of alternatives, the plain one, unless it is a stub or has lost what the markup meant."""
    children = part.get_payload()
    if part.get_content_maintype() != "multipart" or not isinstance(children, list):
        yield part
        return
    branches = [list(_leaves(child)) for child in children if isinstance(child, Message)]
    if part.get_content_subtype() == "alternative":
        texts = [[leaf for leaf in branch if _is_body(leaf)] for branch in branches]
        lengths = [sum(len(s.text) for leaf in text for s in _body(leaf)) for text in texts]
        enough = max(lengths, default=0) * 0.7
        sized = list(zip(texts, lengths, strict=True))
        rich = [text for text, size in sized if size and any(map(_needs_its_markup, text))]
        yield from next(iter(rich or [text for text, size in sized if size >= enough]), ())
        branches = [[leaf for leaf in branch if not _is_body(leaf)] for branch in branches]
    for branch in branches:
        yield from branch


def _needs_its_markup(part: Message) -> bool:
    """Plain text gives struck words as if in force, 10⁶ as 106, and a table without its cells."""
    return part.get_content_subtype() == "html" and bool(_MEANINGFUL_MARKUP.search(_content(part)))


def _is_body(part: Message) -> bool:
    is_text = part.get_content_type() in ("text/plain", "text/html")
    is_torn = part.get_content_maintype() == "multipart"  # Its boundary was never found.
    is_file = part.get_content_disposition() == "attachment" or part.get_filename()
    return (is_text or is_torn) and not is_file


def _body(part: Message) -> list[Section]:
    text = decode(_content(part), declared=part.get_content_charset())
    if part.get_content_subtype() == "html":
        return html.parse(text).sections
    if str(part.get_param("format")).lower() == "flowed":
        text = re.sub(r"(?<!^--) \n(?![>\n])", " ", text, flags=re.MULTILINE)
    return [Section(text.strip() + "\n")]


def _content(part: Message) -> bytes:
    if encoding := part[_ENCODING]:  # With a space after its name, base64 would stay encoded.
        part.replace_header(_ENCODING, str(encoding).strip())
    payload = part.get_payload() if part.is_multipart() else part.get_payload(decode=True)
    if isinstance(payload, list):
        return b"".join(inner.as_bytes() for inner in payload if isinstance(inner, Message))
    return payload if isinstance(payload, bytes) else b""


def _attachments(message: Message, source: Source) -> list[Member]:
    found = []
    for part in _leaves(message):
        kind = part.get_content_type()
        if _is_body(part) or _UNWANTED.search(kind):
            continue
        data = _content(part)
        is_inline = part.get_content_disposition() != "attachment"
        if is_inline and kind.startswith("image/") and len(data) < MAX_LOGO_BYTES:
            continue
        name = part.get_filename() or "unnamed"
        name = _decoded_words(name) if "=?" in name else name
        if kind == "message/rfc822" and not name.endswith(".eml"):
            name += ".eml"
        found.append(
            source.inner(name if "." in name else name + (guess_extension(kind) or ""), data)
        )
    return as_attachments(found)
