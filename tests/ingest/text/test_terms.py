import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from ingest.text.language import language_of
from ingest.text.terms import analyzer, dotted_terms, matches, spaced, terms

GERMAN = "Die Häuser der Stadt wurden nach dem Krieg wieder aufgebaut und sind heute bewohnt."


@pytest.mark.parametrize(
    ("text", "language"),
    [
        ("The houses of the town were rebuilt.", "english"),
        ("Revenue 2023 4,100", "english"),
        (GERMAN, "german"),
        ("Les maisons de la ville ont été reconstruites après la guerre.", "french"),
        ("城市的房屋在战后重建。", "unspaced"),
        ("أعيد بناء منازل المدينة بعد الحرب", "arabic"),
        ("MIT licence terms", "english"),
        ("Des Moines office hours", "english"),
        ("Los Angeles office address", "english"),
        ("Kündigung mit Frist", "german"),
        ("Umowa najmu zostaje zawarta na czas określony i może być wypowiedziana.", "other"),
        ("Penyewa harus membayar sewa dan biaya listrik pada awal bulan.", "other"),
        ("Дома города были восстановлены.", "russian"),
    ],
)
def test_languages_are_told_apart(text, language):
    assert language_of(text) == language


@pytest.mark.parametrize(
    ("one", "other", "language"),
    [
        ("ERR-4012", "err4012", "english"),
        ("FY2018", "fy 2018", "english"),
        ("the ﬁling", "Filings", "english"),
        ("Häusern", "Haus", "german"),
        ("المدينة", "مدينة", "arabic"),
        ("الْمَدِينَةُ", "المدينة", "other"),
        ("שָׁלוֹם", "שלום", "other"),
        ("10⁶ cells", "10 6 cells", "english"),
        ("H₂O", "H2O", "english"),
        ("cafe\u0301", "café", "french"),
    ],
)
def test_spellings_of_one_word_give_the_same_terms(one, other, language):
    assert terms(one, language) == terms(other, language) != []


def test_a_few_bare_words_are_in_the_default_language():
    assert language_of("Kündigungsfrist Mietvertrag", "german") == "german"
    assert language_of("What is the Kündigungsfrist?", "german") == "english"


def test_a_footnote_mark_is_no_part_of_a_figure():
    assert (matches("450", "$450¹"), matches("4501", "$450¹")) == ([(1, 4)], [])


def test_matching_words_are_marked_where_they_stand():
    text = "Café boilers fail with ERR4012."
    marked = [text[start:end] for start, end in matches("the boiler err-4012", text)]
    assert marked == ["boilers", "ERR4012"]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.text(max_size=80))
def test_marks_are_in_order_and_inside_any_text(text):
    bounds = [bound for span in matches(text, text) for bound in span]
    assert bounds == sorted(bounds)
    assert all(0 <= bound <= len(text) for bound in bounds)


@settings(max_examples=300, derandomize=True)
@given(st.text(st.sampled_from("aZ19 ._-\né’•€²٣房฿\u0301ⓐ") | st.characters(codec="utf-8")))
def test_spacing_a_text_keeps_its_terms(text):
    quick = analyzer("english", is_spaced=True).analyze(spaced(text))
    assert quick == analyzer("english").analyze(text)


def test_dotted_numbers_are_found_by_their_starts_in_any_script():
    text = "v2.1.10, §٣.٢, é.5, $4.50, 7.5% and 1,234.56"
    assert sorted(dotted_terms(text)) == ["2.1", "2.1.10", "٣.٢"]
