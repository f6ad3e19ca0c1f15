"""Pick the few statements that answer a question."""

import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from functools import partial
from statistics import fmean

from assistant.analysis.confidence import convinces, logits_of, one_stands_out
from assistant.analysis.question_names import what_is_asked
from assistant.analysis.statements import context_of, in_context, letters_of
from assistant.analysis.word_overlap import (
    Shares,
    abridged,
    asked_words,
    core_of,
    shares_of,
    together,
)
from assistant.providers.quote.candidates import Candidate, candidates_of, opening_candidates
from assistant.providers.quote.clauses import clause_candidates
from assistant.retrieval import Utterance
from ingest import Passage
from ingest.encoders import load_reranker, reranker_reads
from ingest.text.file_names import name_of
from ingest.text.language import language_of

JUDGED = 8
"""How many candidates the reranker reads. Together they are about as long as two passages."""
MOST_QUOTED = 3
ROOM = 500
"""Characters, past which nothing is added to the best candidate."""
CLOSE = 3.0
"""Scores are roughly log odds, so a runner-up is quoted if it is a twentieth as likely."""

_WANTS_FIGURE = re.compile(
    r"\b(?:when|how (?:many|much|long|old|far)|(?:what|which) (?:year|date|time|percent))", re.I
)


@dataclass(slots=True)
class _Rated:
    candidate: Candidate
    passage: Passage
    own: float
    """The share of the question's words in the candidate and its headings."""
    whole: float
    """The same for all of its passage."""
    prior: float
    """What speaks for it besides its own words."""
    logits: list[float] = field(default_factory=list)

    @property
    def score(self) -> float:
        if self.logits:
            return self.prior + 2.5 * self.own + 0.45 * fmean(self.logits)
        return self.prior + 9 * self.own


def choose(
    question: str, history: Sequence[Utterance], sources: Mapping[int, Passage]
) -> list[Candidate]:
    """Best first, with those of one passage together and in their order. Empty, to decline."""
    if any(passage.unknown_names for passage in sources.values()):
        return []
    if opening := opening_candidates(question, sources):
        return opening
    if (clause := clause_candidates(question, sources)) is not None:
        return clause
    identities = [passage.identity for passage in sources.values()]
    question = core_of(what_is_asked(abridged(question), identities[:1]))
    languages = {number: language_of(passage.text) for number, passage in sources.items()}
    earlier = _subject(history, [(in_context(p), languages[n]) for n, p in sources.items()])
    rated = _rated(question, earlier, history, sources, languages)
    rated = sorted(rated, key=lambda r: -r.score)[:JUDGED]
    if not rated:
        return []
    language = rated[0].candidate.language
    if reranker_reads(language, language_of(question, language)):
        _judge(rated, [question, f"{earlier} {question}"] if earlier else [question])
        rated.sort(key=lambda r: -r.score)
    stands_out = one_stands_out(sources.values())
    if not any(_answers(r, question, stands_out) for r in rated[:MOST_QUOTED]):
        return []
    chosen = _that_fit(rated)
    order = [candidate.number for candidate in chosen]
    return sorted(chosen, key=lambda c: (order.index(c.number), c.position))


def _subject(history: Sequence[Utterance], texts: Sequence[tuple[str, str]]) -> str:
    """The earlier questions on which this one may lean: those that its passages are still about."""
    asked = [abridged(said.content) for said in history if said.role == "user"][-3:]
    return " ".join(q for q in asked if together(*shares_of(q, texts)[:2]) >= 0.5)


def _rated(
    question: str,
    earlier: str,
    history: Sequence[Utterance],
    sources: Mapping[int, Passage],
    languages: Mapping[int, str],
) -> list[_Rated]:
    found = [c for n, passage in sources.items() for c in candidates_of(n, passage, languages[n])]
    texts = [(c.text, c.language) for c in found]
    texts += [(context_of(p), languages[n]) for n, p in sources.items()]
    shares, subject = shares_of(question, texts), shares_of(earlier, texts)
    contexts = dict(zip(sources, shares[len(found) :], strict=True))
    in_passage: dict[int, list[Shares]] = {number: [] for number in sources}
    for candidate, held in zip(found, shares, strict=False):
        in_passage[candidate.number].append(held)
    wholes = {number: together(contexts[number], *held) for number, held in in_passage.items()}
    ranks = {number: rank for rank, number in enumerate(sources, 1)}
    said = letters_of(history[-1].content) if history else ""
    wants_figure = _WANTS_FIGURE.search(question)

    rated = []
    for at, candidate in enumerate(found):
        number, held = candidate.number, shares[at]
        # Its subject may stand in a heading or in the sentence before.
        follows = candidate.position and not candidate.is_row
        own = together(held, contexts[number])
        around = together(held, contexts[number], shares[at - 1] if follows else {})
        prior = 2 * around + 2 * wholes[number] - 1.5 * math.log(ranks[number])
        prior += 2 * together(subject[at])
        prior += bool(wants_figure and re.search(r"\d", candidate.text))
        prior -= 2 * (letters_of(candidate.text) in said) + 2 * (not candidate.is_complete)
        rated.append(_Rated(candidate, sources[number], own, wholes[number], prior))
    return rated


def _judge(rated: list[_Rated], questions: list[str]) -> None:
    texts = [f"{_topic(r.passage)}: {r.candidate.text}" for r in rated]
    for question in questions:
        for each, judged in zip(rated, load_reranker().score(question, texts), strict=True):
            each.logits.append(judged)


def _topic(passage: Passage) -> str:
    headings = passage.place.headings
    return headings[-1] if headings else name_of(passage.source)


def _answers(rated: _Rated, question: str, stands_out: bool) -> bool:
    words = len(asked_words(question, rated.candidate.language))
    enough = partial(convinces, (rated.own + rated.whole) / 2, words, stands_out=stands_out)
    alone, with_earlier = rated.logits[:1], rated.logits[1:]
    # An earlier question always finds its own answer again, so it counts only with the new words.
    if with_earlier and (rated.whole >= 0.3 or not words) and enough(with_earlier):
        return True
    # The sentence's judgement weighs twice as much as its passage's.
    return words > 0 and enough([*alone, *alone, *logits_of(rated.passage)] if alone else [])


def _that_fit(rated: list[_Rated]) -> list[Candidate]:
    best, *others = rated
    chosen = [best.candidate]
    for other in others:
        texts = [candidate.text for candidate in [*chosen, other.candidate]]
        is_new = not any(letters_of(texts[-1]) in letters_of(text) for text in texts[:-1])
        fits = len(texts) <= MOST_QUOTED and len(" [10] ".join(texts)) <= ROOM
        # Rows are alike but for a cell or two, so one that matches less is about something else.
        is_apt = not other.candidate.is_row or other.own >= best.own
        if is_new and fits and is_apt and other.score >= best.score - CLOSE:
            chosen.append(other.candidate)
    return chosen
