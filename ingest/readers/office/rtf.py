"""Rewrite the text of an RTF file as it shows, for a parser that passes over its formatting."""

import re
from dataclasses import dataclass

from ingest.readers.layout.symbols import is_symbol_font, symbol_field
from ingest.readers.layout.typography import PLAIN, Font, shift_of

# These groups hold no text of the document.
_NOT_TEXT = b"fonttbl stylesheet colortbl info pict objdata listtable listoverridetable fldinst "
_NOT_TEXT += b"bkmkstart bkmkend sp pn pntext listtext datafield themedata"
_DESTINATIONS = frozenset(_NOT_TEXT.split())
_TOKEN = re.compile(
    rb"[{}]|\\(?:[\\{}]|(" + b"|".join(_DESTINATIONS) + rb"|plain|super|sub|nosupersub|up|dn|v"
    rb"|strike|striked|deleted|f|uc|bin|par|line|tab|cell|nestcell|field|(?:header|footer)[lrf]?"
    rb"|\*\\annotation)(?![a-zA-Z])(-?\d{1,10})? ?)"
)
_FONT_TABLE = re.compile(rb"\\fonttbl(?:[^{}]++|\{(?:[^{}]++|\{[^{}]*+\})*+\})*+")
_FONT = re.compile(rb"\\f(\d+)((?:[^;{}]|\{\\\*[^{}]*\}){0,500});")
_CONTROL = re.compile(rb"\{\\\*[^{}]*\}|\\\\(f)|\\[a-zA-Z]+-?\d* ?|[{}\r\n]")
_PIECE = re.compile(
    rb"\\u(?P<code>-?\d{1,5}) ?|\\'(?P<byte>[0-9a-fA-F]{2})|\\(?P<word>[a-zA-Z]+)-?\d* ?"
    rb"|\\(?P<sign>.)|(?P<plain>[^\\\r\n])",
    re.DOTALL,
)
_CHARACTERS = {b"endash": "–", b"emdash": "—", b"lquote": "‘", b"rquote": "’", b"bullet": "•"}
_CHARACTERS |= {b"ldblquote": "“", b"rdblquote": "”", b"~": " ", b"_": "-", b"-": ""}
_CHARACTERS |= {sign.encode(): sign for sign in "\\{}"}
_STATE = re.compile(rb"\\ff(res|defres)(\d{1,4})")
_CHOICE = re.compile(rb"\\ffl ([^{}]*)")
_UNSET = b"25"


@dataclass
class _Group:
    start: int = 0
    font: Font = PLAIN
    is_text: bool = True
    fallbacks: int = 1
    """How many characters follow each Unicode one, for programs that know no Unicode."""
    word: bytes = b""
    shown: str = ""
    """What a field shows in place of its stored result."""


def as_shown(data: bytes) -> bytes:
    """Headers, footers and comments become plain groups, to be read where they stand."""
    fonts = _symbol_fonts(data)
    groups = [_Group()]
    pieces = []
    copied = at = text_start = 0
    while token := _TOKEN.search(data, at):
        at, group, word = token.end(), groups[-1], token[1]
        if not word and token[0] not in b"{}":
            continue
        if group.font != PLAIN and group.is_text and text_start < token.start():
            pieces += [data[copied:text_start], _rewritten(data[text_start : token.start()], group)]
            copied = token.start()
        new = None
        if token[0] == b"{":
            groups.append(_Group(at, group.font, group.is_text, group.fallbacks))
        elif token[0] == b"}":
            new = _close(groups, data, at)
        elif word == b"bin":
            at += max(0, int(token[2] or 0))
        else:
            new = _obey(word, token[2], group, fonts)
        if new is not None:
            pieces += [data[copied : token.start()], new]
            copied = at
        text_start = at
    return b"".join([*pieces, data[copied:]])


