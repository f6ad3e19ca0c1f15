"""Which text bears on a focus, judged by its words, for the summary that needs no model."""

import math
from collections import Counter
from collections.abc import Sequence

from assistant.analysis.statements import words_of
from assistant.jobs.summarize.divisions import Stretch

LEAST_SHARE = 0.4
"""Of what the best match has of the focus, in which rare words count for more."""


class Focus:
    def __init__(self, words: str, stretches: Sequence[Stretch]) -> None:
        self._words = words
        found = [self._found(each, each.text) for each in stretches]
        times = Counter(word for each in found for word in each)
        self._weights = {word: math.log(1 + len(found) / n) for word, n in times.items()}
        self._least = max(map(self._weight, found), default=0) * LEAST_SHARE

    def is_met(self, stretch: Stretch, text: str) -> bool:
        """By some text of a stretch, or by the heading that it stands under."""
        return self._weight(self._found(stretch, text)) > self._least

    def _found(self, stretch: Stretch, text: str) -> set[str]:
        language = stretch.language
        heading = "".join(stretch.place.headings[-1:])
        return words_of(self._words, language) & words_of(f"{heading}\n{text}", language)

    def _weight(self, words: set[str]) -> float:
        return sum(self._weights.get(word, 0) for word in words)
