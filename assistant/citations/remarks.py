"""Tell what an English sentence claims from what it only says about the answer or its sources."""

import re

_SOURCE = (
    r"(?:(?:the|these|those|this|your|all|both|given|provided|available|retrieved|cited|above"
    r"|first|second|third) ){0,4}"
    r"(?:passage|document|source|excerpt|context|text|information|file)s?"
    r"(?: #?\d+\b(?:(?:,|,? and|,? or| &) (?:passage )?\d+\b)*)?(?: (?:provided|given|above))?"
)
_SAYS = r"(?:say|state|mention|note|suggest|indicate|explain|describe|show|specif|provide)\w*"
_ATTRIBUTION = re.compile(
    rf"\b(?:based (?:solely |only )?on|according to|(?:as )?(?:\w+ed )?(?:in|by|from)|per) "
    rf"{_SOURCE}(?=[,.:;)]|$),?|\({_SOURCE}\)|^{_SOURCE}(?::|(?: also)? {_SAYS}(?: that)?)"
    r"|^I (?:think|believe|found|see|can see|can confirm) that\b|^I (?:think|believe)\b"
    r"|\b(?:on )?(?:pp?\.|(?:page|line|row|slide|passage|step)s?) ?\d+(?: ?[-–] ?\d+)?(?![.,]?\d)",
    re.IGNORECASE,
)
_OPENER = re.compile(
    r"^\W*(?:(?:yes|no|sure|however|therefore|also|overall|so|then|furthermore|moreover|note"
    r"|additionally|finally|in (?:short|summary|conclusion|addition|other words))[,:!] )+",
    re.IGNORECASE,
)
_NOT = r"(?:\bnot|n['’]t|\bcannot|\bnone|\bneither|\bno|\bnothing|\bunable)\b"
# A policy can "not cover" something too, so most verbs need the documents for their subject.
_ABSENCE = re.compile(
    rf"{_NOT} (?:\w+ ){{0,3}}(?:mention|specif(?:y|ied)\b|say\b|state[ds]?\b|answer)"
    rf"|\b(?:no|enough) (?:\w+ )?(?:information|details)\b|\banswer {_NOT}"
    r"|\b(?:not possible|impossible|difficult|hard) to (?:say|tell|determine|answer|provide)"
    rf"|\b(?:{_SOURCE}|I)\b[^,;]{{0,40}}{_NOT} ?(?:\w+ ){{0,2}}"
    r"(?:contain|cover|address|include|provide|give|offer|discuss|list|find|see|have|hold|tell)"
    rf"|{_NOT}.{{0,80}}\b(?:in|from|of) (?:the|these|your) (?:\w+ )?"
    r"(?:passage|document|excerpt)s\b",
    re.IGNORECASE,
)
_TURN = re.compile(r"; |,? (?:but|though|although) ")
_TALK = re.compile(
    r"^\W*(?:I\b|let me|let['’]s|here(?:['’]s| is| are)\b|hope|please (?:let|ask|provide|tell)"
    r"|try \w+ing|feel free|thank|hello|hi\b|sorry|sure\b|good luck|you['’]re welcome)"
    r"|\byou asked|happy to|\b(?:let me know|I can|I hope|I['’]d be)\b|[?？]\W*$",
    re.IGNORECASE,
)
_ASIDE = re.compile(
    r"\b(?:passage|excerpt)s?\b|\bthe (?:documents|sources)\b|^for (?:more|further) (?:info|detail)"
    r"|\b(?:recommended|best|advisable|important|want|need|please|worth) (?:to )?"
    r"(?:consult|refer|seek|check|ask|confirm)",
    re.IGNORECASE,
)
_ON_A_GAP = re.compile(rf"^(?:\w+, )?{_SOURCE} .*\bbut (?:\w+ ){{0,2}}\w*{_NOT}", re.IGNORECASE)
_OWN_KNOWLEDGE = re.compile(
    r"\b(?:(?:my|general|common|background|outside) (?:own |general )?knowledge"
    r"|(?:not from|outside(?: of)?|beyond) (?:the|your|these) (?:\w+ )?"
    r"(?:document|passage|source)s)\b",
    re.IGNORECASE,
)


def is_own_knowledge(sentence: str) -> bool:
    return bool(_OWN_KNOWLEDGE.search(sentence))


def is_aside(sentence: str) -> bool:
    """It describes the sources or sends the reader elsewhere, so its words need not be theirs."""
    return bool(_ASIDE.search(_ATTRIBUTION.sub("", sentence)) or _ON_A_GAP.search(sentence))


def is_talk(sentence: str) -> bool:
    """A greeting, a question, an offer, or what the model says of itself."""
    return bool(_TALK.search(_OPENER.sub("", _ATTRIBUTION.sub("", sentence))))


def asserted(sentence: str) -> str:
    """The sentence without "according to the documents", or what it says that they lack."""
    if _ABSENCE.search(sentence):
        sentence = "; ".join(part for part in _TURN.split(sentence) if not _ABSENCE.search(part))
    sentence = _ATTRIBUTION.sub("", _OPENER.sub("", sentence))
    return " ".join(_OPENER.sub("", sentence).split()).lstrip(",;:. ")
