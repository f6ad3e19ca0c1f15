"""`ibid list`, and the filters of the scope."""

import json
import sqlite3
from contextlib import closing
from datetime import date
from pathlib import Path

import pytest

from assistant.analysis.question_filters import filters_in
from ingest import Collection
from tests.support.cli import ibid
from tests.support.folders import write
from tests.support.servers import Say


def message(sender, date, text):
    top = f"From x Mon Mar  4 10:00:00 2024\nFrom: {sender}\nDate: {date} 10:00:00 +0100"
    return f"{top}\nSubject: Roof\n\n{text}\n\n"


@pytest.fixture
def folder():
    files = {
        "inbox.mbox": message("Inês Ortiz <ines@example.org>", "4 Mar 2024", "The roof is slate.")
        + message("Business Desk <desk@example.org>", "9 Apr 2024", "The roof is thatch."),
        "plan.md": "---\ntitle: Plan\ndate: 2023-05-01\ntags: [work/roof]\n---\nThe roof is tin.\n",
        "2024-04-20.txt": "The roof is copper.\n",
    }
    ibid("ingest", write(Path("docs"), files))


def found(*flags):
    passages = json.loads(ibid("search", "roof", "--json", *flags).out)["passages"]
    return {passage["text"].split()[-1].rstrip(".") for passage in passages}


def test_each_filter_chooses_documents_and_messages(folder):
    assert found() == {"slate", "thatch", "tin", "copper"}
    assert found("--by", "ines") == found("--by", "ines@example.org") == {"slate"}
    assert found("--since", "2024-04") == {"thatch", "copper"}
    assert found("--since", "2023", "--until", "March 2024") == {"slate", "tin"}
    assert found("--tag", "#Work") == {"tin"}
    assert found("--type", ".MD", "--type", "txt") == {"tin", "copper"}
    assert "No document is by Ines, of type md" in ibid("list", "--by", "Ines", "--type", "md").err
    assert "not a clear date" in ibid("list", "--since", "03/04/2024").err


def test_a_question_gives_its_own_filter_and_is_told_so(folder):
    asked = ibid("ask", "What is the roof in the mail from Ines in March?")
    assert "Searched only the documents by Ines, dated 2024-03" in asked.err
    assert "thatch" not in ibid("search", "roof in the mail from Ines").out
    unmet = ibid("search", "roof in the mail from Tom")
    assert "No document is by Tom, so the others were searched" in unmet.err
    assert "thatch" in unmet.out


@pytest.mark.parametrize(
    ("question", "understood"),
    [
        ("What did I write yesterday?", "dated 2024-03-12"),
        ("What did we decide last week?", "dated from 2024-03-04 up to 2024-03-10"),
        ("notes from last month", "dated from 2024-02-01 up to 2024-02-29"),
        ("messages from June", "dated 2023-06"),
        ("What did Tom Beck send in May 2021?", "by Tom Beck, dated 2021-05"),
        ("What were sales in March?", ""),
        ("How many birds came last week?", ""),
        ("Do the notes say what happens in March?", ""),
        ("Can I get a message from my bank?", ""),
    ],
)
def test_only_a_date_of_the_documents_is_a_filter(question, understood):
    assert str(next(filters_in(question, date(2024, 3, 13)), "")) == understood


def test_list_shows_identities_and_does_without_them(folder):
    [plan] = json.loads(ibid("list", "--json", "--tag", "work").out)["documents"]
    assert plan == {
        "source": str(Path("docs/plan.md").resolve()),
        "title": "Plan",
        "date": "2023-05-01",
        "authors": [],
        "tags": ["work/roof"],
        "pages": 0,
    }
    listed = ibid("list", "--by", "Ortiz").out
    assert 'message 1  "Roof", Inês Ortiz <ines@example.org>, 2024-03-04' in listed
    assert "message 2" not in listed
    with closing(sqlite3.connect(Collection().folder / "catalog.sqlite")) as catalog, catalog:
        catalog.execute("DELETE FROM identities")
    assert '"Plan"' in ibid("list").out
    assert len(found()) == 4


def test_a_filter_binds_the_tools_and_is_remembered(folder, chat_server):
    chat_server.default = "Noted."
    calls = [
        ("grep_documents", {"pattern": "."}),
        ("read_document", {"file": "inbox.mbox"}),
        ("list_documents", {"since": "2020"}),
        ("search_documents", {"query": "roof", "by": "Desk"}),
        ("search_documents", {"query": "roof", "since": "soon"}),
    ]
    chat_server.queue(Say(calls=calls))
    ibid("ask", "--by", "Ines", "Summarize inbox.mbox")
    assert "(by Ines), as before" in ibid("ask", "--continue", "What is the roof?").err
    sent = "".join(str(seen.body) for seen in chat_server.requests)
    assert "slate" in sent
    assert "<ines@example.org>, 2024-03-04)" in sent
    assert "not a clear date" in sent
    assert not any(word in sent for word in ("thatch", "desk@", "copper", "plan.md"))
