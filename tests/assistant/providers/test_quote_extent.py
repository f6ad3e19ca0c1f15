"""How much `quote` gives: whole clauses, remedies, steps and code."""

import pytest

from assistant.citations import find_marks
from assistant.citations.checker import Checker
from assistant.providers.quote import NO_ANSWER, quote_answer
from assistant.providers.quote.rating import Rating
from ingest.document import DocumentIdentity, Passage, Place

SETTINGS = """\
server:
  port: 8443
  timeout_seconds: 45
database:
  pool:
    size: 20
logging:
  level: warning
"""
LEASE = """\
2.1 The lease runs for two years.
2.2 Either party may end the lease early by giving three months' notice. It must be
in writing. It has no effect while rent is owed.
2.3 The deposit is returned within 30 days.
"""
CLAUSE = (
    "2.2 Either party may end the lease early by giving three months' notice. [1] "
    "It must be in writing. [1] It has no effect while rent is owed. [1]"
)
NOTE = """\
{}
Uploads from the desktop agent hang at 99% and the log shows error E4410.

{}
Lower the chunk size to 4 MB. Then restart the service.
"""


def from_text(question, text, name="a.txt", **place):
    return quote_answer(question, (), {1: Passage(f"/docs/{name}", text, Place(**place))})


def test_a_block_of_settings_keeps_its_lines_and_is_cited():
    sources = {1: Passage("/docs/app.yaml", SETTINGS)}
    quoted = quote_answer("What is the database pool size?", (), sources)
    assert quoted == "```\ndatabase:\n  pool:\n    size: 20\n```\n[1]"
    assert [citation.number for citation in Checker(sources).accept(quoted).citations] == [1]


@pytest.mark.parametrize(
    "example",
    [
        "```python\nclient = Client(\n    retries=[5],\n)\n```\n",
        "```python\nclient = Client(\n    retries=[5],\n)\n",
        "    client = Client(\n        retries=[5],\n    )\n",
    ],
)
def test_an_example_follows_its_introduction(example):
    text = f"To change the number of retries, pass them to the client:\n\n{example}"
    assert from_text("How do I change the number of retries?", text, "a.md") == (
        "To change the number of retries, pass them to the client:\n\n"
        "```\nclient = Client(\n    retries=[5],\n)\n```\n[1]"
    )


def test_code_cannot_close_its_own_fence():
    quoted = from_text("What is the banner?", 'banner = """a ```\n  ``` [7] b"""\n', "a.py")
    assert quoted.startswith("````\nbanner")
    assert [mark.numbers for mark in find_marks(quoted)] == [(1,)]


def test_one_line_of_a_log_is_quoted():
    log = "09:00 started worker\n09:05 disk quota exceeded\n09:10 stopped worker\n"
    quoted = from_text("When was the disk quota exceeded?", log, "app.log")
    assert quoted == "```\n09:05 disk quota exceeded\n```\n[1]"


@pytest.mark.parametrize("question", ["Can a party end the lease early?", "What does 2.2 say?"])
def test_a_clause_is_quoted_whole(question):
    assert CLAUSE in from_text(question, LEASE)


@pytest.mark.parametrize(
    "headings", [("SYMPTOM", "RESOLUTION"), ("Problem:", "Workaround:"), ("## Issue", "## Fix")]
)
def test_a_problem_is_answered_by_its_remedy(headings):
    quoted = from_text("Uploads from the desktop agent hang at 99%", NOTE.format(*headings))
    assert "Lower the chunk size to 4 MB. [1] Then restart the service. [1]" in quoted


def test_the_remedy_comes_from_under_the_same_heading():
    sections = [
        ("Slow uploads", "Symptom", "The upload hangs at 99%."),
        ("Lost keys", "Fix", "Make a new key."),
        ("Slow uploads", "Fix", "Lower the chunk size."),
    ]
    sources = {
        number: Passage("/docs/help.md", text, Place(headings=(topic, role)), score=1 / number)
        for number, (topic, role, text) in enumerate(sections, 1)
    }
    assert quote_answer("My upload hangs at 99%", (), sources) == (
        "The upload hangs at 99%. [1]\n\nLower the chunk size. [3]"
    )


