import asyncio
import random
import re
from pathlib import Path

import pytest
from mcp import Client

from assistant import Assistant, Collection, Settings
from assistant.jobs.tools import served_job_tools
from assistant.mcp.server import build_server
from assistant.retrieval import CollectionRetriever
from assistant.turn import checking
from assistant.util.tokens import estimate
from tests.support.cli import ibid
from tests.support.files import pdf, save, stacked
from tests.support.note_taker import number_of, take_notes
from tests.support.servers import Fail, Say

TRADES = ["baker", "pilot", "mason", "nurse", "tailor", "miner", "judge", "smith"]
GOODS = ["rope", "salt", "timber", "wool", "glass", "paper", "coal", "honey"]


def sentences(seed, count):
    chance = random.Random(seed)
    return [
        f"The {chance.choice(TRADES)} of district {seed} sold {chance.randint(10, 999)} crates of "
        f"{chance.choice(GOODS)} to the {chance.choice(TRADES)}."
        for _ in range(count)
    ]


def write_report(changed=""):
    pages = [sentences(page, 12) for page in range(1, 31)]
    pages[14][5] = changed or pages[14][5]
    save("report.pdf", pdf([stacked(page) for page in pages]))
    return [" ".join(page) for page in pages]


def write_notes():
    Path("notes").mkdir()
    for number in range(60):
        Path(f"notes/day-{number}.txt").write_text(" ".join(sentences(number, 6)))


@pytest.fixture(autouse=True)
def no_vectors(monkeypatch):
    monkeypatch.setattr("ingest.pipeline.MOMENT_PASSAGES", -1)


@pytest.fixture
def small(chat_server, monkeypatch):
    """A model with a small window. Only figures are checked, which is quick."""
    monkeypatch.setenv("IBID_CONTEXT_TOKENS", "2400")
    monkeypatch.setattr("assistant.jobs.job.entailment_model", lambda: None)
    monkeypatch.setattr(checking, "entailment_model", lambda: None)
    chat_server.default = take_notes
    return chat_server


def parts_sent(server):
    """The requests that held a document's own text, since this was last asked."""
    parts = [s for s in server.requests if s.system.startswith("Take") and "<passage>" in s.text]
    server.requests.clear()
    return parts


def test_a_short_file_takes_one_request_and_the_conversation_goes_on(server, folder):
    server.queue(lambda s: f"The monthly rent is 4,200 euros [{number_of('4,200', s)}].")
    result = ibid("summarize", folder / "lease.md", "--json").json
    assert [each["state"] for each in result["verdicts"]] == ["supported"]
    [citation] = result["citations"]
    assert (citation["number"], citation["quote"]) == (1, "The monthly rent is 4,200 euros.")
    assert result["usage"]["input_tokens"] == 1000 and result["conversation"]
    assert "paid holiday" not in server.requests[0].text
    assert "4,200 euros" in ibid("open", "1").out

    server.queue("The deposit is 12,600 euros [1].")
    again = ibid("ask", "--continue", "And the deposit? Or holidays?", "--json").json
    assert (again["conversation"], again["unsupported"]) == (result["conversation"], [])
    assert ("assistant", result["answer"]) in server.requests[1].messages
    assert "paid holiday" not in server.requests[1].text


def test_a_long_file_is_read_whole_cited_by_page_and_an_edit_costs_its_parts(small):
    pages = write_report()
    result = ibid("summarize", "report.pdf", "--json").json
    assert sum(estimate(s.text) for s in small.requests) < 1.3 * estimate(" ".join(pages))
    assert all(estimate(s.text) + s.max_tokens <= 2400 for s in small.requests)
    parts = parts_sent(small)
    sent = " ".join(" ".join(seen.text for seen in parts).split())
    assert len(parts) > 5 and all(sent.count(page[:150]) == 1 for page in pages)
    assert [each["number"] for each in result["citations"]][:3] == [1, 2, 3]
    for each in result["citations"]:
        claim = re.search(rf"- (.*) \[{each['number']}\]", result["answer"])[1]
        assert claim in pages[each["page"] - 1]
    assert not result["unsupported"]

    assert ibid("summarize", "report.pdf", "--json").json["answer"] == result["answer"]
    assert not small.requests
    write_report("The harbour master resigned without notice.")
    assert ibid("summarize", "report.pdf").code == 0
    assert 1 <= len(again := parts_sent(small)) <= 3
    assert any("harbour master" in seen.text for seen in again)


