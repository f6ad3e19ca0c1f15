import errno
import json
import os
import re
from pathlib import Path
from unittest.mock import Mock

import pytest
from selectolax.lexbor import LexborHTMLParser

from assistant import ConversationStore, Passage, Turn
from assistant.messages import Citation, Verdict
from ingest.document import Place
from tests.support.cli import ibid

MARKUP = '</blockquote></title>"><script>alert(1)</script><img src=x onerror=alert(2)> $name'


def save(name, question, answer, passage, quote, **more):
    citations = (Citation(1, passage, quote),)
    turn = Turn(question=question, answer=answer, citations=citations, sources={1: passage}, **more)
    with ConversationStore() as store:
        store.open(name, create=True).append(turn)


@pytest.fixture
def lease():
    passage = Passage("/docs/lease.pdf", "It is let. The rent is 950 €. No pets.", Place(page=4))
    save("lease", "What is the rent?", "It is **950 €** [1].", passage, "The rent is 950 €.")


def names():
    return [each["name"] for each in ibid("conversations", "list", "--json").json["conversations"]]


def test_list_show_search_rename_and_delete(lease):
    assert re.search(r"\nlease +[\d :-]+ 1 +What is the rent\?\n", ibid("conversations").out)
    assert "lease.pdf, page 4" in ibid("conversations", "show", "lease").out
    (match,) = ibid("conversations", "search", "RENT", "950", "--json").json["matches"]
    assert (match["name"], match["turn"]) == ("lease", 1)
    assert ibid("conversations", "search", "pets").out == ""

    assert ibid("conversations", "rename", "lease", "flat").code == 0
    assert ibid("conversations", "delete", "flat", "lease").code == 1
    assert names() == ["flat"]
    assert ibid("conversations", "delete", "flat").code == 0
    assert names() == []
    assert "no saved conversations" in ibid("conversations", "show").err


def test_json_goes_out_and_in_without_loss_and_replaces_nothing(lease):
    exported = ibid("conversations", "export", "lease", "--format", "JSON").out
    assert ibid("conversations", "import", "-", stdin=exported).out == "Imported lease-2, 1 turn.\n"
    assert ibid("conversations", "export", "lease-2", "-o", "copy.json").out == ""
    assert ibid("conversations", "import", "copy.json", "--name", "third").code == 0
    assert ibid("conversations", "show", "third", "--json").json == json.loads(exported) | {
        "name": "third"
    }
    assert names() == ["third", "lease-2", "lease"]
    assert os.name == "nt" or Path("copy.json").stat().st_mode & 0o077 == 0

    markdown = ibid("conversations", "export").out
    assert "It is **950 €** [1]." in markdown
    refused = ibid("conversations", "import", "-", stdin=markdown)
    assert (refused.code, refused.err.count("\n")) == (1, 1)


def test_a_citation_on_the_page_opens_its_passage_with_the_sentence_marked(lease):
    page = LexborHTMLParser(ibid("conversations", "export", "--format", "html").out)
    panel = page.css_first(page.css_first(".answer a.citation").attributes["href"])
    assert panel.css_first("h3").text() == "[1] lease.pdf, page 4"
    assert panel.css_first("blockquote").text() == "It is let. The rent is 950 €. No pets."
    assert panel.css_first("mark").text() == "The rent is 950 €."


def test_hostile_text_stays_text_on_the_page():
    passage = Passage(f"/docs/{MARKUP}", MARKUP, Place(headings=(MARKUP,)))
    links = "[a](javascript:alert(3)) [b](https://example.org) ![c](https://example.org/c.png)"
    answer = f'{MARKUP} [1] {links} `[1]`\n\n```"><script>\n{MARKUP}\n```'
    more = {"model": MARKUP, "verdicts": (Verdict(MARKUP, "unsupported", MARKUP),)}
    save(MARKUP, MARKUP, answer, passage, "<script>alert", **more)
    page = LexborHTMLParser(ibid("conversations", "export", "--format", "html").out)
    assert not page.css("script, img, iframe, link, [src], [onerror]")
    assert {link.attributes["href"] for link in page.css("a")} == {"#turn-1-source-1", "#closed"}
    assert len(page.css("a.citation")) == 1
    for selector in ("title", "h1", "h2", "blockquote", ".unsupported bdi"):
        assert page.css_first(selector).text() == MARKUP


def test_an_export_replaces_nothing_unasked_and_survives_a_full_disk(ingested, monkeypatch):
    ibid("ask", "What is the monthly rent?")
    earlier = Path("lease.md")
    earlier.write_text("An earlier export.")
    assert "exists already" in ibid("conversations", "export", "-o", earlier).err
    with monkeypatch.context() as full:
        full.setattr("os.fsync", Mock(side_effect=OSError(errno.ENOSPC, "No space left")))
        assert "No space left" in ibid("conversations", "export", "-o", earlier, "--yes").err
    assert earlier.read_text() == "An earlier export."
    assert ibid("conversations", "export", "-o", earlier, "--yes").code == 0
    assert "4,200" in earlier.read_text()

    refused = ibid("conversations", "export", "-o", "lease.docx")
    assert (refused.code, Path("lease.docx").exists()) == (2, False)
    assert "cannot be written as .docx" in refused.err
