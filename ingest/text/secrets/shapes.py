"""Find secrets that need no label: tokens of a known shape, and passwords in URLs and commands."""

import re
import string
from collections.abc import Iterator

from ingest.text.clues import find_clues
from ingest.text.secrets.values import BLANKED, Span, is_placeholder

_TOKEN = re.compile(
    r"""(?<![A-Za-z\d])(?:
      sk-(?:ant|proj|svcacct|admin|or|live|test)-[\w-]{16,}|sk-[A-Za-z\d]{20,}  # Language models
      |(?:gsk_|xai-|pplx-|r8_|hf_|nvapi-)[A-Za-z\d]{30,}
      |(?:AKIA|ASIA)[A-Z\d]{16}\b  # Amazon
      |AIza[\w-]{35}|ya29\.[\w.-]{30,}|GOCSPX-[\w-]{20,}  # Google
      |gh[pousr]_[A-Za-z\d]{30,}|github_pat_\w{30,}|gl(?:pat|rt|dt|ptt)-[\w.-]{20,}  # Git hosts
      |npm_[A-Za-z\d]{30,}|pypi-Ag[\w-]{40,}|dckr_pat_[\w-]{20,}  # Registries
      |(?:xox[abeprs]|xapp)-\d[\w-]{15,}  # Slack
      |(?<=hooks\.slack\.com/services/)[\w/]{20,}|(?<=/api/webhooks/)\d{15,}/[\w-]{30,}
      |[sr]k_(?:live|test)_[A-Za-z\d]{16,}|whsec_[A-Za-z\d]{24,}  # Stripe
      |sq0(?:atp|csp)-[\w-]{22,}|shp(?:at|ca|pa|ss)_[\da-f]{32}  # Square, Shopify
      |SG\.[\w-]{20,}\.[\w-]{30,}|key-[\da-f]{32}\b|[\da-f]{32}-us\d\d?\b|SK[\da-f]{32}\b  # Mail
      |do[opr]_v1_[\da-f]{64}|dapi[\da-f]{32}|hv[sb]\.[\w-]{24,}|ATATT3[\w=-]{40,}
      |(?:lin_api|ntn|glsa|sbp)_\w{32,}|AGE-SECRET-KEY-1[A-Z\d]{50,}
      |(?<=\d{8}:)AA[\w-]{33}  # Telegram
      |eyJ[\w-]{10,2000}+\.eyJ[\w-]{10,8000}+\.[\w-]{10,}  # JSON Web Tokens
      |(?<=Bearer\ )(?=[A-Za-z._-]{0,40}+\d)[\w.+/-]{20,}=*
      |\$(?:2[aby]|[156y]|apr1|argon2i?d?)\$[\w$./+=,]{25,}  # Hashes of passwords
    )""",
    re.VERBOSE | re.ASCII,
)
# Every token lies in a long run of these, and finding such runs is many times quicker.
_IN_TOKENS = (string.ascii_letters + string.digits + "_-./+=$").encode()
_RUNS = bytes(ord("x" if byte in _IN_TOKENS else " ") for byte in range(256))
_SHORTEST = b"x" * 20
_MASKED = re.compile(r"x{6}|X{6}|EXAMPLE|[_-](?:your|YOUR)[_-]")

# Each starts with a plain word, and is tried only where that stands.
_IN_CONTEXT = [
    re.compile(r"://[^\s:/\"'<>]{0,100}+:(?!\d{1,5}[/?#,])(?P<value>[^\s/\"'<>]{1,200})@[\w\[]"),
    re.compile(r"://(?P<value>[A-Za-z\d_-]{24,200}+)@\w"),  # A key in place of a user's name.
    re.compile(r"Cookie[\"']?: ?[\"']?[\w.-]{1,100}+=(?P<value>\w[^\n\"']{11,4000}+)"),
    re.compile(r"password [057] (?P<value>\S{4,200}+)(?= *\n|$)"),  # Routers give its type first.
    re.compile(r"secret [0589] (?P<value>\S{4,200}+)(?= *\n|$)"),
    re.compile(r"snmp-server community (?P<value>\S++)"),
    re.compile(r"curl\b.{0,300}? (?:-u ?|--user[ =])[\"']?[^\s:]{1,100}+:(?P<value>[^\s\"']++)"),
    re.compile(r"mysql\w{0,5} (?:.{0,200}? )?-p[\"']?(?P<value>[^\s\"']++)"),
    re.compile(r"sshpass -p ?[\"']?(?P<value>[^\s\"']++)"),
    re.compile(r"login(?: -[^\n]{1,200}?)? -p [\"']?(?P<value>[^\s\"']++)"),
    re.compile(r"login\([^\n(),]{1,100}+, ?[\"'](?P<value>[^\n\"']++)[\"']\)"),
    re.compile(r"-SecureString (?:-String )?[\"'](?P<value>[^\n\"']++)"),
    re.compile(r"IDENTIFIED (?:WITH \w{1,40} )?BY [\"'](?P<value>[^\n\"']++)"),
    re.compile(r"identified (?:with \w{1,40} )?by '(?P<value>[^\s']++)';"),
]
_CLUES = tuple(re.split(r"[^\w:/-]", pattern.pattern)[0] for pattern in _IN_CONTEXT)


def find_by_shape(text: str) -> Iterator[Span]:
    runs = text.encode("ascii", "replace").translate(_RUNS) + b" "
    end = 0
    while (start := runs.find(_SHORTEST, end)) >= 0:
        end = runs.find(b" ", start)
        for token in _TOKEN.finditer(text, start, end):
            if not _MASKED.search(token[0]):
                yield token.span()
    done = [0] * len(_IN_CONTEXT)
    for offset, index in find_clues(text, _CLUES):
        if offset >= done[index] and (match := _IN_CONTEXT[index].match(text, offset)):
            done[index] = match.end()
            if BLANKED not in match["value"] and not is_placeholder(match["value"]):
                yield match.span("value")
