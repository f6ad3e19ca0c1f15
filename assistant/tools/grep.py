"""Count the matching lines of whole documents, and give the first of them as passages."""

from collections import Counter
from collections.abc import Iterator

from assistant.tools.excerpts import body, excerpts
from assistant.tools.line_search import LONGEST_HIT, LineSearch, lines_around
from assistant.tools.paging import Part
from assistant.tools.prefilter import Span
from assistant.tools.visible_documents import VisibleDocuments, short_names
from ingest import Passage, RunningText, Section

MOST_MATCHES = 200
MOST_CONTEXT = 20
_FILES_COUNTED = 30
_BYTES_PER_CHARACTER = 3


def grep(
    visible: VisibleDocuments, file: str | None, search: LineSearch, context: int
) -> list[Part]:
    counts: Counter[str] = Counter()
    hits: list[Passage] = []
    for source, text in visible.running_texts(file):
        count, matches = search.search(text.data)
        counts[source] += count
        hits += _passages(source, text, matches, min(max(context, 0), MOST_CONTEXT))
    return [_tally(+counts), *(hits and visible.marked(hits))]


def _passages(
    source: str, text: RunningText, matches: list[Span], context: int
) -> Iterator[Passage]:
    """A match that the context of the one before has shown is not given again."""
    reach = LONGEST_HIT * (2 * context + 1) * _BYTES_PER_CHARACTER
    shown_to = -1
    for first, last in matches:
        if last < shown_to:
            continue
        section, at = text.around(first, reach)
        if at < len(section.header):
            section = Section(section.header, section.place)
        else:
            at -= len(section.header)
        words = body(section)
        start, end = lines_around(words, (at, at + len(text.data[first:last].decode())), context)
        shown_to = first + len(words[at:end].encode()) + 1
        yield from excerpts(source, section, [(start, end)])


def _tally(counts: Counter[str]) -> str:
    if not counts:
        return "No line matches."
    total = counts.total()
    shown = f" The first {MOST_MATCHES} follow." if total > MOST_MATCHES else ""
    most = dict(counts.most_common(_FILES_COUNTED))
    files = [f"{name}: {most[source]}" for source, name in short_names(list(most)).items()]
    return "\n".join([f"Matching lines: {total}. Files: {len(counts)}.{shown}", *files])
