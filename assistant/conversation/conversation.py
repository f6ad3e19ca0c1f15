"""One conversation. Other processes may be adding to it at the same time."""

import copy
import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import asdict, replace
from functools import lru_cache
from itertools import count
from typing import Any, Self

from assistant.conversation.database import ConversationDatabase
from assistant.conversation.history import group_into_turns
from assistant.conversation.records import turn_from_record, turn_to_record
from assistant.conversation.setup import Setup
from assistant.messages import Message, Summary, Turn, Usage
from ingest import IbidError, Passage

TITLE_LENGTH = 100
CACHED_TURNS = 2048
WITHHELD = "(This answer is left out, since it drew on a document that has gone or is kept out.)"


class Conversation:
    """`Conversation()` lives in memory. Saved ones come from a ConversationStore."""

    def __init__(
        self,
        database: ConversationDatabase | None = None,
        name: str = "unsaved",
        key: str | None = None,
    ) -> None:
        self.name = name
        self.is_saved = database is not None
        self._database = database or ConversationDatabase(None)
        self._id = key or os.urandom(16).hex()
        self._last_number = 0
        self._end: int | None = None
        self._turn = lru_cache(CACHED_TURNS)(self._read_turn)
        self._withheld = self._listings = frozenset[int]()
        self.next_setup: Setup | None = None
        """What the next turn is asked with. It is saved along with that turn."""

    @classmethod
    def from_messages(cls, messages: Iterable[Message | Mapping[str, Any]]) -> Self:
        """A conversation in memory, from Messages or `{"role", "content"}` dictionaries."""
        conversation = cls()
        for turn in group_into_turns(messages):
            conversation.append(turn)
        return conversation

    def __len__(self) -> int:
        saved = int(self._column("turns") or 0)
        return saved if self._end is None else min(saved, self._end)

    def __bool__(self) -> bool:
        return True

    @property
    def turns(self) -> list[Turn]:
        """The whole transcript, oldest first."""
        return list(self.newest_first())[::-1]

    @property
    def last_turn(self) -> Turn | None:
        return next(self.newest_first(), None)

    def newest_first(self, start: int = 0, stop: int | None = None) -> Iterator[Turn]:
        """The turns of a range of positions, each read only when it is reached."""
        for position in reversed(range(start, len(self) if stop is None else stop)):
            turn = self._turn(position)
            if position in self._withheld:
                turn = Turn(question=turn.question, answer=WITHHELD)
            yield replace(turn, steps=()) if position in self._listings else turn

    def before(self, position: int) -> Self:
        """The conversation as it was before a turn, for asking again. New turns still go last."""
        shown = copy.copy(self)
        shown._end = position
        return shown

    def withholding(self, is_lost: Callable[[str], bool]) -> Self:
        """The conversation as a model may see it: without answers that drew on certain files."""
        sources = [[each.source for each in turn.sources.values()] for turn in self.turns]
        positions = frozenset(n for n, paths in enumerate(sources) if any(map(is_lost, paths)))
        # A listing of a folder does not record which files it named, and is soon made again.
        listings = frozenset(n for n, paths in enumerate(sources) if any(map(os.path.isdir, paths)))
        if not (positions or listings):
            return self
        with self._database.transaction() as db:
            # A summary that was made before they were withheld may repeat them.
            newly = positions - set(json.loads(self._column("withheld") or "[]"))
            if newly and min(newly) < self.summary.turns:
                db.execute(
                    "UPDATE conversations SET summary = '', summary_turns = 0 WHERE id = ?",
                    (self._id,),
                )
        shown = copy.copy(self)
        shown._withheld, shown._listings = positions, listings
        return shown

    @property
    def setup(self) -> Setup | None:
        """What the latest turn was asked with, if that is known."""
        stored = self._column("setup")
        return Setup.from_json(stored) if stored else None

    @property
    def usage(self) -> Usage:
        return Usage(**json.loads(self._column("usage") or "{}"))

    @property
    def summary(self) -> Summary:
        with self._database.transaction(write=False):
            return Summary(self._column("summary") or "", self._column("summary_turns") or 0)

    def source(self, number: int) -> Passage | None:
        """The passage behind a citation number, as it was when it was cited."""
        if not 0 < number < 2**63:
            return None
        with self._database.transaction(write=False) as db:
            row = db.execute(
                "SELECT position FROM numbers WHERE conversation = ? AND number = ?",
                (self._id, number),
            ).fetchone()
        return self._turn(row[0]).sources[number] if row and row[0] is not None else None

    def number(self, passages: Sequence[Passage]) -> list[int]:
        """Give each passage its citation number: the one that it had before, or a new one."""
        if not passages:
            return []
        with self._database.transaction() as db:
            self._ensure_row(db)
            return [self._number(db, _digest(passage)) for passage in passages]

    def append(self, turn: Turn, summary: Summary | None = None) -> None:
        """Save a turn, whole or not at all, with the summary if it covers more than the last."""
        title = " ".join(turn.question.split())[:TITLE_LENGTH].encode(errors="replace").decode()
        with self._database.transaction() as db:
            self._ensure_row(db)
            position = self._column("turns")
            db.execute(
                "INSERT INTO turns VALUES (?, ?, ?)",
                (self._id, position, json.dumps(turn_to_record(turn))),
            )
            db.executemany(
                "INSERT OR REPLACE INTO numbers VALUES (?, ?, ?, ?)",
                [(self._id, n, _digest(passage), position) for n, passage in turn.sources.items()],
            )
            db.execute(
                """UPDATE conversations SET turns = turns + 1, model = ?2, updated = ?3, usage = ?4,
                    title = CASE turns WHEN 0 THEN ?1 ELSE title END,
                    created = CASE turns WHEN 0 THEN ?3 ELSE created END,
                    recency = 1 + (SELECT max(recency) FROM conversations)
                WHERE id = ?5""",
                (
                    title,
                    turn.model,
                    turn.created,
                    json.dumps(asdict(self.usage + turn.usage)),
                    self._id,
                ),
            )
            if self.next_setup:
                setup = self.next_setup.to_json()
                db.execute("UPDATE conversations SET setup = ? WHERE id = ?", (setup, self._id))
            if summary:
                text = summary.text.encode(errors="replace").decode()
                without = json.dumps(sorted(self._withheld))
                db.execute(
                    "UPDATE conversations SET summary = ?1, summary_turns = ?2, withheld = ?4"
                    " WHERE id = ?3 AND ?2 > summary_turns AND ?2 <= turns",
                    (text, summary.turns, self._id, without),
                )

    def rename(self, name: str) -> None:
        name = checked_name(name)
        with self._database.transaction() as db:
            self._ensure_row(db)
            db.execute(
                "DELETE FROM conversations WHERE name = ? AND id != ? AND turns = 0",
                (name, self._id),
            )
            if name != self.name and _is_taken(db, name):
                raise IbidError(f"There is already a conversation named {name!r}.")
            db.execute("UPDATE conversations SET name = ? WHERE id = ?", (name, self._id))
        self.name = name

    def _number(self, db: sqlite3.Connection, digest: bytes) -> int:
        known = db.execute(
            "SELECT number FROM numbers INDEXED BY by_digest WHERE conversation = ? AND digest = ?",
            (self._id, digest),
        ).fetchone()
        if known:
            return int(known[0])
        (last,) = db.execute(
            "SELECT max(number) FROM numbers WHERE conversation = ?", (self._id,)
        ).fetchone()
        self._last_number = number = max(last or 0, self._last_number) + 1
        db.execute("INSERT INTO numbers VALUES (?, ?, ?, NULL)", (self._id, number, digest))
        return number

    def _ensure_row(self, db: sqlite3.Connection) -> None:
        """Follow a rename made elsewhere. After a deletion, start anew and lose no answer."""
        if name := self._column("name"):
            self.name = name
            return
        self._turn.cache_clear()
        self.name = free_name(db, self.name)
        db.execute("INSERT INTO conversations (id, name) VALUES (?, ?)", (self._id, self.name))

    def _column(self, column: str) -> Any:
        with self._database.transaction(write=False) as db:
            row = db.execute("SELECT * FROM conversations WHERE id = ?", (self._id,)).fetchone()
        return row and row[column]

    def _read_turn(self, position: int) -> Turn:
        with self._database.transaction(write=False) as db:
            row = db.execute(
                "SELECT record FROM turns WHERE conversation = ? AND position = ?",
                (self._id, position),
            ).fetchone()
        if row is None:
            raise IbidError(f"The conversation {self.name!r} has just been deleted.")
        return turn_from_record(json.loads(row[0]))


def checked_name(name: str) -> str:
    name = name.strip()
    if not 0 < len(name) <= 200 or not name.isprintable():
        raise IbidError("A conversation's name needs 1 to 200 printable characters.")
    return name


def free_name(db: sqlite3.Connection, name: str) -> str:
    candidates = (name if n == 1 else f"{name}-{n}" for n in count(1))
    return next(candidate for candidate in candidates if not _is_taken(db, candidate))


def _is_taken(db: sqlite3.Connection, name: str) -> bool:
    return bool(db.execute("SELECT 1 FROM conversations WHERE name = ?", (name,)).fetchone())


def _digest(passage: Passage) -> bytes:
    identity = json.dumps([passage.source, passage.place.to_dict(), passage.text])
    return hashlib.blake2b(identity.encode(), digest_size=16).digest()
