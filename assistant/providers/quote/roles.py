"""What each part of a troubleshooting note or a list of questions is for, by its heading.

A question has the words of the problem, but it is the remedy that answers it.
"""

import re
from typing import Literal

from ingest import Passage

Role = Literal["", "problem", "cause", "remedy"]

_NAMES: dict[Role, str] = {
    "problem": r"question|problem|symptom|issue|steps to reproduce",
    "cause": r"(?:root )?cause|reason|explanation",
    "remedy": r"answer|(?:re)?solution|(?:re)?solving|(?:how to )?fix|remedy|remediation"
    r"|work-?around|mitigation",
}
_ROLE = re.compile(
    r"[\W\d]*(?:the )?(?:{})(?:e?s)?(?: (?:the|this|it|and)\b[\w ]*| ?[(/].*)?\W*".format(
        "|".join(f"(?P<{role}>{names})" for role, names in _NAMES.items())
    ),
    re.IGNORECASE,
)
_SHORT_LINE = re.compile(r"^.{3,50}$", re.MULTILINE)
_HEADING = re.compile(r"#+ .*|[A-Z][A-Z ]{5,}")


def parts_of(passage: Passage) -> list[tuple[int, Role]]:
    """Where each heading in the text stands, after the one under which the passage starts."""
    headings = passage.place.headings
    parts = [(0, _role_of(headings[-1]) if headings else "")]
    for line in _SHORT_LINE.finditer(passage.text):
        words = line[0].strip()
        role = "" if words.endswith(".") or words[:1].islower() else _role_of(words)
        if role or (_HEADING.fullmatch(words) and not passage.page):
            parts.append((line.start(), role))
    return parts


def _role_of(heading: str) -> Role:
    match = _ROLE.fullmatch(heading)
    return next((role for role in _NAMES if match and match[role]), "")
