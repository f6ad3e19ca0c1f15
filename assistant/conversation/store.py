"""The user's saved conversations."""

import json
import os
import sqlite3
import time
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Self

from assistant.conversation.conversation import Conversation, checked_name, free_name
from assistant.conversation.database import ConversationDatabase
from assistant.conversation.export.json import from_json
from assistant.conversation.records import turn_from_record
from assistant.conversation.setup import Setup
from assistant.messages import Turn, Usage
from ingest import IbidError
from ingest.system.paths import data_folder


@dataclass(frozen=True, slots=True)
class ConversationInfo:
    name: str
    title: str
    """How the first question begins."""
    turns: int
    model: str
    created: str
    updated: str
    usage: Usage


@dataclass(frozen=True, slots=True)
class Match:
    name: str
    number: int
    """The turn's number, from 1."""
    turn: Turn


class ConversationStore:
    """A conversation is listed, and can be opened, once it has a turn."""

    def __init__(self, home: Path | None = None) -> None:
        self.path = Path(home or data_folder()) / "conversations.sqlite"
        self._database = ConversationDatabase(self.path)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.close()

    def close(self) -> None:
        self._database.close()

    def check(self) -> None:
        """Raise DamagedDatabase if the file is unsound."""
        self._database.check()

    def new(self) -> Conversation:
        """An empty conversation, named for the date."""
        return Conversation(self._database, f"{time.strftime('%Y-%m-%d')}-{os.urandom(2).hex()}")

    def open(self, name: str, *, create: bool = False) -> Conversation:
        name = checked_name(name)
        with self._database.transaction(write=create) as db:
            if create:  # The row is made now, so that two terminals agree on it.
                db.execute(
                    "INSERT OR IGNORE INTO conversations (id, name) VALUES (?, ?)",
                    (os.urandom(16).hex(), name),
                )
            row = db.execute("SELECT * FROM conversations WHERE name = ?", (name,)).fetchone()
        if not row or not (create or row["turns"]):
            raise IbidError(
                f"There is no conversation named {name!r}. `ibid conversations list` shows them."
            )
        return self._conversation(row)

    def latest(self) -> Conversation | None:
        """The conversation that was last added to."""
        rows = self._rows(limit=1)
        return self._conversation(rows[0]) if rows else None

    def list(self) -> Sequence[ConversationInfo]:
        """Latest first."""
        return [
            ConversationInfo(
                row["name"],
                row["title"],
                row["turns"],
                row["model"],
                row["created"],
                row["updated"],
                Usage(**json.loads(row["usage"])),
            )
            for row in self._rows()
        ]

    def search(self, query: str) -> Sequence[Match]:
        """The turns whose question and answer hold every word of the query, in any letter case."""
        words = query.casefold().split()
        matches = []
        with self._database.transaction(write=False) as db:
            for name, position, text in db.execute(
                "SELECT name, position, record FROM turns JOIN conversations ON id = conversation"
                " ORDER BY recency DESC, position"
            ):
                record = json.loads(text)
                said = f"{record['question']}\n{record['answer']}".casefold()
                if all(word in said for word in words):
                    matches.append(Match(name, position + 1, turn_from_record(record)))
        return matches

    def rename(self, name: str, new_name: str) -> None:
        with self._database.transaction():
            self.open(name).rename(new_name)

    def delete(self, name: str) -> None:
        with self._database.transaction() as db:
            db.execute("DELETE FROM conversations WHERE name = ?", (self.open(name).name,))

    def import_json(self, text: str | bytes, name: str | None = None) -> Conversation:
        """Add an exported conversation. If its name is in use, it gets a number after it."""
        exported_name, turns, summary = from_json(text)
        name = checked_name(name or exported_name)
        with self._database.transaction() as db:
            db.execute("DELETE FROM conversations WHERE name = ? AND turns = 0", (name,))
            conversation = Conversation(self._database, free_name(db, name))
            if turns[-1].model == "quote":  # Any other model is for the user to choose.
                conversation.next_setup = Setup("quote")
            for turn in turns:
                conversation.append(turn, summary)
        return conversation

    def _rows(self, limit: int = -1) -> Sequence[sqlite3.Row]:
        with self._database.transaction(write=False) as db:
            return db.execute(
                "SELECT * FROM conversations WHERE turns > 0 ORDER BY recency DESC LIMIT ?",
                (limit,),
            ).fetchall()

    def _conversation(self, row: sqlite3.Row) -> Conversation:
        return Conversation(self._database, row["name"], row["id"])