def test_an_added_file_costs_its_part_and_a_removed_one_leaves_no_notes(small, home):
    write_notes()
    ibid("summarize", "notes")
    text = sum(estimate(file.read_text()) for file in Path("notes").iterdir())
    assert sum(estimate(seen.text) for seen in small.requests) < 1.3 * text
    assert len(parts_sent(small)) > 5
    Path("notes/day-300.txt").write_text("The lighthouse keeper has retired to Zanzibar.")
    small.default = lambda seen: take_notes(seen) + "\nZanzibar." * ("Zanzibar" in seen.text)
    ibid("summarize", "notes")
    assert 1 <= len(parts_sent(small)) <= 2
    stored = home / "collections/default/results.sqlite"
    assert b"Zanzibar" in stored.read_bytes()
    Path("notes/day-300.txt").write_text("Nothing happened.")
    ibid("summarize", "notes", "--model", "quote")
    assert b"Zanzibar" not in stored.read_bytes()


def test_notes_are_merged_in_levels_when_the_window_is_tiny(small, monkeypatch):
    monkeypatch.setenv("IBID_CONTEXT_TOKENS", "900")
    pages = write_report()
    result = ibid("summarize", "report.pdf", "--json").json
    assert any(s.system.startswith("Take") and "<summary>" in s.text for s in small.requests)
    assert result["citations"] and not result["unsupported"]
    assert all(each["quote"] in pages[each["page"] - 1] for each in result["citations"])


def test_a_refused_length_is_tried_again_in_smaller_parts(small, monkeypatch):
    monkeypatch.setenv("IBID_CONTEXT_TOKENS", "48000")
    small.default = lambda s: Fail("overflow") if estimate(s.text) > 4000 else take_notes(s)
    write_report()
    result = ibid("summarize", "report.pdf", "--json").json
    assert result["citations"] and "Left out" not in result["answer"]


def test_what_was_not_read_is_named_and_only_failed_parts_are_sent_again(small):
    Path("docs").mkdir()
    write_report()
    Path("report.pdf").rename("docs/report.pdf")
    Path("docs/torn.pdf").write_bytes(b"%PDF-1.4 torn")
    cut = Say("- The", ending="length")
    small.default = lambda seen: cut if "district 15 " in seen.text else take_notes(seen)
    result = ibid("summarize", "docs")
    assert result.code == 1
    assert "Left out: docs/torn.pdf (" in result.out
    first, last = re.search(r"Left out: docs/report.pdf, pages (\d+)-(\d+)", result.out).groups()
    assert int(first) <= 15 <= int(last)
    parts_sent(small)
    small.default = take_notes
    result = ibid("summarize", "docs")
    assert (result.code, len(parts_sent(small))) == (0, 1)
    assert "report.pdf, pages" not in result.out


def test_a_refused_key_gives_no_summary(small):
    write_report()
    small.default = Fail("key")
    result = ibid("summarize", "report.pdf")
    assert (result.code, result.out) == (1, "")
    assert ibid("conversations", "list", "--json").out.count("Summarise") == 0


def test_a_figure_that_only_the_notes_have_is_not_supported(small):
    write_report()
    small.default = lambda seen: "- The baker sold 4,444 crates of rope [1].\n- It rained [77]."
    result = ibid("summarize", "report.pdf", "--json").json
    assert len(result["unsupported"]) == 2
    assert all(sentence in result["answer"] for sentence in result["unsupported"])
    assert [each["number"] for each in result["citations"]] == [1]


def test_a_wrong_figure_is_mended_from_its_passage_alone(small, folder):
    def draft(seen, rent="4,900"):
        return f"The monthly rent is {rent} euros [{number_of('4,200', seen)}]."

    small.queue(draft, lambda seen: f"The monthly rent is 4,200 euros [{seen.number_of('4,200')}].")
    result = ibid("summarize", folder, "--json").json
    assert (result["answer"], result["unsupported"]) == ("The monthly rent is 4,200 euros [1].", [])
    assert "4,900" in result["correction"]["draft"]
    assert "paid holiday" not in small.requests[1].text


def test_a_focus_that_nothing_bears_on_cites_nothing(small):
    write_report()
    small.default = "NONE"
    result = ibid("summarize", "report.pdf", "--focus", "penguins", "--json").json
    assert (result["citations"], result["answer"][:15]) == ([], "I found nothing")
    assert all("Focus: penguins" in seen.question for seen in small.requests)


