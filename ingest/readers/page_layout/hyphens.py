"""Mend words broken at the end of a line."""

import re

LINE_END_HYPHEN = "\ufffe"
"""Stands for one until `mend_hyphens`, which needs the whole text, keeps it or drops it."""

_BROKEN_WORD = re.compile(r"-\n(?<=\w-\n)(?=\w)(?!(?:and|or|und|oder) )")
_WORD = re.compile(r"\w*")
_PUNCTUATION = ".,;:()\"'“”’?!"


def unwrapped(lines: list[str], separator: str = " ") -> str:
    """The lines of a cell or a paragraph as one text."""
    text = "\n".join(lines)
    if "-\n" in text:
        text = _BROKEN_WORD.sub(LINE_END_HYPHEN, text)
    return text.replace("\n", separator)


def mend_hyphens(pages: list[str]) -> list[str]:
    """Give "informa-tion" no hyphen and leave "long-term" its own, by how the text spells them."""
    if not any(LINE_END_HYPHEN in page for page in pages):
        return pages
    words = {word.lower().strip(_PUNCTUATION) for word in set().union(*map(str.split, pages))}
    words.update(*[word.split("-") for word in words if "-" in word])
    return [_mended(page, words) for page in pages]


def _mended(page: str, words: set[str]) -> str:
    first, *pieces = page.split(LINE_END_HYPHEN)
    mended = [first]
    for piece in pieces:
        before = _WORD.findall(mended[-1][:-40:-1])[0][::-1]
        after = _WORD.findall(piece[:40])[0]
        in_compound = mended[-1].endswith(f"-{before}") or piece.startswith(f"{after}-")
        mended += ["-" * _has_hyphen(before, after, words, in_compound), piece]
    return "".join(mended)


def _has_hyphen(before: str, after: str, words: set[str], in_compound: bool) -> bool:
    if (before + after).lower() in words:
        return False
    if f"{before}-{after}".lower() in words or not (before + after).isalpha():
        return True
    # Typesetters break a word that has hyphens only at those, as in "four-in-ten".
    if in_compound or before.isupper() != after[:1].isupper():
        return True
    return min(len(before), len(after)) > 2 and {before.lower(), after.lower()} <= words
