"""The chat, with its lines piped in."""

import json
import subprocess
from pathlib import Path

import pytest

from assistant.cli.chat.slash_commands import COMMANDS
from tests.support.cli import finish, ibid, spawn
from tests.support.command_reference import PAGE
from tests.support.replies import configure_mcp_servers, rent, write
from tests.support.servers import Fail, Say


def chat(*lines, flags=("--no-documents",)):
    return ibid("chat", *flags, stdin="\n".join(lines))


def test_the_chat_remembers_and_goes_on_after_a_failure(ingested, server):
    server.queue(rent, Fail("model"), "It is twelve times that.")
    result = chat("What is the rent?", "", "Lost question", "And in a year?", flags=())
    assert result.code == 0
    assert result.out.count("Sources") == 1
    assert result.err.count("Error: ") == 1
    assert [text for role, text in server.requests[-1].messages if role == "user"] == [
        "What is the rent?",
        "And in a year?",
    ]
    server.queue(Fail("key"))
    assert chat("Once more", flags=["--continue"]).code == 1
    assert len(server.requests[-1].messages) == 5


def test_commands_that_show_things(ingested, chat_server):
    chat_server.queue(rent)
    lines = ["/help", "/sources", "/sources [1]", "/HISTORY", "/usage", "/tools", "/model"]
    result = chat("What is the monthly rent?", *lines, "/exit", "Never asked", flags=["-k", 1])
    assert (result.code, len(chat_server.requests)) == (0, 1)
    assert "Error" not in result.err
    assert all(f"\n{name} " in result.out for name in COMMANDS)
    assert result.out.count("Sources\n[1] ") == 3
    assert result.out.count("The deposit is 12,600 euros.") == 1
    assert "> What is the monthly rent?\nThe monthly rent" in result.out
    assert "This conversation  1,000 tokens in, 100 out" in result.out
    assert "\nsearch_documents  " in result.out
    assert f"The model is {chat_server.model}." in result.out


def test_commands_that_move_between_conversations(chat_server):
    chat_server.default = "Noted."
    result = chat(
        *("One", "/save first one", "/new second", "Two", "/clear", "Three"),
        *("/load first one", "Four", "/conversations", "/quit"),
    )
    assert "Error" not in result.err
    asked = [[t for role, t in seen.messages if role == "user"] for seen in chat_server.requests]
    assert asked == [["One"], ["Two"], ["Three"], ["One", "Four"]]
    listed = ibid("conversations", "list", "--json").json["conversations"]
    assert [each["title"] for each in listed] == ["One", "Three", "Two"]
    assert (listed[0]["name"], listed[2]["name"]) == ("first one", "second")
    assert all(each["name"] in result.out.partition("FIRST QUESTION")[2] for each in listed)


def test_export_and_handoff_write_files_and_replace_none(chat_server):
    chat_server.queue("Noted.")
    Path("mine.md").write_text("Mine")
    exports = ["/export", '/export "a b.json"', "/export a.HTML", "/export mine.md"]
    result = chat("The boiler leaks", "/save ../up", *exports, "/handoff Call a plumber")
    assert "The boiler leaks" in Path("-up.md").read_text()
    assert json.loads(Path("a b.json").read_text())["name"] == "../up"
    assert Path("a.HTML").read_text().startswith("<!doctype html>")
    assert Path("mine.md").read_text() == "Mine"
    assert "mine.md exists already" in result.err
    brief = Path(result.out.partition("Wrote a brief to ")[2].strip()).expanduser().read_text()
    assert "Call a plumber" in brief
    assert "The boiler leaks" in brief


def test_wrong_commands_are_explained_and_never_sent(chat_server):
    said = {
        "/sorces": "Did you mean /sources?",
        "/etc/hosts is what?": "Unknown command",
        "/": "Unknown command",
        "/load": "Usage: /load NAME",
        "/load nothing": "no conversation named",
        "/exit now": "Usage: /exit",
        "/sources x": "no source x",
        f"/sources {'9' * 5000}": "no source 999",
        "/export": "nothing to export",
        "/model gpt": "not a model's name",
    }
    result = chat(*said, "/history", "/sources", "/model")
    for line, expected in zip(result.err.splitlines(), said.values(), strict=True):
        assert expected in line
    assert result.out.count("Nothing has been asked yet.") == 2
    assert chat_server.model in result.out
    assert (result.code, chat_server.requests) == (0, [])


def test_the_model_changes_in_mid_conversation(start_server):
    second, first = start_server("anthropic"), start_server("openai")
    first.queue("The first speaks.")
    second.queue("The second speaks.")
    assert "The second speaks." in chat("One", f"/model {second.model}", "Two").out
    assert ("assistant", "The first speaks.") in second.requests[0].messages
    assert first.key not in str(second.requests[0].headers)


