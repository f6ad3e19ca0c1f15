"""Work through the arithmetic that an answer writes out, as in "(482 - 431) / 431 = 11.8%"."""

import ast
import operator
import re
from collections.abc import Callable, Sequence
from typing import NamedTuple

from assistant.citations.amounts import rounds_to
from assistant.citations.figures import Figure

CONSTANTS = {1, 2, 3, 4, 7, 12, 24, 52, 60, 100, 360, 365, 1000}
"""A formula may use these without a source."""
LONGEST_FORMULA = 200

_OPERATORS: dict[type, Callable[[float, float], float]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
}
_SIGNS = str.maketrans("×x÷–[]", "**/-()")
_JOINT = re.compile(r"[ )\]]*[-+×x/÷–][ (\[]*")
_EQUALS = re.compile(r"[ )\]]*([=≈]) ?~?")


class Formula(NamedTuple):
    text: str
    operands: Sequence[Figure]
    is_right: bool


def formula_for(result: Figure, text: str, figures: Sequence[Figure]) -> Formula | None:
    """The formula that `text` equates with `result`, if there is one. `figures` are all of its."""
    before = [figure for figure in figures if figure.end <= result.start]
    if not (
        before
        and result.readings
        and (equals := _EQUALS.fullmatch(text, before[-1].end, result.start))
    ):
        return None
    operands = [before.pop()]
    while before and _JOINT.fullmatch(text, before[-1].end, operands[0].start):
        operands.insert(0, before.pop())
    start, end = operands[0].start, equals.start(1)
    while start and text[start - 1] in "([" and _is_unopened(text[start:end]):
        start -= 1
    if len(operands) < 2 or end - start > LONGEST_FORMULA or not all(f.readings for f in operands):
        return None
    try:
        values = [
            _value_of(text[start:end], start, operands, scaled=each) for each in (True, False)
        ]
    except (SyntaxError, ValueError, ZeroDivisionError):
        return None
    # The writer may leave out the "× 100" of a percentage, or the scale that all the figures share.
    factors = {1, 1 / result.scale, 100 if result.percent else 1}
    written = result.readings[0]
    is_right = any(
        rounds_to(abs(v) * factor, written, result) for v in values for factor in factors
    )
    return Formula(text[start:end].strip(), operands, is_right)


def _is_unopened(text: str) -> bool:
    return sum(map(text.count, ")]")) > sum(map(text.count, "(["))


def _value_of(formula: str, offset: int, operands: Sequence[Figure], *, scaled: bool) -> float:
    for figure in reversed(operands):
        value = (
            figure.value / (100 if figure.percent else 1) if scaled else figure.readings[0].number
        )
        sign = "-" if figure.sign in ("-", "()") else ""
        formula = (
            f"{formula[: figure.start - offset]}({sign}{value}){formula[figure.end - offset :]}"
        )
    return _evaluate(ast.parse(formula.translate(_SIGNS).strip(), mode="eval").body)


def _evaluate(node: ast.expr) -> float:
    match node:
        case ast.Constant(float(value) | int(value)):
            return value
        case ast.UnaryOp(ast.USub(), operand):
            return -_evaluate(operand)
        case ast.BinOp(left, operation, right) if type(operation) in _OPERATORS:
            return _OPERATORS[type(operation)](_evaluate(left), _evaluate(right))
    raise ValueError("not arithmetic")
