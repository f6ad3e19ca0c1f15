"""A scripted model for summaries, which copies sentences until it has used every word allowed."""

import re

_PASSAGE = re.compile(r"^\[(\d+)\] ((?s:.*?))(?=\n\n(?:.+\n){0,3}\[\d+\] |\n</passage>)", re.M)
_SENTENCE = re.compile(r"[A-Z][a-z][^.\n]{20,200}\.")


def take_notes(seen):
    allowed = int(re.search(r"at most (\d+) words", seen.system)[1])
    lines = re.findall(r"^- .*\[\d+\]\.$", seen.question, re.M) or [
        f"- {sentence[0][:-1]} [{number}]."
        for number, text in _PASSAGE.findall(seen.question)
        if (sentence := _SENTENCE.search(" ".join(text.split())))
    ]
    words = sum(len(line.split()) for line in lines)
    count = max(min(len(lines) * allowed // max(words, 1), len(lines)), 1)
    return "\n".join(lines[at * len(lines) // count] for at in range(count) if lines) or "Nothing."


def number_of(words, seen):
    return next(int(number) for number, text in _PASSAGE.findall(seen.text) if words in text)
