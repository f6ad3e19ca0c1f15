"""The documents that a scope sees in a collection, as the catalog and the disks stand now."""

from collections.abc import Iterable
from dataclasses import replace
from functools import cached_property
from itertools import groupby

from ingest.discovery.file_filter import FileFilter
from ingest.discovery.root import Presence, Root
from ingest.document import Passage
from ingest.reports import DocumentInfo, Problem
from ingest.scope import Scope
from ingest.store.catalog import Catalog
from ingest.store.catalog.identities import Parts, identity_of
from ingest.store.catalog.texts import ScannedPage
from ingest.store.filtering import Filtering
from ingest.system.paths import at_innermost, innermost, is_under
from ingest.text.file_names import dated_by_name

GONE = "was deleted or renamed, so it no longer answers"
OUT_OF_REACH = "is out of reach, so it answers with the text that it last had"


class View:
    """It remembers what it finds, so make a new one for each search or tool call.

    It looks at roots, not at each file. `Collection.refresh` does that for the files picked.
    """

    def __init__(self, catalog: Catalog, scope: Scope) -> None:
        self.scope = scope
        self._catalog = catalog
        self._roots = catalog.roots.by_path()
        self._presence = {path: root.presence for path, root in self._roots.items()}
        self._named = set(scope.paths)
        self._unread = catalog.files.unread()

    def sees(self, path: str) -> bool:
        """Whether a file or folder here lies in the scope."""
        return self.scope.holds(path) and self.admits(path)

    def admits(self, path: str) -> bool:
        """Whether the path was ingested, or is one-off and named for this scope."""
        root = self._root_of(path)
        if not root or self._presence[root.path] is Presence.GONE:
            return False
        return not root.one_off or is_under(innermost(path, self._named) or "", root.path)

    def answers(self, path: str) -> bool:
        """Whether it is seen, and its stored text is not known to be out of date."""
        record = self._unread.get(path)
        is_current = self.sees(path) and not (record and record.superseded)
        return is_current and (not self.scope.filters or path in self._filtering.files)

    def shows(self, path: str, part: str | None) -> bool:
        """Whether the filters let this part of a file through, such as a message of a mailbox."""
        return not self.scope.filters or self._filtering.shows(path, part)

    def identities(self, path: str, parts: Iterable[str] | None = None) -> Parts:
        """Of a file and of the parts named, or all, if the filters let them through."""
        record = self._catalog.files.get(path)
        if not (record and record.content):
            return {}
        found = self._catalog.identities.of([record.content], parts)[record.content]
        found[""] = dated_by_name(found[""], path)
        return {part: each for part, each in found.items() if self.shows(path, part)}

    def identified(self, passages: Iterable[Passage]) -> list[Passage]:
        """Each with its identity, and marked if its file is out of reach."""
        marked = []
        for source, group in groupby(passages, lambda passage: passage.source):
            run = list(group)
            parts = self.identities(source, {each.place.part or "" for each in run})
            is_away = self.is_out_of_reach(source)
            marked += [
                replace(each, identity=identity_of(parts, each.place.part), out_of_reach=is_away)
                for each in run
            ]
        return marked

    @cached_property
    def spans(self) -> dict[int, list[range]]:
        """For each content of which the filters let only some parts through, their passages."""
        return self._filtering.spans() if self.scope.filters else {}

    def has_lost(self, path: str) -> bool:
        """Whether a file that it followed has been deleted or renamed, or is now kept out."""
        root = self._root_of(path)
        return bool(root and root.presence_of(path) is Presence.GONE) or self.keeps_out(path)

    def is_out_of_reach(self, path: str) -> bool:
        root = self._root_of(path)
        return path in self._unread or bool(
            root and root.presence_of(path) is Presence.OUT_OF_REACH
        )

    def keeps_out(self, path: str) -> bool:
        """Whether the user has removed or excluded the path, and not named it for this scope."""
        if not self._filter.why_kept_out(path):
            return False
        root = self._root_of(path)
        return not (root and self.admits(path)) or bool(self._filter.why_not_kept(root, path))

    @cached_property
    def contents(self) -> set[int] | None:
        """The contents that may answer; None if all may."""
        if self.scope.filters:
            return {c for path, c in self._filtering.files.items() if self.answers(path)}
        files, bounds = self._catalog.files, self.scope.bounds
        doubtful = files.contents_under(self._in_doubt)
        inside = None
        if bounds is not None and not any(map(files.all_under, bounds)):
            inside = files.contents_under(bounds)
            doubtful &= inside
        copies = files.paths_of(doubtful).items()
        hidden = {content for content, paths in copies if not any(map(self.answers, paths))}
        if inside is None:
            return files.all_contents() - hidden if hidden else None
        return inside - hidden

    def is_empty(self) -> bool:
        return self.contents == set() or not self._catalog.files.any_document()

    def count_passages(self) -> int:
        texts = self._catalog.texts
        if self.contents is None:
            return texts.count()
        return sum(map(len, texts.spans(self.contents).values()))

    def awaiting_vectors(self) -> list[int]:
        vectors = self._catalog.vectors
        if not vectors.count_awaited() or self.contents is None:
            return vectors.awaited()
        return vectors.awaited(self._catalog.texts.spans(self.contents).values())

    def awaiting_ocr(self) -> list[ScannedPage]:
        scans = self._catalog.texts.awaiting_ocr()
        return [scan for scan in scans if self.contents is None or scan.content in self.contents]

    def without_text(self) -> list[Problem]:
        return [each for each in self._catalog.texts.without_text() if self.sees(each.source)]

    def totals(self) -> tuple[int, int]:
        """How many documents there are, and their pages."""
        if self.scope.bounds is None and not (self._in_doubt or self.scope.filters):
            return self._catalog.files.totals()
        documents = self.documents()
        return len(documents), sum(document.pages for document in documents)

    def documents(self) -> list[DocumentInfo]:
        if self.scope.bounds == ():
            return []
        found = self._catalog.files.documents(self.scope.bounds or ())
        found = [document for document in found if self.answers(document.source)]
        # SQL takes a file's tables whole, so it gets none of a file that is partly hidden.
        partial = self._filtering.partial if self.scope.filters else {}
        return [replace(d, has_tables=False) if d.source in partial else d for d in found]

    def failures(self) -> list[Problem]:
        return [
            Problem(path, str(record.problem))
            for path, record in self._unread.items()
            if not record.skipped and self.sees(path)
        ]

    def missing(self) -> list[Problem]:
        """The followed paths in scope that are not there, and that have files in the catalog."""
        missing = []
        for path, root in self._roots.items():
            is_wanted = not root.one_off or innermost(path, self._named)
            touches = self.scope.holds(path) or any(
                is_under(p, path) for p in self.scope.bounds or ()
            )
            if not (is_wanted and touches):
                continue
            if self._presence[path] is Presence.HERE:
                missing += [Problem(each, OUT_OF_REACH) for each in root.unmounted()]
            else:
                is_gone = self._presence[path] is Presence.GONE
                missing.append(Problem(path, GONE if is_gone else OUT_OF_REACH))
        return [each for each in missing if self._catalog.files.contents_under([each.source])]

    @cached_property
    def _in_doubt(self) -> list[str]:
        """The paths under which a file may be hidden even from a scope that holds it."""
        gone = [path for path, presence in self._presence.items() if presence is Presence.GONE]
        one_off = [path for path, root in self._roots.items() if root.one_off]
        return gone + one_off + [path for path, each in self._unread.items() if each.superseded]

    @cached_property
    def _filtering(self) -> Filtering:
        return Filtering(self._catalog, self.scope)

    @cached_property
    def _filter(self) -> FileFilter:
        return FileFilter(self._catalog.roots.rules())

    def _root_of(self, path: str) -> Root | None:
        return at_innermost(path, self._roots)
