"""Every weight and threshold by which a review quotes.

The sums are the log odds that a statement answers the question. `benchmarks/fit_review.py` fits
the tables and `FOUND`.
"""

ALONE = {
    "base": -6.61,
    "meaning": 3.55,
    "meaning nearby": 0.88,
    "words": 0.97,
    "words nearby": 2.23,
    "short": 0.48,
    "definition": -1.84,
}
"""Picks the examples that other documents are compared with."""
AMONG_OTHERS = {
    "base": -6.35,
    "meaning": 3.09,
    "meaning nearby": 0.77,
    "words": 0.63,
    "words nearby": 2.3,
    "short": 0.44,
    "definition": -1.92,
    "examples": -0.48,
    "like in meaning": 1.66,
    "like in words": 0.86,
}
"""Picks what the reranker reads."""
WITH_RERANKER = {
    "base": -3.61,
    "meaning nearby": 1.01,
    "words": 0.59,
    "words nearby": 1.45,
    "short": 0.42,
    "definition": -0.49,
    "examples": -0.57,
    "like in meaning": 1.34,
    "like in words": 0.82,
    "reranker": 0.16,
}
WITH_ENTAILMENT = {
    "base": -2.83,
    "meaning nearby": 1.83,
    "words nearby": 1.55,
    "short": 0.5,
    "definition": -0.39,
    "examples": -0.66,
    "like in meaning": 0.55,
    "like in words": 1.58,
    "reranker": 0.01,
    "entailment": 0.57,
}
"""For a question that is answered by yes or no."""

FOUND = -2.65
"""Below this the cell is empty. It leaves seven in ten of contracts' absent clauses so."""
BREVITY, FEW = 0.4, 15
"""Set by hand: how far that bar falls for a document of fewer statements than this."""
CLEAR = -0.99
"""Below this the cell is marked as a weak match."""
HOPELESS = -4.0
"""Below this the entailment model is not asked."""
CLEAR_SHARE, CLOSE_SHARE = 0.75, 0.9
"""Outside English, of the question's words for a clear match, and of the best's for a runner-up."""

PASSAGES, RERANKED, ENTAILED = 12, 8, 4
FULL_LENGTH = 300
"""Characters, from which on a statement is not short."""
FEWEST_DOCUMENTS = 6
FEWEST_EXAMPLES, MOST_EXAMPLES, EXAMPLE_WORDS = 3, 12, 15

MOST_QUOTED = 4
CLOSE, LEAST_RUNNER_UP = 2.0, -3.0
"""A runner-up is quoted if it is this close to the best, and rates this much itself."""
ROOM = 1000
SHORTEST_PIECE = 200
"""Characters. A shorter statement with no full stop is a heading, and not part of a sentence."""
