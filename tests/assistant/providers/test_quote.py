import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.analysis.confidence import looks_weak
from assistant.citations import check, find_marks
from assistant.conversation.conversation import Conversation
from assistant.providers.quote import NO_ANSWER, quote_answer
from assistant.retrieval import CollectionRetriever, Utterance
from assistant.turn.passage_finder import PassageFinder
from ingest.document import Passage, Place


def answer(retriever, question, history=()):
    sources = dict(enumerate(retriever.retrieve(question, history), 1))
    text = quote_answer(question, history, sources)
    assert not check(text, sources).unsupported
    return text


def from_text(question, text, name="a.txt", **place):
    return quote_answer(question, (), {1: Passage(f"/docs/{name}", text, Place(**place))})


@pytest.mark.parametrize(
    ("question", "start"),
    [
        ("How many days of leave do staff get?", "Staff get 28 days of paid leave a year. [1]"),
        ("When does the canteen close?", "The canteen opens at 11:30 and closes at 14:00. [1]"),
        ("ERR-4012", "Unused leave is booked to account ERR-4012. [1]"),
        ("Hello! I am new here. What does lunch cost for adults? Be brief.", "Lunch costs $9"),
        ("How do I request leave?", "To request leave, do the following:\n\n- Open the staff"),
    ],
)
def test_the_answer_comes_first(retriever, question, start):
    assert answer(retriever, question).startswith(start)


def test_one_row_is_quoted_with_the_names_of_its_columns(retriever):
    assert answer(retriever, "What did Marlow Bakery order?") == (
        "order: 300; customer: Marlow Bakery; city: Bergen; amount: 812.25 [1]"
    )


@pytest.mark.parametrize(
    "question", ["What is the capital of Peru?", "Who composed the Moonlight Sonata?", "?", "hello"]
)
def test_what_the_documents_do_not_say_is_declined(retriever, question):
    assert answer(retriever, question) == NO_ANSWER


def test_a_follow_up_leans_on_the_last_question_but_a_new_topic_does_not(retriever):
    history = [
        Utterance("user", "What does lunch cost for adults?"),
        Utterance("assistant", "Lunch costs $9 for adults. [1]"),
    ]
    assert answer(retriever, "And for children?", history).startswith("Children eat for $4.")
    assert answer(retriever, "What is the capital of Peru?", history) == NO_ANSWER


@pytest.mark.parametrize(
    ("text", "question", "expected", "unanswered"),
    [
        (
            "Die Kantine öffnet um elf Uhr. Der Urlaub beträgt dreißig Tage im Jahr.",
            "Wann öffnet die Kantine?",
            "Die Kantine öffnet um elf Uhr. [1]",
            "Wer hat die Mondscheinsonate komponiert?",
        ),
        (
            "食堂十一点开门。员工每年有三十天假期。",
            "员工每年有多少天假期？",
            "员工每年有三十天假期。 [1]",
            "秘鲁的首都在哪里？",
        ),
    ],
)
def test_other_languages(text, question, expected, unanswered):
    assert from_text(question, text) == expected
    assert from_text(unanswered, text) == NO_ANSWER


@pytest.mark.parametrize(("others", "answered"), [(1e-5, True), (1e-2, False)])
def test_a_weak_match_for_a_short_question_counts_only_if_it_stands_out(others, answered):
    texts = ["If the ferry cannot sail, the nights are refunded.", "Gulls nest.", "It rains."]
    relevances = [0.01, others, others]
    sources = {
        number: Passage("/docs/handbook.md", text, relevance=relevance)
        for number, text, relevance in zip((1, 2, 3), texts, relevances, strict=True)
    }
    assert (quote_answer("What is the refund policy?", (), sources) != NO_ANSWER) == answered


def test_a_row_of_a_pdf_comes_under_its_years():
    text = "Spending 2025 2024\nStaff 121,000 116,500\nBuildings 28,300 19,400"
    assert from_text("What was spent on buildings?", text, "report.pdf", page=2) == (
        "Spending 2025 2024\n\nBuildings 28,300 19,400 [1]"
    )


def test_a_line_with_a_bar_is_no_header_unless_rows_follow():
    text = "Count the errors with grep ERROR app.log | wc -l.\nLogs are kept for a week."
    assert from_text("How do I count the errors?", text).startswith("Count the errors with grep")


def test_a_documents_own_brackets_are_not_citations():
    text = from_text("Who built the bridge?", "The bridge was built by *Ines* <b>Falk</b> [7].")
    assert text == r"The bridge was built by \*Ines\* \<b>Falk\</b> \[7]. [1]"


@pytest.mark.parametrize(
    ("question", "within"),
    [("What is this about?", "handbook/canteen.txt"), ("Summarise canteen.txt", "")],
)
def test_an_overview_is_the_opening_of_the_document(collection, library, question, within):
    retriever = CollectionRetriever(collection, within=[library / within], vectors=False)
    passages = PassageFinder(retriever, None, 10).search(question, Conversation(), ()).passages
    text = quote_answer(question, (), dict(enumerate(passages, 1)))
    assert text.startswith("The canteen opens at 11:30")
    assert {mark.numbers for mark in find_marks(text)} == {(1,)}


def test_a_summary_of_a_topic_is_a_search(retriever):
    assert "six weeks" in answer(retriever, "Summarise sick pay")


def test_a_language_model_is_told_of_weak_passages_only(retriever):
    questions = ["When does the canteen close?", "What is the capital of Peru?"]
    assert [looks_weak(q, retriever.retrieve(q)) for q in questions] == [False, True]


PIECES = [
    "Brücke ",
    "die ",
    "12",
    ". ",
    "\n",
    "\n\n",
    " | ",
    "- ",
    "# ",
    "[3]",
    "*",
    "`",
    ":",
    "桥",
]


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from(PIECES), max_size=16).map("".join))
def test_any_text_is_declined_or_cited_as_itself(text):
    quoted = from_text("Wo ist die Brücke?", text, "a.md")
    cited = {number for mark in find_marks(quoted) for number in mark.numbers}
    assert cited == (set() if quoted == NO_ANSWER else {1})


def test_a_question_after_a_long_paste_is_answered(retriever):
    question = "Lorem ipsum dolor sit amet. " * 10_000 + "What does lunch cost for adults?"
    assert answer(retriever, question).startswith("Lunch costs $9")


def test_a_row_of_a_captioned_table_is_quoted_with_its_years():
    table = "Results\n | 2024 | 2023\nFerry revenue | 1,200 | 900\nStaff costs | 400 | 380\n"
    quoted = from_text("What was the ferry revenue?", table, "report.pdf", page=3)
    assert quoted == "Ferry revenue; 2024: 1,200; 2023: 900 [1]"
