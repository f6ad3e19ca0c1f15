import base64
import io
import re
import sys
import time
from pathlib import Path

import pytest
from PIL import Image

from assistant.cli.terminal import viewer
from assistant.conversation.export import page_excerpts
from tests.support.cli import ibid
from tests.support.drawn_pdfs import at, drawn
from tests.support.files import pdf_bytes
from tests.support.pictured import RENT, marked_area, report, skip_slow_stages
from tests.support.servers import Say

RENT_AREA = pytest.approx([0.117, 0.154, 0.38, 0.17], abs=0.01)


@pytest.fixture
def cite(chat_server, monkeypatch):
    """Has a model cite one file, which is source 1."""
    skip_slow_stages(monkeypatch)
    monkeypatch.setattr(viewer, "has_screen", lambda: False)
    Path("docs").mkdir()

    def ask(name="report.pdf", content=None, *replies):
        Path("docs", name).write_bytes(content or report())
        chat_server.queue(*replies or [lambda seen: f"{RENT[:-1]} [{seen.number_of('4,200')}]."])
        answer = ibid("ask", "--from", "docs", "--json", "What is the monthly rent?").json
        return answer["citations"][0]["number"]

    return ask


def exported_pictures():
    page = ibid("conversations", "export", "-f", "html").out
    found = re.findall(r'<img [^>]*src="data:image/webp;base64,([^"]+)"', page)
    return page, [Image.open(io.BytesIO(base64.b64decode(each))) for each in found]


def test_without_a_screen_the_words_are_printed_and_the_page_can_be_written(cite):
    shown = ibid("open", cite())
    assert re.match(r"\[\d] docs.report.pdf, page 1\n +The lease begins", shown.out)
    assert f">>>{RENT}<<<" in shown.out
    assert "-o page.png" in shown.err
    assert ibid("open", "-o", "page.png").code == ibid("open", "-o", "page.html").code == 0
    assert marked_area(Path("page.png").read_bytes()) == RENT_AREA
    assert f"<mark>{RENT}</mark>" in Path("page.html").read_text()
    assert "exists already" in ibid("open", "-o", "page.png").err
    assert re.search(r"no source 99. The latest answer cites \d", ibid("open", 99).err)
    assert ibid("open", "two").code == ibid("open", "-o", "page.pdf").code == 2


def test_a_desktop_is_given_a_private_picture_that_is_then_deleted(cite, monkeypatch):
    cite()
    launched = []

    def launch(path):
        launched.append((Path(path), Path(path).read_bytes(), Path(path).parent.stat().st_mode))

    monkeypatch.setattr(viewer, "has_screen", lambda: True)
    monkeypatch.setattr(viewer, "KEPT_SECONDS", 1)
    monkeypatch.setattr("typer.launch", launch)
    assert ibid("open").code == ibid("open", "--text").code == 0
    [(path, content, mode)] = launched
    assert path.suffix == ".png" and marked_area(content) == RENT_AREA
    assert sys.platform == "win32" or mode & 0o077 == 0
    while path.parent.exists():
        time.sleep(0.05)


def test_another_format_shows_its_words_among_their_neighbours(cite):
    cite("lease.md", f"# Term\n\nFive years.\n\n# Rent\n\n{RENT}\n\n# Pets\n\n<b>None\n".encode())
    shown = ibid("open", "--json").json
    assert (shown["quote"], shown["place"]["lines"], shown["changed"]) == (RENT, [7, 7], False)
    assert "Five years." in shown["before"] and "None" in shown["after"]
    assert ibid("open", "-o", "page.png").code == 1
    assert ibid("open", "-o", "page.html").code == 0
    assert "&lt;b&gt;None" in Path("page.html").read_text()


def test_words_that_have_moved_are_followed_and_words_that_have_gone_are_reported(cite):
    cite()
    Path("docs/report.pdf").write_bytes(pdf_bytes(drawn([at(72, 700, "New")], [at(72, 400, RENT)])))
    assert exported_pictures()[1] == []
    moved = ibid("open")
    assert "has changed since" in moved.err and "page 2" in moved.out
    assert exported_pictures()[1] == []
    Path("docs/report.pdf").write_bytes(pdf_bytes(drawn([at(72, 700, "The rent is waived.")])))
    gone = ibid("open")
    assert (gone.code, gone.out) == (1, "")
    assert "no longer has the quoted words" in gone.err


@pytest.mark.parametrize(
    ("lose", "message"),
    [
        (lambda: Path("docs/report.pdf").rename("docs/moved.pdf"), "moved, renamed or deleted"),
        (lambda: ibid("remove", "docs/report.pdf"), "kept out"),
        (lambda: Path("docs/.ibidignore").write_text("*.pdf\n"), "kept out"),
    ],
)
def test_a_file_that_has_gone_or_is_kept_out_is_not_shown(cite, lose, message):
    cite()
    lose()
    page, pictures = exported_pictures()
    assert pictures == [] and "The page is not shown" in page
    shown = ibid("open")
    assert (shown.code, shown.out) == (1, "")
    assert message in shown.err


def test_an_imported_conversation_cannot_draw_a_file_outside_the_collection(cite):
    cite()
    Path("private.pdf").write_bytes(report())
    export = ibid("conversations", "export", "--json").out
    forged = re.sub(r"docs[\\/]+report", "private", export)
    assert ibid("conversations", "import", "-", stdin=forged).code == 0
    assert exported_pictures()[1] == []
    assert "is not in the collection" in ibid("open").err


def test_the_export_has_the_marked_part_of_the_page_within_its_limit(cite, monkeypatch):
    cite()
    page, [picture] = exported_pictures()
    assert max(picture.size) < 500 and len(page) < 30_000
    red, green, blue = picture.convert("RGB").resize((8, 9), Image.Resampling.BOX).getpixel((4, 4))
    assert min(red, green) > blue + 40
    monkeypatch.setattr(page_excerpts, "MOST_BYTES", 0)
    assert "has reached its limit" in exported_pictures()[0]


def test_a_page_with_a_secret_is_in_no_export(cite):
    cite("a.pdf", pdf_bytes(drawn([at(72, 700, RENT), at(72, 600, "password: tulip7734x")])))
    page, pictures = exported_pictures()
    assert pictures == [] and "holds a password" in page
    assert ibid("open", "-o", "page.png").code == 1


def test_a_page_that_was_cited_as_a_picture_is_shown_whole(cite):
    look = Say(calls=[("view_page", {"file": "report.pdf", "page": 2})])
    cite("report.pdf", None, look, lambda seen: f"It is red [{seen.number_of('page 2')}].")
    assert "cited as a picture" in ibid("open").out
    [picture] = exported_pictures()[1]
    assert picture.height > picture.width


def test_a_source_cited_for_two_claims_has_the_words_of_both_marked(cite):
    def reply(seen):
        number = seen.number_of("4,200")
        return f"{RENT[:-1]} [{number}]. The lease begins in March [{number}]."

    cite("report.pdf", None, reply)
    shown = ibid("open").out
    assert f">>>{RENT}<<<" in shown and ">>>The lease begins in March.<<<" in shown
    assert ibid("open", "--json").json["further_quotes"] == ["The lease begins in March."]
    ibid("open", "-o", "page.png")
    _, top, _, bottom = marked_area(Path("page.png").read_bytes())
    assert top < 0.12 and bottom > 0.16
