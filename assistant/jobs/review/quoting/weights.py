"""Every weight and threshold by which a review quotes.

The sums are the log odds that a statement answers the question. `benchmarks/fit_review.py` fits
the tables and `FOUND`.
"""

ALONE = {
    "base": -7.0,
    "meaning": 3.4,
    "meaning nearby": 0.9,
    "words": 1.1,
    "words nearby": 2.3,
    "short": 0.4,
}
"""Picks the examples that other documents are compared with."""
AMONG_OTHERS = {
    "base": -6.5,
    "meaning": 3.1,
    "meaning nearby": 0.8,
    "words": 0.8,
    "words nearby": 2.3,
    "short": 0.35,
    "examples": -0.5,
    "like in meaning": 1.5,
    "like in words": 1.3,
}
"""Picks what the reranker reads."""
WITH_RERANKER = {
    "base": -3.3,
    "meaning nearby": 1.3,
    "words": 0.4,
    "words nearby": 1.2,
    "short": 0.45,
    "examples": -0.5,
    "like in meaning": 1.1,
    "like in words": 0.9,
    "reranker": 0.16,
}
WITH_ENTAILMENT = {
    "base": -2.6,
    "meaning nearby": 1.5,
    "words nearby": 1.8,
    "short": 0.6,
    "examples": -0.6,
    "like in meaning": 0.55,
    "like in words": 1.6,
    "reranker": 0.09,
    "entailment": 0.42,
}
"""For a question that is answered by yes or no."""

FOUND = -2.8
"""Below this the cell is empty. It leaves seven in ten of contracts' absent clauses so."""
CLEAR = -1.5
"""Below this the cell is marked as a weak match."""
HOPELESS = -4.0
"""Below this the entailment model is not asked."""
CLEAR_SHARE, CLOSE_SHARE = 0.75, 0.9
"""Outside English, of the question's words for a clear match, and of the best's for a runner-up."""

PASSAGES, RERANKED, ENTAILED = 12, 8, 4
FEWEST_DOCUMENTS = 6
FEWEST_EXAMPLES, MOST_EXAMPLES, EXAMPLE_WORDS = 3, 12, 15

MOST_QUOTED = 4
CLOSE = 1.5
ROOM = 1000
SHORTEST_PIECE = 200
"""Characters. A shorter statement with no full stop is a heading, and not part of a sentence."""
