"""Decimal arithmetic in bounded time, on any input."""

import ast
import decimal
import math
import operator
import re
import statistics
from collections.abc import Callable
from decimal import Decimal

from assistant.errors import ToolError
from assistant.tools.tool import tool

LONGEST_EXPRESSION = 10_000
SHOWN_DIGITS = 40
LARGEST_FACTORIAL = 1_000

# Numbers have a fixed precision and range, so no step can be slow, whatever its operands.
_CONTEXT = decimal.Context(
    prec=SHOWN_DIGITS + 10,
    Emax=9_999,
    Emin=-9_999,
    rounding=decimal.ROUND_HALF_UP,
    traps=[decimal.Overflow, decimal.Underflow, decimal.DivisionByZero, decimal.InvalidOperation],
)
_SPELLINGS = str.maketrans({"^": "**", "×": "*", "÷": "/", "−": "-"})


def _whole(value: Decimal, largest: int) -> int:
    if abs(value) > largest or value != value.to_integral_value():
        raise ToolError(f"Expected a whole number no larger than {largest}, not {value}.")
    return int(value)


def _round(value: Decimal, digits: Decimal = Decimal(0)) -> Decimal:
    places = _whole(digits, SHOWN_DIGITS)
    return value.scaleb(places).to_integral_value().scaleb(-places)


def _log(value: Decimal, base: Decimal | None = None) -> Decimal:
    return value.ln() if base is None else value.ln() / base.ln()


def _floor_divide(left: Decimal, right: Decimal) -> Decimal:
    return (left / right).to_integral_value(decimal.ROUND_FLOOR)


def _modulo(left: Decimal, right: Decimal) -> Decimal:
    rest = left % right  # Decimal's takes the sign of the left side, unlike Python's.
    return rest + right if rest and (rest < 0) != (right < 0) else rest


def _in_floats(function: Callable[[float], float]) -> Callable[[Decimal], Decimal]:
    return lambda value: Decimal(f"{function(float(value)):.15g}")


_OPERATORS: dict[type[ast.operator], Callable[[Decimal, Decimal], Decimal]] = {
    ast.Add: operator.add,
    ast.Sub: operator.sub,
    ast.Mult: operator.mul,
    ast.Div: operator.truediv,
    ast.FloorDiv: _floor_divide,
    ast.Mod: _modulo,
    ast.Pow: lambda base, power: base**power if power else Decimal(1),
}
_FUNCTIONS: dict[str, Callable[..., Decimal]] = {
    "abs": abs,
    "round": _round,
    "floor": lambda value: value.to_integral_value(decimal.ROUND_FLOOR),
    "ceil": lambda value: value.to_integral_value(decimal.ROUND_CEILING),
    "min": lambda *values: min(values),
    "max": lambda *values: max(values),
    "sum": lambda *values: sum(values, Decimal(0)),
    "mean": lambda *values: sum(values, Decimal(0)) / len(values),
    "median": lambda *values: statistics.median(values),
    "sqrt": Decimal.sqrt,
    "exp": Decimal.exp,
    "ln": Decimal.ln,
    "log": _log,
    "log10": Decimal.log10,
    "log2": lambda value: _log(value, Decimal(2)),
    "pow": _OPERATORS[ast.Pow],
    "factorial": lambda value: Decimal(math.factorial(_whole(value, LARGEST_FACTORIAL))),
    **{
        function.__name__: _in_floats(function)
        for function in (math.sin, math.cos, math.tan, math.asin, math.acos, math.atan)
    },
}
_CONSTANTS = {"pi": Decimal(repr(math.pi)), "e": Decimal(repr(math.e))}
_SYNTAX = f"Use plain numbers, + - * / // % **, brackets, pi, e and {', '.join(_FUNCTIONS)}."


@tool
def calculate(expression: str) -> str:
    """Work out arithmetic exactly. Use it for any sum, difference, ratio or percentage.

    Args:
        expression: Like `(1577 - 1373) / 1373 * 100`, with no units or thousands separators.
            There are + - * / // % **, and round, sum, mean, min, max, sqrt, log and the like.
    """
    if len(expression) > LONGEST_EXPRESSION:
        raise ToolError(f"An expression may have {LONGEST_EXPRESSION:,} characters at most.")
    source = " ".join(expression.translate(_SPELLINGS).split())
    if re.search(r"\d,\d{3}\b(?!,\d\d?\b)", source):
        raise ToolError("Leave out thousands separators, and put a space after other commas.")
    try:
        with decimal.localcontext(_CONTEXT):
            value = _value(ast.parse(source, mode="eval").body, source.encode())
            return _written(value)
    except (decimal.Overflow, decimal.Underflow):
        raise ToolError("The result is too large or too small to work out.") from None
    except ZeroDivisionError:
        raise ToolError("Division by zero.") from None
    except (ArithmeticError, ValueError):
        raise ToolError("The result is not defined.") from None
    except (RecursionError, MemoryError):
        raise ToolError("The expression is nested too deeply. For many terms, use sum().") from None
    except (SyntaxError, TypeError):
        raise ToolError(f"That is not an arithmetic expression. {_SYNTAX}") from None


def _value(node: ast.expr, source: bytes) -> Decimal:
    match node:
        case ast.Constant(value=bool()):
            pass
        case ast.Constant(value=int(whole)):
            return +Decimal(whole)
        case ast.Constant(value=float()):
            # From the digits as written, since the float has already lost some.
            return +Decimal(source[node.col_offset : node.end_col_offset].decode())
        case ast.Name(id=name) if name in _CONSTANTS:
            return _CONSTANTS[name]
        case ast.UnaryOp(op=ast.USub() | ast.UAdd() as sign, operand=operand):
            return _value(operand, source) * (-1 if isinstance(sign, ast.USub) else 1)
        case ast.BinOp(left=left, op=sign, right=right) if type(sign) in _OPERATORS:
            return _finite(_OPERATORS[type(sign)](_value(left, source), _value(right, source)))
        case ast.Call(func=ast.Name(id=name), args=arguments, keywords=[]) if name in _FUNCTIONS:
            if len(arguments) == 1 and isinstance(arguments[0], ast.List | ast.Tuple):
                arguments = arguments[0].elts
            return _finite(_FUNCTIONS[name](*(_value(item, source) for item in arguments)))
    raise SyntaxError


def _finite(value: Decimal) -> Decimal:
    if not value.is_finite():
        raise ArithmeticError
    return +value


def _written(value: Decimal) -> str:
    value = decimal.Context(prec=SHOWN_DIGITS).normalize(value) or Decimal(0)
    return format(value, "f" if abs(value.adjusted()) < SHOWN_DIGITS else "e")
