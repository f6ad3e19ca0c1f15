import pytest

from ingest.readers.layout.symbols import symbol_text
from ingest.readers.layout.typography import Run, join_runs, lowered, raised
from ingest.text.numbers import plain_forms, read_number


@pytest.mark.parametrize(
    ("text", "written"),
    [("6", "⁶"), ("−3", "⁻³"), ("1,2", "¹,²"), ("[4]", "⁽⁴⁾"), ("2n", "²ⁿ"), ("th", "th")],
)
def test_raised_text(text, written):
    assert raised(text) == written


def test_raised_words_that_start_with_a_figure_stand_apart():
    assert "450" + raised("2024 prices") == "450 2024 prices"


def test_lowered_text():
    assert f"H{lowered('2')}O V{lowered('max')}" == "H₂O Vmax"


def test_what_is_left_out_leaves_one_space():
    runs = [Run("within "), Run("30 days", "left out"), Run(" 60 days"), Run("1", "raised")]
    assert join_runs(runs) == "within 60 days¹"


@pytest.mark.parametrize(
    ("text", "words"), [("10⁶", "10 6"), ("$450¹²", "$450 12"), ("1½", "1 1⁄2"), ("５ﬁ", "5fi")]
)
def test_plain_forms_join_no_figures(text, words):
    assert plain_forms(text).split() == words.split()


@pytest.mark.parametrize(
    ("text", "value"), [("$450¹", 450), ("12¹,²", 12), ("10⁶", None), ("10¹²", None), ("1½", None)]
)
def test_small_figures_are_no_digits_of_a_number(text, value):
    number = read_number(text)
    assert (number and number.point) == value


@pytest.mark.parametrize(
    ("font", "text", "shown"),
    [
        ("Symbol", "5 m\uf0a3\uf02d", "5 μ≤−"),
        ("ABCDEF+SymbolMT", "W", "Ω"),
        ("Wingdings", "\uf0a8\uf0fe\uf0a7", "☐☑•"),
        ("'Wingdings 2'", "P", "✓"),
        ("Segoe UI Symbol", "m", "m"),
    ],
)
def test_symbol_fonts(font, text, shown):
    assert symbol_text(text, font) == shown
