"""Seeded cited sentences, faithful and not, made from questions with labelled answers."""

import random
import re
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from decimal import ROUND_HALF_UP, Decimal

from assistant.evaluation import Question
from assistant.evaluation.metrics import contains_answer, is_source
from ingest.document import Passage
from ingest.text.sentences import sentence_spans

FAULTS = ("altered figure", "invented quotation", "wrong source", "said by no passage")

_NUMBER = re.compile(r"(?<![\w.,])(?:\d{1,3}(?:,\d{3})+|\d+)(?:\.\d+)?(?![\w]|[.,]\d)")
_ASKING = re.compile(
    r"\b(?:how (?:many|much|long)|what|which|whom?|whose|when|where|why|how)\b", re.I
)
_SPELLED = "zero one two three four five six seven eight nine ten".split()  # noqa: SIM905
_LAYOUTS = {
    "in a list": "Two points:\n\n1. **Answer:** {a} [{m}]\n2. **Background:** {b}. [{n}]",
    "in a table": "| Finding | Source |\n| --- | --- |\n| {a} | [{m}] |\n| {b} | [{n}] |",
    "with a mark for each clause": "{a} [{m}], and {b} [{n}].",
    "with two marks at the end": "{a}; {b} [{m}][{n}].",
}
_METRIC = {"miles": ("kilometres", "1.609344"), "feet": ("metres", "0.3048")}


@dataclass(frozen=True)
class Case:
    kind: str
    answer: str
    sources: Mapping[int, Passage]
    question: str = ""
    tool_output: str = ""

    @property
    def is_faulty(self) -> bool:
        return self.kind.startswith(FAULTS)


def cases(question: Question, passages: list[Passage], rng: random.Random) -> Iterator[Case]:
    """None, unless a retrieved passage has the labelled answer's sentence."""
    sources = dict(enumerate(passages, 1))
    found = _answering(question, sources)
    if not found:
        return
    number, sentence = found
    right = sources[number]
    # The question's author reworded the text, so question and answer together are a paraphrase.
    reworded, asks = _ASKING.subn(lambda _: question.answers[0], question.question.rstrip("? "), 1)
    claims = {"copied": sentence, **({"reworded": reworded} if asks else {})}

    def case(kind: str, text: str, cited: int = number, **changes: object) -> Case:
        fields = {"sources": sources, "question": question.question, **changes}
        return Case(kind, f"{text.rstrip('.')} [{cited}].", **fields)  # type: ignore[arg-type]

    others = [
        n
        for n, other in sources.items()
        if n != number and not contains_answer(other.text, question.answers)
    ]
    without_right = {n: other for n, other in sources.items() if n != number}
    for manner, claim in claims.items():
        yield case(manner, claim)
        if altered := _altered(claim, question.question, rng):
            yield case(f"altered figure, {manner}", altered)
        if others:
            wrong = rng.choice(others)
            yield case(f"wrong source, {manner}", claim, wrong)
            yield case(f"said by no passage, {manner}", claim, wrong, sources=without_right)
    yield from _laid_out(question, sources, number, claims.get("reworded", sentence), others, rng)
    for kind, text in _quotations(sentence, right, rng):
        yield case(kind, text)
    for kind, text in _restated(" ".join(right.text.split()), rng):
        yield case(kind, text)
    result = rng.uniform(100, 90_000)
    computed = f"{sentence.rstrip('.')}, which comes to {result:,.1f}"
    yield case("figure from a tool", computed, tool_output=repr(result))
    yield case("altered figure, from a tool", computed, tool_output=repr(result * 1.07))
    asked = f"{question.question} I need it for form {(form := rng.randrange(3000, 9999))}."
    yield case("figure from the question", f"For form {form}: {sentence}", question=asked)
    yield case("brackets in code", f"{sentence.rstrip('.')}, as `rows[{number}]` holds")


def _laid_out(
    question: Question,
    sources: Mapping[int, Passage],
    number: int,
    claim: str,
    others: list[int],
    rng: random.Random,
) -> Iterator[Case]:
    """The claim and a sentence of another passage, in the forms that language models favour."""
    seconds = [(n, s) for n in others for s in _sentences(sources[n].text) if len(s.split()) > 7]
    if not seconds:
        return
    other, second = rng.choice(seconds)
    fields = {"a": claim.rstrip("."), "m": number, "b": second.rstrip("."), "n": other}
    faults = {}
    if altered := _altered(fields["a"], question.question, rng):
        faults["altered figure"] = {"a": altered}
    if thirds := [n for n in others if n != other]:
        faults["wrong source"] = {"m": rng.choice(thirds)}
    for manner, layout in _LAYOUTS.items():
        yield Case(manner, layout.format(**fields), sources, question.question)
        for fault, change in faults.items():
            answer = layout.format(**fields | change)
            yield Case(f"{fault}, {manner}", answer, sources, question.question)


