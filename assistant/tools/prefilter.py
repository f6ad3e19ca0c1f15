"""Find the lines at which a regular expression may match, far faster than it can be run."""

import re

Span = tuple[int, int]

LONGEST_PATTERN = 400
MOST_COUNTED = 8
BYTES_PER_CANDIDATE = 400
"""Where candidates stand closer than this, reading everything is quicker than picking them."""

_IN_CLASS = r"[^\\\[\]]|\\[^\w\s]|\\[dsnt]"
# The syntax that Python and Hyperscan read alike, and what can be loosened until they do.
_TOKEN = re.compile(
    rf"""(?P<boundary>\\[bB])
       | (?P<word>\\w)
       | (?P<set>\[(?!\^)(?:{_IN_CLASS}|\\w)+\])
       | \{{(?P<least>\d{{1,9}})(?:,\d*)?\}}
       | (?P<dotted>[iIİı])
       | \[\^(?:{_IN_CLASS})+\] | \\[^\w\s] | \\[dDsSnt] | \(\?: | \((?![?*]) | [^\\\[{{(]""",
    re.VERBOSE | re.ASCII,
)

_GAP = re.compile(r"\\[sn]|\n")
_ANYTHING = re.compile(r"\[\^|\\D|\[.*(?:\\[snt]|[\0-\n]).*\]", re.DOTALL)
"""What may match both text and a line break."""


class Prefilter:
    """Hyperscan, with a looser pattern. It may name too many lines, and never too few."""

    def __init__(self, pattern: str, *, ignore_case: bool) -> None:
        """Raises ValueError if it cannot help, as with a look-ahead or a match of no length."""
        import hyperscan
        import regex

        flags = hyperscan.HS_FLAG_UTF8 | hyperscan.HS_FLAG_UCP | hyperscan.HS_FLAG_MULTILINE
        # It is asked only where matches end: with HS_FLAG_SOM_LEFTMOST, `\S+\n\n` crashes it.
        flags |= hyperscan.HS_FLAG_CASELESS * ignore_case
        self._breaks = _most_breaks(pattern)
        self._stopped = hyperscan.ScanTerminated
        self._database = hyperscan.Database()
        try:
            if regex.search(loose := _loosened(pattern), "", timeout=0.1):
                raise ValueError("The pattern may match no text.")
            self._database.compile([loose.encode()], flags=flags)
        except (hyperscan.error, regex.error, TimeoutError) as error:
            raise ValueError(error) from None

    def candidates(self, data: bytes) -> list[Span]:
        """Runs of whole lines, in order and apart, each without its last line break."""
        ends: list[int] = []
        most = len(data) // BYTES_PER_CANDIDATE

        def keep(_id: int, _start: int, end: int, _flags: int, _context: object) -> bool:
            ends.append(end)
            return len(ends) > most or self._breaks is None

        try:
            self._database.scan(data, match_event_handler=keep)
        except self._stopped:
            return [(0, len(data))]
        runs: list[Span] = []
        last = -1
        for end in sorted(ends):
            if end > last:
                first = self._earliest_start(data, end, last)
                first = runs.pop()[0] if first <= last else first
                last = line_end if (line_end := data.find(b"\n", end)) >= 0 else len(data)
                runs.append((first, last))
        return runs

    def _earliest_start(self, data: bytes, end: int, floor: int) -> int:
        start, breaks = data.rfind(b"\n", 0, end - 1) + 1, self._breaks
        while breaks and start > max(floor, 0):
            start, end = data.rfind(b"\n", 0, start - 1) + 1, start
            breaks -= bool(data[start:end].decode().strip())
        return start


def _most_breaks(pattern: str) -> int | None:
    """How many gaps between lines of text a match can cross. None if there is no telling."""
    gaps = len(_GAP.findall(pattern))
    return None if _ANYTHING.search(pattern) or (gaps and re.search(r"\)[*+{]", pattern)) else gaps


def _loosened(pattern: str) -> str:
    tokens = list(_TOKEN.finditer(pattern))
    if len(pattern) > LONGEST_PATTERN or "".join(token[0] for token in tokens) != pattern:
        raise ValueError("Hyperscan might read the pattern in another way.")
    return "".join(map(_loosened_token, tokens))


def _loosened_token(token: re.Match[str]) -> str:
    """Hyperscan has no Unicode word boundary, no marks in its words, and no Turkish case."""
    match token.lastgroup:
        case "boundary":
            return "(?:)"
        case "word":
            return r"\S"
        case "set":
            members = re.sub(r"\\.", lambda each: each[0].replace("w", "S"), token[0])
            has_i = re.search("[iIİı]|[A-Za-z]-", members)
            return f"(?:{members}|[iIİı])" if has_i else members
        case "least":  # Large counts take seconds to compile.
            return f"{{{min(int(token['least']), MOST_COUNTED)},}}"
        case "dotted":
            return "[iIİı]"
    return token[0]
