"""Pick the few statements that answer a question, or decline it."""

from collections.abc import Mapping, Sequence
from functools import partial

from assistant.analysis.confidence import convinces, logits_of, one_stands_out
from assistant.analysis.question_filters import beyond_filters
from assistant.analysis.question_names import is_about_its_authors
from assistant.analysis.statements import letters_of
from assistant.analysis.word_overlap import asked_words
from assistant.providers.quote import weights
from assistant.providers.quote.candidates import Candidate, opening_candidates
from assistant.providers.quote.clauses import clause_candidates
from assistant.providers.quote.extent import length_of, wants_explanation, whole_of, within
from assistant.providers.quote.later import with_later_first
from assistant.providers.quote.rating import Rated, Rating, weighted
from assistant.retrieval import Utterance
from ingest import Passage


def choose(
    question: str, history: Sequence[Utterance], sources: Mapping[int, Passage]
) -> list[Candidate]:
    """Best first, with those of one passage together and in their order. Empty, to decline."""
    if any(passage.unknown_names for passage in sources.values()):
        return []
    if (opening := opening_candidates(question, sources)) is not None:
        return opening
    question = beyond_filters(question, sources.values())
    rating = Rating(question, history, sources := _of_those_meant(sources))
    if (clause := clause_candidates(rating.message, sources)) is not None:
        return clause
    if not (shortlist := rating.shortlist()):
        return []
    if not _is_answered(rating, shortlist, sources):
        return []
    return with_later_first(rating.question, that_fit(rating, shortlist), shortlist)


def _is_answered(
    rating: Rating, shortlist: Sequence[Rated], sources: Mapping[int, Passage]
) -> bool:
    if len((best := shortlist[0]).logits) == 1:
        signs = rating.signs_of_answer(shortlist)
        if is_weighed(rating, best):
            return weighted(signs, weights.ANSWERABLE) >= 0
        if signs["missing name"] or signs["missing identifier"]:
            return False
    answers = partial(_answers, rating.question, one_stands_out(sources.values()))
    return any(map(answers, shortlist[: weights.MOST_QUOTED]))


def _of_those_meant(sources: Mapping[int, Passage]) -> Mapping[int, Passage]:
    """Where a company's documents were named, another year's or another's must not be quoted."""
    named = {number: passage.explanation.get("named", 0) for number, passage in sources.items()}
    best = max(named, key=named.__getitem__, default=None)
    if best is None or not (named[best] and is_about_its_authors(sources[best].identity)):
        return sources
    return {
        number: passage
        for number, passage in sources.items()
        if passage.identity == sources[best].identity
        or named[number] >= min(named[best], 1)
        or (named[number] and not is_about_its_authors(passage.identity))
    }


def is_weighed(rating: Rating, best: Rated) -> bool:
    """Whether the fitted weights apply: to a full question in English that stands alone."""
    words = asked_words(rating.question, best.candidate.language)
    return len(best.logits) == 1 and len(words) > weights.FEW_WORDS


def _answers(question: str, stands_out: bool, rated: Rated) -> bool:
    words = len(asked_words(question, rated.candidate.language))
    own, whole = rated.terms["own"], rated.terms["passage"]
    enough = partial(convinces, (own + whole) / 2, words, stands_out=stands_out)
    alone, with_earlier = rated.logits[:1], rated.logits[1:]
    # An earlier question always finds its own answer again, so it counts only with the new words.
    if with_earlier and (whole >= 0.3 or not words) and enough(with_earlier):
        return True
    if not whole:  # The search may have judged its passage by words that only name the document.
        return bool(words and alone) and enough(alone)
    # The sentence's judgement weighs twice as much as its passage's.
    return words > 0 and enough([*alone, *alone, *logits_of(rated.passage)] if alone else [])


def that_fit(rating: Rating, shortlist: Sequence[Rated]) -> list[Candidate]:
    """The best with all that belongs to it, then close runners-up while there is room."""
    best = shortlist[0]
    room = weights.ROOM_FOR_FACT
    chosen: list[Candidate] = []
    quoted = 0
    for rated in shortlist:
        candidate = rated.candidate
        is_new = not any(letters_of(candidate.text) in letters_of(each.text) for each in chosen)
        if quoted == weights.MOST_QUOTED or not is_new or not _is_close(rated, best):
            continue
        whole = whole_of(rating.message, rated, rating.all)
        if not chosen and (
            len(whole) > 1 or rated.passage.place.clause or wants_explanation(rating.message)
        ):
            room = weights.ROOM_FOR_WHOLE
        added = [c for c in within(room - length_of(chosen), whole, candidate) if c not in chosen]
        if not chosen or length_of([*chosen, *added]) <= room:
            chosen += added
            quoted += 1
    order = [candidate.number for candidate in chosen]
    return sorted(chosen, key=lambda c: (order.index(c.number), c.position))


def _is_close(other: Rated, best: Rated) -> bool:
    role, terms = other.candidate.role, other.terms
    has_no_words = terms["around"] <= terms["heading"] and not role
    is_no_answer = terms["front"] or role == "problem" or other.candidate.statements[-1].leads_in
    if has_no_words or is_no_answer:
        return other is best
    # Records are alike, so one that matches less is about something else.
    if other.candidate.is_record and other.terms["own"] < best.terms["own"]:
        return False
    is_beside = other.passage.source == best.passage.source
    return best.score - other.score <= (weights.CLOSE if is_beside else weights.CLOSE_IN_OTHER_FILE)
