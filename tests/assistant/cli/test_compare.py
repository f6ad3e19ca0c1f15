"""`ibid compare`, the Python function, and the tool."""

import asyncio
import os
from pathlib import Path

import pytest
from mcp import Client, StdioServerParameters
from PIL import Image, ImageDraw, ImageFont

import assistant
from tests.support.cli import COMMAND, ibid
from tests.support.files import pdf, save, stacked, zipped
from tests.support.replies import HOSTILE
from tests.support.servers import Say

OLD = "# Lease\n\nThe notice period is 30 days.\n\nPets are allowed in the yard.\n"
NEW = ["Lease", "The notice period is 45 days.", "Pets are allowed in the yard."]
CALL = "compare_documents", {"old": "old.md", "new": "new.pdf"}


@pytest.fixture
def versions():
    return save("docs/old.md", OLD), save("docs/new.pdf", pdf([stacked(NEW)]))


def test_two_formats_with_no_ingest_and_nothing_stored(versions, home):
    result = ibid("compare", *versions)
    assert result.out == (
        f"Changed  {Path('docs/old.md')}, line 3 -> {Path('docs/new.pdf')}, page 1\n"
        "    The notice period is [-30-]{+45+} days.\n\nPassages: 1 changed.\n"
    )
    (change,) = ibid("compare", *versions, "--json").json["changes"]
    assert (change["old"], change["new"]) == ("The notice period is 30 days.", NEW[1])
    assert (change["old_place"]["lines"], change["new_place"]["page"]) == ([3, 3], 1)
    assert assistant.compare(*versions).changes[0].to_dict()["marked"] == change["marked"]
    assert not (home / "collections").exists()
    assert ibid("compare", versions[0], versions[0]).out == "No changes in the text.\n"


def test_a_scan_is_read_and_said_to_be_one():
    picture = Image.new("RGB", (800, 120), "white")
    ImageDraw.Draw(picture).text((20, 40), NEW[1], "black", ImageFont.load_default(36))
    picture.save("scan.png")
    result = ibid("compare", save("old.txt", "The notice period is 30 days."), "scan.png")
    assert "[-30-]{+45+}" in result.out
    assert "read by OCR" in result.err


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("absent.md", "There is no file absent.md"),
        ("docs", "is a folder"),
        ("broken.pdf", "could not be read: damaged"),
        ("passwords.txt", "credential"),
    ],
)
def test_bad_input(versions, name, message):
    save("broken.pdf", "%PDF-1.4 and no more")
    save("passwords.txt", "the bank one")
    result = ibid("compare", versions[0], name)
    assert (result.code, result.out) == (1, "")
    assert message in result.err


def test_a_part_that_cannot_be_read_may_differ_and_text_stays_text():
    old = save("old.zip", zipped({"a.txt": "Plain words.", "b.pdf": "%PDF-1.4 one"}))
    new = save("new.zip", zipped({"a.txt": f"Plain {HOSTILE} words.", "b.pdf": "%PDF-1.4 two"}))
    result = ibid("compare", old, new, terminal=True)
    assert "2 passages could not be compared" in result.out
    assert "\x1b]0;" not in result.out
    assert "\u202e" not in result.out


def test_a_model_explains_the_changes_and_cites_both(versions, chat_server):
    def explain(seen):
        old, new = (seen.results[0].split(f"is {n} days")[0].rsplit("[", 1)[1] for n in (30, 45))
        old, new = old.partition("]")[0], new.partition("]")[0]
        return f"The notice period was 30 days [{old}]. The notice period is now 45 days [{new}]."

    chat_server.queue(Say(calls=[CALL]), explain)
    answer = ibid("ask", "--from", "docs", "What changed?", "--json").json
    assert 'Words removed: "30". Words added: "45".' in chat_server.requests[-1].results[0]
    assert [(each["source"], each["page"]) for each in answer["citations"]] == [
        (str(versions[0]), None),
        (str(versions[1]), 1),
    ]
    assert answer["unsupported"] == []


def test_a_client_sees_only_what_is_in_scope(versions):
    outside = save("elsewhere.md", "The vault is behind the clock.")
    save("docs/private.md", "The vault is behind the clock.")
    for name, rent in (("a", 1), ("b", 2)):
        members = {"rent.txt": f"The rent is {rent}.", "private.md": f"The vault has {rent} keys."}
        save(f"docs/{name}.zip", zipped(members))
    save("docs/.ibidignore", "private.md\n")
    pairs = [("old.md", "new.pdf"), ("a.zip", "b.zip"), ("old.md", "private.md")]

    async def session():
        arguments = [*COMMAND[1:], "mcp", "--from", "docs"]
        command = StdioServerParameters(command=COMMAND[0], args=arguments, env=dict(os.environ))
        async with Client(command, read_timeout_seconds=120) as client:
            calls = [{"old": old, "new": new} for old, new in [*pairs, ("old.md", str(outside))]]
            return [await client.call_tool(CALL[0], call) for call in calls]

    results = asyncio.run(session())
    assert [each.is_error for each in results] == [False, False, True, True]
    texts = [each.content[0].text for each in results]
    assert f"{versions[1]}, page 1\n{NEW[1]}" in texts[0]
    assert "The rent is 2." in texts[1]
    assert "vault" not in "".join(texts)