def test_a_mention_confines_one_question(ingested, chat_server):
    chat_server.default = "Noted."
    lines = ['Rent and holiday in @"staff holidays.txt"?', "Rent in @leese.md?", "Rent, @anna?"]
    result = chat(*lines, flags=())
    confined, free = chat_server.requests
    assert confined.question == "Rent and holiday in staff holidays.txt?"
    assert "28 days" in confined.system
    assert "4,200" not in confined.system
    assert "No document matches @leese.md." in result.err
    assert (free.question, "4,200" in free.system) == ("Rent, @anna?", True)


@pytest.mark.parametrize(
    ("encoding", "end"), [("utf-8-sig", "\r\n"), ("utf-16", "\r\n"), ("utf-8", "\r")]
)
def test_a_script_is_read_however_it_was_saved(chat_server, encoding, end):
    chat_server.queue("Noted.")
    ibid("chat", "--no-documents", stdin=end.join(["/usage", "Größe?", "/exit"]).encode(encoding))
    assert [seen.question for seen in chat_server.requests] == ["Größe?"]


def test_a_program_can_wait_for_each_answer(chat_server):
    chat_server.default = lambda seen: seen.question.upper()
    process = spawn("chat", "--no-documents", stdin=subprocess.PIPE)
    for question in ("one", "two"):
        print(question, file=process.stdin, flush=True)
        assert process.stdout.readline() + process.stdout.readline() == f"{question.upper()}\n\n"
    assert finish(process).code == 0


def test_a_piped_yes_is_a_question_and_not_consent(chat_server, tmp_path):
    chat_server.queue(write("plan.md", "Renew."), "I may not.", "Yes what?")
    chat("Write a plan", "y", flags=["--no-documents", "--workspace", tmp_path])
    assert chat_server.requests[-1].question == "y"
    assert list(tmp_path.iterdir()) == []


def test_limits_end_the_chat_cleanly(start_server):
    server = start_server("anthropic")
    server.default = "Noted."
    for limit in (["--max-turns", 1], ["--max-cost", 0.000001]):
        result = chat("One", "Two", flags=["--no-documents", *limit])
        assert (result.code, result.out.count("Noted.")) == (0, 1)
        assert "limit" in result.err


def test_a_chat_uses_a_real_mcp_server(chat_server):
    configure_mcp_servers()
    calls = [("weather_get_forecast", {"city": "Oslo"}), ("weather_pid", {})]
    chat_server.queue(Say(calls=calls), "It will be mild.")
    result = chat("/tools", "What is the weather in Oslo?")
    assert "Oslo: 14 degrees" in chat_server.requests[-1].results[0]
    assert "\nweather_get_forecast " in result.out
    assert result.out.endswith("It will be mild.\n\n")
    assert "Not allowed: " in result.err
    assert "absent" in result.err
    assert ibid("config", "--json").json["mcp_servers"] == ["weather", "absent"]


def test_the_manual_has_each_command():
    manual = PAGE.with_name("chat.md").read_text("utf-8")
    for name, (takes, _) in COMMANDS.items():
        assert f"`{f'{name} {takes}'.strip()}`" in manual


def test_search_asks_no_model_and_saves_no_turn(ingested, chat_server):
    result = chat("/search @lease.md days of holiday", "/search", "/history", flags=())
    assert "1. " in result.out
    assert "lease.md" in result.out
    assert "paid holiday" not in result.out
    assert "Usage: /search WORDS" in result.err
    assert "Nothing has been asked yet." in result.out
    assert not chat_server.requests
    assert "no documents to search" in chat("/search rent").err


def test_retry_hides_earlier_answers_from_the_model_and_loses_none(chat_server):
    chat_server.queue("Hello.", "First.", Fail("model"), "Second.", "Third.")
    result = chat("/retry", "Hi", "Why?", "/retry", "/retry", "/retry")
    assert (result.code, result.err.count("Error: ")) == (0, 2)
    before = [("user", "Hi"), ("assistant", "Hello."), ("user", "Why?")]
    assert [seen.messages for seen in chat_server.requests[1:]] == [before] * 4
    chat_server.queue(Fail("model"))
    result = chat("/retry", "/history", flags=["--continue", "--no-documents"])
    assert (result.code, chat_server.requests[-1].question) == (1, "Why?")
    assert all(answer in result.out for answer in ("First.", "Second.", "Third."))


def test_retry_repeats_a_failed_question_within_its_file(ingested, chat_server):
    chat_server.queue(Fail("model"), "I cannot say.")
    assert chat("@lease.md how many days of holiday?", "/retry", flags=()).code == 0
    first, second = chat_server.requests
    assert first.text == second.text
    assert "paid holiday" not in second.text