def test_the_model_can_call_it_and_its_notes_prove_nothing(small, monkeypatch):
    monkeypatch.setenv("IBID_CONTEXT_TOKENS", "12000")
    write_report()
    Path("torn.pdf").write_bytes(b"%PDF-1.4 torn")

    def reply(seen):
        if not seen.tools:
            return take_notes(seen) + "\n- The mayor owns 4,444 boats [1]."
        if not seen.results:
            return Say(calls=[("summarize_documents", {"file": "*.pdf"})])
        number, claim = re.findall(r"\[(\d+)\].*\n\(In brief\) (.*?) ?\.", seen.results[0])[-1]
        return f"{claim} [{number}]. The mayor owns 4,444 boats [{seen.number_of('4,444')}]."

    small.default = reply
    result = (run := ibid("ask", "--from", ".", "Summarise this report", "--json")).json
    assert result["usage"]["input_tokens"] == 1000 * len(small.requests)
    assert re.search(r"Left out: .*torn\.pdf", run.err)
    assert result["citations"][0]["page"] > 20
    [unsupported] = result["unsupported"]
    assert "4,444" in unsupported


HANDBOOK = """\
# Handbook

## Contents

Leave and expenses are both described in the sections that follow this one.

## Leave

Staff get 28 days of paid leave in each calendar year. See the portal.

## Expenses

Staff must never do any of the following:

- Claim expenses for alcohol, tobacco or parking fines on any business trip.
"""


def test_with_no_key_it_quotes_each_part_and_an_item_keeps_its_lead_in():
    Path("handbook.md").write_text(HANDBOOK)
    result = ibid("summarize", "handbook.md", "--json").json
    assert "**Leave (lines 7-9)**\n- Staff get 28 days" in result["answer"]
    assert "never do any of the following: Claim expenses" in result["answer"]
    assert "both described" not in result["answer"]
    assert all(each["quote"] in HANDBOOK for each in result["citations"])
    assert result["citations"][0]["place"]["lines"] == [9, 9]
    focused = ibid("summarize", "handbook.md", "--focus", "expense claims").out
    assert "alcohol" in focused and "28 days" not in focused


def test_with_no_key_a_folder_has_a_line_for_each_kind_of_file(folder):
    (folder / "copy of lease.md").write_text((folder / "lease.md").read_text())
    (folder / "stock.csv").write_text("item,count\n" + "".join(f"b{n},{n}\n" for n in range(900)))
    (folder / "租约.txt").write_text("本租约的租期为五年，每月租金为四千二百欧元。", "utf-8")
    (folder / "re.eml").write_text(
        "From: Ben <b@example.org>\nSubject: Re: Roof\n\nNo, get a second quote\n\n"
        "> The roofer asks for £4,800 and can start on the north slope in January.\n"
    )
    out = ibid("summarize", folder).out
    assert "A table of 900 rows, headed item; count." in out
    assert "租期为五年" in out and "28 days" in out
    assert "get a second quote" in out and "4,800" not in out
    assert out.count("The lease begins") == 1


def test_with_no_key_a_long_text_without_headings_is_sampled_throughout():
    Path("log.txt").write_text("\n\n".join(" ".join(sentences(n, 5)) for n in range(300)))
    result = ibid("summarize", "log.txt", "--json").json
    lines = [each["place"]["lines"][0] for each in result["citations"]]
    assert 8 <= len(lines) <= 30 and lines == sorted(lines)
    assert lines[0] < 60 and lines[-1] > 520


def test_wrong_use_and_an_unreadable_file():
    assert ibid("summarize").code == 2
    assert "no file or folder" in ibid("summarize", "absent.pdf").err
    Path("torn.pdf").write_bytes(b"%PDF-1.4 torn")
    assert ibid("summarize", "torn.pdf").code == 1


def test_python_the_command_and_mcp_take_the_name_of_an_ingested_file(ingested):
    assert "28 days" in ibid("summarize", "staff holidays").out
    with Collection() as collection:
        with Assistant(collection, within=ingested / "lease.md") as assistant:
            turn = assistant.summarize()
            assert "4,200" in turn.answer and "28 days" not in turn.answer
            assert assistant.conversation.source(1) == turn.citations[0].passage

        async def session():
            retriever = CollectionRetriever(collection)
            server = build_server(retriever, served_job_tools(retriever, Settings.load()))
            async with Client(server) as client:
                return await client.call_tool("summarize_documents", {"file": "lease.md"})

        assert "12,600 euros" in asyncio.run(session()).content[0].text
