"""Subtitles and transcripts (SubRip, WebVTT, SubViewer and SubStation) as sentences, by time."""

import math
import re
from collections.abc import Iterator
from html import unescape
from typing import NamedTuple

from ingest.document import Document, Place, Section
from ingest.readers.plain_text import whole
from ingest.readers.source import Source

SECTION_CHARACTERS = 350
"""A section ends with the first sentence to end after this many: about half a minute of speech."""
LONGEST_SECTION = 800
LONGEST_PAUSE = 30
"""In seconds."""

_CLOCK = r"(?:\d{1,3}:)?\d\d?:\d\d?(?:[.,]\d{1,3})?"
_TIMES = re.compile(rf"[ \t]*({_CLOCK})[ \t]*(?:--?>|,(?=\d+:))[ \t]*({_CLOCK})")
_DIALOGUE = re.compile(rf"^Dialogue:[^,\n]*,({_CLOCK}),({_CLOCK}),(?:[^,\n]*,){{6}}(.*)", re.M)
_VOICE = re.compile(r"<v(?:\.[^\s<>]*)?\s+([^<>]+)>")
_TAG = re.compile(r"</?[a-zA-Z\d][^<>]*>|\{\\[^{}]*\}")
_SENTENCE_END = re.compile(r"""(?<!\.\.)[.!?。！？؟।]["'”’)\]]*$""")


class _Cue(NamedTuple):
    start: float
    end: float
    lines: list[str]


def read(source: Source) -> Document:
    text = source.text()
    dialogue = _DIALOGUE.findall(text)
    cues = [_Cue(_seconds(a), _seconds(b), re.split(r"\\[Nn]", words)) for a, b, words in dialogue]
    return Document(list(_sections(cues or _cues(text))) or [whole(text, "prose")])


def _cues(text: str) -> list[_Cue]:
    cues: list[_Cue] = []
    block: list[str] = []  # The lines since the last empty one.
    for line in text.split("\n"):
        if times := _TIMES.match(line):
            if cues and block is cues[-1].lines and block and block[-1].strip().isdecimal():
                block.pop()  # The next cue's number, with no empty line before it.
            block = []
            cues.append(_Cue(_seconds(times[1]), _seconds(times[2]), block))
        elif line.strip():
            block.append(line)
        elif block:
            block = []
    return cues


def _seconds(clock: str) -> float:
    parts = reversed(clock.replace(",", ".").split(":"))
    return sum(float(part) * 60.0**power for power, part in enumerate(parts))


def _sections(cues: list[_Cue]) -> Iterator[Section]:
    text = speaker = last_line = ""
    start = end = 0.0
    for cue in cues:
        is_whole = len(text) > SECTION_CHARACTERS and _SENTENCE_END.search(text[-8:])
        if text and (is_whole or len(text) > LONGEST_SECTION or cue.start > end + LONGEST_PAUSE):
            yield _section(text, start, end)
            text = ""
        for number, line in enumerate(cue.lines):
            words = " ".join(unescape(_TAG.sub("", line)).split())
            # Captions that roll up begin with the line that the cue before ended with.
            if words and (number or words != last_line or cue.start > end + 0.1):
                name = voice[1].strip() if (voice := _VOICE.search(line)) else speaker
                is_turn = name and (name != speaker or not text)
                start = start if text else cue.start
                text += f"\n\n{name}: {words}" if is_turn else f" {words}"
                speaker, last_line = name, words
        end = cue.end
    if text:
        yield _section(text, start, end)


def _section(text: str, start: float, end: float) -> Section:
    return Section(text.strip() + "\n", Place(time=(int(start), math.ceil(end))))
