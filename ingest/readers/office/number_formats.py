"""A number as a spreadsheet shows it, by a format such as 0.0%, "€"#,##0 or 00000."""

import calendar
import operator
import re
from datetime import datetime, timedelta
from decimal import ROUND_HALF_UP, Context, Decimal
from fractions import Fraction
from functools import lru_cache
from typing import NamedTuple

BUILT_IN = {1: "0", 2: "0.00", 3: "#,##0", 4: "#,##0.00", 9: "0%", 10: "0.00%", 11: "0.00E+00"}
BUILT_IN |= {12: "# ?/?", 13: "# ??/??", 15: "d-mmm-yy", 16: "d-mmm", 17: "mmm-yy", 48: "##0.0E+0"}
BUILT_IN |= dict.fromkeys((5, 6, 37, 38, 41, 42), "#,##0;(#,##0)")
BUILT_IN |= dict.fromkeys((7, 8, 39, 40, 43, 44), "#,##0.00;(#,##0.00)")
BUILT_IN |= dict.fromkeys((14, 22, *range(27, 32), 36, *range(50, 59)), "yyyy-mm-dd")
BUILT_IN |= dict.fromkeys((18, 20, 32, 34), "h:mm") | dict.fromkeys((19, 21, 33, 35), "h:mm:ss")
BUILT_IN |= {45: "mm:ss", 46: "[h]:mm:ss", 47: "mm:ss"}

DAYS_TO_1904 = 1462
_DAY_ZERO = datetime(1899, 12, 30)
_LAST_DAY = 2_958_465
_EXACT = Context(prec=400, rounding=ROUND_HALF_UP)

_TOKEN = re.compile(
    r'"(?P<quoted>[^"]*)"?|\\(?P<escaped>.)|(?P<space>_.)|\*.|\[\$(?P<currency>[^]-]*)[^]]*\]'
    r"|\[(?P<test>[<>=]+-?\d+(?:\.\d+)?)\]|(?P<elapsed>\[(?:h+|m+|s+)\])|(?P<colour>\[[^]]*\])"
    r"|(?P<general>general|@)|(?P<exponent>e[-+]0+)|(?P<fraction>[?#]+/(?:[?#]+|[1-9]\d*))"
    r"|(?P<date>y+|m+|d+|h+|s+|am/pm|a/p)|(?P<digit>[0#?])|(?P<mark>[.,%;])|(?P<plain>.)",
    re.IGNORECASE | re.DOTALL,
)
_TESTS = {"<": operator.lt, "<=": operator.le, ">": operator.gt, ">=": operator.ge}
_TESTS |= {"=": operator.eq, "<>": operator.ne}
_THOUSANDS = re.compile(r"(?<=\d)(?=(?:\d{3})+$)")
_VARYING = ("general", "exponent", "fraction")
_LITERALS = ("quoted", "escaped", "currency", "plain")


class _Token(NamedTuple):
    kind: str
    text: str


class _Form:
    """One of a format's parts, which are for positive numbers, negative ones and zero."""

    def __init__(self, tokens: list[_Token]) -> None:
        self.first = {token.kind: token.text for token in reversed(tokens)}
        self.tokens = [token for token in tokens if token.kind not in ("test", "colour")]
        shape = "".join(t.text if t.kind in ("digit", "mark") else " " for t in self.tokens)
        whole, _, decimals = shape.partition(".")
        self.places = sum(map(decimals.count, "0#?"))
        self.least_places = decimals.count("0")
        self.least_digits = whole.count("0")
        self.is_grouped = bool(re.search("[0#?],+[0#?]", whole))
        thousands = sum(map(len, re.findall("(?<=[0#?]),+(?![0#?,])", shape)))
        self.scale = 2 * shape.count("%") - 3 * thousands
        self.point = shape.find(".") if "." in shape else len(shape)
        self.slots = [n for n, sign in enumerate(shape[: self.point]) if sign in "0#?"]
        self.last_place = Decimal(1).scaleb(-min(self.places, 30))
        self.fixed = [
            text if kind == "literal" or text == "%" else "" for kind, text in self.tokens
        ]
        self.varying = [(at, kind) for at, (kind, _) in enumerate(self.tokens) if kind in _VARYING]
        codes = [text.lower() for kind, text in self.tokens if kind in ("date", "elapsed")]
        self.has_clock = any(code.lstrip("[")[0] in "hs" for code in codes)
        self.has_seconds = any("s" in code for code in codes)
        self.has_day = any(code[0] in "yd" for code in codes)
        is_in_figures = not any(code.startswith("mmm") for code in codes)
        self.is_day_in_figures = is_in_figures and any(code in ("d", "dd") for code in codes)

    def holds(self, number: float) -> bool:
        test = self.first["test"]
        sign = test.rstrip("-.0123456789")
        return bool(_TESTS.get(sign, operator.eq)(number, float(test[len(sign) :])))

    def write(self, number: float) -> str:
        """Without its sign."""
        whole, decimals, tail = self._figures(abs(number))
        pieces = self.fixed.copy()
        for at, kind in self.varying:
            pieces[at] = plain_number(abs(number)) if kind == "general" else tail
        if self.is_grouped:
            whole = _THOUSANDS.sub(",", whole) if len(whole) > 3 else whole
        else:  # The digits may stand apart, as in 000-0000.
            for at in reversed(self.slots[1:]):
                whole, pieces[at] = whole[:-1], whole[-1:]
        if self.slots:
            pieces[self.slots[0]] = whole
        if self.point < len(pieces) and "digit" in self.first:
            pieces[self.point] = ("" if self.slots else whole) + (decimals and f".{decimals}")
        return " ".join("".join(pieces).split())

    def _figures(self, number: float) -> tuple[str, str, str]:
        exact, tail = Decimal(f"{number:.15g}").scaleb(self.scale), ""
        if fraction := self.first.get("fraction"):
            return self._with_fraction(Fraction(exact), fraction.partition("/")[2])
        if exponent := self.first.get("exponent"):
            power = Context(self.places + 1, ROUND_HALF_UP).plus(exact).adjusted() if exact else 0
            exact, tail = exact.scaleb(-power), f"E{power:+0{len(exponent) - 1}}"
        rounded = _EXACT.quantize(exact, self.last_place)
        whole, _, decimals = f"{rounded:f}".partition(".")
        whole = whole.lstrip("0").zfill(self.least_digits)
        return whole, decimals.rstrip("0").ljust(self.least_places, "0"), tail

    def _with_fraction(self, exact: Fraction, below: str) -> tuple[str, str, str]:
        if not below.isdecimal():
            below = str(exact.limit_denominator(10 ** len(below) - 1).denominator)
        parts = round(exact * int(below))
        whole, parts = divmod(parts, int(below)) if self.slots else (0, parts)
        return str(whole) if whole or not parts else "", "", f"{parts}/{below}" if parts else ""


