"""The title that a document's opening shows."""

import re

LONGEST_TITLE = 200
FIRST_LINES = 25

# What documents call themselves.
_KIND = re.compile(
    r"\b(?:agreement|contract|amendment|addendum|lease|licen[cs]e|deed|report|invoice|receipt"
    r"|minutes|policy|manual|handbook|guide|prospectus|proposal|specification|syllabus"
    r"|\w*vertrag|\w*bericht|rechnung|contrat|contrato|rapport|informe|facture|factura)\b",
    re.IGNORECASE,
)
_FORM = re.compile(r"\b(?:FORM|Form) (?=[A-Z-]{0,3}\d)[A-Z\d][A-Z\d/-]+\b")
# Stamps and furniture, which stand above a title.
_NO_TITLE = re.compile(
    r"(?:(?:exhibit|ex|annex|schedule|page|slide)\W*[\d(][\w.() -]{0,12}|(?:table of )?contents"
    r"|(?:strictly )?confidential(?: treatment.*)?|draft|execution (?:copy|version)|document"
    r"|for immediate release|(?:news|press) release|(?:dear|hi|hello) .*|\d\.? [a-z].*"
    r"|(?:(?-i:[A-Z ]{2,15})|to|from|cc|date|source|tel|fax|e-?mail|author|tags|doi): .*"
    r"|(?:https?://|www\.).*)\W*",
    re.IGNORECASE,
)
_GOES_ON = re.compile(r"(?:to|of|for) ", re.IGNORECASE)
_LEFT_OPEN = re.compile(r"(?: (?:to|of|for|and|the|&)|[,:-])$", re.IGNORECASE)


def is_borne_out(title: str, opening: str) -> bool:
    """Whether a title from a PDF's properties stands on its first page, and is no letterhead."""
    letters = _letters(title)
    is_shown = bool(letters) and letters in _letters(opening) and not _NO_TITLE.fullmatch(title)
    return is_shown and not _FORM.search(opening[:500])


def title_of(opening: str, *, is_paged: bool) -> str:
    """A form's number, a heading that says what kind of document it is, or the first heading."""
    lines = [line.strip(" \t|#*_=-") for line in opening.split("\n")]
    if not is_paged:  # In plain text, only a first line that stands apart is a title.
        first, second, *_ = [*opening.strip().split("\n"), "", ""]
        if not second.strip(" =-") and _is_heading(first.strip()) and opening.strip() != first:
            return first.strip(" #*")
    lines = [line for line in lines if any(map(str.isalpha, line))][:FIRST_LINES]
    if is_paged and (form := _FORM.search(opening[:500])):
        return form[0].replace("FORM", "Form")
    headings = [at for at, line in enumerate(lines) if _is_heading(line)]
    kinds = [at for at in headings if _KIND.search(lines[at]) and _is_capitalised(lines[at])]
    found = kinds + [at for at in headings if at < 4 and _stands_apart(lines, at)]
    found = found if is_paged else [at for at in kinds if at < 4]
    if not found:
        return ""
    title, following = lines[found[0]], "".join(lines[found[0] + 1 : found[0] + 2])
    runs_on = _LEFT_OPEN.search(title) or _GOES_ON.match(following)
    return f"{title} {following}" if runs_on and _is_capitalised(following) else title


def _stands_apart(lines: list[str], at: int) -> bool:
    """Not so a line of a paragraph, which has a long line before it or a sentence's rest after."""
    starts = not at or len(lines[at - 1]) < 60 or lines[at - 1].endswith(".")
    goes_on = len(lines[at]) >= 60 and "".join(lines[at + 1 : at + 2])[:1].islower()
    return starts and not goes_on


def _is_heading(line: str) -> bool:
    is_sentence = line.endswith((".", ",", ":", ";", "。")) and not _is_capitalised(line)
    starts_well = line[:1].isalnum() and not line[0].islower() and any(map(str.isalpha, line))
    fits = 3 < len(line) <= LONGEST_TITLE and " | " not in line
    return fits and starts_well and not is_sentence and not _NO_TITLE.fullmatch(line)


def _is_capitalised(line: str) -> bool:
    words = [word for word in line.split() if len(word) > 3]
    return 0 < len(line.split()) <= 12 and not any(word[0].islower() for word in words)


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold())
