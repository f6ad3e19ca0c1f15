import json

import pytest

from assistant.evaluation import (
    Label,
    Question,
    read_questions,
    score_answers,
    score_retrieval,
    settings_to_compare,
)
from assistant.evaluation.metrics import contains_answer, has_evidence, ndcg
from assistant.messages import Citation, Turn, Verdict
from assistant.retrieval import Utterance
from ingest.document import Passage, Place
from ingest.errors import IbidError

LINE = {
    "id": "q1",
    "question": "Wie groß\u2028ist es?",
    "history": [{"role": "user", "content": "Hallo"}],
    "answer": 12,
    "relevant": [{"source": "a.pdf", "page": 3}],
}


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r"])
def test_questions_are_read_however_they_were_saved(tmp_path, encoding, newline):
    text = f'\n{json.dumps(LINE, ensure_ascii=False)}\n\n{{"question": "Why?", "relevant": []}}'
    (tmp_path / "q").write_text(text, encoding, newline=newline)
    assert read_questions(tmp_path / "q", labelled=True) == [
        Question(
            "q1", LINE["question"], (Utterance("user", "Hallo"),), (Label("a.pdf", 3),), ("12",)
        ),
        Question(4, "Why?"),
    ]


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("Why?", "one JSON object"),
        ('{"id": 1}', '"question" must be text'),
        ('{"question": "a"}', "no label"),
        ('{"question": "a", "history": ["b"]}', '"history" needs "role"'),
        ('{"question": "a", "relevant": "a.pdf"}', '"relevant" must be a list'),
        ('{"question": "a", "relevant": [{"page": 1}]}', 'needs a "source"'),
        ('{"question": "a", "relevant": [{"source": "a", "page": 0}]}', "counted from 1"),
    ],
)
def test_a_bad_line_is_named(tmp_path, line, message):
    (tmp_path / "q").write_text(f"{json.dumps(LINE)}\n{line}\n")
    with pytest.raises(IbidError, match=f"line 2: .*{message}"):
        read_questions(tmp_path / "q", labelled=True)


def test_a_missing_or_empty_file_is_named(tmp_path):
    with pytest.raises(IbidError, match="Cannot read"):
        read_questions(tmp_path / "q")
    (tmp_path / "q").write_text("\n")
    with pytest.raises(IbidError, match="no questions"):
        read_questions(tmp_path / "q")


def test_evidence_must_be_within_the_budget():
    label, hit = [Label("a.pdf", page=3)], Passage("/x/a.pdf", "text", Place(page=3))
    short, long = Passage("/x/b.pdf", "x", Place(page=3)), Passage("/x/a.pdf", "x" * 4000)
    assert has_evidence(label, [short] * 9 + [hit])
    assert not has_evidence(label, [short] * 10 + [hit])
    assert has_evidence(label, [long, hit])
    assert not has_evidence(label, [long, long, hit])


def test_half_of_a_quotation_is_evidence():
    quote = (
        "The ferry to the outer islands leaves the north quay at noon on every weekday in summer"
    )
    label = [Label("boats/times.txt", quote=quote)]
    assert has_evidence(label, [Passage("/boats/times.txt", quote[:60].upper())])
    assert not has_evidence(label, [Passage("/boats/times.txt", quote[:40])])
    assert not has_evidence(label, [Passage("/trains/times.txt", quote)])


def test_ndcg_is_over_distinct_documents():
    passages = [Passage(f"/{name}", "") for name in "xxab"]
    ideal = 2 + 1 / 1.5849625
    expected = (1 / 1.5849625 + 2 / 2) / ideal
    assert ndcg([Label("a"), Label("b", grade=2)], passages) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("text", "answer", "found"),
    [
        ("It cost $1,577 million.", "$1577.00", True),
        ("It was a Denver team.", "the Denver team", True),
        ("在1777年命名的", "1777 年", True),
        ("It is often so.", "ten", False),
        ("It was 17.5.", "17", False),
    ],
)
def test_an_answer_is_matched_as_whole_words(text, answer, found):
    assert contains_answer(text, [answer]) is found


def test_settings_are_scored_side_by_side_with_their_misses(collection):
    questions = [
        Question(
            1,
            "When does the canteen open?",
            relevant=(Label("canteen.txt", quote="opens at 11:30"),),
        ),
        Question(2, "Where do I park?", relevant=(Label("parking.pdf", page=2),)),
        Question(3, "Who won the cup?"),
    ]
    settings = settings_to_compare([collection], ["default", "keywords"])
    assert [(name, r.vectors) for name, r in settings.items()] == [
        ("default", True),
        ("keywords", False),
    ]
    for retriever in settings.values():
        scores = score_retrieval(questions, retriever)
        assert (scores.figures, scores.questions) == ({"evidence": 0.5}, 2)
        assert [miss.expected for miss in scores.misses] == [
            "parking.pdf, page 2 (not in the collection)"
        ]
    with pytest.raises(IbidError, match="no setting 'fast'"):
        settings_to_compare([collection], ["fast"])


def test_answers_and_citations_are_scored():
    cited = (Citation(2, Passage("/a.txt", "Two."), "Two."),)
    turns = {
        1: Turn(question="", answer="There are 2 [2].", citations=cited),
        2: Turn(
            question="",
            answer="There are 5 [2].",
            citations=cited,
            verdicts=(Verdict("There are 5", "unsupported"),),
        ),
        3: Turn(question="", answer="I do not know."),
    }
    labelled = {"relevant": (Label("a.txt"),), "answers": ("2",)}
    questions = [Question(1, "a", **labelled), Question(2, "b", **labelled), Question(3, "c")]
    scores = score_answers(questions, lambda question: turns[question.id])
    assert scores.figures == {"has answer": 0.5, "cites source": 1, "supported": 0.5, "declines": 1}
    assert [miss["id"] for miss in scores.to_dict()["misses"]] == [2]