def plain_number(number: float) -> str:
    return str(int(number)) if number.is_integer() and abs(number) < 1e18 else f"{number:.15g}"


def shown_number(number: float, code: str, epoch: int = 0) -> tuple[str, str]:
    """As it is shown, and its value. `epoch` is the day that the workbook's dates count from."""
    value = plain_number(number)
    if not code or not (forms := _forms(code)) or not abs(number) < 1e300:
        return value, value
    if "date" in forms[0].first or "elapsed" in forms[0].first:
        is_day = 0 <= number < _LAST_DAY - epoch
        return _moment(number, forms[0], epoch) if is_day else (value, value)
    if "test" in forms[0].first:
        form = next((f for f in forms if "test" not in f.first or f.holds(number)), forms[-1])
    else:
        form = forms[1 if number < 0 and forms[1:] else 2 if number == 0 and forms[2:] else 0]
    shown = form.write(number)
    # A format may tell a negative number by its colour alone.
    has_sign = form is not forms[0] and re.search(r"[-−–(▼△▲]|\b[CD][Rr]\b", shown)
    needs_sign = number < 0 and not has_sign and re.search("[1-9]", shown)
    return f"-{shown}" if needs_sign else shown, value


@lru_cache(1024)
def _forms(code: str) -> list[_Form]:
    parts: list[list[_Token]] = [[]]
    for found in _TOKEN.finditer(code[:255]):
        kind = found.lastgroup or ""
        if found[0] == ";":
            parts.append([])
        elif kind == "space":
            parts[-1].append(_Token("literal", " "))
        elif kind:
            parts[-1].append(_Token("literal" if kind in _LITERALS else kind, found[kind]))
    return [] if code.lower() in ("", "general", "@") else list(map(_Form, parts[:3]))


def _moment(days: float, form: _Form, epoch: int) -> tuple[str, str]:
    """A date in figures is written year first, since their order depends on who opens the file."""
    seconds = round(days * 86400)
    if form.has_clock and not form.has_day and ("elapsed" in form.first or days < 1):
        clock = f"{seconds // 3600:02}:{seconds // 60 % 60:02}:{seconds % 60:02}"
        return clock if form.has_seconds else clock[:-3], clock
    leap = not epoch and days < 60  # Spreadsheets count a 29 February 1900.
    moment = _DAY_ZERO + timedelta(epoch + leap, seconds)
    value = moment.isoformat(" ", "seconds").removesuffix(" 00:00:00")
    if form.has_clock or form.is_day_in_figures:
        return value if form.has_clock else value[:10], value
    month, day = calendar.month_name[moment.month], calendar.day_name[moment.weekday()]
    names = {"m": str(moment.month), "mm": f"{moment.month:02}", "mmm": month[:3], "mmmm": month}
    names |= {"d": str(moment.day), "dd": f"{moment.day:02}", "ddd": day[:3], "dddd": day}
    names |= {"yy": f"{moment.year % 100:02}"}
    pieces = (
        names.get(text.lower()[:4], str(moment.year)) if kind == "date" else text
        for kind, text in form.tokens
    )
    return "".join(pieces).strip(), value
