import asyncio
import csv
import io
import json
import os
import re
import signal
import sys
import threading
import zipfile
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters

from assistant.assistant import Assistant
from assistant.jobs.review.prompts import answers_in
from ingest import Collection
from tests.support.cli import finish, ibid, posix_only, spawn
from tests.support.servers.script import Fail, Say

RENT, PETS = "What is the monthly rent?", "Are pets allowed?"
BOTH = ("-q", RENT, "-q", PETS)
LEASES = {
    "ash.txt": "The monthly rent is 900 euros. Pets are allowed in the flat.\n",
    "birch.txt": "The monthly rent is 1,250 euros. The tenant pays for water.\n",
    "cedar.txt": "The boiler was serviced in May. The roof needs new tiles.\n",
}


@pytest.fixture
def leases():
    (folder := Path("leases").resolve()).mkdir()
    for name, text in LEASES.items():
        (folder / name).write_text(text)
    with Collection() as collection:
        collection.ingest(folder)
    return folder


def reads(seen):
    """Answers each question with the sentence that has its subject."""
    lines = []
    for number, question in re.findall(r"^(\d+)\. (.*)", seen.messages[0][1], re.MULTILINE):
        subject = "The monthly rent" if "rent" in question else "Pets"
        found = re.search(rf"{subject}[^.]*\.", seen.system)
        answer = f"{found[0]} [{seen.number_of(found[0])}]" if found else "NOT STATED"
        lines.append(f"{number}. {answer}")
    return "\n".join(lines)


def cells(result, key="state"):
    rows = json.loads(result.out)["rows"]
    return {Path(row["source"]).stem: [cell[key] for cell in row["cells"]] for row in rows}


FULL = {"ash": ["supported"] * 2, "birch": ["supported", "absent"], "cedar": ["absent"] * 2}


def test_each_document_is_asked_once_and_alone(leases, server):
    server.default = reads
    server.queue(*[Fail("rate")] * 10)
    result = ibid("review", *BOTH, "--json")
    assert cells(result) == FULL
    first, empty = result.json["rows"][1]["cells"]
    assert (first["answer"], first["unsupported"]) == ("The monthly rent is 1,250 euros.", [])
    [citation] = first["citations"]
    assert (citation["source"], citation["quote"]) == (str(leases / "birch.txt"), first["answer"])
    assert (empty["question"], empty["answer"], empty["citations"]) == (PETS, "", [])
    assert "Sending 3 requests" in result.err
    assert "rate limit" in result.err
    assert len(server.requests) == 13
    assert all(seen.system.count("<passage>") == 1 for seen in server.requests)


def test_only_new_cells_are_paid_for_and_a_removed_file_leaves_none(leases, chat_server, home):
    chat_server.default = reads
    ibid("review", "-q", RENT)
    (leases / "ash.txt").rename(leases / "aspen.txt")
    (leases / "copy.txt").write_text(LEASES["birch.txt"])
    (leases / "elm.txt").write_text("The monthly rent is 700 euros.\n")
    ibid("ingest")
    again = ibid("review", "-q", RENT, "--json")
    assert len(chat_server.requests) == 4
    assert cells(again, "citations")["copy"][0][0]["source"] == str(leases / "copy.txt")
    ibid("review", *BOTH)
    assert [seen.question for seen in chat_server.requests[4:]] == [f"1. {PETS}"] * 4
    ibid("remove", leases / "elm.txt")
    stored = (home / "collections/default/results.sqlite").read_bytes()
    assert (b"700 euros" in stored, b"900 euros" in stored) == (False, True)


@posix_only
def test_an_interrupted_run_resumes(leases, chat_server, monkeypatch):
    monkeypatch.setenv("IBID_CONCURRENCY", "1")
    reached, hold = threading.Event(), threading.Event()
    chat_server.queue(reads, reads, lambda seen: reached.set() or Say(reads(seen), hold=hold))
    process = spawn("review", *BOTH)
    assert reached.wait(120)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in finish(process).err
    hold.set()
    chat_server.default = reads
    assert cells(ibid("review", *BOTH, "--json")) == FULL
    assert len(chat_server.requests) <= 5  # The second reply may not have been stored yet.


def test_the_cost_limit_holds_and_what_it_cut_off_is_not_empty(leases, start_server):
    server = start_server("anthropic")
    server.default = lambda seen: Say(reads(seen), input_tokens=50_000)
    result = ibid("review", *BOTH, "--json", "--max-cost", 0.15)
    assert (result.code, len(server.requests)) == (1, 1)
    assert 0 < json.loads(result.out)["usage"]["cost"] <= 0.15
    assert [*cells(result).values()].count(["failed"] * 2) == 2
    assert [*cells(result, "answer").values()].count(
        ["(Not answered: the limit was reached.)"] * 2
    ) == 2
    assert cells(ibid("review", *BOTH, "--json")) == FULL
    assert len(server.requests) == 3


