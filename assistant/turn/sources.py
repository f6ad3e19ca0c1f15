"""Number the passages that a model is shown, and gather all that its answer may rest on."""

from collections.abc import Mapping, Sequence

from assistant.citations import find_marks
from assistant.conversation.conversation import Conversation
from assistant.messages import Picture
from assistant.tools.paging import as_shown
from assistant.turn import prompts
from assistant.turn.passage_finder import recent_turns
from ingest import Passage


class Sources:
    """Every passage that the model has been shown in this turn."""

    def __init__(self, conversation: Conversation) -> None:
        self.facts: list[str] = []
        """What tools said in their own words."""
        self._conversation = conversation
        self.from_tools: dict[int, Passage] = {}
        self._recent = recent_turns(conversation)

    def number(self, passages: Sequence[Passage]) -> dict[int, Passage]:
        return dict(zip(self._conversation.number(passages), passages, strict=True))

    def show(self, passage: Passage) -> str:
        """A passage that a tool returned, as the model reads it."""
        [number] = self._conversation.number([passage])
        self.from_tools[number] = passage
        return prompts.show_passage(number, as_shown(passage))

    def passages(self, retrieved: Mapping[int, Passage], said: str) -> dict[int, Passage]:
        """This turn's, those that recent answers rested on, and any older one that is cited."""
        known = {n: passage for turn in self._recent for n, passage in turn.sources.items()}
        known |= {**retrieved, **self.from_tools}
        # A picture counts only if it reached the model in this turn, or is cited from an earlier.
        known = {n: p for n, p in known.items() if n in retrieved or not isinstance(p, Picture)}
        for number in {n for mark in find_marks(said) for n in mark.numbers} - known.keys():
            if passage := self._conversation.source(number):
                known[number] = passage
        return known

    def tool_outputs(self) -> list[str]:
        earlier = (
            prompts.without_passages(step.content)
            for turn in self._recent
            for step in turn.steps
            if step.role == "tool" and not step.is_error
        )
        return [*self.facts, *earlier]

    def questions(self, latest: str) -> str:
        return "\n".join([*(turn.question for turn in self._recent), latest])
