"""What speaks for and against each candidate, as named terms that `weights` adds up."""

import calendar
import math
import re
from collections import defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from statistics import fmean

from assistant.analysis.question_names import mentions_of, what_is_asked
from assistant.analysis.statements import context_of, in_context, letters_of
from assistant.analysis.word_overlap import (
    Shares,
    abridged,
    core_of,
    shares_of,
    together,
)
from assistant.providers.quote import weights
from assistant.providers.quote.candidates import Candidate, candidates_of
from assistant.retrieval import Utterance
from ingest import DocumentIdentity, Passage
from ingest.encoders import load_reranker, reranker_reads
from ingest.text.file_names import name_of
from ingest.text.language import language_of
from ingest.text.terms import terms

_WANTS_CAUSE = re.compile(r"\b(?:why|caus(?:e[sd]?|ing)|reasons?)\b", re.IGNORECASE)
_WANTS_IDENTITY = re.compile(r"\b(?:whom?|when|dated?|parties|subject|title|address)\b", re.I)
_HEADER_LINE = re.compile(r"(?:From|To|Cc|Date|Sent|Subject|Title): ")
_IDENTIFIER = re.compile(r"\b(?=[A-Z][\w-]{0,20}\d{3})[\w-]+")
_NAME = re.compile(r"(?<=[a-z,] )(?:[A-Z][^\W\d]{2,}|(?:19|20)\d\d\b)")


@dataclass(slots=True)
class Rated:
    candidate: Candidate
    passage: Passage
    terms: dict[str, float]
    logits: list[float] = field(default_factory=list)
    """The reranker's, for the question alone and perhaps with earlier ones."""

    @property
    def score(self) -> float:
        return weighted(self.terms, weights.WITH_RERANKER if self.logits else weights.BY_WORDS)


def weighted(values: Mapping[str, float], factors: Mapping[str, float]) -> float:
    return sum(factor * values[name] for name, factor in factors.items())