def test_a_failure_is_never_taken_for_silence(leases, chat_server):
    (leases / "broken.pdf").write_bytes(b"%PDF-1.7 nothing")
    ibid("ingest")
    replies = {"900": Fail("broken"), "1,250": "1. It is probably 2,000 euros."}
    chat_server.default = lambda seen: next(
        (reply for words, reply in replies.items() if words in seen.system), "I like roofs."
    )
    result = ibid("review", *BOTH, "--json")
    assert result.code == 1
    assert cells(result) == dict.fromkeys(FULL, ["failed"] * 2) | {"broken": ["unread"] * 2}
    assert "2,000" not in result.out
    chat_server.default = reads
    assert cells(ibid("review", *BOTH, "--json")).items() >= FULL.items()


@pytest.mark.parametrize(("second", "state"), [("900", "supported"), ("950", "unsupported")])
def test_a_wrong_figure_is_mended_once_or_flagged(leases, chat_server, second, state):
    chat_server.queue(*(f"1. The monthly rent is {n} euros. [1]" for n in ("990", second)))
    result = ibid("review", "-q", RENT, "--from", leases / "ash.txt", "--json")
    assert "990 euros is not in" in chat_server.requests[1].question
    assert cells(result) == {"ash": [state]}
    assert bool(cells(result, "unsupported")["ash"][0]) == (state == "unsupported")


def test_all_of_a_long_document_is_read_before_a_cell_is_left_empty(chat_server, monkeypatch):
    monkeypatch.setenv("IBID_CONTEXT_TOKENS", "2000")
    paragraphs = [f"Room {n} has a window and a plain wooden floor. " * 12 for n in range(20)]
    paragraphs.insert(15, LEASES["birch.txt"])
    Path("long.txt").write_text("\n\n".join(paragraphs))
    chat_server.default = reads
    chat_server.queue(Fail("overflow"))
    assert cells(ibid("review", *BOTH, "--from", "long.txt", "--json")) == {"long": FULL["birch"]}
    _, first, *later = chat_server.requests
    assert "1,250" in first.system
    assert {seen.question for seen in later} == {f"1. {PETS}"}
    assert all(f"Room {n} " in "".join(s.system for s in [first, *later]) for n in range(20))


@pytest.mark.parametrize(
    ("reply", "answers"),
    [
        ("Sure!\n**1.** Yes. [2]\n2) not stated.\n\nAnything else?", {1: "Yes. [2]", 2: ""}),
        ("Q2: Two? It is\n3.5 metres. [1]", {2: "It is 3.5 metres. [1]"}),
        ("1. The document does not mention it.\n2.", {1: ""}),
        ("1. These:\n1. a [1]\n2. b [1]\n2. NOT STATED", {}),
    ],
)
def test_replies_as_models_write_them(reply, answers):
    assert answers_in(reply, ["One?", "Two?"]) == answers


def test_with_no_key_it_quotes(leases):
    Path("questions.txt").write_text(f"{RENT}\r\n\r\n{PETS}\r\n{RENT}", "utf-16")
    result = ibid("review", "--questions", "questions.txt", "--json")
    assert cells(result, "answer") == {
        "ash": ["The monthly rent is 900 euros.", "Pets are allowed in the flat."],
        "birch": ["The monthly rent is 1,250 euros.", ""],
        "cedar": ["", ""],
    }


def test_no_is_an_answer_too():
    Path("a.txt").write_text("The ferry is slow. Dogs are not allowed on the island.")
    result = ibid(
        "review", "-q", "Are visitors allowed to bring dogs?", "--from", "a.txt", "--json"
    )
    assert cells(result, "answer") == {"a": ["Dogs are not allowed on the island."]}


def test_a_definition_answers_only_a_question_about_its_term():
    meaning = '"Goods" means all goods that the seller delivers, including packing and spare parts.'
    rule = "The seller delivers the Goods to the buyer's warehouse in Leeds."
    Path("a.txt").write_text(f"{meaning}\n\n{rule}")
    asked = ("-q", "Where does the seller deliver the goods?", "-q", 'What does "Goods" mean?')
    where, what = cells(ibid("review", *asked, "--from", "a.txt", "--json"), "answer")["a"]
    assert where.startswith(rule)
    assert what.startswith(meaning)


def test_documents_of_one_kind_lend_each_other_no_text():
    (folder := Path("terms")).mkdir()
    laws = [f"This Agreement is governed by the laws of {x}." for x in ("Ohio", "Peru", "Chad")]
    laws += [f"The laws of {x} govern this Agreement." for x in ("Fiji", "Iowa", "Cuba")]
    for number, law in enumerate([*laws, "", ""]):
        (folder / f"{number}.txt").write_text(f"Invoices are due in {number + 9} days. {law}")
    result = ibid("review", "-q", "Which law applies?", "--from", folder, "--json")
    assert [answer for [answer] in cells(result, "answer").values()] == [*laws, "", ""]


