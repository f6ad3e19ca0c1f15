"""Number the passages that a model is shown, and check its answer against them."""

from collections.abc import Mapping, Sequence
from dataclasses import replace

from assistant.citations import check, find_marks
from assistant.conversation.conversation import Conversation
from assistant.messages import Citation, Turn
from assistant.turn import prompts
from assistant.turn.passage_finder import recent_turns
from ingest import Passage


class Sources:
    """Every passage that the model has been shown in this turn."""

    def __init__(self, conversation: Conversation) -> None:
        self.facts: list[str] = []
        """What tools said in their own words."""
        self._conversation = conversation
        self._from_tools: dict[int, Passage] = {}

    def number(self, passages: Sequence[Passage]) -> dict[int, Passage]:
        return dict(zip(self._conversation.number(passages), passages, strict=True))

    def show(self, passage: Passage) -> str:
        """A passage that a tool returned, as the model reads it."""
        [number] = self._conversation.number([passage])
        self._from_tools[number] = passage
        return prompts.show_passage(number, passage)

    def unchecked(self, turn: Turn, retrieved: Mapping[int, Passage]) -> Turn:
        """The turn with the sources that it names, and no word on whether they support it."""
        known = {**retrieved, **self._from_tools}
        numbers = [n for mark in find_marks(turn.answer) for n in mark.numbers if n in known]
        cited = {number: known[number] for number in numbers}
        citations = tuple(Citation(number, passage, "") for number, passage in cited.items())
        return replace(turn, citations=citations, sources=self._from_tools | cited)

    def checked(self, turn: Turn, retrieved: Mapping[int, Passage]) -> Turn:
        """The turn with its citations, which may also name what an earlier turn cited."""
        remarks = [step.content for step in turn.steps if step.role == "assistant"]
        said = "\n\n".join([*remarks, turn.answer])
        known = {**retrieved, **self._from_tools}
        for number in {n for mark in find_marks(said) for n in mark.numbers} - known.keys():
            if passage := self._conversation.source(number):
                known[number] = passage

        recent = recent_turns(self._conversation)
        earlier_facts = [
            prompts.without_passages(step.content)
            for earlier in recent
            for step in earlier.steps
            if step.role == "tool" and not step.is_error
        ]
        asked = "\n".join(each.question for each in [*recent, turn])
        result = check(said, known, question=asked, tool_outputs=[*self.facts, *earlier_facts])
        return replace(
            turn,
            citations=tuple(Citation(c.number, c.passage, c.quote) for c in result.citations),
            unsupported=tuple(each.sentence for each in result.unsupported),
            reasons=tuple(each.reason for each in result.unsupported),
            sources=self._from_tools | {c.number: c.passage for c in result.citations},
        )
