"""The built-in providers. A line here gives one its settings, its default and its prices."""

from dataclasses import dataclass

from ingest.system.endpoints import COMPATIBLE, OLLAMA, OPENAI, Host


@dataclass(frozen=True, slots=True)
class Service:
    title: str
    host: Host
    protocol: str
    """Its class, as `module:name` in `assistant.providers`. It is imported when first used."""
    url_variable: str = ""
    default_model: str = ""
    """A service that has one is chosen by its key alone, and its prices are looked up."""
    token_variable: str = ""
    """A gateway's bearer token, which serves in place of the key."""

    @property
    def key_variables(self) -> list[str]:
        return list(filter(None, [self.host.key_variable, self.token_variable]))


_ANTHROPIC = Host("anthropic", "ANTHROPIC_API_KEY", "https://api.anthropic.com")
_OPENROUTER = Host("openrouter", "OPENROUTER_API_KEY", "https://openrouter.ai/api/v1")
_CHAT = "chat_completions:ChatProvider"

_SERVICES = [
    Service(
        "OpenAI", OPENAI, "openai_responses:ResponsesProvider", "OPENAI_BASE_URL", "gpt-6.2-sol"
    ),
    Service(
        "Anthropic",
        _ANTHROPIC,
        "anthropic_messages:AnthropicProvider",
        "ANTHROPIC_BASE_URL",
        "claude-sonnet-5-6",
        token_variable="ANTHROPIC_AUTH_TOKEN",
    ),
    Service("OpenRouter", _OPENROUTER, _CHAT, "OPENROUTER_BASE_URL", "anthropic/claude-sonnet-5.6"),
    Service("Ollama", OLLAMA, "ollama:OllamaProvider", "OLLAMA_HOST"),
    Service("a `compatible/` server", COMPATIBLE, _CHAT),
]
SERVICES = {service.host.name: service for service in _SERVICES}
DEFAULT_MODELS = {name: each.default_model for name, each in SERVICES.items() if each.default_model}
