import json
import re
from pathlib import Path

import pytest

from tests.support.cli import finish, ibid, posix_only, spawn
from tests.support.replies import HOSTILE, rent, write
from tests.support.servers import Fail, Say

RENT = "What is the monthly rent?"


def saved():
    return ibid("conversations", "list", "--json").json["conversations"]


def test_a_process_uses_a_tool_and_prints_the_contract(ingested, server):
    server.queue(Say("Let me see.", [("calculate", {"expression": "12*4200"})]), rent)
    result = finish(spawn("ask", RENT, "--json"))
    record = result.json
    (citation,) = record["citations"]
    assert record["answer"] == f"The monthly rent is 4,200 euros [{citation['number']}]."
    assert (record["model"], record["unsupported"]) == (server.model, [])
    assert record["conversation"] == saved()[0]["name"]
    assert (record["usage"]["input_tokens"], record["usage"]["output_tokens"]) == (2000, 200)
    assert (citation["source"], citation["page"]) == (str(ingested / "lease.md"), None)
    assert citation["quote"] == "The monthly rent is 4,200 euros."
    assert server.requests[-1].results == ["50400"]
    assert result.err == "Using calculate\n"


def test_the_answer_goes_to_stdout_with_its_sources_and_faults(ingested, chat_server):
    chat_server.queue(*[lambda seen: f"{rent(seen)} {rent(seen).replace('4,200', '9,900')}"] * 2)
    result = ibid("ask", *RENT.split())
    answer, faults, supported, sources = result.out.split("\n\n")
    assert result.code == 0
    assert answer.startswith("The monthly rent is 4,200 euros [")
    assert faults.startswith("Not supported by the sources:\n  ! The monthly rent is 9,900 euros")
    assert supported == "Supported by the sources: 1 of 2 claims."
    assert "lease.md, lines 7-9" in sources
    assert '"The monthly rent is 4,200 euros."' in sources
    assert "2,000 tokens in, 200 out" in result.err


def test_an_answer_that_cites_nothing_says_so(ingested, chat_server):
    chat_server.queue("Which lease do you mean?")
    assert "Not from the documents" in ibid("ask", RENT).out


def test_with_no_key_it_quotes_or_declines(folder):
    found = ibid("ask", "--from", folder, "How many days of paid holiday do staff get?", "--json")
    assert found.json["model"] == "quote"
    assert "28 days" in found.json["citations"][0]["quote"]
    assert "OPENAI_API_KEY" in found.err
    declined = ibid(
        "ask", "--from", folder, "Who painted the Mona Lisa?", "--json", "--model", "quote"
    )
    assert (declined.json["citations"], declined.err) == ([], "")
    assert "no answer" in declined.json["answer"]


def test_a_conversation_continues_on_each_protocol(start_server):
    for protocol, flags in [
        ("openai", ["--conversation", "sums"]),
        ("anthropic", ["--continue"]),
        ("chat", ["--conversation", "sums", "--no-stream"]),
    ]:
        server = start_server(protocol)
        server.queue(Say(calls=[("calculate", {"expression": "6*7"})]), f"From {protocol}.")
        record = ibid("ask", "Add up.", "--no-documents", "--json", "-m", server.model, *flags).json
        assert record["conversation"] == "sums"
    assert "From openai." in server.requests[0].text
    assert "From anthropic." in server.requests[0].text
    assert not server.requests[0].body.get("stream")
    assert [each["turns"] for each in saved()] == [3]


def test_a_batch_has_histories_survives_a_failure_and_saves_nothing(ingested, server):
    history = [{"role": "user", "content": "Hello"}, {"role": "assistant", "content": "Welcome."}]
    lines = [
        {"id": "a", "question": RENT, "history": history},
        {"id": 2, "question": RENT},
        {"id": 3, "question": RENT},
    ]
    Path("batch.jsonl").write_text("\n".join(map(json.dumps, lines)))
    server.queue(rent, Fail("model"), rent)
    result = ibid("ask", "--batch", "batch.jsonl")
    first, failed, last = result.json_lines
    assert (result.code, first["id"], last["id"], list(failed)) == (1, "a", 3, ["id", "error"])
    assert first["citations"] == last["citations"] != []
    assert [len(seen.messages) for seen in server.requests] == [3, 1, 1]
    assert (first["conversation"], saved()) == (None, [])


def test_a_batch_stops_at_the_limit(chat_server):
    chat_server.default = "Yes."
    batch = '{"question": "Really?"}\n' * 3
    result = ibid("ask", "--batch", "-", "--no-documents", "--max-turns", 2, stdin=batch)
    assert (result.code, len(result.json_lines)) == (0, 2)
    assert "limit" in result.err