def test_a_bare_yes_is_not_checked_but_has_its_quotation(leases, chat_server):
    chat_server.default = "1. Yes [1]"
    result = ibid("review", "-q", PETS, "--from", leases / "ash.txt", "--json")
    [cell] = result.json["rows"][0]["cells"]
    assert (cell["answer"], cell["state"]) == ("Yes", "unchecked")
    assert cell["citations"][0]["quote"] == "Pets are allowed in the flat."


def test_it_quotes_other_languages_by_their_words():
    Path("a.txt").write_text(
        "Die Wohnung ist hell. Die Kaution beträgt drei Monatsmieten.", "utf-8"
    )
    Path("b.txt").write_text("Das Dach ist neu, und der Garten wird im Mai gepflegt.", "utf-8")
    asked = ("-q", "Wie viel beträgt die Kaution?", "--from", "a.txt", "--from", "b.txt", "--json")
    answers = cells(ibid("review", *asked), "answer")
    assert answers == {"a": ["Die Kaution beträgt drei Monatsmieten."], "b": [""]}


@pytest.mark.parametrize(("columns", "is_grid"), [(40, False), (120, True)])
def test_the_table_fits_the_terminal(leases, chat_server, monkeypatch, columns, is_grid):
    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", str(columns))
    monkeypatch.setenv("LINES", "24")
    chat_server.default = reads
    shown = re.sub(r"\x1b(\[[\d;]*m|\].*?\x1b\\)", "", ibid("review", *BOTH, terminal=True).out)
    assert ("│" in shown, "1,250 euros" in shown) == (is_grid, True)
    assert max(map(len, shown.splitlines())) <= columns


def test_text_stays_text_in_every_file(chat_server):
    text = '=HYPERLINK("x") <script>is the rent.'
    Path("a.txt").write_text(text)
    chat_server.default = f"1. {text} [1]"
    for name in ("out.csv", "out.xlsx", "out.html"):
        assert ibid("review", "-q", "+Rent?", "--from", "a.txt", "-o", name).code == 0
    header, row = csv.reader(io.StringIO(Path("out.csv").read_text("utf-8-sig")))
    assert (header[1], row[1], row[2]) == ("'+Rent?", f"'{text}", f"'{text}")
    with zipfile.ZipFile("out.xlsx") as book:
        assert "=HYPERLINK" in book.read("xl/sharedStrings.xml").decode()
        assert not any(b"<f>" in book.read(name) for name in book.namelist())
    page = Path("out.html").read_text()
    assert "<script" not in page
    assert all(each in page for each in ('href="#cell-1-1"', 'id="cell-1-1"', "<mark>=HYPERLINK"))
    assert "exists already" in ibid("review", "-q", "Rent?", "-o", "out.csv").err


@pytest.mark.parametrize("arguments", [(), ("-q", " "), ("-q", RENT, "-o", "out.pdf")])
def test_wrong_use(arguments):
    assert ibid("review", *arguments).code == 2


def as_agent(seen):
    if not seen.tools:
        return reads(seen)
    if seen.results:
        return "I have looked."
    return Say(calls=[("review_documents", {"questions": [RENT]})])


def test_a_model_reviews_within_the_scope_and_the_turn_counts_it(leases, chat_server):
    chat_server.default = as_agent
    with Collection() as collection, Assistant(collection) as assistant:
        turn = assistant.ask("List the rents.", within=leases / "birch.txt")
    assert "1,250 euros" in chat_server.requests[-1].results[0]
    assert not any("900" in seen.text for seen in chat_server.requests)
    assert turn.usage.input_tokens == assistant.spent.input_tokens == 3000


@pytest.mark.parametrize("is_allowed", [False, True])
def test_a_costly_review_by_a_model_needs_consent(leases, chat_server, monkeypatch, is_allowed):
    monkeypatch.setattr("assistant.jobs.job.UNASKED_TOKENS", 100)
    chat_server.default, asked = as_agent, []
    with Collection() as collection:
        Assistant(collection, consent=lambda r: asked.append(r) or is_allowed).ask(
            "List the rents."
        )
    assert "3 requests" in asked[0].summary
    assert len(chat_server.requests) == 2 + 3 * is_allowed


@pytest.mark.parametrize("names_model", [False, True])
def test_over_mcp_a_model_is_used_only_if_it_is_named(leases, chat_server, names_model):
    chat_server.default = reads
    arguments = ["-m", "assistant", "mcp", *["--model", chat_server.model] * names_model]
    command = StdioServerParameters(command=sys.executable, args=arguments, env=dict(os.environ))

    async def session():
        async with Client(command) as client:
            return await client.call_tool("review_documents", {"questions": [RENT], "file": "b*"})

    text = asyncio.run(session()).content[0].text
    assert ("1,250 euros" in text, "900" in text) == (True, False)
    assert len(chat_server.requests) == names_model
