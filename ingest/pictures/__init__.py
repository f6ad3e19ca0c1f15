"""Pictures of the pages of PDFs and of image files, which are drawn in a child process."""

import os
from collections.abc import Callable, Sequence
from typing import Any

from ingest.collection import Collection
from ingest.document import Place, Section
from ingest.limits import READER_MEMORY_BYTES
from ingest.pictures.page_picture import (
    SECRET,
    Framing,
    NoPicture,
    NotAPage,
    PagePicture,
    Quotation,
)
from ingest.system.worker import Worker, WorkerDied
from ingest.text.secrets import BLANKED

__all__ = ["Framing", "NoPicture", "NotAPage", "PagePicture", "Quotation", "StoredPage"]

DRAWING_SECONDS = 60

_worker = Worker()


class StoredPage:
    """A page of a file in a collection. It is drawn only as it was read, and with no secret."""

    def __init__(self, collection: Collection, source: str, place: Place) -> None:
        self._collection = collection
        self._source = source
        self._place = Place(page=place.page, part=place.part)
        self.sections: list[Section] = [
            section for section in collection.sections(source) if self._is_at(section.place)
        ]

    def for_model(self) -> PagePicture:
        """The whole page, at a size that every model takes."""
        from ingest.pictures.drawing import draw_for_model

        return self._draw(draw_for_model)

    def marked(
        self, quotation: Quotation, framing: Framing, further: Sequence[Quotation] = ()
    ) -> PagePicture:
        """The page with the quoted words highlighted, if they can be found on it."""
        from ingest.pictures.drawing import draw_marked

        return self._draw(draw_marked, [quotation, *further], framing)

    def _draw(self, draw: Callable[..., PagePicture], *arguments: Any) -> PagePicture:
        if any(BLANKED in section.text for section in self.sections):
            raise NoPicture(SECRET)
        if not os.path.isfile(self._source):
            raise NoPicture("the file is out of reach")
        arguments = (self._source, self._place, self._is_unread(), *arguments)
        try:
            picture = _worker.call(
                draw, *arguments, timeout=DRAWING_SECONDS, memory=READER_MEMORY_BYTES
            )
        except NoPicture:
            raise
        except WorkerDied as error:
            raise NoPicture(f"drawing it {error}") from None
        except Exception as error:  # Parsers raise all sorts of things on bad input.
            raise NoPicture(f"it could not be drawn ({error})") from None
        # Asked last, since only the text that was read has been searched for secrets.
        if self._collection.stale([self._source]):
            raise NoPicture("the file has changed since it was read")
        return picture

    def _is_unread(self) -> bool:
        """Whether it may show words that OCR has not yet searched for secrets."""
        if not self.sections:
            return True
        view = self._collection.view(self._collection.scope(self._source))
        return any(self._is_at(scan.place) for scan in view.awaiting_ocr())

    def _is_at(self, place: Place) -> bool:
        """An image file's one page has no number."""
        return (place.part, place.page or 1) == (self._place.part, self._place.page or 1)
