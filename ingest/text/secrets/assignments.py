"""Find values that follow a telling label, in settings, code, commands and notes."""

import re
from collections.abc import Iterator

from ingest.text.secrets.secrecy import Secrecy, secrecy_of
from ingest.text.secrets.values import Span, is_mixed, is_secret

_LONGEST_LABEL = 40

# From a label's telling word to the start of its value.
_LINK = re.compile(
    r"""(?P<label>[\w.-]{1,40}+)(?:
      # name: DB_PASSWORD, value: ...    <key>Password</key><string>...    variable "password" {
      (?P<pair>["']?,?\s{1,40}+["']?[Vv]alue["']?\ ?[:=]|["'],["'][Vv]alue["']:
        |(?:</\w{1,9}>\s{0,40}+<|\)?\s{1,4})(?:string|value)[>:]
        |"\ \{[^{}]{0,200}?\bdefault\ {0,20}=)
      |(?:\\?["'`]|\*\*|</\w{1,6}>)?\]?(?:\ \([^()\n]{1,30}\)|\ (?:for|für)\ [^:=\n]{1,30}(?=:))?
        [ \t]{0,40}+(?:
          (?P<typed>:\ ?&?[A-Za-z]{3,9}\ =|\[\]\ =)
          |(?P<sign>=>|[:?]=|=(?!=)|:(?!:)|：)(?:\*\*(?=\ )|</\w{1,6}>)?(?:\ \|(?=\ \S))?
        )
      |(?P<element>(?:\ [^<>\n]{1,80})?>(?:<!\[CDATA\[)?(?=[^<\n]{1,400}+</|[^\]\n]{1,400}+\]\]>))
      |(?P<argument>["'],(?=\ {0,40}+["'][^"'\n]{1,200}+["']\ ?\))|\((?=["']))
      |(?P<cell>(?:\*\*|`)?\ {1,40}+\|(?=\ )|\t)
      |(?P<verb>(?:\ (?:for|to|of)(?:\ [\w.@-]{1,30}+){1,3}?)?
        \ (?:is|was|ist|lautet|est|es|(?:has\ been\ |is\ |was\ )?(?:set|changed|reset)\ to|to|[-–])
        (?:\ now)?:?(?=\s))
      |(?P<space>(?=\ ))
    )[ \t]{0,40}+""",
    re.VERBOSE,
)
_ASSIGNING = ("sign", "typed", "pair", "element")
_LABEL_BACKWARDS = re.compile(r"[\w.-]*+(?: [^\W\d]++){0,2}")
_SCHEME = re.compile(r"(?:Bearer|Basic|Token) ", re.IGNORECASE)
_QUOTED = re.compile(
    r"""[brfuNL@]?(?:(?P<mark>\"\"\"|'''|\\"|["'`])(?P<value>(?:(?!(?P=mark))(?:\\.|.)){0,4000}+)"""
    r"""(?P=mark)|[“‘„«](?P<curled>[^\n“”‘’«»]{1,200}+)[”’“»])"""
)
# It ends at a space, or where the next setting of a connection string, URL or record starts.
_IN_BARE = r"""(?:(?![;&,][A-Za-z_][A-Za-z_ ]{1,30}[=:]|,\\?"|["']>|</|\]\]>|\\n)[^\s，。])"""
_BARE = re.compile(_IN_BARE + "{1,100}+")  # Enough to judge it by.
_REST_OF_BARE = re.compile(_IN_BARE + "*+")
_REST_OF_LINE = re.compile(r"(?:(?! +#| +//| \|| +[\w.-]{1,40}+[:=]|</)[^\n]){0,200}+")
_BLOCK = re.compile(r"(?:[|>][+-]?)?[ \t]*+\n\n?[ \t]*+(?=\S++[ \t]*+(?:\n|$))")
_CODE = re.compile(
    r"[&*!$]?[A-Za-z_][\w.:>-]*+(?:[(\[][\w.,=\"'()\[\]*:/+-]*+|<[\w,<]++>+)"  # A call.
    r"|(?:self|this|process|os|var|settings|config)\.[\w.]++"
    r"|[A-Za-z_.?]+(?:\.|::|->)\w*(?i:password|pwd|secret|token|key)!?"
)
_VARIABLE = re.compile(r"[a-z]++(?:[_.][A-Za-z]++|[A-Z][a-z]++)++")
_COMMAND = re.compile(r"[(=]| -")
_OPTION_OR_VARIABLE = re.compile(r"(?:^| )--?\w\S*$|(?:ENV \w+|requirepass)$")
_SETTING_START = re.compile(r"[ \t]*(?:- |export )?(?:[a-z][\w.-]*|[A-Z_\d]+|\w+[_.-][\w.-]+)")


