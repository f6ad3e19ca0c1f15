"""Changes in code that leave its tokens as they were: there, spacing and spelling have meaning."""

from collections.abc import Sequence

from assistant.jobs.compare.version import Version

SPACING = "The spacing or a line break differs."


def changed_code(old: Version, new: Version, partners: Sequence[int]) -> dict[int, str]:
    """The matched old tokens that are written or spaced otherwise, each with a remark."""
    found = {}
    is_same_format = old.flat.file.readers == new.flat.file.readers
    for line in old.flat.lines:
        if not (line.is_verbatim or (is_same_format and line.section.kind == "code")):
            continue
        for token in range(old.token_at(line.start), old.token_at(line.end)):
            if (partner := partners[token]) < 0 or new.line_of(partner).section.kind != "code":
                continue
            before, after = _space_before(old, token), _space_before(new, partner)
            if old.written(token) != new.written(partner):
                found[token] = ""
            elif before == after or not (line.is_verbatim and new.line_of(partner).is_verbatim):
                continue
            elif before[:1] == after[:1] == "\n":
                found[token] = f"The indentation was {_counted(before)} and is {_counted(after)}."
            elif token and partner and partners[token - 1] == partner - 1:
                found[token] = SPACING
    return found


def _space_before(version: Version, token: int) -> str:
    """Empty lines, and spaces at the end of a line, are left out."""
    start = version.space_start(token)
    opens_line = start == version.line_of(token).start
    return "\n" * opens_line + version.flat.text[start : version.starts[token]]


def _counted(indentation: str) -> str:
    counts = {"tab": indentation.count("\t")}
    counts["space"] = len(indentation) - 1 - counts["tab"]
    return " plus ".join(f"{n} {name}{'s' * (n > 1)}" for name, n in counts.items() if n) or "none"
