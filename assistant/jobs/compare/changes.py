"""What a comparison finds."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal

from ingest import Place

ChangeKind = Literal["changed", "added", "removed", "moved", "unknown"]
WordStatus = Literal["same", "removed", "added"]
MarkedText = tuple[WordStatus, str]

BRACKETS: dict[WordStatus, tuple[str, str]] = {
    "same": ("", ""),
    "removed": ("[-", "-]"),
    "added": ("{+", "+}"),
}


@dataclass(frozen=True, slots=True, kw_only=True)
class Change:
    """A passage that differs. If it is "unknown", it could not be compared and may differ."""

    kind: ChangeKind
    old: str
    """Empty if the passage was added."""
    new: str
    """Empty if it was removed."""
    old_place: Place
    """For an added passage, where it would have stood."""
    new_place: Place
    pieces: tuple[MarkedText, ...] = ()
    """Both wordings as one text, cut where words were removed or added."""
    old_header: str = ""
    """The names of the columns, if the passage is a row of a table."""
    new_header: str = ""
    remark: str = ""
    """What the words alone do not show."""

    @property
    def marked(self) -> str:
        """The passage with `[-removed words-]` and `{+added words+}`."""
        return "".join(text.join(BRACKETS[mark]) for mark, text in self.pieces)

    @property
    def is_edited_move(self) -> bool:
        return self.kind == "moved" and any(mark != "same" for mark, _ in self.pieces)

    def words(self, mark: WordStatus) -> Iterator[str]:
        return (text for each, text in self.pieces if each == mark)

    def to_dict(self) -> dict[str, Any]:
        return {
            "kind": self.kind,
            "old": self.old,
            "new": self.new,
            "old_place": self.old_place.to_dict(),
            "new_place": self.new_place.to_dict(),
            "marked": self.marked,
            "removed": list(self.words("removed")),
            "added": list(self.words("added")),
            "remark": self.remark,
        }


@dataclass(frozen=True, slots=True)
class Comparison:
    old_source: str
    new_source: str
    changes: tuple[Change, ...] = ()
    """In the order of the new document."""
    renumbered: tuple[tuple[str, str], ...] = ()
    """The old and the new number of each clause, item or note whose number differs."""
    notes: tuple[str, ...] = ()
    """What a reader should know besides: what was passed over, and what may mislead."""
    margins_differ: bool = False
    """Whether a running header or footer differs. The notes quote it."""

    @property
    def summary(self) -> str:
        kinds = ["moved and changed" if each.is_edited_move else each.kind for each in self.changes]
        named = ("changed", "added", "removed", "moved", "moved and changed")
        counts = ", ".join(f"{kinds.count(kind):,} {kind}" for kind in named if kind in kinds)
        if unknown := kinds.count("unknown"):
            doubt = (
                f"{unknown:,} passage{'s' * (unknown > 1)} could not be compared and may differ."
            )
            text = f"Passages: {counts}. {doubt}" if counts else f"{doubt} The rest is the same."
        else:
            text = f"Passages: {counts}." if counts else "No changes in the text."
        return text + " The running headers or footers differ." * self.margins_differ

    def to_dict(self) -> dict[str, Any]:
        return {
            "summary": self.summary,
            "old_source": self.old_source,
            "new_source": self.new_source,
            "changes": [change.to_dict() for change in self.changes],
            "renumbered": [{"old": old, "new": new} for old, new in self.renumbered],
            "notes": list(self.notes),
        }
