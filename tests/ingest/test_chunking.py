from itertools import pairwise

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.chunking import PASSAGE_CHARACTERS, chunk
from ingest.document import Section
from ingest.text.language import language_of
from ingest.text.sentences import sentence_spans
from ingest.text.terms import matches, terms
from tests.support.folders import prose, write

pieces = st.sampled_from(
    ["word ", "End. ", "\n", "\n\n", "汉字。", "x" * 700, " " * 300, "| 1 |\n"]
)


@settings(derandomize=True, deadline=None)
@given(st.lists(pieces, min_size=1, max_size=200), st.sampled_from(["prose", "code", "table"]))
def test_passages_are_bounded_and_join_to_give_the_text(parts, kind):
    text = "".join(parts)
    ends = chunk(Section(text, kind=kind)).ends
    assert ends[-1] == len(text)
    assert all(0 < end - start <= PASSAGE_CHARACTERS for start, end in pairwise([0, *ends]))


def test_a_passage_does_not_end_at_an_abbreviation():
    text = "The fee that the harbour asks of a visiting boat rose on Jan. 5 to 25 euros. " * 40
    assert all(text[:end].endswith("euros. ") for end in chunk(Section(text)).ends)


def test_a_long_block_of_code_is_not_cut_from_its_introduction():
    text = "Words that lead up to it. " * 17 + "Run this:\n\n```\n" + "ferry go\n" * 60 + "```\n"
    assert "Run this:\n\n```\nferry go" in text[: chunk(Section(text, kind="code")).ends[0]]


def test_each_passage_knows_its_lines_and_headings(collection, tmp_path):
    text = f"# Guide\n\n## Rivers\n\n{prose(1, 6)}\n\n\n## Hills\n\n{prose(2, 6)}\n"
    collection.ingest(write(tmp_path, {"guide.md": text}), quick=True)
    passages = collection.catalog.texts.passages(range(100))
    assert len(passages) >= 12
    for passage in passages:
        first, last = passage.place.lines
        assert "\n".join(text.split("\n")[first - 1 : last]) == passage.text
    assert passages[-1].place.headings == ("Guide", "Hills")


def test_a_table_splits_between_rows_and_repeats_its_header(collection, tmp_path):
    rows = "".join(f"item{number},{number}\n" for number in range(2, 300))
    collection.ingest(write(tmp_path, {"stock.csv": f"name,row\n{rows}"}), quick=True)
    passages = collection.catalog.texts.passages(range(100))
    assert len(passages) > 3
    for passage in passages:
        first, last = passage.place.rows
        assert "name" in passage.text.split("\n")[0]
        assert f"item{first}" in passage.body.split("\n")[0]
        assert f"item{last}" in passage.text.split("\n")[-1]


@pytest.mark.parametrize(
    "sentences",
    [
        ["Dr. Watt paid $3.50 in the U.S. on Monday.", "Was it enough?", "No."],
        ["氧气是一种元素。", "它很常见！"],
        ["Steps:", "1. Open the\nvalve.", "2. Wait"],
        ["| a | b |", "| 1 | 2 |"],
    ],
)
def test_sentences(sentences):
    text = "\n".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The houses of the town are old.", "english"),
        ("Net sales 1,200 Café 40", "english"),
        ("Die Häuser der Stadt sind alt und stehen am Fluss.", "german"),
        ("Les maisons de la ville sont vieilles et elles ont des toits.", "french"),
        ("Дома в городе старые.", "russian"),
        ("町の家は古いです。", "unspaced"),
        ("शहर के घर पुराने हैं।", "other"),
    ],
)
def test_languages(text, language):
    assert language_of(text) == language


def test_terms_ignore_how_a_word_or_identifier_is_spelled():
    assert terms("ﬁling ERR4012 ＦＹ2018", "english") == terms(
        "Filings err-4012 FY 2018", "english"
    )
    assert terms("Häuser", "german") == terms("Haus", "german")


def test_matching_words_are_found_where_they_stand():
    text = "Überall: the boilers were serviced."
    assert [text[a:b] for a, b in matches("boiler service", text)] == ["boilers", "serviced"]
