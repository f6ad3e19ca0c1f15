from fractions import Fraction

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from assistant.tools import ToolError
from assistant.tools.calculator import calculate


@pytest.mark.parametrize(
    ("expression", "result"),
    [
        ("0.1 + 0.2", "0.3"),
        ("1 / 3 * 3", "1"),
        ("2^10 + 1", "1025"),
        ("2**100", "1267650600228229401496703205376"),
        ("12345678901234567890.01 + 1", "12345678901234567891.01"),
        ("round((1577 - 1373) / 1373 * 100, 2)", "14.86"),
        ("round(2.5)", "3"),
        ("-7 // 2", "-4"),
        ("-7 % 3", "2"),
        ("-2**2", "-4"),
        ("6 × 7 ÷ 2 − 1", "20"),
        ("sum([1, 2.5,\n 3])", "6.5"),
        ("median(1, 9, 4, 2)", "3"),
        ("log(8, 2)", "3"),
        ("sqrt(16) * sin(pi / 2)", "4"),
        ("0 * -1", "0"),
        ("10**50", "1e+50"),
    ],
)
def test_results_are_exact(expression, result):
    assert calculate(expression) == result


@pytest.mark.parametrize(
    ("expression", "message"),
    [
        ("9**9**9", "too large"),
        ("exp(10**9)", "too large"),
        ("1e999999", "too large"),
        ("factorial(10**9)", "no larger than"),
        ("round(1, 10**9)", "no larger than"),
        ("1/0", "Division by zero"),
        ("sqrt(-1)", "not defined"),
        ("ln(0)", "not defined"),
        ("max(1,577, 900)", "thousands separators"),
        ("'a' * 10**9", "not an arithmetic"),
        ("open('notes.txt')", "not an arithmetic"),
        ("(1).real", "not an arithmetic"),
        ("1 << 10**9", "not an arithmetic"),
        ("True + 1", "not an arithmetic"),
        ("", "not an arithmetic"),
        ("-" * 9000 + "1", "nested too deeply"),
        ("1+" * 9000, "at most"),
    ],
    ids=lambda value: value[:20],
)
def test_what_cannot_be_worked_out_is_refused(expression, message):
    with pytest.raises(ToolError, match=message):
        calculate(expression)


PIECES = ["9", "99999", "0", ".5", "e", "**", "*", "/", "//", "%", "-", "(", ")", ", ", "\0"]
CALLS = ["exp(", "round(", "factorial(", "log(", "tan(", "sum(", "pow(", "median("]


@settings(derandomize=True, max_examples=300, deadline=None)
@given(st.lists(st.sampled_from(PIECES + CALLS), max_size=10).map("".join))
def test_any_input_gives_a_short_number_or_a_plain_refusal(expression):
    try:
        assert len(calculate(expression)) < 100
    except ToolError as error:
        assert str(error).endswith(".")


@settings(derandomize=True, max_examples=50, deadline=None)
@given(st.lists(st.decimals(-(10**12), 10**12, places=2), min_size=1, max_size=20))
def test_sums_of_money_lose_nothing(amounts):
    assert Fraction(calculate(" + ".join(map(str, amounts)))) == sum(map(Fraction, amounts))
