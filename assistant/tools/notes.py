"""Notes that outlive a conversation, kept as Markdown files apart from every index."""

import json
import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path

from assistant.errors import ToolError
from assistant.tools.consent import Change, Risk, unified_diff
from assistant.tools.tool import tool
from assistant.tools.toolset import ToolSet
from ingest import Collection, Passage, Scope
from ingest.system.paths import make_private
from ingest.system.writing import write_whole

LONGEST_NOTE = 4_000
NOTES_RECALLED = 3

_SCOPE = re.compile(r"\n<!-- from: (\[.*\]) -->\s*\Z")


@dataclass(frozen=True, slots=True)
class _Note:
    path: Path
    text: str
    within: list[str]


class Notes(ToolSet):
    """A collection's notes. One that was saved while asking about some paths goes with those."""

    def __init__(self, collection: Collection | None = None, scope: Scope | None = None) -> None:
        super().__init__(name="notes")
        self._collection = collection = collection or Collection()
        self._scope = scope or collection.scope()
        self.folder = collection.home / "notes" / collection.name
        self._within = list(self._scope.bounds or ())

    def find(self, question: str) -> list[Passage]:
        """The few notes that bear on a question, best first."""
        notes = self._visible()
        if not notes:
            return []
        from assistant.tools.recall import recall

        return recall(question, [Passage(str(n.path), n.text) for n in notes], NOTES_RECALLED)

    def _saving(self, title: str, content: str) -> Change:
        path, text = self._path(title), _written(title, content)
        if not content.strip() or len(text) > LONGEST_NOTE:
            raise ToolError(f"A note has 1 to {LONGEST_NOTE:,} characters.")
        if not path.exists():
            return Change(Risk.WRITE, f'Save the note "{title}"', unified_diff(title, None, text))
        diff = unified_diff(title, _read(path).text, text)
        return Change(Risk.DESTROY, f'Replace the note "{title}"', diff)

    @tool(risk=Risk.WRITE, preview=_saving)
    def save_note(self, title: str, content: str) -> str:
        """Remember something for later conversations, when the user asks you to.

        Args:
            title: A few words. A note with the same title is replaced.
            content: What to remember, in sentences that stand on their own.
        """
        make_private(self.folder.parent.parent)
        make_private(self.folder)
        scope = f"\n<!-- from: {json.dumps(self._within)} -->\n" if self._within else ""
        write_whole(self._path(title), f"{_written(title, content)}\n{scope}".encode())
        return f'Saved the note "{title}".'

    @tool
    def list_notes(self) -> list[Passage] | str:
        """Show the notes that were saved in this conversation and earlier ones."""
        return [Passage(str(n.path), n.text) for n in self._visible()] or "There are no notes."

    def _deleting(self, title: str) -> Change:
        diff = unified_diff(title, self._named(title).text, None)
        return Change(Risk.DESTROY, f'Delete the note "{title}"', diff)

    @tool(risk=Risk.DESTROY, preview=_deleting)
    def delete_note(self, title: str) -> str:
        """Delete a saved note.

        Args:
            title: As `list_notes` shows it.
        """
        self._named(title).path.unlink()
        return f'Deleted the note "{title}".'

    def _named(self, title: str) -> _Note:
        for note in self._visible():
            if note.path == self._path(title) or title in (note.path.name, note.path.stem):
                return note
        raise ToolError(f'There is no note called "{title}". See list_notes.')

    def _path(self, title: str) -> Path:
        letters = unicodedata.normalize("NFKC", title).casefold()
        kept = (c if unicodedata.category(c)[0] in "LMN" or c in "+#" else " " for c in letters)
        slug = "-".join("".join(kept).split())
        if not 0 < len(slug.encode()) <= 200:
            raise ToolError("A note's title is a few words.")
        # The prefix keeps clear of the names that Windows reserves, such as "con".
        return self.folder / f"note-{slug}.md"

    def _visible(self) -> list[_Note]:
        notes = [_read(path) for path in sorted(self.folder.glob("*.md")) if path.is_file()]
        return [note for note in notes if self._is_in_scope(note)]

    def _is_in_scope(self, note: _Note) -> bool:
        if not note.within:
            return not self._within
        if self._within and not _overlap(note.within, self._within):
            return False
        if not self._collection.exists():
            return bool(self._within)
        # It may repeat what any of its paths said, so none of them may be one-off or kept out.
        view = self._collection.view(self._scope)
        return all(view.admits(path) and not view.keeps_out(path) for path in note.within)


def _written(title: str, content: str) -> str:
    return f"# {' '.join(title.split())}\n\n{content.strip()}"


def _read(path: Path) -> _Note:
    text = path.read_text("utf-8-sig", errors="replace")
    if scope := _SCOPE.search(text):
        try:
            return _Note(path, text[: scope.start()].strip(), [*map(str, json.loads(scope[1]))])
        except ValueError:
            pass  # Spoilt in an editor, so it is just part of the text.
    return _Note(path, text.strip(), [])


def _overlap(some: list[str], others: list[str]) -> bool:
    return any(Path(a).is_relative_to(b) or Path(b).is_relative_to(a) for a in some for b in others)