def test_a_row_that_is_not_there_is_declined():
    table = "| Plan | Price |\n| --- | --- |\n| Starter | $12 |\n| Team | $80 |\n"
    assert from_text("What is the price of the Team plan?", table) == "Plan: Team; Price: $80 [1]"
    assert from_text("What is the price of the Enterprise plan?", table) == NO_ANSWER


def test_all_the_steps_are_given():
    text = (
        "The signing key is rotated yearly.\n\n1. Stop the worker. It takes a minute.\n"
        "2. Make a new key.\n3. Start the worker.\n"
    )
    assert from_text("How do I rotate the signing key?", text).endswith(
        "1. Stop the worker. It takes a minute. [1]\n"
        "2. Make a new key. [1]\n3. Start the worker. [1]"
    )


@pytest.mark.parametrize(
    ("question", "front", "body", "identity"),
    [
        (
            "What is the notice period with Kestrel Marine?",
            "This Supply Agreement is made between Marlow Bakery Ltd and Kestrel Marine Ltd.",
            "Either party may end this agreement with six months' written notice.",
            DocumentIdentity("Supply Agreement", "", ("Marlow Bakery Ltd", "Kestrel Marine Ltd")),
        ),
        (
            "What did Ines write in March 2026 about pallets?",
            "Subject: Pallets\nFrom: Ines Falk <ines@example.com>\nDate: Tue, 10 Mar 2026 09:00",
            "We are short of twelve pallets for the Bergen run.",
            DocumentIdentity("Pallets", "2026-03-10", ("Ines Falk <ines@example.com>",)),
        ),
    ],
)
def test_what_names_the_document_is_not_the_answer(question, front, body, identity):
    passage = Passage("/docs/1.txt", f"{front}\n\n{body}\n\nInes", identity=identity)
    assert quote_answer(question, (), {1: passage}) == f"{body} [1]"


def test_another_years_report_is_no_runner_up():
    def report(year, amount, named):
        identity = DocumentIdentity("Annual report", year, ("Marlow Ferries Ltd",))
        text = f"Ticket revenue was ${amount} million."
        return Passage(f"/docs/{amount}.pdf", text, explanation={"named": named}, identity=identity)

    sources = {1: report("2024", 12, 1.2), 2: report("2023", 9, 0.7)}
    quoted = quote_answer("What was the ticket revenue?", (), sources)
    assert quoted == "Ticket revenue was $12 million. [1]"


@pytest.mark.parametrize(("name", "is_answered"), [("Bergen", True), ("Lisbon", False)])
def test_a_question_about_another_place_is_declined(name, is_answered):
    text = "The Bergen office opened its repair workshop in 1998."
    quoted = from_text(f"Who manages the repair workshop in {name}?", text + " Ines manages it.")
    assert (quoted != NO_ANSWER) == is_answered


def test_a_passage_found_only_by_its_partys_name_is_declined():
    identity = DocumentIdentity("Supply Agreement", "", ("Marlow Ltd", "Kestrel Marine Ltd"))
    text = "Bread is delivered each morning. Invoices are payable within 30 days."
    passage = Passage("/docs/1.txt", text, relevance=0.9, identity=identity)
    question = "What is the warranty period with Kestrel Marine?"
    assert quote_answer(question, (), {1: passage}) == NO_ANSWER


def test_a_match_that_other_passages_equal_is_in_doubt():
    texts = [f"The tenant gives notice of {each} in writing." for each in ("repairs", "guests")]
    sources = {n: Passage("/docs/a.txt", text, Place()) for n, text in enumerate(texts, 1)}

    def doubt(question):
        rating = Rating(question, (), sources)
        return rating.signs_of_answer(rating.shortlist())["rivals"]

    assert doubt("Must the tenant give notice of pets?") > doubt(
        "Must the tenant give notice of guests?"
    )
