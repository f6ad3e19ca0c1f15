"""One of the two documents, as a row of words and signs with its layout set aside."""

import unicodedata
from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from functools import lru_cache
from itertools import pairwise
from statistics import median

import regex

from assistant.jobs.compare.layout.contents import find_contents
from assistant.jobs.compare.layout.flat_text import FlatText, LayoutSpan, Line
from assistant.jobs.compare.layout.markup import find_markup
from assistant.jobs.compare.layout.numbering import find_labels
from assistant.jobs.compare.layout.page_margins import find_margins
from assistant.jobs.compare.layout.references import Reference, find_references
from ingest.text.secrets import BLANKED

SHORT_LINE = 25
FULL_LINE = 50
"""In bytes, which makes up for the width of Chinese signs."""

_UNSPACED = r"\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}"
UNSPACED = regex.compile(f"[{_UNSPACED}]")
_TOKEN = regex.compile(
    rf"(?V1)[a-zA-Z]++(?![\p{{L}}\p{{M}}])|[[\p{{L}}\p{{M}}]--[{_UNSPACED}]]++|\d++(?:[.,]\d++)*+"
    rf"|{regex.escape(BLANKED)}|\.\.\.|---?|\S\p{{M}}*+"
)
_LIST_ITEM = regex.compile(r"[^,]+|,")
"""In code, a comma between figures parts two of them."""
# A splitter that follows quotation marks would cut the same words differently after an edit.
_SENTENCE_END = regex.compile(
    r"[.!?](?<!\b\p{Lu}\p{Ll}{0,2}\.|\.\p{L}\.)[\"'”’)\]]*+(?=[^\S\v]++[^\p{Ll}\d\s])"
    r"|[。！？؟।][”」）]*+"
)
_TYPEWRITTEN = str.maketrans("“”„‟«»‘’‚‛‹›ʼ‐‑‒–—―−", "\"\"\"\"\"\"'''''''-------")


class Version:
    """Tokens are numbered from 0. A unit is a sentence, a row, a heading or a line of code."""

    def __init__(self, flat: FlatText, other: FlatText) -> None:
        self.flat = flat
        found = [*find_margins(flat, other), *find_contents(flat)]
        found += find_markup(flat, same_format=flat.file.readers == other.file.readers)
        unmarked = _blanked(flat.plain, found)
        references = find_references(unmarked)
        self.labels = find_labels(flat, unmarked, references)
        labels = [label.layout_span for label in self.labels]
        wording = _blanked(unmarked, labels)

        self.keys: list[str] = []
        self.starts, self.ends = array("q"), array("q")
        self.references: dict[int, Reference] = {}
        """All the numbers of one are a single token."""
        self._tokenize(wording, references)
        self.layout_spans: dict[int, list[LayoutSpan]] = {}
        """Under the token that follows them."""
        for layout_span in _outermost([*found, *labels]):
            self.layout_spans.setdefault(self.token_at(layout_span.start), []).append(layout_span)
        self.unit_starts = {0, len(self), *self._unit_starts(wording)}
        self.bounds = sorted(self.unit_starts)

    def __len__(self) -> int:
        return len(self.keys)

    def token_at(self, offset: int) -> int:
        """The first that starts there or later."""
        return bisect_left(self.starts, offset)

    def unit_of(self, token: int) -> int:
        return bisect_right(self.bounds, token) - 1

    def line_of(self, token: int) -> Line:
        return self.flat.line_at(self.starts[token])

    def written(self, token: int) -> str:
        return self.flat.text[self.starts[token] : self.ends[token]]

    def space_start(self, token: int) -> int:
        """Where the space before a token begins, on its own line."""
        return max(self.line_of(token).start, self.ends[token - 1] if token else 0)

    def opening(self, token: int) -> LayoutSpan | None:
        """The number or bullet before a token."""
        layout_spans = self.layout_spans.get(token, ())
        return next((each for each in layout_spans if each.kind in ("item", "note")), None)

    def _tokenize(self, wording: str, references: list[Reference]) -> None:
        done = 0
        for reference in [*references, None]:
            if reference and wording[reference.start].isspace():
                continue  # It proved to be a heading.
            for found in _TOKEN.finditer(wording, done, reference.start if reference else None):
                if "," in found[0][1:] and self.flat.line_at(found.start()).section.kind == "code":
                    for each in _LIST_ITEM.finditer(wording, *found.span()):
                        self._add(each[0], *each.span())
                else:
                    self._add(_key(found[0]), *found.span())
            if reference:
                self.references[len(self)] = reference
                done = reference.end
                self._add(" ".join(keys_of(wording[reference.start : done])), reference.start, done)

    def _add(self, key: str, start: int, end: int) -> None:
        self.keys.append(key)
        self.starts.append(start)
        self.ends.append(end)

    def _unit_starts(self, wording: str) -> Iterator[int]:
        yield from filter(self.opening, self.layout_spans)
        flat = self.flat
        for found in _SENTENCE_END.finditer(wording):
            line = flat.line_at(found.start())
            if not line.table and line.section.kind != "code":
                yield self.token_at(found.end())
        filled = [line for line in flat.lines if wording[line.start : line.end].strip()]
        # Lines that a small letter follows were wrapped, and show how narrow the text is.
        widths = [len(a.text.encode()) for a, b in pairwise(filled) if b.text[0].islower()]
        full = min(FULL_LINE, 0.7 * median(widths)) if len(widths) > len(filled) / 5 else FULL_LINE
        for before, line in pairwise(filled):
            if not self._is_wrapped(before, line, token := self.token_at(line.start), full):
                yield token

    def _is_wrapped(self, before: Line, line: Line, token: int, full: float) -> bool:
        if before.table or line.table or line.section.kind == "code" or token == len(self):
            return False
        is_parted = line.start > before.end + 1
        is_new_page = (
            before.section.place.page != line.section.place.page or token in self.layout_spans
        )
        length, last = len(before.text.encode()), self.keys[token - 1][-1]
        if self.keys[token][0].islower():
            return last == "-" or (length > SHORT_LINE and (not is_parted or last not in ".:"))
        is_open = last.isalpha() or last in ",、-"
        return is_open and length > max(full, SHORT_LINE) and (is_new_page or not is_parted)


def keys_of(text: str) -> list[str]:
    return [_key(token) for token in _TOKEN.findall(text)]


@lru_cache(2**16)
def _key(token: str) -> str:
    """One spelling for typographic variants. Raised and lowered signs keep their meaning."""
    if token in ("--", "---"):
        return "-"
    if token.isascii() or any(unicodedata.decomposition(c).startswith("<su") for c in token):
        return token
    return unicodedata.normalize("NFKC", token.translate(_TYPEWRITTEN))


def _outermost(layout_spans: Iterable[LayoutSpan]) -> Iterator[LayoutSpan]:
    done = 0
    for layout_span in sorted(layout_spans, key=lambda each: (each.start, -each.end)):
        if layout_span.end > max(done, layout_span.start):
            yield layout_span._replace(start=max(layout_span.start, done))
            done = layout_span.end


def _blanked(text: str, layout_spans: Iterable[LayoutSpan]) -> str:
    pieces: list[str] = []
    done = 0
    for layout_span in _outermost(layout_spans):
        pieces += text[done : layout_span.start], " " * (layout_span.end - layout_span.start)
        done = layout_span.end
    return "".join([*pieces, text[done:]])
