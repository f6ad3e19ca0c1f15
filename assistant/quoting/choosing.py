"""Pick the few statements that answer a question."""

from collections.abc import Mapping, Sequence

from assistant.citations.statements import words_of
from assistant.quoting.candidates import Candidate, candidates_of
from assistant.quoting.confidence import looks_weak
from assistant.retrieval import Utterance
from ingest.document import Passage
from ingest.words import language_of


def choose(
    question: str, history: Sequence[Utterance], sources: Mapping[int, Passage]
) -> list[Candidate]:
    if looks_weak(question, list(sources.values())):
        return []
    number, passage = next(iter(sources.items()))
    language = language_of(passage.text)
    asked = words_of(question, language)
    candidates = candidates_of(number, passage)
    return sorted(candidates, key=lambda c: -len(asked & words_of(c.text, language)))[:2]