def find_assigned(text: str, label_words: list[int]) -> Iterator[Span]:
    done = 0
    for offset in label_words:
        if offset < done or not (link := _LINK.match(text, offset)):
            continue
        done = link.end("label")
        before = text[max(0, offset - _LONGEST_LABEL) : offset][::-1]
        start = offset - len(_matched(_LABEL_BACKWARDS, before))
        label = text[start:done]
        if label.endswith(".") or not (secrecy := _secrecy(label, link)):
            continue
        if span := _value(text, link, label, secrecy):
            yield span
            done = span[1]


def _secrecy(label: str, link: re.Match[str]) -> Secrecy:
    secrecy = secrecy_of(label)
    if secrecy < Secrecy.CERTAIN:  # Earlier words of a sentence say nothing about this value.
        last = secrecy_of(label.rpartition(" ")[2])
        secrecy = secrecy if last else Secrecy.NONE
    if link.lastgroup in _ASSIGNING or secrecy == Secrecy.CERTAIN:
        return secrecy
    return min(secrecy, Secrecy.POSSIBLE)


def _value(text: str, link: re.Match[str], label: str, secrecy: Secrecy) -> Span | None:
    start = link.end()
    is_named = secrecy == Secrecy.CERTAIN and bool(_OPTION_OR_VARIABLE.search(label))
    is_assigned = link.lastgroup in _ASSIGNING or (link.lastgroup == "space" and is_named)
    if link["sign"] and (block := _BLOCK.match(text, start, start + 4000)):
        start = block.end()
        if block[0][0] not in "|>":  # A form's empty field is followed by the next label.
            secrecy, is_assigned = min(secrecy, Secrecy.LIKELY), False
    if quoted := _QUOTED.match(text, start):
        start, end = quoted.span("curled" if quoted["curled"] else "value")
    if scheme := _SCHEME.match(text, start):
        start, secrecy = scheme.end(), Secrecy.LIKELY
    if quoted:
        if not (is_assigned or label.isupper() or link["argument"] == "("):
            secrecy = min(secrecy, Secrecy.LIKELY)
        return (start, end) if start < end and is_secret(text[start:end], secrecy) else None
    if link["typed"] or not (bare := _BARE.match(text, start)):
        return None
    word = _without_closers(bare[0])
    is_closed = word != bare[0]
    if _CODE.fullmatch(word) or (is_closed and _VARIABLE.fullmatch(word)) or word.endswith(":"):
        return None
    rest = "" if is_closed else _matched(_REST_OF_LINE, text, bare.end()).rstrip()
    if rest.startswith((" ", "\t")):
        is_setting = link["element"] or (link["sign"] and _starts_setting(text, link))
        phrase = _without_closers(word + rest)
        if is_setting and not _COMMAND.search(rest) and is_secret(phrase, secrecy):
            return start, start + len(phrase)
        if not link[0].endswith("=") and not word.isdigit():  # It may open a sentence.
            is_telling = is_assigned or rest.startswith((" and ", " ("))
            is_telling = (is_telling and secrecy == Secrecy.CERTAIN) or _is_no_term(word)
            secrecy = min(secrecy, Secrecy.LIKELY if is_telling else Secrecy.POSSIBLE)
    if link.lastgroup not in _ASSIGNING and (word.startswith("-") or "=" in word.rstrip("=")):
        return None  # The next option or setting.
    if not is_assigned:
        secrecy = min(secrecy, Secrecy.LIKELY)
    if not is_secret(word, secrecy):
        return None
    return start, start + len(_without_closers(_matched(_REST_OF_BARE, text, start)))


def _is_no_term(word: str) -> bool:
    """Whether a word is no term such as "AES-256" or "base64-encoded", even in mid-sentence."""
    return len(word) >= 8 and is_mixed(word) and not re.search(r"[-_/.]|^[A-Z\d]+$", word)


def _without_closers(word: str) -> str:
    """Without the punctuation of the sentence or expression that it stands in."""
    word = word.rstrip(".,;\"'`\\")
    for opener, closer in ("()", "[]", "{}"):
        if opener not in word:
            word = word.rstrip(closer + ".,;\"'")
    return word


def _starts_setting(text: str, link: re.Match[str]) -> bool:
    """Whether the label opens its line and is spelt as a program would spell it."""
    line = text[max(0, link.start() - 80) : link.end("label")].rpartition("\n")[2]
    return bool(_SETTING_START.fullmatch(line)) or "=" in link[0]


def _matched(pattern: re.Pattern[str], text: str, start: int = 0) -> str:
    match = pattern.match(text, start)
    return match[0] if match else ""
