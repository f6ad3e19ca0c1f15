"""Outlook's .msg: a compound file with a stream for each property, laid down in [MS-OXMSG]."""

import struct
from collections.abc import Iterator
from dataclasses import replace
from datetime import UTC, datetime, timedelta
from email import policy
from email.headerregistry import HeaderRegistry, UnstructuredHeader
from email.message import EmailMessage
from email.utils import format_datetime

from compressed_rtf import decompress
from olefile import OleFileIO

from ingest.document import Document, Place
from ingest.readers import read_source
from ingest.readers.layout.members import Member
from ingest.readers.mail import internet
from ingest.readers.source import Source
from ingest.text.decoding import decode

_SUBJECT, _SENDER, _SENDER_ADDRESS, _TO, _CC = "0037", "0C1A", "0C1F", "0E04", "0E03"
_BODY, _HTML, _RTF = "1000", "1013", "1009"
_DATA, _SHORT_NAME, _LONG_NAME, _CONTENT_ID = "3701", "3704", "3707", "3712"
_SENT = struct.pack("<HH", 0x40, 0x39)
# Outlook keeps names where the internet keeps addresses, so no header is to be parsed as one.
_HEADERS = HeaderRegistry()
for _name in ("from", "to", "cc"):
    _HEADERS.map_to_type(_name, UnstructuredHeader)  # type: ignore[arg-type]
_POLICY = policy.default.clone(header_factory=_HEADERS)


def read(source: Source) -> Document:
    return internet.read(_as_internet_message(source))


def run_ocr(source: Source, place: Place) -> str:
    return internet.run_ocr(_as_internet_message(source), place)


def members(source: Source, label: str) -> list[Member]:
    return internet.members(_as_internet_message(source), label)


def _as_internet_message(source: Source) -> Source:
    with source.open() as file, OleFileIO(file) as compound:
        return replace(source, content=_Storage(source, compound, "").message().as_bytes())


class _Storage:
    def __init__(self, source: Source, compound: "OleFileIO[str]", path: str) -> None:
        self._source = source
        self._compound = compound
        self._path = path

    def message(self) -> EmailMessage:
        address = self._text(_SENDER_ADDRESS)
        senders = dict.fromkeys([self._text(_SENDER), address if "@" in address else ""])
        headers = {
            "Subject": self._text(_SUBJECT),
            "From": " ".join(senders),
            "To": self._text(_TO),
            "Cc": self._text(_CC),
            "Date": self._sent(),
        }
        message = EmailMessage(policy=_POLICY)
        for name, value in headers.items():
            message[name] = " ".join(value.split())
        plain, page = self._text(_BODY), self._text(_HTML)
        if not plain.strip() and not page and (rtf := self._bytes(_RTF)):
            body = read_source(self._source.inner("body.rtf", decompress(rtf)))
            plain = "\n".join(section.text for section in body.sections)
        message.set_content(plain)
        if page:
            message.add_alternative(page, "html")
        for attachment in self._attachments():
            attachment._attach_to(message)
        return message

    def _attachments(self) -> Iterator["_Storage"]:
        for number in range(2048):
            path = f"{self._path}__attach_version1.0_#{number:08X}"
            if not self._compound.exists(path):
                return
            yield _Storage(self._source, self._compound, f"{path}/")

    def _attach_to(self, message: EmailMessage) -> None:
        name = " ".join((self._text(_LONG_NAME) or self._text(_SHORT_NAME)).split())
        embedded = f"{self._path}__substg1.0_{_DATA}000D"
        if self._compound.exists(f"{embedded}/__properties_version1.0"):
            message.add_attachment(_Storage(self._source, self._compound, f"{embedded}/").message())
        elif self._text(_CONTENT_ID) and name.lower().endswith((".png", ".jpg", ".gif")):
            data = self._bytes(_DATA)
            message.add_attachment(data, "image", "png", disposition="inline", filename=name)
        else:
            message.add_attachment(self._bytes(_DATA), "application", "octet-stream", filename=name)

    def _stream(self, name: str) -> bytes:
        path = self._path + name
        return self._compound.openstream(path).read() if self._compound.exists(path) else b""

    def _bytes(self, key: str) -> bytes:
        return self._stream(f"__substg1.0_{key}0102")

    def _text(self, key: str) -> str:
        if wide := self._stream(f"__substg1.0_{key}001F"):
            return wide.decode("utf-16-le", "replace").rstrip("\0")
        narrow = self._stream(f"__substg1.0_{key}001E") or self._bytes(key)
        return decode(narrow.rstrip(b"\0"))

    def _sent(self) -> str:
        properties = self._stream("__properties_version1.0")
        for at in range(len(properties) % 16, len(properties), 16):
            if properties.startswith(_SENT, at):
                ticks = int.from_bytes(properties[at + 8 : at + 16], "little")
                return format_datetime(
                    datetime(1601, 1, 1, tzinfo=UTC) + timedelta(0, ticks // 1e7)
                )
        return ""