class Rating:
    """All the candidates for one question. `sources` are numbered, and best first."""

    def __init__(
        self, question: str, history: Sequence[Utterance], sources: Mapping[int, Passage]
    ) -> None:
        self.message = _without_reference(abridged(question), list(sources.values()))
        self.question = core_of(self.message)
        self._sources = sources
        self._languages = {number: language_of(p.text) for number, p in sources.items()}
        self._earlier = self._subject(history)
        self.all = self._rated(history[-1].content if history else "")

    def shortlist(self) -> list[Rated]:
        """Best first, and judged by the reranker if it can read them."""
        best = sorted(self.all, key=lambda r: -r.score)[: weights.JUDGED]
        language = best[0].candidate.language if best else ""
        if best and reranker_reads(language, language_of(self.question, language)):
            texts = [f"{_topic(r.passage)}: {r.candidate.text}" for r in best]
            with_earlier = [f"{self._earlier} {self.question}"] if self._earlier else []
            for question in [self.question, *with_earlier]:
                for each, logit in zip(best, load_reranker().score(question, texts), strict=True):
                    each.logits.append(logit)
                    each.terms["reranker"] = fmean(each.logits)
        return sorted(best, key=lambda r: -r.score)

    def signs_of_answer(self, shortlist: Sequence[Rated]) -> dict[str, float]:
        """The terms by which a question is answered or declined, once the reranker has judged."""
        best = shortlist[0]
        language = best.candidate.language
        own = [p for p in self._sources.values() if p.source == best.passage.source]
        document = " ".join(f"{p.identity.title} {_described(p)} {p.text}" for p in own)
        held, letters = set(terms(document, language)), letters_of(document)
        names = set(terms(" ".join(_NAME.findall(self.question)), language))
        identifiers = [letters_of(each) for each in _IDENTIFIER.findall(self.message)]
        senders = [name.partition("<")[0] for name in best.passage.identity.authors if "@" in name]
        names_sender = any(mentions_of(self.message, sender) for sender in senders)
        # Where nothing answers, many passages are about equally good.
        rivals = [r for r in shortlist if r.passage is not best.passage]
        return {
            "base": 1,
            "score": best.score,
            "rivals": _odds(rivals) / _odds(shortlist),
            "named": names_sender or min(best.passage.explanation.get("named", 0), 1),
            "missing name": bool(names - held),
            "missing identifier": bool(identifiers) and not any(i in letters for i in identifiers),
        }

    def _subject(self, history: Sequence[Utterance]) -> str:
        """The earlier questions on which this one may lean: those its passages are still about."""
        texts = [(in_context(p), self._languages[n]) for n, p in self._sources.items()]
        asked = [abridged(said.content) for said in history if said.role == "user"][-3:]
        return " ".join(q for q in asked if together(*shares_of(q, texts)[:2]) >= 0.5)

    def _rated(self, last_answer: str) -> list[Rated]:
        sources, languages = self._sources, self._languages
        found = [c for n, p in sources.items() for c in candidates_of(n, p, languages[n])]
        texts = [(c.text, c.language) for c in found]
        texts += [(_described(p), languages[n]) for n, p in sources.items()]
        shares, subject = shares_of(self.question, texts), shares_of(self._earlier, texts)
        in_message = shares if self.message == self.question else shares_of(self.message, texts)
        contexts = dict(zip(sources, shares[len(found) :], strict=True))
        in_passage: dict[int, list[Shares]] = defaultdict(list)
        for candidate, held in zip(found, shares, strict=False):
            in_passage[candidate.number].append(held)
        wholes = {number: together(contexts[number], *held) for number, held in in_passage.items()}
        ranks = {number: rank for rank, number in enumerate(sources, 1)}
        said = letters_of(last_answer)
        wants_identity = _WANTS_IDENTITY.search(self.question)
        wants_cause = bool(_WANTS_CAUSE.search(self.question))
        top = next((passage.score for passage in sources.values()), 0)

        rated = []
        for at, candidate in enumerate(found):
            number, held, text = candidate.number, shares[at], candidate.text
            passage, context = sources[number], contexts[number]
            # Its subject may stand in a heading or in the sentence before.
            before = shares[at - 1] if candidate.position and not candidate.is_record else {}
            is_wanted = candidate.role == "remedy" or (candidate.role == "cause" and wants_cause)
            values = {
                "own": together(held, context),
                "around": together(held, context, before),
                "passage": wholes[number],
                "heading": together(context),
                "message": together(in_message[at]),
                "rank": math.log(ranks[number]),
                "behind": min(max(top - passage.score, 0), 1),
                "incomplete": not candidate.is_complete,
                "short": math.log(min(len(text), 200) / 200),
                "front": not wants_identity and _is_front_matter(text, passage.identity),
                "problem": candidate.role == "problem",
                "remedy": is_wanted * wholes[number],
                "earlier": together(subject[at]),
                "repeated": letters_of(text) in said,
            }
            rated.append(Rated(candidate, passage, values))
        return rated


def _odds(rated: Sequence[Rated]) -> float:
    return sum(math.exp(each.score) for each in rated)


def _without_reference(question: str, passages: Sequence[Passage]) -> str:
    """In "the notice period with Kestrel", the name too says only which contract is meant."""
    identities = [passage.identity for passage in passages[:1]]
    question = what_is_asked(question, identities)
    for name in (author for identity in identities for author in identity.authors):
        for mention in mentions_of(question, name):
            question = re.sub(rf" with {re.escape(mention.text)}\b", "", question)
    return question


def _described(passage: Passage) -> str:
    """What holds for every statement of it: its headings, who it is from or about, and its date."""
    year, _, rest = passage.identity.date.partition("-")
    month = calendar.month_name[int(rest[:2] or 0)]
    return " ; ".join([context_of(passage), *passage.identity.authors, f"{month} {year}"])


def _is_front_matter(text: str, identity: DocumentIdentity) -> bool:
    """A header, a signature or a contract's preamble, which says only what the document is."""
    is_preamble = len(identity.authors) > 1 and all(name in text for name in identity.authors)
    is_signature = any(text in name for name in identity.authors)
    return is_preamble or is_signature or bool(_HEADER_LINE.match(text))


def _topic(passage: Passage) -> str:
    headings = passage.place.headings
    return headings[-1] if headings else name_of(passage.source)
