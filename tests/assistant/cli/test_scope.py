"""What a model is sent, through the commands."""

import os
import sqlite3
import threading
import time
from contextlib import closing
from pathlib import Path

import psutil
import pytest

from tests.support.cli import ibid, posix_only, spawn
from tests.support.folders import write
from tests.support.servers import Say

LETTER = {"letter.md": "The diagnosis is quinsy."}


@pytest.fixture
def model(chat_server):
    chat_server.default = "Noted."
    return chat_server


def sent(server):
    return "".join(str(seen.body) for seen in server.requests)


def test_from_is_one_off_and_status_says_so(model, ingested):
    ibid("ask", "--from", write(Path("medical"), LETTER), "What is the diagnosis?")
    assert "quinsy" in model.requests.pop().text
    model.queue(Say(calls=[("grep_documents", {"pattern": "."}), ("list_documents", {})]))
    ibid("ask", "What is the diagnosis?")
    assert "4,200" in sent(model)
    assert "quinsy" not in sent(model)
    assert "letter.md" not in sent(model)
    assert "One-off     medical" in ibid("status").out
    Path("medical").rename("elsewhere")
    assert "medical" not in ibid("status").out


def test_a_conversation_keeps_its_collection_and_model(model, ingested):
    ibid("ingest", write(Path("medical"), LETTER), "--collection", "private")
    ibid("ask", "--collection", "private", "--model", "quote", "What is the diagnosis?")
    again = ibid("ask", "--continue", "What is the diagnosis, again?")
    assert "quinsy" in again.out
    assert "Going on with quote" in again.err
    assert "the collection private" in again.err
    [saved] = ibid("conversations", "--json").json["conversations"]
    chat = ibid("chat", stdin=f"/load {saved['name']}\nWhat is the diagnosis?\n")
    assert "quinsy" in chat.out
    assert model.requests == []

    changed = ibid("ask", "-c", "--model", model.model, "--collection", "default", "The rent?")
    assert f"held with quote. It goes on with {model.model}" in changed.err
    assert "about the collection private. It goes on with the collection default" in changed.err
    assert "4,200" in sent(model)


def test_a_conversation_keeps_its_server(start_server, ingested):
    own, default = start_server("chat"), start_server("chat")
    own.default = "Noted."
    ibid("ask", "--model", own.model, "--base-url", own.url, "The rent?")
    assert ibid("ask", "--continue", "The deposit?").code == 0
    assert (len(own.requests), default.requests) == (2, [])


@pytest.mark.parametrize("first", [["--no-documents"], ["--from", "medical"], []])
def test_a_conversation_is_never_widened_unasked(model, ingested, first):
    write(Path("medical"), LETTER)
    asked = ibid("ask", *first, "What is the rent?", stdin="" if first else "Tea is at four.")
    assert ("on stdin" in asked.err) == (not first)
    assert ibid("ask", "--continue", "What is the monthly rent?").code == 0
    assert len(model.requests) == 2
    assert "4,200" not in sent(model)


def test_an_import_cannot_choose_a_server(model, ingested):
    ibid("ask", "--model", model.model, "--base-url", model.url, "The rent?")
    assert model.url not in ibid("conversations", "export", "--json").out


def test_an_answer_from_a_removed_file_leaves_the_history_and_the_summary(model, folder, home):
    ibid("ingest", write(folder, LETTER))
    model.queue(lambda seen: f"It is quinsy [{seen.number_of('quinsy')}].")
    ibid("ask", "What is the diagnosis?")
    ibid("ask", "--continue", "Thank you.")
    with closing(sqlite3.connect(home / "conversations.sqlite")) as saved, saved:
        saved.execute("UPDATE conversations SET summary = 'It was quinsy.', summary_turns = 1")
    ibid("remove", "letter.md")
    model.requests.clear()
    ibid("ask", "--continue", "What was the diagnosis?")
    assert "Thank you." in sent(model)
    assert "quinsy" not in sent(model)
    assert "quinsy" in ibid("conversations", "show").out


