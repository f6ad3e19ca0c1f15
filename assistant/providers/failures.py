"""One plain sentence for each way in which a server can fail."""

import re
from typing import Any

from assistant.errors import (
    ContextOverflow,
    ModelBusy,
    PicturesRefused,
    ProviderError,
    ToolsRefused,
)
from ingest.system.endpoints import Endpoint
from ingest.system.network import without_secrets

LONGEST_DETAIL = 300

_NO_CREDIT = re.compile(r"insufficient.(quota|credit|balance|fund)|credit balance|billing_", re.I)
_OVERFLOW = re.compile(
    r"context.(length|window|size|limit)|(prompt|input) is too long|request_too_large"
    r"|too many (input )?tokens|maximum number of tokens|maximum (model|prompt) length",
    re.I,
)
_WINDOW = re.compile(
    r"(?:context (?:length|window|size)(?: is| of)?(?: only)? \(?|tokens > )(\d{3,})", re.I
)
_NO_TOOLS = re.compile(
    r"not support (tool|function)|support tool use|enable-auto-tool-choice|--jinja"
    r"|(tools?|tool use|(tool|function) calling)\W+(is |are )?(not supported|unsupported)",
    re.I,
)
_OF_PICTURES = re.compile(r"\bimage|\bvision\b|multi-?modal", re.I)
_NO_MODEL = re.compile(
    r"model_not_found|not a valid model|(invalid|unknown) model|model.{0,80}not (found|exist)", re.I
)
_OVER_RATE = re.compile(r"request too large for(?:.*?\blimit:? (\d+))?", re.I)
_PASSING = re.compile(r"overloaded|\b(api|server)_error", re.I)
_KEY = re.compile(r"\bsk-[\w*.-]+")


class Failure(Exception):
    """What a server reported, or what happened to the connection. It may quote the key."""

    def __init__(
        self,
        report: Any = "",
        status: int | None = None,
        *,
        kind: str = "",
        wait: float | None = None,
    ) -> None:
        if isinstance(report, list) and report:  # Gemini wraps its errors in a list.
            report = report[0]
        while isinstance(report, dict) and report.get("error"):
            report = report["error"]
        fields = report if isinstance(report, dict) else {"message": report}
        code = fields.get("code")
        self.kind = kind
        self.wait = wait
        self.status = code if status is None and isinstance(code, int) else status
        self.message = str(fields.get("message") or fields.get("detail") or "")
        self.text = str(report)
        """All of the report, codes included."""
        is_busy = (self.status or 0) >= 500 or bool(_PASSING.search(self.text))
        self.is_passing = is_busy and status is None and not kind
        """A busy server said so within its stream, where the SDKs do not try again."""


def explain(failure: Failure, endpoint: Endpoint, *, has_pictures: bool = False) -> ProviderError:
    model, url = f"{endpoint.provider}/{endpoint.model}", without_secrets(endpoint.url)
    status, text = failure.status or 0, failure.text
    detail = _detail(failure.message, endpoint)
    if sentence := {
        "unreachable": f"Could not reach {url}. Check the URL, the network and that the "
        f"server is running.{detail}",
        "timeout": f"{model} timed out: {url} was silent for {endpoint.timeout:g} seconds.",
        "cut": f"The stream from {model} was cut off before the answer ended. Ask again.",
        "refusal": f"{model} refused to answer.{detail}",
        "unreadable": f"{url} sent something that is not a model's reply. Check the URL. "
        "IBID_DEBUG=1 shows what could not be read.",
    }.get(failure.kind):
        return ProviderError(sentence)

    if status == 401 or "authentication_error" in text or "invalid_api_key" in text:
        fault = "rejected the API key. Check" if endpoint.key else "needs an API key. Set"
        return ProviderError(f"{url} {fault} {endpoint.key_variable}.")
    if status == 402 or _NO_CREDIT.search(text):
        return ProviderError(f"The {endpoint.provider} account is out of credit or quota.{detail}")
    if limit := _OVER_RATE.search(text):  # No wait would help.
        sentence = f"The request is larger than the rate limit of {model} allows.{detail}"
        return ContextOverflow(sentence, int(limit[1]) if limit[1] else None)
    if status == 429 or "rate_limit" in text:
        sentence = f"{model} is at its rate limit. Wait a little and ask again.{detail}"
        return ModelBusy(sentence, failure.wait)
    if status == 413 or _OVERFLOW.search(text):
        window = _WINDOW.search(text)
        sentence = f"The request is longer than the context of {model}.{detail}"
        return ContextOverflow(sentence, int(window[1]) if window else None)
    # The same request was taken before it had pictures, so they are to blame in any wording.
    if has_pictures and (status in (400, 415, 422) or _OF_PICTURES.search(text)):
        return PicturesRefused(f"{model} takes no pictures.{detail}")
    if _NO_TOOLS.search(text):
        return ToolsRefused(f"{model} takes no tools.{detail}")
    if status == 404 or _NO_MODEL.search(text):
        pull = f"Get it with `ollama pull {endpoint.model}`."
        advice = pull if endpoint.provider == "ollama" else "Check its name and the URL."
        return ProviderError(f"The model {endpoint.model} was not found at {url}.{detail} {advice}")
    if status == 403:
        return ProviderError(f"The key in {endpoint.key_variable} may not use {model}.{detail}")
    if status in (503, 529) or "overloaded" in text.lower():
        return ModelBusy(f"{model} is overloaded. Ask again in a moment.", failure.wait)
    if 300 <= status < 400:
        return ProviderError(f"{url} redirects elsewhere. Give the URL that it leads to.")
    if 400 <= status < 500:
        return ProviderError(f"{url} rejected the request (HTTP {status}).{detail}")
    return ProviderError(f"The server of {model} failed. Ask again.{detail}")


def _detail(message: str, endpoint: Endpoint) -> str:
    if endpoint.key and len(endpoint.key) > 3:
        message = message.replace(endpoint.key, "[key]")
    message = " ".join(_KEY.sub("[key]", message).split())
    return f" ({message[:LONGEST_DETAIL]})" if message and not message.startswith("<") else ""
