"""The numbers of headings, clauses and lists, written as their documents show them."""

_ROMAN = [(1000, "m"), (900, "cm"), (500, "d"), (400, "cd"), (100, "c"), (90, "xc"), (50, "l")]
_ROMAN += [(40, "xl"), (10, "x"), (9, "ix"), (5, "v"), (4, "iv"), (1, "i")]
_SEQUENCES = {
    "a": "abcdefghijklmnopqrstuvwxyz",
    "а": "абвгдежзиклмнопрстуфхцчшщыэюя",
    "α": "αβγδεζηθικλμνξοπρστυφχψω",
    "א": "אבגדהוזחטיכלמנסעפצקרשת",
    "أ": "أبتثجحخدذرزسشصضطظعغفقكلمنهوي",
    "가": "가나다라마바사아자차카타파하",
    "①": "①②③④⑤⑥⑦⑧⑨⑩⑪⑫⑬⑭⑮⑯⑰⑱⑲⑳",
}
_CHINESE = " 一二三四五六七八九"
_ONES = "one two three four five six seven eight nine ten eleven twelve thirteen fourteen fifteen"
_ONES += " sixteen seventeen eighteen nineteen twenty"
_FIRSTS = "first second third fourth fifth sixth seventh eighth ninth tenth eleventh twelfth"
_FIRSTS += " thirteenth fourteenth fifteenth sixteenth seventeenth eighteenth nineteenth twentieth"
_WORDS = {"One": _ONES.title().split(), "First": _FIRSTS.title().split()}


def numeral(number: int, style: str) -> str:
    """A style is named by its first numeral: "1", "01", "a", "A", "i", "I", "一" and so on."""
    if not style:
        return ""
    if not 0 < number < 4000:
        return str(number)
    if style in _WORDS and number <= len(_WORDS[style]):
        return _WORDS[style][number - 1]
    if style == "1st":
        ending = "" if number // 10 % 10 == 1 else {1: "st", 2: "nd", 3: "rd"}.get(number % 10)
        return f"{number}{ending or 'th'}"
    if style == "一" and number < 100:
        tens, ones = divmod(number, 10)
        return (_CHINESE[tens] * (tens > 1) + "十" * (tens > 0) + _CHINESE[ones]).strip()
    if letters := _SEQUENCES.get(style.lower()):
        rounds, at = divmod(number - 1, len(letters))
        text = letters[at] * (rounds + 1)
    else:
        text = _roman(number) if style in ("i", "I") else str(number).zfill(2 * (style == "01"))
    return text.upper() if style.isupper() else text


def _roman(number: int) -> str:
    text = ""
    for value, letters in _ROMAN:
        count, number = divmod(number, value)
        text += letters * count
    return text


class Counters:
    """The present number at each level of one list. An item restarts the levels under it."""

    def __init__(self) -> None:
        self.numbers: dict[int, int] = {}

    def advance(self, level: int, start: int = 1, *, restart: bool = False) -> int:
        number = start if restart or level not in self.numbers else self.numbers[level] + 1
        self.numbers = {above: n for above, n in self.numbers.items() if above < level}
        self.numbers[level] = number
        return number