def test_flags_reach_the_request(ingested, chat_server, monkeypatch):
    for name in chat_server.environment.keys() - {"IBID_DOWNLOAD_VOCABULARY"}:
        monkeypatch.delenv(name)
    chat_server.queue(Say(calls=[("calculate", {"expression": "6*7"})]), rent)
    model = ["--model", "compatible/mine", "--base-url", chat_server.url]
    result = ibid("ask", RENT, *model, "--system", "Be a pirate.", "-k", 1, "--max-rounds", 1, "-v")
    seen = chat_server.requests[0]
    assert (result.code, seen.body["model"]) == (0, "mine")
    assert seen.system.startswith("Be a pirate.")
    assert "28 days" not in seen.system
    for shown in ("The deposit is 12,600", '{"expression": "6*7"}', "  42\n", "limit of 1 tool"):
        assert shown in result.err


def test_with_no_terminal_a_change_needs_yes(server, tmp_path):
    flags = ["--no-documents", "--workspace", tmp_path]
    server.queue(write("plan.md", "Renew."), "I may not.", write("plan.md", "Renew."), "Done.")
    refused = ibid("ask", "Write a plan.", *flags, stdin="")
    assert (refused.code, list(tmp_path.iterdir())) == (0, [])
    assert "Not allowed: Create plan.md" in refused.err
    assert ibid("ask", "Write a plan.", *flags, "--yes").out == "Done.\n"
    assert (tmp_path / "plan.md").read_text() == "Renew."


@pytest.mark.parametrize("encoding", ["utf-8", "utf-16"])
def test_piped_text_takes_the_place_of_the_collection(ingested, chat_server, encoding):
    chat_server.queue("The garage costs 90 € [1].")
    piped = "The garage costs 90 €.".encode(encoding)
    record = ibid("ask", "What does the garage cost?", "--json", stdin=piped).json
    assert [(c["source"], c["quote"]) for c in record["citations"]] == [
        ("stdin", "The garage costs 90 €.")
    ]
    assert "4,200" not in chat_server.requests[0].text
    assert ibid("status", "--json").json["documents"] == 2


def test_the_question_itself_may_be_piped(chat_server):
    chat_server.queue("Hello.")
    assert ibid("ask", "--no-documents", stdin="Are you there?\n").out == "Hello.\n"
    assert chat_server.requests[0].question == "Are you there?"


@pytest.mark.parametrize(
    ("flags", "piped", "said"),
    [([], bytes(range(256)) * 4, "not text"), (["--from", "-"], "", "empty")],
    ids=["binary", "empty"],
)
def test_useless_piped_input_is_an_error(flags, piped, said):
    result = ibid("ask", "What is this?", *flags, stdin=piped)
    assert (result.code, result.out) == (1, "")
    assert said in result.err


@pytest.mark.parametrize("reply", [Fail("key"), Say("The rent is", ending="cut")])
def test_a_failed_turn_is_one_message_and_is_not_saved(server, reply):
    server.default = reply
    result = ibid("ask", RENT, "--no-documents", "--json")
    assert (result.code, result.out, saved()) == (1, "", [])
    assert re.fullmatch(r"Error: .*\n", result.err)
    assert server.key not in result.err


def test_a_mistyped_model_is_told_before_anything_is_read(folder):
    result = ibid("ask", RENT, "--from", folder, "--model", "antropic/claude")
    assert result.code == 2
    assert "anthropic/ID" in result.err
    assert ibid("status", "--json").json["documents"] == 0


@posix_only
@pytest.mark.parametrize("terminal", [False, True])
def test_no_escape_code_of_a_document_or_model_reaches_the_screen(chat_server, terminal):
    file = Path(f"garage{HOSTILE}.txt")
    file.write_text(f"The garage, which is behind the office, {HOSTILE} costs 90 euros a month.")
    chat_server.queue(
        Say(HOSTILE, [("write_file", {"path": HOSTILE, "content": HOSTILE}), ("tree", HOSTILE)]),
        *(f"It costs 90 euros [1]. It is {HOSTILE} {wrong} euros [1]." for wrong in (600, 700)),
    )
    results = [
        ibid(*arguments, terminal=terminal)
        for arguments in (
            ["ask", f"The garage? {HOSTILE}", "--from", file, "--workspace", ".", "-v"],
            ["conversations", "show"],
            ["conversations", "list"],
            ["conversations", "search", "garage"],
            ["conversations", "export"],
            ["show", file],
            ["status"],
        )
    ]
    for result in results:
        assert result.code == 0
        assert "owned" in result.out
        assert not re.search(r"\x1b]0|\x1b\[2J|[\x07\x9b\u202e]", result.out + result.err)
