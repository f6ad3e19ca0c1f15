"""What passes to and from the process that draws pages."""

from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

from ingest.errors import IbidError

SECRET = "it holds a password or a key"


class NoPicture(IbidError):
    """A page cannot be shown. The message is the cause, without the file's name."""


class NotAPage(NoPicture):
    def __init__(self, cause: str = "it is neither a PDF nor an image") -> None:
        super().__init__(cause)


class Framing(Enum):
    PAGE = auto()
    """All of the page, for a screen."""
    EXCERPT = auto()
    """The lines around the marked words, in few bytes."""


class Quotation(NamedTuple):
    words: str
    before: str = ""
    after: str = ""
    """The text on either side, which tells apart the places that have the same words."""


@dataclass(frozen=True, slots=True)
class PagePicture:
    data: bytes
    media_type: str
    size: tuple[int, int]
    """In pixels."""
    number: int | None
    """None for an image file's only page."""
    pages: int
    """How many its file has."""
    is_marked: bool = False
