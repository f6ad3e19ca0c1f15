"""Every weight and threshold by which a review quotes.

The sums are the log odds that a statement answers the question. `benchmarks/fit_review.py` fits
the tables and `FOUND`.
"""

ALONE = {
    "base": -6.61,
    "meaning": 3.61,
    "meaning nearby": 1.11,
    "words": 1.0,
    "words nearby": 2.05,
    "short": 0.48,
}
"""Picks the examples that other documents are compared with."""
AMONG_OTHERS = {
    "base": -6.36,
    "meaning": 3.19,
    "meaning nearby": 0.99,
    "words": 0.64,
    "words nearby": 2.13,
    "short": 0.44,
    "examples": -0.46,
    "like in meaning": 1.43,
    "like in words": 1.09,
}
"""Picks what the reranker reads."""
WITH_RERANKER = {
    "base": -3.44,
    "meaning nearby": 1.06,
    "words": 0.47,
    "words nearby": 1.3,
    "short": 0.41,
    "examples": -0.52,
    "like in meaning": 1.09,
    "like in words": 1.02,
    "reranker": 0.16,
}
WITH_ENTAILMENT = {
    "base": -2.59,
    "meaning nearby": 1.93,
    "words nearby": 1.53,
    "short": 0.62,
    "examples": -0.65,
    "like in meaning": 0.52,
    "like in words": 1.84,
    "reranker": 0.08,
    "entailment": 0.4,
}
"""For a question that is answered by yes or no."""

FOUND = -2.48
"""Below this the cell is empty. It leaves seven in ten of contracts' absent clauses so."""
BREVITY, FEW = 0.4, 15
"""Set by hand: how far that bar falls for a document of fewer statements than this."""
CLEAR = -1.0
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
