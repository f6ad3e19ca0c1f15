"""The part of its page that goes beside each citation in the HTML export."""

import time
from collections.abc import Sequence

from assistant.conversation.cited_pages import SourceLost, cited_page, may_be_page
from assistant.messages import Citation, Turn
from ingest import Collection, IbidError
from ingest.pictures import Framing, NotAPage, PagePicture

MOST_BYTES = 7_000_000
"""As text they take a third more, and the page is still small enough to mail."""
MOST_SECONDS = 120

Excerpt = PagePicture | str
"""A picture, or why there is none."""


def page_excerpts(turns: Sequence[Turn], collection: Collection) -> list[dict[int, Excerpt]]:
    """For each turn, by citation number. Within the limits, the latest turns come first."""
    room, deadline = MOST_BYTES, time.monotonic() + MOST_SECONDS
    excerpts: list[dict[int, Excerpt]] = [{} for _ in turns]
    for turn, found in zip(turns[::-1], excerpts[::-1], strict=True):
        for citation in (each for each in turn.citations if may_be_page(each.passage.place)):
            excerpt: Excerpt = "the export has reached its limit"
            if room > 0 and time.monotonic() < deadline:
                excerpt = _excerpt(citation, turn.created, collection)
            if isinstance(excerpt, PagePicture):
                room -= len(excerpt.data)
            if isinstance(excerpt, PagePicture) or citation.passage.place.page:
                found[citation.number] = excerpt
    return excerpts


def _excerpt(citation: Citation, cited_at: str, collection: Collection) -> Excerpt:
    """The page of a file that has changed is not what the answer rested on."""
    try:
        cited = cited_page(citation, cited_at, collection)
        return f"the file {cited.notice}" if cited.notice else cited.picture(Framing.EXCERPT)
    except SourceLost:
        return "the file has changed, has gone or is kept out"
    except NotAPage:
        return ""
    except IbidError as cause:  # The conversation is wanted even if its collection is damaged.
        return str(cause).removesuffix(".")