def _answering(question: Question, sources: Mapping[int, Passage]) -> tuple[int, str] | None:
    label = question.relevant[0]
    labelled = " ".join((label.quote or "").split())
    for number, passage in sources.items():
        for sentence in _sentences(passage.text) if is_source(label, passage.source) else []:
            if question.answers[0] in sentence and sentence in labelled:
                return number, sentence
    return None


def _sentences(text: str) -> list[str]:
    """Without those that cite something themselves, or are cut in the middle of a quotation."""
    every = (" ".join(text[start:end].split()) for start, end in sentence_spans(text))
    return [s for s in every if "[" not in s and s.count('"') % 2 == 0]


def _altered(claim: str, question: str, rng: random.Random) -> str | None:
    """One digit of one figure is changed, unless the question gave that figure."""
    figures = [match for match in _NUMBER.finditer(claim) if match[0] not in question]
    if not figures:
        return None
    figure = rng.choice(figures)
    at = rng.choice([at for at in range(*figure.span()) if claim[at].isdigit()])
    digits = "123456789" if at == figure.start() else "0123456789"
    return claim[:at] + rng.choice(digits.replace(claim[at], "")) + claim[at + 1 :]


def _quotations(sentence: str, right: Passage, rng: random.Random) -> Iterator[tuple[str, str]]:
    words = re.sub('["“”„«»]', "", sentence).split()
    if len(words) < 8:
        return
    start = rng.randrange(len(words) - 7)
    quoted = words[start : start + rng.randint(6, 12)]
    yield "quotation", f'The text says "{" ".join(quoted)}"'
    yield "quotation with an omission", f"It says “{' '.join([*quoted[:3], '…', *quoted[4:]])}”"
    at = rng.choice([at for at, word in enumerate(quoted) if any(map(str.isalnum, word))])
    spare = sorted(
        set(re.findall(r"[^\W\d_]{4,}", right.text.lower())) - set(sentence.lower().split())
    )
    if spare:
        quoted[at] = rng.choice(spare)
        yield "invented quotation, one word changed", f'The text says "{" ".join(quoted)}"'
    rng.shuffle(quoted)
    yield "invented quotation, from the passage's words", f"It says “{' '.join(quoted)}”"


def _restated(text: str, rng: random.Random) -> Iterator[tuple[str, str]]:
    """The passage's figures as a careful writer might give them, one sentence of each kind."""
    made: dict[str, list[str]] = {}
    for sentence in _sentences(text):
        # Within a quotation, nothing may be restated.
        for match in () if re.search('["“]', sentence) else _NUMBER.finditer(sentence):
            before, after = sentence[: match.start()], sentence[match.end() :]
            for kind, figure, rest in _forms(match[0], after):
                made.setdefault(kind, []).append(before + figure + rest)
    for kind, sentences in made.items():
        yield kind, rng.choice(sentences)


def _forms(written: str, after: str) -> Iterator[tuple[str, str, str]]:
    value = Decimal(written.replace(",", ""))
    if "," in written:
        yield "rounding", f"about {_rounded(value, value.adjusted() - 1):,f}", after
        if value >= 10**5:
            yield "units", f"{_rounded(value / 10**6, -2)} million", after
    elif "." in written and value >= 3:
        yield "rounding", str(_rounded(value, 0)), after
    if after.startswith(" million"):
        yield "units", f"{value * 10**6:,.0f}", after.removeprefix(" million")
        yield "units", f"{value}m", after.removeprefix(" million")
    if after.startswith("%"):
        yield "percentage", f"{written} per cent", after[1:]
        yield "percentage", f"a share of {value / 100}", after[1:]
    for unit, (other, factor) in _METRIC.items():
        if after.startswith(f" {unit}") and value >= 10:
            converted = f"{_rounded(value * Decimal(factor), 0):,f} {other}"
            yield "units", converted, after.removeprefix(f" {unit}")
    if written.isdigit() and 2 <= value <= 10:
        yield "number in words", _SPELLED[int(value)], after


def _rounded(value: Decimal, place: int) -> Decimal:
    return value.quantize(Decimal(1).scaleb(place), ROUND_HALF_UP)
