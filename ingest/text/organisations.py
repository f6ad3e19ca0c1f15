"""How the names of companies and other bodies are written."""

import re

_LEGAL_FORMS = """
    inc incorporated corp corporation co company ltd limited llc llp lp plc gmbh ag kg se sa sas
    sarl srl spa bv nv ab oy oyj asa aps pty pte na kk
"""
LEGAL_FORMS = frozenset(_LEGAL_FORMS.split())
_NOT_LETTERS = re.compile(r"[\W_]+")


def is_legal_form(word: str) -> bool:
    """As "Inc.", "GmbH", "S.A." or "A/S"."""
    return word == "A/S" or _NOT_LETTERS.sub("", word).lower() in LEGAL_FORMS


def without_legal_form(name: str) -> str:
    """What people call it: "Harbour Lines" for "The Harbour Lines Co., Ltd."."""
    words = name.split()
    while len(words) > 1 and (is_legal_form(words[-1]) or words[-1] == "&"):
        words.pop()
    if len(words) > 1 and words[0].lower() == "the":
        del words[0]
    return " ".join(words).rstrip(",")


def is_organisation(name: str) -> bool:
    words = name.split()
    return len(words) > 1 and is_legal_form(words[-1])
