"""Find the working by which a figure follows from those that its claim is about."""

import math
import re
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import combinations, permutations

from assistant.citations.amounts import direction, rounds_to
from assistant.citations.evidence import Evidence, Fact, SourceLine
from assistant.citations.figures import Figure, Unit
from assistant.citations.placement import Mention
from assistant.citations.vocabulary import OPERATIONS

MOST_OPERANDS = 6
PRECISE_DIGITS = 3
"""A figure with fewer is some rounded ratio of almost any two others, so it must be exact."""
PERIODS = {"month": 12, "week": 52, "day": 365, "quarter": 4}
"""How many make a year, which an answer may use without a source."""

# Among enough figures, some two give any other. So an operation counts only if the claim's words
# call for it, or the claim gives its operands.
_CUES = {operation: re.compile(words, re.IGNORECASE) for operation, words in OPERATIONS.items()}


@dataclass(frozen=True, slots=True)
class Working:
    expression: str
    value: float
    operands: tuple[Fact, ...]
    percent: bool = False
    change: float = 0
    """Later less earlier, where it is known which is which."""

    @property
    def operation(self) -> str:
        """The first, which is what the claim's words have to call for."""
        return next(word for word in self.expression.split() if word in _CUES)


def working_for(
    said: Mention, stated: Sequence[Fact], sources: Sequence[Evidence], question: str
) -> Working | None:
    """`stated` are the figures that the answer has rightly given, the nearest first."""
    figure = said.figure
    if not figure.is_amount:
        return None
    claim = " ".join([said.sentence, *said.surroundings[:-1]])
    allowed = {operation for operation, cue in _CUES.items() if cue.search(claim)}
    if direction(claim) or figure.sign:
        allowed.add("−")
    if figure.percent and (not direction(said.phrase) or " of " in said.phrase):
        allowed.add("÷")
    groups = [group for source in sources for group in _named_groups(source, claim, question)]
    unstated = (working for group in groups for working in _workings(group, said))
    shown = _workings(list(stated[:MOST_OPERANDS]), said)
    workings = [
        *(w for w in shown if w.operation in allowed or _is_spelled_out(w, said)),
        *(w for w in unstated if w.operation in allowed),
    ]
    fitting = [working for working in workings if _fits(figure, working)]
    return min(fitting, key=lambda working: goes_against(said, working), default=None)


def _is_spelled_out(working: Working, said: Mention) -> bool:
    return all(fact.figure.text in said.sentence for fact in working.operands)


def goes_against(said: Mention, working: Working) -> bool:
    """Whether the claim has a rise for a fall, or a fall for a rise."""
    if said.figure.sign in ("+", "-"):
        return working.change * (1 if said.figure.sign == "+" else -1) < 0
    return " than " not in said.sentence and working.change * direction(said.phrase) < 0


def change_in_row(fact: Fact, source: Evidence, sentence: str) -> int:
    """1 if a cell is above that of the period before, or of one that is named; -1 if below."""
    row = (other for other in source.facts if other.statement is fact.statement)
    earlier = sorted((other for other in row if () < _period(other) < _period(fact)), key=_period)
    named = [other for other in earlier if str(_period(other)[0]) in sentence]
    before = _value((named or earlier or [fact])[-1])
    return (_value(fact) > before) - (_value(fact) < before)


def _period(fact: Fact) -> tuple[int, ...]:
    """The year and the quarter that head a cell's column, so that later ones sort later."""
    numbers = re.findall(r"(?<!\d)(?:19|20)\d\d\b|(?<=\b[QH])\d|(?<=FY)\d\d", fact.column.text)
    return tuple(sorted(map(int, numbers), reverse=True)) if fact.figure.is_amount else ()


def _fits(figure: Figure, working: Working) -> bool:
    if figure.percent != working.percent:
        return False
    if len({figure.currency, *(f.figure.currency for f in working.operands)} - {""}) > 1:
        return False
    units = {fact.figure.unit for fact in working.operands if not fact.figure.is_year}
    if (
        working.operation in "+−"
        and not figure.percent
        and len((units | {figure.unit}) - {None}) > 1
    ):
        return False
    if any(
        math.isclose(abs(working.value), f.figure.value, rel_tol=1e-3) for f in working.operands
    ):
        return False  # One operand all but unchanged, which is no arithmetic.
    written = figure.readings[0]
    may_round = written.number / written.step >= 10 ** (PRECISE_DIGITS - 1) or written.step < 1
    may_round |= figure.percent or bool(figure.hedge) or figure.scale > 1
    # A claim may leave out a scale that the table states only in its heading.
    scales = {f.figure.scale for f in working.operands if not f.figure.scale_is_sure}
    scales = {figure.scale, *(scales if figure.scale == 1 and not figure.percent else ())}
    if all(f.table is not None and f.figure.scale == 1 for f in working.operands):
        scales.add(1)
    return any(
        math.isclose(true, written.number) or (may_round and rounds_to(true, written, figure))
        for true in (abs(working.value) / scale for scale in scales)
    )