@pytest.mark.parametrize(
    "call", [("list_documents", {}), ("query_tables", {"sql": "SELECT * FROM a, ward"})]
)
def test_no_earlier_tool_result_repeats_a_removed_file(model, folder, call):
    tables = {"a.csv": "n,m\n1,2\n", "ward.csv": "bed,illness\n1,quinsy\n"}
    ibid("ingest", write(folder, tables))
    model.queue(Say(calls=[call]))
    ibid("ask", "What is there?")
    assert "ward.csv" in "".join(model.requests[-1].results)
    ibid("remove", "ward.csv")
    model.requests.clear()
    ibid("ask", "--continue", "And now?")
    assert "ward.csv" not in sent(model)
    assert "quinsy" not in sent(model)


def test_the_file_tools_do_not_read_what_is_kept_out(model, folder):
    files = {"hr/a.md": "quinsy", "b.md": "quinsy", "c.md": "quinsy", ".ibidignore": "c.md"}
    ibid("ingest", write(folder, files), "--exclude", "hr/")
    ibid("remove", folder / "b.md")
    model.queue(
        Say(calls=[("read_file", {"path": n}) for n in ("hr/a.md", "b.md", "c.md", "lease.md")])
    )
    ibid("ask", "--workspace", folder, "What is there?")
    assert ["The user keeps" in each for each in model.requests[-1].results] == [True] * 3 + [False]
    assert "quinsy" not in sent(model)


def test_no_tool_sends_an_absolute_path(model, folder):
    table = "item,cost\nroof,3\n"
    ibid("ingest", write(folder, {"a/x/costs.csv": table, "b/x/costs.csv": table + "door,4\n"}))
    calls = [
        ("query_tables", {}),
        ("query_tables", {"sql": "SELECT * FROM x_costs, x_costs_2"}),
        ("grep_documents", {"pattern": "roof"}),
        ("read_document", {"file": "costs.csv"}),
        ("read_document", {"file": "lease.md", "pages": "9"}),
        ("list_documents", {}),
    ]
    model.queue(Say(calls=calls))
    ibid("ask", "What does the roof cost?")
    assert "a/x/costs.csv, b/x/costs.csv" in sent(model)
    assert "also rests on this table" in sent(model)
    assert str(folder.parent) not in sent(model)


def test_the_user_is_told_of_a_folder_that_has_gone(folder):
    ibid("ingest", folder, write(Path("medical"), LETTER))
    folder.rename("contracts")
    for command in (["ask", "The rent?"], ["search", "rent"], ["ingest"]):
        result = ibid(*command)
        assert (result.code, "4,200" in result.out) == (0, False)
        assert "docs was deleted or renamed" in result.err


def test_a_damaged_store_of_conversations_does_not_block_a_question(ingested, home):
    (home / "conversations.sqlite").write_bytes(b"damaged" * 999)
    result = ibid("ask", "What is the monthly rent?", "--json")
    assert "4,200" in result.json["answer"]
    assert result.json["conversation"] is None
    assert "is damaged. Move it elsewhere" in result.err
    assert "Move it elsewhere" in ibid("ask", "--continue", "And the deposit?").err
    assert (home / "conversations.sqlite").read_bytes() == b"damaged" * 999


@posix_only
@pytest.mark.parametrize("with_its_children", [False, True])
def test_piped_text_does_not_outlast_a_kill(model, home, tmp_path, with_its_children):
    model.queue(Say("It is quinsy, as the letter says.", hold=(hold := threading.Event())))
    (tmp_path / "letter").write_text(LETTER["letter.md"])
    with (
        open(tmp_path / "letter") as letter,
        spawn("ask", "The diagnosis?", stdin=letter) as asking,
    ):
        while not model.requests and asking.poll() is None:
            time.sleep(0.05)
        assert os.listdir(home / "scratch")
        for child in psutil.Process(asking.pid).children() if with_its_children else ():
            child.kill()
        asking.kill()
    hold.set()
    if with_its_children:
        ibid("status")
    deadline = time.monotonic() + 20
    while os.listdir(home / "scratch") and time.monotonic() < deadline:
        time.sleep(0.05)
    assert not [f for f in home.rglob("*") if f.is_file() and b"quinsy" in f.read_bytes()]
