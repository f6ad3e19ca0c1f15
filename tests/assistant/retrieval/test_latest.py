"""Time and versions: the later note leads, and an unknown version is not answered for."""

import json
from datetime import date, timedelta
from pathlib import Path

import pytest

from assistant.analysis.superseding import is_other_version
from assistant.analysis.versions import version_of, versions_in
from assistant.providers.quote import NO_ANSWER
from ingest import Passage, Place
from tests.support.cli import ibid
from tests.support.folders import write


def answer(question):
    return json.loads(ibid("ask", question, "--json").out)["answer"]


def test_the_later_of_two_notes_that_disagree_leads():
    files = {
        "2024-03-01.md": "The marketing budget is 18,000 euros.\n\nThe standup is at 09:30.\n",
        "plan.md": "---\ndate: 2024-05-02\n---\nThe marketing budget was raised to 22,000 euros.\n",
        "2024-06-03.md": "The travel budget was raised to 4,000 euros.\n\nI missed the standup.\n",
    }
    ibid("ingest", write(Path("notes"), files))
    shown = ibid("ask", "What is the marketing budget?").out
    assert shown.index("22,000") < shown.index("18,000")
    assert "4,000" not in shown
    assert "plan.md, line 4 (2024-05-02)" in shown
    found = json.loads(ibid("search", "What is the marketing budget?", "--json").out)["passages"]
    assert Path(found[0]["source"]).name == "plan.md"
    assert answer("When is the standup?").startswith("The standup is at 09:30")


def test_only_the_version_that_is_meant_is_quoted():
    files = {
        f"v{version}/config.md": f"# Tern configuration\n\nThe default timeout is {n} seconds.\n"
        for version, n in [("1.4", 30), ("2.10", 90), ("2.9", 60)]
    }
    files["CHANGELOG.md"] = "# Log\n\n## 2.10.0\n\n- Added zip.\n\n## 2.9.0\n\n- Removed FTP.\n"
    ibid("ingest", write(Path("docs"), files))
    assert answer("What is the default timeout?").split(" [")[:-1] == [
        "The default timeout is 90 seconds."
    ]
    assert answer("What is the default timeout in v1.4?").startswith("The default timeout is 30")
    assert answer("What changed in 2.9?").startswith("- Removed FTP.")
    for unknown in ["Tern 3.0", "version 3", "v2.1", "4.0"]:
        assert answer(f"What is the default timeout in {unknown}?") == NO_ANSWER
    assert "mentions Tern 3.0" in ibid("search", "default timeout in Tern 3.0").err


def test_the_latest_version_leads_however_loosely_it_matches():
    files = {
        f"{version}/limits.md": f"# Limits\n\nPlover {version} accepts uploads of up to {size}.\n"
        for version, size in [("3.2", "200 MB"), ("3.10", "2 GB")]
    }
    ibid("ingest", write(Path("manual"), files))
    assert answer("How large can an upload be?") == "Plover 3.10 accepts uploads of up to 2 GB. [1]"


def test_numbered_files_with_different_texts_are_no_versions():
    first = Passage("/course/Lecture 3.1.md", "Enzymes speed up reactions in the cell.")
    second = Passage("/course/Lecture 3.2.md", "Membranes keep water and salts apart.")
    assert not is_other_version(first, second)
    assert is_other_version(first, Passage(second.source, "Enzymes speed up most reactions."))


def test_a_question_that_gives_only_a_day_gets_that_day_s_notes():
    yesterday = date.today() - timedelta(1)
    mail = f"From: Bo <bo@example.org>\nDate: {yesterday:%d %b %Y} 10:00 +0000\n\nThe boat leaks.\n"
    files = {
        f"{yesterday}.md": "Drafted the grant application.\n\nCall the printer about posters.\n",
        "2020-01-01.md": "I will write more this year.\n",
        "boat.eml": mail,
    }
    ibid("ingest", write(Path("notes"), files))
    written = answer("What did I write yesterday?")
    assert written.startswith("Drafted the grant application.")
    assert "boat" not in written
    assert answer("What did I write yesterday about the printer?").startswith("Call the printer")
    assert answer("Show me the mail from Bo").startswith("The boat leaks.")
    assert answer("What did I write today?") == NO_ANSWER


@pytest.mark.parametrize(
    ("text", "numbers"),
    [
        ("Is it in version 3, V2.1 or Tern 4.0.1?", ["3", "2.1", "4.0.1"]),
        ("See Section 2.2, Table 1.4 and a rise of 2.5% to USD 3.50", []),
    ],
)
def test_a_version_is_told_from_other_numbers(text, numbers):
    assert [each.number for each in versions_in(text)] == numbers


@pytest.mark.parametrize(
    ("source", "headings", "version"),
    [
        ("/docs/2.1/guide/a.md", (), (2, 1)),
        ("/docs/log.md", ("Log", "[1.4.2] - 2024-03-12"), (1, 4, 2)),
        ("/docs/manual_v3.pdf", (), (3,)),
        ("/notes/Minutes 12.03.2024.md", (), ()),
        ("/docs/guide.md", ("3.2 Installing",), ()),
    ],
)
def test_a_passage_has_the_version_of_its_labels(source, headings, version):
    assert version_of(Passage(source, "", Place(headings=headings))) == version
