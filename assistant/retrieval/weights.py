"""The weights of the ranking.

`benchmarks/leave_one_out.py` measures what each earns, and `fit_weights.py` tries other values.
"""

# Keyword scores, against BM25 of the passage's own words.
CONTEXT = 0.35
PAIRS = 0.45
PAGE = 0.6
WEAK_MATCH = 8
"""Added to the best keyword score before dividing by it, so that a poor best stays poor."""

# The other terms, against keyword scores that reach nearly 1.
MEANING = 1.5
NAMED = 0.7
ABOUT = 1.2
"""In place of NAMED, for the documents of a company or party."""
FIGURES = 0.25
TABLE_DIGIT_SHARE = 0.2
TABLE = 0.3
TABLE_DIGITS = 180
"""A table with so many earns all of TABLE, on top of FIGURES."""
RERANKER = 0.08
SAME_PAGE_PENALTY = 0.2
NEAR_COPY_PENALTY = 0.2

# What tells apart the documents of one company. Each name that a document answers to counts 1.
TITLE = 0.5
FILE_NAME = 0.5
YEAR = 0.7
LATEST = 0.1
LEAST_STRENGTH = 0.3
MENTIONS = 0.6
"""The strength of a passage that mentions a company, in a document that is not about it."""
NAME_DISCOUNT = 0.7
"""Words that have chosen a document by its title say little about which passage of it."""

# Earlier turns.
TURN_WEIGHTS = (1, 0.7, 0.2, 0.2, 0.2, 0.2)
"""Latest first. The last two turns point at a passage; older ones only at a topic."""
TOPIC_DECAY = 0.7
TURN_WORDS = 1.8
TOPIC = 2.0
CITED = 0.15

# Places that are kept near the top, whatever the scores.
HEDGED_RANKS = (4, 8)
"""The question's own best two passages stay this high, in case it began a new topic."""
PLACES_FOR_EACH = 2
"""For each of several companies that are named."""
FOLLOWED = 2
"""So many of the best passages are read for the titles of other documents."""
HOP_RANK = 4
MOST_HOPS = 2
RIVALS = 5
"""A later note among so many of the best passages may take the lead."""
RIVAL = 0.85
JUDGED_RIVAL = 0.6
"""The share of the best score that it needs: less, if the reranker has taken it for an answer."""
