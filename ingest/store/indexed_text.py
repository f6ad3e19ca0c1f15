"""What a passage is indexed as: its own words, with what a reader would know from around it."""

from ingest.document import DocumentIdentity
from ingest.store.catalog.stored_passage import StoredPassage


def context_of(passage: StoredPassage) -> str:
    """The title and the headings above the passage."""
    place = passage.section_place
    labels = dict.fromkeys(filter(None, [passage.title, place.sheet, *place.headings]))
    return " - ".join(labels)


def searched_context(passage: StoredPassage, identity: DocumentIdentity) -> str:
    """For keywords, also what its page and document are. Front matter is found only by this."""
    context = context_of(passage)
    title = "" if identity.title in context else identity.title
    lead = passage.lead if passage.section_place.page and passage.lead not in context else ""
    return " ".join([context, lead, title, *identity.authors, *identity.tags, identity.date[:4]])


def without_table_figures(text: str) -> str:
    """Rows of figures are most of a report's tokens, and mean little to a model that reads prose.

    Keyword search still finds them.
    """
    lines = []
    for line in text.split("\n"):
        words = line.split()
        kept = [word for word in words if any(map(str.isalpha, word))]
        is_row = len(words) - len(kept) >= 2 and not any(map(str.isalpha, "".join(words[-2:])))
        lines.append(" ".join(kept) if is_row else line)
    return "\n".join(filter(None, lines)) or text


def embedded_text(passage: StoredPassage) -> str:
    """The file's name is left out, so that a move or a copy embeds nothing."""
    lead = passage.lead if passage.line else ""
    parts = [context_of(passage), lead, without_table_figures(passage.text)]
    return " ".join(" ".join(parts).split())
