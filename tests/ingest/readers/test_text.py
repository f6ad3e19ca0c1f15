import json
import unicodedata

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.readers import read_source
from ingest.readers.source import Source
from tests.support.files import read, save, section_with, text_of

GERMAN = "Die Fähre legt früh ab.\nGrößere Boote zahlen für die Überfahrt mehr.\n"
RUSSIAN = "Паром отходит рано утром.\nБольшие лодки платят за переправу больше.\n"
JAPANESE = "フェリーは朝早く出発します。\n大きな船は料金が高くなります。\n"
UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        *((GERMAN, name) for name in [*UNICODE, "cp1252"]),
        *((RUSSIAN, name) for name in ["cp1251", "koi8-r"]),
        *((JAPANESE, name) for name in ["shift_jis", "euc-jp", "iso-2022-jp"]),
    ],
    ids=lambda value: value[:11],
)
def test_any_encoding_and_line_end_gives_the_same_text(text, encoding):
    for line_end in ("\n", "\r\n", "\r"):
        (section,) = read(save("a.txt", text.replace("\n", line_end).encode(encoding))).sections
        assert (section.text, section.place.lines) == (text, (1, 2))


def test_accents_have_one_spelling_and_control_codes_go():
    saved = "\x1b[31m" + unicodedata.normalize("NFD", "Fähre") + "\x1b[0m\x07ﬁne\n"
    assert text_of(save("a.log", saved)) == "Fähre fine\n"


def test_a_few_words_in_a_legacy_encoding_and_a_log_full_of_colours():
    assert text_of(save("a.txt", "Fee: £900".encode("cp1252"))) == "Fee: £900\n"
    assert text_of(save("a.log", "\x1b[31mFull\x1b[0m\n" * 9)) == "Full\n" * 9


MARKUP = {
    "md": "# Guide\n\nIntro.\n\n## Fees\n\n```\n# no heading\n```\n\n"
    "| Boat | Fee |\n|--|--|\n| Kayak | 4 |\n",
    "org": "* Guide\n\nIntro.\n\n** Fees\n\n#+begin_src sh\n* no heading\n#+end_src\n\n"
    "| Boat | Fee |\n|--+--|\n| Kayak | 4 |\n",
    "rst": "Guide\n=====\nIntro.\n\nFees\n----\n.. code:: sh\n\n   no heading\n"
    "===== ===\nBoat  Fee\n===== ===\nKayak 4\n",
}


@pytest.mark.parametrize("extension", MARKUP)
def test_markup_is_placed_by_lines_and_headings(extension):
    path = save(f"guide.{extension.upper()}", MARKUP[extension])
    assert read(path).title == "Guide"
    assert section_with("no heading", path).kind == "code"
    table = section_with("Kayak", path)
    assert (table.kind, table.place.headings) == ("table", ("Guide", "Fees"))
    assert table.place.lines[1] == 13
    assert "Boat" in table.header


PIECES = ["", "words", "# One", "* One", "===", "---", "```", "| a | b |", "|--|--|", "+--+--+"]
PIECES += ["=== ===", ".. code::", "   indented", "#+begin_src", "#+end_src", "title: T"]


@settings(derandomize=True, database=None, deadline=None)
@given(st.sampled_from(list(MARKUP)), st.lists(st.sampled_from(PIECES), max_size=14))
def test_no_line_of_markup_is_lost_or_misnumbered(extension, lines):
    lines = [*lines, "last"]
    found = []
    for section in read_source(Source(f"a.{extension}", "\n".join(lines).encode())).sections:
        found += enumerate(section.text.splitlines(), section.place.lines[0])
        assert section.text.startswith(section.header)
    assert [pair for pair in found if pair[1]] == [pair for pair in enumerate(lines, 1) if pair[1]]


def test_a_web_page_without_its_scripts_and_menus():
    page = """<title>Harbour</title><style>p {}</style><a class="skip" href="#main">Skip</a>
    <nav>Home</nav><div class="top-menu"><a href="/a">About</a></div><script>track()</script>
    <h1>Café</h1><div class="menu"><p>Soup &amp; bread</p></div><p hidden>Unseen</p><h2>Fees</h2>
    <table><tr><th>Boat<th>Fee<tr><td rowspan=2>Kayak<td>4<tr><td>5</table>"""
    path = save("a.html", page)
    assert text_of(path) == "Café\n\nSoup & bread\nFees\n\nBoat | Fee\nKayak | 4\nKayak | 5\n"
    assert str(section_with("Kayak", path).place) == "Café > Fees"
    assert read(path).title == "Harbour"


