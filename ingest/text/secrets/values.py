"""Tell a secret from what stands in its place in manuals, templates and source code."""

import re

from ingest.text.secrets.secrecy import Secrecy, words_of

BLANKED = "[secret-blanked]"

Span = tuple[int, int]

_PLACEHOLDER = re.compile(
    r"<[^<>]*>?|\[[^\[\]\d]*\]?|\{[^{}\d]*\}?|\([^()\d]*\)?"  # <your password>
    r"|(?:[$#%]\{|\{\{|\{%|\$\(|<%|%\().*|\$[A-Z_][A-Z_\d]*|[$@:][A-Za-z_:]+|%\w+%?|\$\d"
    r"|!(?:Ref|Sub|GetAtt|vault|secret|env)\b.*"
    r"|(?:~|\.\.?|/[a-z]+)/[\w./-]*|[A-Z]:\\.*|[a-z][a-z+]*://.*"  # Where the secret is kept.
    r"|.{0,12}(?:\.\.\.|…)|[\W_]*|.{0,2}",
    re.DOTALL,
)
_MASKED = re.compile(
    r"x{5}|^x+$|\*{4}|•{3}|example|placeholder|redacted|(?<![a-z])your|change.?(?:me|it|this)",
    re.IGNORECASE,
)
# A value made of these words alone names or describes a secret.
_STAND_IN_WORDS = (
    "password passwd pass pwd pw passphrase secret token key api apikey access auth client "
    "private credentials my the a an new old next refresh current user username admin root db "
    "database here value some sample dummy test default insert enter replace with me todo tbd foo "
    "bar mypassword mysecret newpassword true false yes no on off none null nil undefined empty "
    "blank n na not set unset required optional enabled disabled hidden unknown same unchanged "
    "encrypted hashed str string text bytes int bool boolean char varchar any object bearer basic "
    "await lambda"
)
_STAND_INS = frozenset(_STAND_IN_WORDS.split())
_SENTENCE = re.compile(
    r"(?:^| )(?:the|an?|of|to|for|is|are|be|in|or|and|if|not|see|must|you|this|that|password"
    r"|der|die|das|und|ist|le|la|les|de|el)(?: |$)|[.:?]$",
    re.IGNORECASE,
)
_DIGIT = re.compile(r"\d")
_LETTER = re.compile(r"[^\W\d_]")
_SYMBOL_WITHIN = re.compile(r"\w[!@#$%^&*+]+\w")
_RANDOM_RUN = re.compile(r"[A-Za-z\d+/]{16,}|[\da-f]{8}(?:-[\da-f]{4}){3}-[\da-f]{12}")
_ALTERNATION = re.compile(r"\d[A-Za-z]|[a-z][A-Z](?![a-z]{2})")


def is_secret(value: str, secrecy: Secrecy) -> bool:
    """Whether a value is a secret, under a label of this secrecy."""
    if secrecy == Secrecy.NONE or BLANKED in value or is_placeholder(value):
        return False
    if " " in value:
        return secrecy == Secrecy.CERTAIN and value.count(" ") < 8 and not _SENTENCE.search(value)
    if secrecy == Secrecy.CERTAIN:
        return True
    return _is_random(value) or (secrecy == Secrecy.LIKELY and len(value) >= 6 and is_mixed(value))


def is_placeholder(value: str) -> bool:
    if _PLACEHOLDER.fullmatch(value) or _MASKED.search(value):
        return True
    return not is_mixed(value) and bool(words := words_of(value)) and _STAND_INS.issuperset(words)


def is_mixed(value: str) -> bool:
    """Whether letters are mixed with digits or symbols, as they are in no word."""
    return bool(_LETTER.search(value) and (_DIGIT.search(value) or _SYMBOL_WITHIN.search(value)))


def _is_random(value: str) -> bool:
    return any(len(_ALTERNATION.findall(run)) >= 3 for run in _RANDOM_RUN.findall(value))
