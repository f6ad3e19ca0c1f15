"""From a model's name to its provider."""

from dataclasses import dataclass
from urllib.parse import urlsplit

from assistant.errors import ProviderError, SettingsError
from assistant.providers.anthropic_messages import AnthropicProvider
from assistant.providers.base import Provider
from assistant.providers.chat_completions import ChatProvider
from assistant.providers.endpoint import Endpoint
from assistant.providers.http import RemoteProvider
from assistant.providers.ollama import OllamaProvider
from assistant.providers.openai_responses import ResponsesProvider
from assistant.settings import DEFAULT_MODELS, Settings, provider_of, without_secrets

OLLAMA_PORT = 11434


@dataclass(frozen=True, slots=True)
class Service:
    protocol: type[RemoteProvider]
    key_variable: str
    url: str | None = None
    needs_key: bool = True
    """At its own URL. A server that the user chose may need none."""


SERVICES = {
    "openai": Service(ResponsesProvider, "OPENAI_API_KEY", "https://api.openai.com/v1"),
    "anthropic": Service(AnthropicProvider, "ANTHROPIC_API_KEY", "https://api.anthropic.com"),
    "openrouter": Service(ChatProvider, "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1"),
    "ollama": Service(OllamaProvider, "OLLAMA_API_KEY", f"http://127.0.0.1:{OLLAMA_PORT}", False),
    "compatible": Service(ChatProvider, "IBID_API_KEY", needs_key=False),
}


def make_provider(name: str, settings: Settings) -> Provider:
    """Checks the name, the key and the URL. It imports no SDK and makes no request."""
    if name.strip().lower() == "quote":
        from assistant.providers.quote import QuoteProvider

        return QuoteProvider()
    provider = provider_of(name)
    model = name.partition("/")[2].strip() or DEFAULT_MODELS.get(provider)
    if provider not in SERVICES or not model:
        forms = ", ".join(f"{known}/ID" for known in SERVICES)
        raise SettingsError(f"{name!r} is not a model's name. Write {forms} or quote.")

    service, key, chosen = SERVICES[provider], settings.key(provider), settings.url(provider)
    variable = service.key_variable
    if provider == "anthropic" and key and not settings.anthropic_api_key:
        variable = "ANTHROPIC_AUTH_TOKEN"
    if not (url := chosen or service.url):
        raise SettingsError(f"{name} needs its server's URL: give --base-url.")
    if not key and service.needs_key and not chosen:
        raise ProviderError(f"{provider}/{model} needs an API key. Set {variable}.")
    if key and not (key.isascii() and key.isprintable()):
        raise ProviderError(f"{variable} holds characters that no key has. Copy it again.")
    url = _checked(url, default_port=OLLAMA_PORT if provider == "ollama" else None)
    if key and provider != "compatible" and chosen == settings.base_url:
        _refuse_rivals(url, provider, variable)
    return service.protocol(
        Endpoint(
            provider=provider,
            model=model,
            url=url,
            is_custom=bool(chosen) or not service.needs_key,
            key=key,
            key_variable=variable,
            timeout=settings.timeout,
            retries=settings.retries,
        )
    )


def _refuse_rivals(url: str, provider: str, key_variable: str) -> None:
    host = urlsplit(url).hostname
    for name, other in SERVICES.items():
        if name != provider and other.needs_key and host == urlsplit(other.url).hostname:
            raise SettingsError(
                f"{key_variable} is not sent to {host}, which is another provider's server. "
                f"Use --model {name}/ID."
            )


def _checked(url: str, default_port: int | None) -> str:
    try:
        if default_port and "://" not in url:  # OLLAMA_HOST is often a bare host.
            bare = urlsplit(f"//{url}")
            host = bare.netloc if bare.port else f"{bare.netloc}:{default_port}"
            url = f"http://{host if bare.hostname else '127.0.0.1' + host}{bare.path}"
        parts = urlsplit(url)
        is_web = parts.scheme in ("http", "https") and url.isprintable()
        if is_web and parts.hostname and parts.port != 0:
            return url.rstrip("/").removesuffix("/chat/completions")
    except ValueError:
        pass
    raise SettingsError(
        f"{without_secrets(url)!r} is not a server's URL, such as http://localhost:8000/v1."
    )