@pytest.mark.parametrize(
    ("name", "saved", "text"),
    [
        ("a.json", '{\n"caf\\u00e9": "a\\nb"}', '{\n"café": "a b"}\n'),
        ("a.xml", '<r>\n<b id="7"><n>Sea &amp; sky</n></b></r>', "\nb (id: 7) n: Sea & sky\n"),
        ("a.xml", "<r>\n<torn>words", "<r>\n<torn>words\n"),
        ("a.yaml", "boat:\n  fee: 4", "boat:\n  fee: 4\n"),
        ("a.py", "def fee():\n    return 4\n", "def fee():\n    return 4\n"),
        ("a.unheard-of", "one\ntwo", "one\ntwo\n"),
    ],
)  # fmt: skip
def test_data_and_code_keep_their_lines(name, saved, text):
    (section,) = read(save(name, saved)).sections
    assert (section.text, section.place.lines) == (text, (1, 2))


def test_a_notebook_is_placed_by_cell_without_its_pictures():
    output = {"data": {"text/plain": ["42"], "image/png": "AAAA"}}
    cells = [
        {"cell_type": "markdown", "source": ["# Tides"]},
        {"cell_type": "code", "source": ["6 * 7"], "outputs": [output]},
    ]
    section = section_with("6 * 7", save("a.ipynb", json.dumps({"cells": cells})))
    assert section.text == "6 * 7\n\nOutput:\n42\n"
    assert (section.place.part, section.place.headings) == ("cell 2", ("Tides",))


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.srt", "1\n01:00:01,000 --> 01:00:02,500\n<i>It opens</i>\n\n2\n"
         "01:00:03,000 --> 01:00:05,500\nin\n2025\n"),
        ("a.vtt", "WEBVTT\n\nNOTE Unsaid\n\nid-1\n60:01.000 --> 60:03.000 line:0\nIt opens\n\n"
         "60:03.000 --> 60:05.500\nIt opens\nin<60:04.000> 2025\n"),
        ("a.ass", "[Events]\nDialogue: 0,1:00:01.00,1:00:05.50,A,,0,0,0,,{\\b1}It opens\\Nin 2025"),
    ],
)  # fmt: skip
def test_subtitles_are_sentences_placed_by_time(name, saved):
    (section,) = read(save(name, saved)).sections
    assert (section.text, str(section.place)) == ("It opens in 2025\n", "1:00:01-1:00:06")


def test_a_long_transcript_is_cut_between_sentences_and_names_its_speakers():
    words = ["The tide is high at noon", "and low at six."]
    cues = (f"00:{n:02}.000 --> 00:{n + 1:02}.000\n<v Pilot>{words[n % 2]}\n\n" for n in range(58))
    sections = read(save("a.vtt", "WEBVTT\n\n" + "".join(cues))).sections
    assert len(sections) > 2
    assert all(s.text.startswith("Pilot: The") and s.text.endswith("six.\n") for s in sections)
    assert sections[0].place.time[1] == sections[1].place.time[0]


@pytest.mark.parametrize(
    ("name", "saved"),
    [
        ("a.md", "Other words.\n\nTo start it, run this.\n\n```\nferry go\n```\n"),
        ("a.rst", "Other words.\n\nTo start it, run this.\n\n.. code:: sh\n\n   ferry go\n"),
        ("a.html", "<p>Other words.<p>To start it, run this.<pre>ferry go</pre>"),
    ],
)
def test_code_stays_with_the_sentence_that_introduces_it(name, saved):
    assert section_with("ferry go", save(name, saved)).text.startswith("To start it")


@pytest.mark.parametrize(
    ("extension", "opening", "closing"),
    [
        ("py", "@cached\nasync def {}(boat):", ""),
        ("ts", "// Rates.\nexport const {} = async (boat: Boat): Fee => {{", "};"),
        ("go", "// Rates.\nfunc (h *Harbour) {}(boat Boat) int {{", "}"),
        ("rs", "#[inline]\npub(crate) fn {}<T>(boat: T) -> u32 {{", "}"),
        ("java", "@Override\npublic static List<Fee> {}(Boat boat) throws Gale {{", "}"),
        ("c", "/* Rates. */\nstatic int *{}(struct boat *b)\n{{", "}"),
        ("sh", "# Rates.\n{}() {{", "}"),
    ],
)
def test_source_code_is_cut_at_its_definitions(extension, opening, closing):
    body = "\n    if (late) {\n        total = add(total, 1);\n    }\n" * 5
    names = ["fee", "berth", "tide"]
    text = "\n\n".join(opening.format(name) + body + closing for name in names)
    sections = read(save(f"a.{extension}", text)).sections
    assert [section.place.headings for section in sections] == [(name,) for name in names]
    for section in sections:
        first, last = section.place.lines
        assert section.text.splitlines() == text.split("\n")[first - 1 : last]
        assert section.text.startswith(opening[:5])
