import asyncio
from pathlib import Path

import pytest
from mcp import Client

from assistant.mcp.server import build_server
from assistant.retrieval import CollectionRetriever
from assistant.tools.view_page import PageTools
from assistant.turn import seeing
from ingest import Collection
from tests.support.cli import ibid
from tests.support.drawn_pdfs import at, drawn
from tests.support.files import pdf_bytes
from tests.support.pictured import RENT, letter, photo, report, skip_slow_stages
from tests.support.servers import Fail, Say


@pytest.fixture(autouse=True)
def documents(monkeypatch):
    skip_slow_stages(monkeypatch)
    Path("docs").mkdir()
    Path("docs/report.pdf").write_bytes(report())


def view(*pages, file="report.pdf", **more):
    return Say(calls=[("view_page", {"file": file, "page": page, **more}) for page in pages])


def ask(*flags):
    return ibid("ask", "--from", "docs", "--json", *flags, "What is the monthly rent?").json


def from_picture(seen):
    return f"The red bar reaches 73 units [{seen.number_of('page 2')}]."


@pytest.mark.parametrize("protocol", ["openai", "anthropic", "chat", "ollama"])
def test_a_chart_is_seen_and_cited_and_its_claim_is_not_checked(start_server, protocol):
    server = start_server(protocol)
    server.protocol.capabilities = ["tools", "vision"]
    server.queue(view(2, 1), from_picture)
    answer = ask()
    chart, text = server.requests[1].pictures
    assert chart.getpixel((350, 900)) == (255, 0, 0) != text.getpixel((350, 900))
    assert [(each["page"], each["quote"]) for each in answer["citations"]] == [(2, "")]
    [verdict] = answer["verdicts"]
    assert verdict["state"] == "unchecked" and "picture" in verdict["reason"]
    assert len(server.requests) == 2


def test_a_folder_of_nothing_but_a_photo_can_be_looked_at(chat_server):
    Path("docs/report.pdf").unlink()
    Path("docs/view.bmp").write_bytes(photo(kind="bmp", size=(3000, 100)))
    chat_server.queue(Say(calls=[("list_documents", {})]), view(1, file="view.bmp"), "Hello.")
    ask()
    assert "view.bmp" in chat_server.requests[1].results[0]
    assert [each.size for each in chat_server.requests[2].pictures] == [(2000, 67)]


def test_a_picture_is_neither_saved_nor_sent_again_but_can_be_cited_later(chat_server, home):
    chat_server.queue(view(2), from_picture, from_picture)
    ask()
    later = ask("--continue")
    assert chat_server.requests[2].pictures == []
    assert seeing.SHOWN_EARLIER in chat_server.requests[2].results[0]
    assert [verdict["state"] for verdict in later["verdicts"]] == ["unchecked"]
    exported = ibid("conversations", "export", "--json").out
    assert len(exported) < 8000
    assert ibid("conversations", "import", "-", stdin=exported).code == 0


def test_only_claims_about_a_page_that_was_seen_are_excused(chat_server):
    def claims(seen):
        rent = seen.number_of("4,200")
        return f"{RENT[:-1]} [{rent}]. The deposit is 9,100 euros [{rent}]."

    chat_server.queue(view(1), claims, view(2), claims, claims)
    assert [each["state"] for each in ask()["verdicts"]] == ["supported", "unchecked"]
    assert [each["state"] for each in ask()["verdicts"]] == ["supported", "unsupported"]


def test_a_model_that_refuses_pictures_goes_on_and_is_not_offered_them_again(server):
    invented = "The red bar reaches 73 units."
    server.queue(view(2), Fail("pictures"), invented, invented, "Hello.")
    answer = ask()
    ask("--continue")
    assert ["view_page" in seen.tools for seen in server.requests] == [True] * 2 + [False] * 3
    assert server.requests[2].results == [seeing.NOT_SHOWN]
    assert "takes no pictures" in answer["notices"][-1]
    assert answer["unsupported"] == [invented]


