"""Show a model a page of a PDF, or an image."""

from __future__ import annotations

from typing import TYPE_CHECKING

from assistant.errors import ToolError
from assistant.messages import Picture
from assistant.tools.excerpts import in_part
from assistant.tools.paging import Part
from assistant.tools.tool import tool
from assistant.tools.toolset import ToolSet
from assistant.tools.visible_documents import VisibleDocuments
from ingest import Place, Section
from ingest.system.paths import tail_of

if TYPE_CHECKING:
    from assistant.retrieval import CollectionRetriever

_PARTS_OFFERED = 10


class PageTools(ToolSet):
    """`view_page`, confined to the retriever's scope."""

    def __init__(self, retriever: CollectionRetriever) -> None:
        super().__init__(name="pages")
        self._visible = VisibleDocuments(retriever)

    @tool(timeout=180)
    def view_page(self, file: str, page: int = 1, part: str | None = None) -> list[Part]:
        """See a PDF's page or an image: for charts, photos and layout, which text leaves out.

        Args:
            part: An attachment or archived file, as it is cited.
        """
        from ingest.pictures import NoPicture, NotAPage, StoredPage

        source = self._visible.one(file)
        part = self._part_meant(source, part) if part and part.strip() else None
        view = self._visible.collection.view(self._visible.scope)
        try:
            if not view.shows(source, part):
                raise NoPicture("the user's filters leave it out")
            stored = StoredPage(self._visible.collection, source, Place(page=page, part=part))
            drawn = stored.for_model()
        except NoPicture as cause:
            parts = "Give `part` for a file within it. " * isinstance(cause, NotAPage)
            raise ToolError(
                f"Page {page} of {tail_of(source)} cannot be shown: {cause}. "
                f"{parts}read_document gives any text."
            ) from None
        labels = (section.place.page_label for section in stored.sections)
        picture = Picture(
            source,
            "",
            Place(page=drawn.number, part=part, page_label=next(labels, None)),
            data=drawn.data,
            media_type=drawn.media_type,
            pixels=drawn.size[0] * drawn.size[1],
        )
        about = f"That passage stands for the picture. Pages in this file: {drawn.pages}."
        return [*view.identified([picture]), about]

    def _part_meant(self, source: str, name: str) -> str:
        """Parts with no text are known by their identities."""
        view = self._visible.collection.view(self._visible.scope)
        known = [section.place.part for _, section in self._visible.sections([source])]
        labels = dict.fromkeys(filter(None, [*known, *view.identities(source)]))
        if name in labels:
            return name
        parts = in_part((Section("", Place(part=label)) for label in labels), name)
        meant = [str(section.place.part) for section in parts]
        if len(meant) > 1:
            raise ToolError(f"Name one part: {'; '.join(meant[:_PARTS_OFFERED])}")
        return meant[0]
