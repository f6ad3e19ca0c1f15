"""The summary that needs no language model: the outline, with each part's key sentences."""

import math
import re
from dataclasses import replace
from itertools import islice

from assistant.jobs.job import Job
from assistant.jobs.summarize.composing import NOTHING_FOUND
from assistant.jobs.summarize.divisions import (
    Division,
    at_most,
    divide,
)
from assistant.jobs.summarize.focusing import Focus
from assistant.jobs.summarize.key_sentences import Chooser, Sentence, sentences_in
from assistant.jobs.summarize.material import Material
from assistant.jobs.summarize.table_notes import described
from assistant.messages import Citation, Turn, Verdict
from assistant.providers.quote import as_text

MOST_PARTS = 24
MOST_FILES = 60
"""A folder of more is joined into MOST_PARTS."""
FEWEST_SENTENCES, MOST_SENTENCES = 4, 26
MOST_IN_A_PART, MOST_IN_A_FILE = 5, 3
MOST_STRETCHES = 600
"""Of a longer text, an even sample of each part is weighed."""
TITLES_NAMED = 3
LONGEST_TITLE = 80

_APPARATUS = re.compile(
    r"(?:tableof)?contents|index|references|bibliography|externallinks|seealso|furtherreading"
    r"|acknowledge?ments?|références|bibliographie|literatur|referencias",
    re.IGNORECASE,
)
"""The letters of headings under which a document says nothing of its own."""


def quoted(job: Job, material: Material, focus: str) -> Turn:
    """Blocks. Every sentence is the document's own, so there is nothing to check."""
    citations: list[Citation] = []
    blocks, verdicts = [], []
    if len(material.texts) == 1 and (identity := str(material.texts[0][0].identity)):
        blocks.append(as_text(identity))
    points = key_points(job, material, focus)
    for title, sentences in points:
        lines = [f"**{as_text(f' {title}').strip()}**"] if title else []
        for sentence, passage in zip(
            sentences, job.documents.marked(each.passage for each in sentences), strict=True
        ):
            number = len(citations) + 1
            quote = passage.text[len(sentence.stretch.section.header) :].strip()
            citations.append(Citation(number, passage, quote))
            lines.append(f"- {as_text(' '.join(sentence.statement.text.split()))} [{number}]")
            verdicts.append(Verdict(lines[-1], "supported"))
        blocks.append("\n".join(lines))
    return Turn(
        question="",
        answer="\n\n".join(filter(None, blocks)) if points else NOTHING_FOUND,
        citations=tuple(citations),
        verdicts=tuple(verdicts),
        sources={citation.number: citation.passage for citation in citations},
    )


def key_points(job: Job, material: Material, focus: str) -> list[tuple[str, list[Sentence]]]:
    """Blocks. The title and the sentences of each part, or of each that bears on the focus."""
    is_folder = len(material.texts) > 1
    divisions = divide(material, job.retriever.collection.view(job.retriever.scope))
    only = Focus(focus, [each for d in divisions for each in d.stretches]) if focus else None
    if only:
        narrowed = (
            replace(d, stretches=[each for each in d.stretches if only.is_met(each, each.text)])
            for d in divisions
        )
        divisions = [each for each in narrowed if each.stretches]
    if not is_folder or len(divisions) > MOST_FILES:
        divisions = at_most(divisions, MOST_PARTS)
    sample = MOST_STRETCHES // max(len(divisions), 1)
    found = [_candidates(each, sample, only) for each in divisions]
    chooser = Chooser([sentence for sentences in found for sentence in sentences])
    total = sum(each.size for each in divisions)
    wanted = min(max(math.sqrt(total) / 9, FEWEST_SENTENCES), MOST_SENTENCES)
    shares = [math.sqrt(each.size + 1) for each in divisions]
    longest = MOST_IN_A_FILE if is_folder and len(divisions) > 3 else MOST_IN_A_PART
    points: list[tuple[str, list[Sentence]]] = []
    for division, sentences, share in zip(divisions, found, shares, strict=True):
        count = min(max(round(wanted * share / sum(shares)), 1), longest)
        chosen = [] if focus else [*islice(described(division.stretches), longest)]
        chosen += chooser.choose(sentences, division, focus, count - len(chosen))
        if not (chosen or focus) and (is_folder or len(divisions) == 1 or not division.titles):
            chosen = sentences[:1]  # Such as code or figures, which only their start can describe.
        if chosen or (division.titles and not focus):
            title = _title(division, is_folder) or f"Part {len(points) + 1}"
            is_whole = len(divisions) == 1 and not (division.titles or focus)
            points.append(("" if is_whole else title, chosen))
    return points


def _candidates(division: Division, most: int, focus: Focus | None) -> list[Sentence]:
    stretches = [
        each
        for each in division.stretches
        if not _APPARATUS.fullmatch(re.sub(r"[\d\W]", "", "".join(each.place.headings[-1:])))
        and (focus or not (each.section.header and each.place.rows))
    ]
    sentences = sentences_in(stretches[:: math.ceil(len(stretches) / most) or 1])
    return [s for s in sentences if not focus or focus.is_met(s.stretch, s.statement.text)]


def _shortened(title: str) -> str:
    if len(title) <= LONGEST_TITLE:
        return title
    return f"{title[:LONGEST_TITLE].rsplit(maxsplit=1)[0]}…"


def _title(division: Division, is_folder: bool) -> str:
    titles = [title if is_folder else _shortened(title) for title in dict.fromkeys(division.titles)]
    title = "; ".join(titles[:TITLES_NAMED])
    if len(titles) > TITLES_NAMED:
        title += f" and {len(titles) - TITLES_NAMED:,} more"
    where = ", ".join(filter(None, [_shortened(division.about), division.where]))
    return f"{title} ({where})" if title and where else title or where.capitalize()
