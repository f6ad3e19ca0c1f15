"""What the assistant asks of a retriever."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal, Protocol

from ingest import Passage


@dataclass(frozen=True, slots=True)
class Utterance:
    """An earlier message, and the files that it cited."""

    role: Literal["user", "assistant"]
    content: str
    sources: tuple[str, ...] = ()


class Retriever(Protocol):
    def retrieve(
        self,
        question: str,
        history: Sequence[Utterance] = (),
        *,
        limit: int = 10,
        within: Sequence[str] = (),
    ) -> list[Passage]:
        """The best passages first. `within` confines them to those files and folders."""
