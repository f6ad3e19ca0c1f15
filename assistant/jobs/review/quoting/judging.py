"""The later, costlier looks at a document's best statements."""

import math
from collections import Counter
from collections.abc import Sequence

import numpy as np

from assistant.analysis.statements import context_of
from assistant.analysis.word_overlap import shares_of, together
from assistant.jobs.review.quoting import weights
from assistant.jobs.review.quoting.asked import Asked, share_of
from assistant.jobs.review.quoting.rating import Option, best_of
from assistant.turn.checking import entailment_model
from ingest.encoders import load_reranker, reranker_reads, sigmoid
from ingest.encoders.local import Vectors
from ingest.text.language import language_of

_LEAST_CHANCE = 1e-6


def add_likeness(asked: Asked, column: Sequence[Sequence[Option]]) -> None:
    """Rate each statement by how like it is to the best answers in the other documents.

    Documents of one kind say a thing in much the same way, which is seldom the question's way.
    """
    column = [options for options in column if options]
    if len(column) < weights.FEWEST_DOCUMENTS:
        return
    bests = [best_of(options, weights.ALONE, 1)[0] for options in column]
    count = min(max(len(bests) // 4, weights.FEWEST_EXAMPLES), weights.MOST_EXAMPLES)
    examples = best_of(bests, weights.ALONE, count)
    usual = np.mean([each.quotable.vector for options in column for each in options], axis=0)
    for options, own in zip(column, bests, strict=True):
        others = [each.quotable for each in examples if each is not own]
        holders = Counter(stem for each in others for stem in each.stems)
        shared = sorted((-n * asked.rarity(stem), stem) for stem, n in holders.items() if n > 1)
        words = {stem: -weight for weight, stem in shared[: weights.EXAMPLE_WORDS]}
        direction = _unit(np.mean([each.vector for each in others], axis=0) - usual)
        for option in options:
            option.terms["examples"] = 1
            option.terms["like in meaning"] = float(
                _unit(option.quotable.vector - usual) @ direction
            )
            option.terms["like in words"] = share_of(words, option.quotable.stems)


def judged(asked: Asked, options: Sequence[Option]) -> list[Option]:
    """The best few, best first, by all the models that can read them."""
    if not (best := best_of(options, weights.AMONG_OTHERS, weights.RERANKED)):
        return []
    language = best[0].quotable.candidate.language
    if not reranker_reads(language, language_of(asked.question, language)):
        return _by_words(asked, options)
    logits = load_reranker().score(asked.core, [each.quotable.in_context for each in best])
    for option, logit in zip(best, logits, strict=True):
        option.terms["reranker"] = logit
    best = best_of(best, weights.WITH_RERANKER, weights.RERANKED)
    is_hopeless = best[0].score < weights.HOPELESS
    if is_hopeless or not (asked.claim and (model := entailment_model())):
        return best
    for option in (best := best[: weights.ENTAILED]):
        judgement = model.judge(option.quotable.candidate.text, asked.claim)
        # No is an answer too, but the model also finds contradictions in text on other subjects.
        chance = judgement.entailment + judgement.contradiction * sigmoid(option.terms["reranker"])
        option.terms["entailment"] = math.log(max(chance, _LEAST_CHANCE))
    return best_of(best, weights.WITH_ENTAILMENT, weights.ENTAILED)


def _by_words(asked: Asked, options: Sequence[Option]) -> list[Option]:
    quotables = [each.quotable for each in options]
    texts = [
        (f"{context_of(q.passage)} ; {q.candidate.text}", q.candidate.language) for q in quotables
    ]
    for option, shares in zip(options, shares_of(asked.question, texts), strict=True):
        option.terms["share"] = together(shares)
    return best_of(options, {"share": 1}, weights.MOST_QUOTED)


def _unit(vector: Vectors) -> Vectors:
    unit: Vectors = vector / (np.linalg.norm(vector) + 1e-9)
    return unit
