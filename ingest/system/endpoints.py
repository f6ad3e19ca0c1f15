"""Where a request for chat or embeddings goes, and with which key and headers."""

import os
from collections.abc import Mapping
from dataclasses import dataclass, field
from types import ModuleType
from typing import Any
from urllib.parse import parse_qsl, urlsplit

from ingest.errors import IbidError
from ingest.system.network import http_client, without_secrets

CONNECT_SECONDS = 10
NO_KEY = "none"
"""Sent to a server that needs no key. Given nothing, an SDK sends the one in the environment."""


class UnusableKey(IbidError):
    """A key is missing, or cannot be one."""


@dataclass(frozen=True, slots=True, kw_only=True)
class Endpoint:
    """One model on one server."""

    provider: str
    model: str
    url: str
    query: Mapping[str, str] = field(default_factory=dict, repr=False)
    """What followed the URL's `?`, such as Azure's `api-version`."""
    key: str | None = field(default=None, repr=False)
    key_variable: str = ""
    is_custom: bool = False
    """The user runs or chose the server."""
    timeout: float = 300
    retries: int = 2

    def client_options(self, sdk: ModuleType, http: type) -> dict[str, Any]:
        """The arguments that both SDKs' clients take. `http` is the SDK's class of HTTP client."""
        return {
            "base_url": self.url,
            "default_query": self.query,
            "timeout": sdk.Timeout(self.timeout, connect=min(CONNECT_SECONDS, self.timeout)),
            "max_retries": self.retries,
            "http_client": http_client(http, self.url),
        }

    def openai_options(self, sdk: ModuleType, http: type) -> dict[str, Any]:
        """The arguments of OpenAI's client, whoever the server belongs to."""
        key = self.key or NO_KEY
        options = self.client_options(sdk, http) | {"api_key": key}
        if self.provider == OPENAI.name:
            return options
        # The SDK adds headers from the environment that are meant for OpenAI alone.
        custom = os.environ.get("OPENAI_CUSTOM_HEADERS", "").splitlines()
        names = {"OpenAI-Organization", "OpenAI-Project", *(line.split(":")[0] for line in custom)}
        headers = {name.strip(): sdk.omit for name in names if name.lower() != "authorization"}
        return options | {"default_headers": headers | {"Authorization": f"Bearer {key}"}}


@dataclass(frozen=True, slots=True)
class Host:
    """A company or a program that serves models."""

    name: str
    key_variable: str
    url: str = ""
    """Where it is, unless the user chooses another server."""
    needs_key: bool = True
    """At its own URL. A server that the user chose may need none."""
    path: str = ""
    """The end of its API's URL, which users may leave out."""

    def endpoint(self, model: str, url: str | None, key: str | None, **options: Any) -> Endpoint:
        """Check the URL and the key that the user gave, without making a request."""
        variable = options.pop("key_variable", self.key_variable)
        if not key and self.needs_key and not url:
            raise UnusableKey(f"{self.name}/{model} needs an API key. Set {variable}.")
        if key and not (key.isascii() and key.isprintable()):
            raise UnusableKey(f"{variable} holds characters that no key has. Copy it again.")
        base, _, query = self._checked(url or self.url).partition("?")
        base = base.rstrip("/")
        for path in ("/chat/completions", "/responses", "/embeddings", self.path):
            base = base.removesuffix(path)
        return Endpoint(
            provider=self.name,
            model=model,
            url=base + self.path,
            query=dict(parse_qsl(query, keep_blank_values=True)),
            key=key,
            key_variable=variable,
            is_custom=bool(url) or not self.needs_key,
            **options,
        )

    def _checked(self, url: str) -> str:
        own = urlsplit(self.url)
        try:
            if own.port and "://" not in url:  # OLLAMA_HOST is often a bare host or port.
                bare = urlsplit(f"//{url}")
                host = bare.netloc if bare.port else f"{bare.netloc}:{own.port}"
                url = f"http://{'' if bare.hostname else own.hostname}{host}{bare.path}"
            parts = urlsplit(url)
            is_web = parts.scheme in ("http", "https") and url.isprintable()
            if is_web and parts.hostname and parts.port != 0:
                return url
        except ValueError:
            pass
        raise IbidError(
            f"{without_secrets(url)!r} is not a server's URL, such as http://localhost:8000/v1."
        )


OPENAI = Host("openai", "OPENAI_API_KEY", "https://api.openai.com/v1")
OLLAMA = Host("ollama", "OLLAMA_API_KEY", "http://127.0.0.1:11434", needs_key=False, path="/v1")
COMPATIBLE = Host("compatible", "IBID_API_KEY", needs_key=False)
