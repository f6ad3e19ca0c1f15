"""The keyword index: tantivy, kept in step with the catalog."""

import shutil
import threading
from collections import Counter
from collections.abc import Iterable, Sequence
from contextlib import suppress
from functools import cache, lru_cache
from itertools import chain

import tantivy
from tantivy import Query

from ingest.errors import IbidError
from ingest.store.catalog import Catalog
from ingest.store.catalog.identities import Parts, identity_of
from ingest.store.indexed_text import searched_context
from ingest.store.seal import Seal
from ingest.system.locks import file_lock
from ingest.text.file_names import NAMED_COPIES, name_of, names_of
from ingest.text.terms import NAME_LANGUAGE, analyzer, dotted_terms, normalised, spaced

LAYOUT = 9
"""Raise it when terms or fields change, and existing indexes are rebuilt."""
_ANALYZER = "english"
"""The name under which the schema knows it, whichever language it is for."""
_SAMPLED_PASSAGES = 50
_WRITER_BYTES = 48_000_000
_PASSAGES_FOR_TWO_THREADS = 20_000
"""One thread takes twice as long to index passages as Python takes to hand them over."""
# Deleted passages skew word frequencies, so an index is rebuilt when that is cheap or due.
_ALWAYS_REBUILT_BELOW = 1000
_MOST_DELETED = 0.1

_Values = tuple[str | tantivy.PreTokenizedString, str]


@cache
def schema() -> tantivy.Schema:
    builder = tantivy.SchemaBuilder()
    builder.add_unsigned_field("id", indexed=True, fast=True)
    builder.add_unsigned_field("content", indexed=True, fast=True)
    builder.add_unsigned_field("section", indexed=True, fast=True)
    builder.add_unsigned_field("page", indexed=True, fast=True)
    builder.add_text_field("text", tokenizer_name=_ANALYZER)
    builder.add_text_field("context", tokenizer_name=_ANALYZER, index_option="freq")
    builder.add_text_field("name", index_option="basic")
    return builder.build()


class KeywordIndex:
    def __init__(self, catalog: Catalog) -> None:
        self._catalog = catalog
        self._folder = catalog.folder / "keywords"
        self._seal = Seal(self._folder, "[!.s]*")
        self._lock = threading.RLock()
        self._position = -1
        self._searcher: tantivy.Searcher | None = None

    def searcher(self) -> tantivy.Searcher:
        with self._lock:
            self.catch_up()
            assert self._searcher
            return self._searcher

    def catch_up(self, *, rebuild: bool = False) -> bool:
        """Bring the index in sync with the catalog. True if it was built from nothing."""
        with self._lock:
            if not rebuild and self._searcher and not self._changes_after(self._position):
                return False
            with file_lock(self._catalog.folder / "keywords.lock"):
                with suppress(ValueError, OSError):
                    return self._update(rebuild)
                try:
                    return self._update(rebuild=True)
                except (ValueError, OSError) as error:
                    raise IbidError(
                        f"The keyword index in {self._folder} could not be written ({error}). "
                        "Nothing is lost: check that the disk has space, and try again."
                    ) from error

    def _changes_after(self, position: int) -> list[tuple[int, int]]:
        return self._catalog.texts.changes_after(position)

    def _update(self, rebuild: bool) -> bool:
        state = {} if rebuild else self._seal.state()
        fresh = (state.get("catalog"), state.get("layout")) != (self._catalog.id, LAYOUT)
        if fresh:
            self._searcher = None
            shutil.rmtree(self._folder, ignore_errors=True)
            self._folder.mkdir(exist_ok=True)
            state = {"catalog": self._catalog.id, "layout": LAYOUT, "position": 0, "written": 0}
        index = tantivy.Index(schema(), str(self._folder), reuse=not fresh)
        index.config_reader("manual")
        if (changes := self._changes_after(state["position"])) or fresh:
            self._seal.open()
            state["written"] += self._write(index, [content for _, content in changes], fresh)
            state["position"] = changes[-1][0] if changes else 0
            index.reload()
            live = index.searcher().num_docs
            deleted = state["written"] - live
            if deleted and (live < _ALWAYS_REBUILT_BELOW or deleted > live * _MOST_DELETED):
                self._update(rebuild=True)
                return fresh
            self._seal.close(state)
        self._position, self._searcher = state["position"], index.searcher()
        return fresh

    def _write(self, index: tantivy.Index, contents: Sequence[int], fresh: bool) -> int:
        spans = self._catalog.texts.spans(contents)
        native = self._commonest_language(spans.values())
        index.register_tokenizer(_ANALYZER, analyzer(native, is_spaced=True))
        threads = 1 if sum(map(len, spans.values())) < _PASSAGES_FOR_TWO_THREADS else 2
        writer = index.writer(_WRITER_BYTES * threads, threads)
        written = 0
        try:
            if not fresh:
                stale = Query.term_set_query(schema(), "content", contents)
                writer.delete_documents_by_query(stale)
            for content, paths in self._catalog.files.paths_of(contents).items():
                parts = self._catalog.identities.of([content])[content]
                for document in self._documents(spans.get(content, range(0)), paths, parts, native):
                    writer.add_document(document)
                    written += 1
            writer.commit()
        finally:
            writer.wait_merging_threads()
        return written

    def _commonest_language(self, spans: Iterable[range]) -> str:
        """A field has one analyzer at a time, which is twice as quick as tokens passed in to it."""
        numbers = list(chain.from_iterable(spans))
        sample = self._catalog.texts.passages(numbers[:: len(numbers) // _SAMPLED_PASSAGES + 1])
        # Arabic's stemmer would change the digits of dotted numbers, which pass through it too.
        counts = Counter(passage.language for passage in sample if passage.language != "arabic")
        return max(counts, key=counts.__getitem__, default="english")

    def _documents(
        self, span: range, paths: list[str], parts: Parts, native: str
    ) -> Iterable[tantivy.Document]:
        names = " ".join(dict.fromkeys(map(name_of, paths[:NAMED_COPIES])))
        for passage in self._catalog.texts.passages_in(span):
            document, language = tantivy.Document(), passage.language
            document.add_unsigned("id", passage.id)
            document.add_unsigned("content", passage.content)
            document.add_unsigned("section", passage.section)
            document.add_unsigned("page", passage.page_key)
            _add(document, "text", _values(passage.text, language, native))
            context = searched_context(passage, identity_of(parts, passage.section_place.part))
            _add(document, "context", _label_values(f"{names} {context}", language, native))
            if passage.id == span.start:
                own = parts[""]
                called = [*names_of(paths, own.title), *own.authors, own.date[:4]]
                name = analyzer(NAME_LANGUAGE).pre_tokenize(normalised(" ".join(called)))
                document.add_pre_tokenized_text("name", name)
            yield document


def _values(text: str, language: str, native: str) -> _Values:
    """What a field is given for a text: its words, and its dotted numbers."""
    text = normalised(text)
    words, numbers = spaced(text), " ".join(dotted_terms(text))
    if language == native:
        return words, numbers
    return analyzer(language, is_spaced=True).pre_tokenize(words), numbers


_label_values = lru_cache(maxsize=16)(_values)
"""The passages of a section share their labels."""


def _add(document: tantivy.Document, field: str, values: _Values) -> None:
    words, numbers = values
    if isinstance(words, str):
        document.add_text(field, words)
    else:
        document.add_pre_tokenized_text(field, words)
    if numbers:
        document.add_text(field, numbers)
