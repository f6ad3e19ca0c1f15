"""Score retrieval and answers against labelled questions."""

from assistant.evaluation.questions import Label, Question, read_questions
from assistant.evaluation.scoring import (
    VARIANTS,
    Miss,
    Scores,
    score_answers,
    score_retrieval,
    settings_to_compare,
)

__all__ = [
    "VARIANTS",
    "Label",
    "Miss",
    "Question",
    "Scores",
    "read_questions",
    "score_answers",
    "score_retrieval",
    "settings_to_compare",
]
