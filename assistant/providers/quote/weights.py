"""Every weight and threshold by which quotations are chosen.

`rating` works out the terms, and their sums are log odds. `benchmarks/fit_quoting.py` fits the
three tables. The base of `ANSWERABLE` is then raised by 0.5, since the fit takes every quotation
that was not labelled for wrong, and gives unanswerable questions a large share.
"""

_BY_HAND = {"earlier": 1.5, "repeated": -1.5, "rank": -0.2, "front": -2.0}

BY_WORDS = _BY_HAND | {
    "own": 1.85,
    "around": 2.73,
    "heading": 2.24,
    "message": 2.81,
    "behind": -4.08,
    "incomplete": -0.71,
    "short": 0.86,
    "remedy": 4.15,
    "problem": -0.94,
}
"""Makes the shortlist, and decides where the reranker cannot read the language."""
WITH_RERANKER = _BY_HAND | {
    "reranker": 0.26,
    "around": 1.62,
    "message": 0.98,
    "behind": -2.76,
    "incomplete": -0.39,
    "short": 0.35,
    "remedy": 4.15,
    "problem": -0.52,
}
"""Orders the shortlist."""
ANSWERABLE = {
    "base": 0.2,
    "score": 0.45,
    "rivals": -1.23,
    "named": 0.24,
    "missing name": -0.96,
    "missing identifier": -0.39,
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