def _symbol_fonts(data: bytes) -> dict[bytes, str]:
    table = _FONT_TABLE.search(data)
    entries = _FONT.findall(table[0]) if table else []
    return {key: name for key, rest in entries if is_symbol_font(name := _plain(rest).strip())}


def _obey(word: bytes, value: bytes | None, group: _Group, fonts: dict[bytes, str]) -> bytes | None:
    """Follow one control word, and give what replaces it, if anything does."""
    font, is_on = group.font, value != b"0"
    if word in _DESTINATIONS or word == b"field":
        group.word, group.is_text = word, group.is_text and word == b"field"
    elif word == b"plain":
        group.font = PLAIN
    elif word == b"f":
        if (name := fonts.get(value or b"", "")) != font.name:
            group.font = font._replace(name=name)
    elif word in (b"super", b"sub", b"nosupersub", b"up", b"dn"):
        points = int(value or 6) / 2 * {b"super": 1, b"up": 1, b"nosupersub": 0}.get(word, -1)
        group.font = font._replace(shift=shift_of(points))
    elif word in (b"strike", b"striked"):
        group.font = font._replace(struck=is_on)
    elif word in (b"v", b"deleted"):
        group.font = font._replace(hidden=is_on)
    elif word == b"uc":
        group.fallbacks = int(value or 1)
    elif word == b"par" and font.hidden:
        return b"{}"
    elif word.startswith((b"header", b"footer")) and value is None:
        return rb"\plain "
    elif word.endswith(b"annotation"):
        group.font = PLAIN
        return rb"\par Comment: "
    return None


def _close(groups: list[_Group], data: bytes, end: int) -> bytes | None:
    group = groups.pop() if len(groups) > 1 else groups[0]
    field = groups[-1]
    if group.word == b"fldinst" and field.word == b"field" and field.font.look != "left out":
        field.shown = _field_value(data[group.start : min(end, group.start + 4000)])
        field.font = field.font._replace(struck=True) if field.shown else field.font
    return b"}" + _escaped(group.shown) if group.shown else None


def _field_value(instruction: bytes) -> str:
    states = dict(_STATE.findall(instruction))
    state = states.get(b"defres") if states.get(b"res", _UNSET) == _UNSET else states[b"res"]
    if b"FORMCHECKBOX" in instruction:
        return "☒" if state == b"1" else "☐" if b"formfield" in instruction else ""
    if choices := _CHOICE.findall(instruction)[int(state or 0) :]:
        return _text(choices[0], 1)[1]
    return symbol_field(_plain(instruction.replace(b"\\*\\fldinst", b"")))


def _plain(markup: bytes) -> str:
    return _CONTROL.sub(lambda found: b"\\f" if found[1] else b"", markup).decode("latin-1")


def _rewritten(markup: bytes, group: _Group) -> bytes:
    """A stretch with one font, which may hold control words that are of no concern here."""
    controls, text = _text(markup, group.fallbacks)
    shown = group.font.shown(text) if text else text
    return markup if shown == text else controls + _escaped(shown)


def _text(markup: bytes, fallbacks: int) -> tuple[bytes, str]:
    """The control words, and the characters."""
    controls, characters = [], []
    skipped = 0
    for piece in _PIECE.finditer(markup):
        name = piece["word"] or piece["sign"]
        if piece["code"]:
            characters.append(chr(int(piece["code"]) % 2**16))
            skipped = fallbacks
        elif name and name not in _CHARACTERS:
            controls.append(piece[0])
        elif skipped:
            skipped -= 1
        else:
            byte = piece["plain"] or bytes.fromhex((piece["byte"] or b"").decode())
            characters.append(_CHARACTERS[name] if name else byte.decode("latin-1"))
    return b"".join(controls), "".join(characters)


def _escaped(text: str) -> bytes:
    units = memoryview(text.encode("utf-16-le", "surrogatepass")).cast("h")
    return rb"{\uc0" + b"".join(rb"\u%d " % unit for unit in units) + b"}"