def _named_groups(source: Evidence, claim: str, question: str) -> Iterator[list[Fact]]:
    """The figures of the rows, columns and sentences that the claim names."""
    words = source.naming_words(claim)
    amounts = [fact for fact in source.facts if fact.statement and fact.figure.is_amount]
    cells = [fact for fact in amounts if fact.table is not None]
    if not any(fact.row.words & words or fact.column.words & words for fact in cells):
        words |= source.naming_words(question)
    rows: dict[SourceLine | None, list[Fact]] = defaultdict(list)
    sentences: dict[SourceLine | None, list[Fact]] = defaultdict(list)
    columns: dict[tuple[int | None, int], list[Fact]] = defaultdict(list)
    for fact in amounts:
        (sentences if fact.table is None else rows)[fact.statement].append(fact)
    for fact in cells:
        columns[fact.table, fact.position].append(fact)

    def share(fact: Fact) -> float:
        return max((len(part & words) / len(part) for part in fact.row.parts if part), default=0)

    best = max(map(share, cells), default=0)
    named = {fact.statement for fact in cells if 0 < share(fact) >= min(best, 0.6)}
    yield from [rows[row][:MOST_OPERANDS] for row in rows if row in named][:MOST_OPERANDS]
    periods = {
        key
        for key, (top, *_) in columns.items()
        if any(word.isdigit() for word in top.column.words & words)
    }
    for key, column in columns.items():
        if key in periods or not (periods and re.search(r"\d", column[0].column.text)):
            # A margin is a share of the top line, and a part is a share of the largest.
            bases = [column[0], max(column, key=lambda fact: fact.figure.value)]
            chosen = [fact for fact in column if fact.statement in named][:MOST_OPERANDS]
            yield chosen
            yield from ([fact, base] for fact in chosen for base in bases if fact is not base)
            yield column
    shared = {each: len(words & each.words) for each in sentences if each and words & each.words}
    closest = sorted(shared, key=shared.__getitem__, reverse=True)[:2]
    yield [fact for sentence in closest for fact in sentences[sentence]][:MOST_OPERANDS]


def _workings(group: list[Fact], said: Mention) -> Iterator[Working]:
    amounts = [fact for fact in group if fact.figure.is_amount and fact.figure.value]
    sizes = [len(amounts)] if len(amounts) > MOST_OPERANDS else range(2, len(amounts) + 1)
    for parts in (parts for size in sizes for parts in combinations(amounts, size)):
        if len({_kind(fact) for fact in parts}) == 1:
            total, percent = sum(map(_value, parts)), parts[0].figure.percent
            written = " + ".join(fact.figure.text for fact in parts)
            yield Working(written, total, parts, percent)
            if re.search("(?i)average|mean", said.sentence):
                yield Working(f"({written}) ÷ {len(parts)}", total / len(parts), parts, percent)
    if len(amounts) <= MOST_OPERANDS:
        for first, second in permutations(amounts, 2):
            yield from _of_two(first, second, said)
    for period, count in PERIODS.items():
        for fact in amounts if re.search("(?i)year|annual|12.month", said.sentence) else ():
            if period in f"{fact.row.text} {fact.column.text}".lower().replace("daily", "day"):
                yield Working(f"{fact.figure.text} × {count}", fact.figure.value * count, (fact,))
    if said.figure.unit:
        for first, second in combinations([fact for fact in group if fact.figure.is_year], 2):
            span = first.figure.value - second.figure.value
            yield Working(f"{first.figure.text} − {second.figure.text}", span, (first, second))


def _of_two(first: Fact, second: Fact, said: Mention) -> Iterator[Working]:
    a, b, both = _value(first), _value(second), (first, second)
    x, y = first.figure.text, second.figure.text
    order = _order(first, second, said)
    are_rows = None is not first.table == second.table and first.statement is not second.statement
    if are_rows and first.position != second.position and _period(first) != _period(second):
        return  # One thing in one year says nothing of another thing in another.
    if first.figure.percent == second.figure.percent:
        if order >= 0 and _kind(first) == _kind(second):
            difference = f"{x} − {y}"
            if order or a > b:
                yield Working(difference, a - b, both, False, order * (a - b))
                yield Working(difference, a - b, both, first.figure.percent, order * (a - b))
            if not are_rows or re.search(r"(?i)\bthan\b|\bvs|compar|margin|from", said.sentence):
                yield Working(f"({difference}) ÷ {y}", (a - b) / b * 100, both, True, (a - b) * b)
        if order > 0 and a * b > 0 and re.search("(?i)compound|CAGR", said.sentence):
            years = (_period(first) or (0,))[0] - (_period(second) or (0,))[0] or 1
            rate = ((a / b) ** (1 / years) - 1) * 100
            yield Working(f"({x} ÷ {y})^(1/{years}) − 1", rate, both, True, rate)
        yield Working(f"{x} ÷ {y}", a / b, both)
        if _kind(first) == _kind(second):
            yield Working(f"{x} ÷ {y}", a / b * 100, both, True)
        if not first.figure.percent:
            yield Working(f"{x} × {y}", a * b, both)
    elif second.figure.percent:
        yield Working(f"{x} × {y}", a * b / 100, both)
        yield Working(f"{x} + {y}", a * (1 + b / 100), both)
        yield Working(f"{x} − {y}", a * (1 - b / 100), both)


def _kind(fact: Fact) -> tuple[bool, Unit | None]:
    return fact.figure.percent, fact.figure.unit


def _value(fact: Fact) -> float:
    return -fact.figure.value if fact.figure.sign == "-" else fact.figure.value


def _order(first: Fact, second: Fact, said: Mention) -> int:
    """1 if the first is the later of the two, -1 if the second is, and 0 if that is unknown."""
    if first.statement is second.statement and () != _period(first) != _period(second) != ():
        return 1 if _period(first) > _period(second) else -1
    starts = [
        bool(re.search(rf"\bfrom \D{{0,8}}{re.escape(fact.figure.text)}", said.sentence))
        for fact in (first, second)
    ]
    return starts[1] - starts[0]
