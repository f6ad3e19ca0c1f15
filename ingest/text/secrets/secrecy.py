"""What the name of a setting or a column says about its value."""

import re
from enum import IntEnum
from functools import lru_cache

from ingest.text.clues import find_clues


class Secrecy(IntEnum):
    NONE = 0
    POSSIBLE = 1
    """`key`, `STRIPE_KEY`: a secret if the value is long and random."""
    LIKELY = 2
    """`token`, `Secret`, `password_prod`: a secret unless the value is a word or a number."""
    CERTAIN = 3
    """`password`, `client_secret`: a secret unless the value is a placeholder."""


# Every label below holds one of these.
_STEMS = ("pass", "pw", "psk", "secret", "token", "key", "auth", "credential", "otp", "salt")
_TRANSLATIONS = ("kennwort", "wachtwoord", "contrase", "senha")
_NON_ASCII = ("пароль", "hasło", "lösenord", "密码", "密碼", "パスワード", "비밀번호")

_PASSWORD = (
    r"(?:pass ?(?:word|wd|wort|phrase|code)|mot de passe|contrase[nñ]a|kennwort|wachtwoord|\bsenha"
    rf"|{'|'.join(_NON_ASCII)})"
)
_KEY = (
    r"(?:(?:api|secret|access|private|account|encryption|signing|master|auth|app|shared|client"
    r"|subscription) ?key(?: data| base)?|(?:api|auth|access|refresh|bearer|secret|bot) ?token)"
)
_CERTAIN = re.compile(
    rf"(?:{_PASSWORD}|pwd|(?:\b|root|bind|admin)pw|\bt?otp secret|\bpsk|(?:client|app|api) ?secret"
    r"|(?:require|store|key|db|ssh)pass|(?:api|secret(?: access)?) ?key)$"
)
# In running text these are ordinary words: "a trade secret", "a boarding pass".
_CERTAIN_IN_A_NAME = re.compile(
    rf"(?:{_KEY}|secret|(?<!first)(?<!second)(?<!single)(?<!multi)(?:^| )pass)$"
)
_LIKELY = re.compile(rf"{_PASSWORD}|{_KEY}|secret\b|token\b|\b(?:pass|auth|credentials?|totp)$")
_POSSIBLE = re.compile(r"key\b|(?:secrets|tokens|keys|auth|authorization|salt)$")
_DESCRIBES = re.compile(
    r"\b(?:id|ids|url|uri|endpoint|path|file|dir|name|ref|arn|type|field|label|hint|policy|length"
    r"|algorithm|encoding|encoder|encryption|method|format|pattern|regex|version|changed|expir\w+"
    r"|date|time|timeout|ttl|lifetime|age|at|header|prefix|class|provider|fingerprint|exception"
    r"|blanked)$"
    r"|\b(?:public|pub|publishable|primary|foreign|cache|sort|partition|host|idempotency) ?key$"
)
_WORD = re.compile(r"[A-Z]+(?![^\W\dA-Z_])|[^\W\d_][^\W\dA-Z_]*")
_COMPOUND = re.compile(r"(?:[^\W_][_.-]|[a-z](?=[A-Z]))[^\W_]+$")


def words_of(name: str) -> list[str]:
    """`dbPassword2` and `DB_PASSWORD` both give "db" and "password"."""
    return [word.lower() for word in _WORD.findall(name)]


@lru_cache(maxsize=4096)
def secrecy_of(label: str) -> Secrecy:
    words = " ".join(words_of(label))
    is_a_name = label == "pass" or _COMPOUND.search(label)
    if _CERTAIN.search(words) or (is_a_name and _CERTAIN_IN_A_NAME.search(words)):
        return Secrecy.CERTAIN
    if _DESCRIBES.search(words):
        return Secrecy.NONE
    if _LIKELY.search(words):
        return Secrecy.LIKELY
    return Secrecy.POSSIBLE if _POSSIBLE.search(words) else Secrecy.NONE


def find_label_words(text: str) -> list[int]:
    """The offsets, in order, at which a label may stand."""
    return [offset for offset, _ in find_clues(text, _STEMS + _TRANSLATIONS + _NON_ASCII)]