@pytest.mark.parametrize("protocol", ["chat", "ollama"])
def test_none_is_sent_if_turned_off_or_if_ollama_lists_no_vision(
    start_server, monkeypatch, protocol
):
    monkeypatch.setenv("IBID_SEND_PICTURES", str(protocol == "ollama"))
    server = start_server(protocol)
    server.queue(view(1), "Hello.")
    ask()
    assert "view_page" not in server.requests[0].tools
    assert server.requests[1].pictures == []
    assert server.requests[1].results[0].startswith("Error")


def test_pictures_are_held_to_the_budget_and_to_their_number(start_server, monkeypatch):
    server = start_server("anthropic")
    server.queue(view(1, 1, 1, 1, 1), view(1, 1, 1), "Hello.", view(1), view(1, 1), "Hello.")
    with monkeypatch.context() as patch:
        patch.setenv("IBID_CONTEXT_TOKENS", "14000")
        ask()
    monkeypatch.setattr(seeing, "MOST_PICTURES", 2)
    ask()
    assert [len(seen.pictures) for seen in server.requests] == [0, 2, 2, 0, 1, 2]
    assert ["want of room" in each for each in server.requests[1].results] == [0, 0, 1, 1, 1]


def test_nothing_that_is_kept_out_is_sent(chat_server):
    for name in ("docs/ignored.pdf", "docs/late.pdf", "outside.pdf"):
        Path(name).write_bytes(pdf_bytes(drawn([at(72, 700, name)])))
    Path("docs/.ibidignore").write_text("ignored.pdf\n")

    def calls(seen):
        Path("docs/.ibidignore").write_text("ignored.pdf\nlate.pdf\n")
        files = ["ignored.pdf", "late.pdf", str(Path("outside.pdf").resolve())]
        return Say(calls=[*view(3).calls, *(view(1, file=file).calls[0] for file in files)])

    chat_server.queue(calls, "Hello.")
    ask()
    secret, *others = chat_server.requests[1].results
    assert chat_server.requests[1].pictures == []
    assert "holds a password" in secret
    assert all("No document is called" in each for each in others)


def test_a_file_that_changes_in_mid_turn_is_searched_for_secrets_again(chat_server):
    def changed(seen):
        Path("docs/report.pdf").write_bytes(pdf_bytes(drawn([at(72, 700, "password: aster991z")])))
        return view(1)

    chat_server.queue(changed, "Hello.")
    ask()
    assert "holds a password" in chat_server.requests[1].results[0]


def test_a_filter_hides_the_attachments_of_other_senders(chat_server):
    start = b"From x Mon Jan  1 10:00:00 2024\n"
    letters = (letter(f"{name}@example.com", f"{name}.pdf", report()) for name in ("ann", "bob"))
    Path("docs/mail.mbox").write_bytes(b"".join(start + each + b"\n" for each in letters))
    parts = ["ann.pdf", "message 2, attachment bob.pdf"]
    calls = [view(1, file="mail.mbox", part=part).calls[0] for part in parts]
    chat_server.queue(Say(calls=calls), "Hello.")
    ask("--by", "ann")
    seen = chat_server.requests[1]
    assert len(seen.pictures) == 1
    assert "message 1, attachment ann.pdf, page 1" in seen.results[0]
    assert seen.results[1].startswith("Error")


def test_an_mcp_client_gets_the_picture():
    async def session(retriever):
        async with Client(build_server(retriever, PageTools(retriever))) as client:
            return await client.call_tool("view_page", {"file": "report.pdf"})

    with Collection() as collection:
        collection.ingest("docs", quick=True)
        text, image = asyncio.run(session(CollectionRetriever(collection))).content
    assert "report.pdf, page 1" in text.text
    assert image.mime_type == "image/png" and image.data.startswith("iVBOR")
