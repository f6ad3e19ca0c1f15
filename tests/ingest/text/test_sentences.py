import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.sentences import sentence_spans


@pytest.mark.parametrize(
    "sentences",
    [
        ["The fee rose on Jan. 5, 2024 [1].", "Acme Inc. pays approx. 5 euros.[2]", "Fine."],
        ["Am 3. Oktober gilt Abs. 2 nicht mehr.", "Das ist neu."],
        ["Call os.Exit to stop.", "Then use plan B.", "It works."],
    ],
)
def test_abbreviations_and_names_end_no_sentence(sentences):
    text = " ".join(sentences)
    assert [text[start:end] for start, end in sentence_spans(text)] == sentences


@settings(derandomize=True, max_examples=200, deadline=None)
@given(st.lists(st.sampled_from('Aa1.?\n\r |-"()[]。é😀\ud800'), max_size=60).map("".join))
def test_sentences_hold_all_of_any_text_in_order(text):
    pieces = [text[start:end] for start, end in sentence_spans(text)]
    assert "".join("".join(pieces).split()) == "".join(text.split())
