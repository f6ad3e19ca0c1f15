"""What an imported conversation must look like. It loads pydantic, so import it late."""

from datetime import datetime
from typing import Annotated, Self

from pydantic import BaseModel, ConfigDict, Field, model_validator

from assistant.messages import Correction, Message, Summary, Usage, Verdict
from ingest import DocumentIdentity, Place

CitationNumber = Annotated[int, Field(gt=0, lt=2**31)]


class _Strict(BaseModel):
    model_config = ConfigDict(strict=True)


class ExportedSource(_Strict):
    number: CitationNumber
    source: str
    place: Place
    text: str
    score: float
    relevance: float | None
    identity: DocumentIdentity | None = None
    kind: str | None = None


class ExportedCitation(_Strict):
    number: CitationNumber
    quote: str


class ExportedTurn(_Strict):
    question: str
    answer: str
    steps: list[Message]
    model: str
    citations: list[ExportedCitation]
    unsupported: list[str]
    reasons: list[str]
    verdicts: list[Verdict] | None = None
    correction: Correction | None = None
    uncited: bool
    sources: list[ExportedSource]
    notices: list[str]
    usage: Usage
    created: str

    @model_validator(mode="after")
    def is_consistent(self) -> Self:
        datetime.fromisoformat(self.created)
        if len(self.reasons) != len(self.unsupported):
            raise ValueError("each unsupported sentence needs its reason")
        if {each.number for each in self.citations} - {each.number for each in self.sources}:
            raise ValueError("each citation needs its source")
        return self


class Export(_Strict):
    name: str
    summary: Summary
    turns: Annotated[list[ExportedTurn], Field(min_length=1)]

    @model_validator(mode="after")
    def is_consistent(self) -> Self:
        if not 0 <= self.summary.turns <= len(self.turns):
            raise ValueError("its summary covers turns that it does not have")
        return self
