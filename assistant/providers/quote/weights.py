"""Every weight and threshold by which quotations are chosen.

`rating` works out the terms, and their sums are log odds. `benchmarks/fit_quoting.py` fits the
three tables. `ANSWERABLE` is then moved by hand to where nine in ten questions on absent subjects
are declined.
"""

_BY_HAND = {"earlier": 1.5, "repeated": -1.5, "rank": -0.2, "front": -2.0}

BY_WORDS = _BY_HAND | {
    "own": 2.0,
    "around": 3.7,
    "heading": 1.2,
    "message": 3.2,
    "behind": -3.7,
    "incomplete": -0.8,
    "short": 0.6,
    "remedy": 4.0,
    "problem": -1.25,
}
"""Makes the shortlist, and decides where the reranker cannot read the language."""
WITH_RERANKER = _BY_HAND | {
    "reranker": 0.22,
    "around": 1.6,
    "message": 1.3,
    "behind": -2.4,
    "incomplete": -0.5,
    "short": 0.25,
    "remedy": 3.6,
    "problem": -1.2,
}
"""Orders the shortlist."""
ANSWERABLE = {
    "base": -0.3,
    "score": 0.55,
    "named": 1.1,
    "missing name": -1.0,
    "missing identifier": -0.85,
}
"""Below zero, the question is declined."""

JUDGED = 12
"""How many candidates the reranker reads. Together they are about as long as three passages."""
FEW_WORDS = 3
"""`ANSWERABLE` was not fitted to questions as short as this, which `confidence` judges."""
MOST_QUOTED = 3
CLOSE = 2.0
"""A runner-up is quoted if it is a seventh as likely as the best."""
CLOSE_IN_OTHER_FILE = 1.0
ROOM_FOR_FACT = 500
ROOM_FOR_WHOLE = 1100
"""Characters, for an answer of single statements, and for one with a clause, a remedy or steps."""
