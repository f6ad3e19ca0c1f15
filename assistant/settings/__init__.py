"""Every setting, and where its value came from."""

import os
from collections.abc import Iterator, Mapping
from dataclasses import Field, dataclass, field, fields, replace
from pathlib import Path
from typing import Any, Self

from assistant.errors import SettingsError
from assistant.settings.config_files import config_path, read_config, read_dotenv
from ingest import IndexOptions

DEFAULT_MODELS = {
    "openai": "gpt-6.2-sol",
    "anthropic": "claude-sonnet-5-6",
    "openrouter": "anthropic/claude-sonnet-5.6",
}


def _setting(
    default: Any, about: str, variable: str = "", *, kind: type = str, least: float = 0
) -> Any:
    metadata = {"about": about, "variable": variable, "kind": kind, "least": least}
    return field(default=default, metadata=metadata)


def _key(about: str, variable: str = "") -> Any:
    metadata = {"about": about, "variable": variable, "kind": str, "is_key": True}
    return field(default=None, metadata=metadata)


@dataclass(frozen=True, slots=True)
class SettingInfo:
    name: str
    value: str | int | float | bool | None
    """Safe to print: a key is only "set", and a URL has no password."""
    origin: str
    variable: str
    about: str


@dataclass(frozen=True, kw_only=True)
class Settings:
    """`Settings()` holds the defaults. `Settings.load()` reads what the user has set."""

    model: str | None = _setting(None, "Who answers. The default follows the key that is set")
    base_url: str | None = _setting(None, "The URL of the model's server")
    collection: str = _setting("default", "The collection of documents")
    system: str | None = _setting(None, "The assistant's role, in place of the built-in one")
    passages: int = _setting(10, "Passages retrieved for each question", kind=int, least=1)
    context_tokens: int = _setting(48_000, "Tokens for a request and reply", kind=int, least=512)
    reply_tokens: int = _setting(8_192, "Tokens for a reply and its thinking", kind=int, least=16)
    max_rounds: int = _setting(10, "Rounds of tool calls in one turn", kind=int)
    max_turns: int | None = _setting(None, "Turns in one run", kind=int, least=1)
    max_cost: float | None = _setting(None, "US dollars spent in one run", kind=float)
    stream: bool = _setting(True, "Whether replies are streamed", kind=bool)
    timeout: float = _setting(300, "Seconds that a model may be silent", kind=float, least=0.1)
    retries: int = _setting(2, "Further tries when a server is busy or unreachable", kind=int)
    download_vocabulary: bool = _setting(True, "Whether to fetch tiktoken's vocabulary", kind=bool)

    openai_api_key: str | None = _key("OpenAI's key", "OPENAI_API_KEY")
    anthropic_api_key: str | None = _key("Anthropic's key", "ANTHROPIC_API_KEY")
    anthropic_auth_token: str | None = _key("A gateway's token for it", "ANTHROPIC_AUTH_TOKEN")
    openrouter_api_key: str | None = _key("OpenRouter's key", "OPENROUTER_API_KEY")
    ollama_api_key: str | None = _key("The key of a hosted Ollama", "OLLAMA_API_KEY")
    api_key: str | None = _key("The key of a `compatible/` server")
    openai_base_url: str | None = _setting(None, "OpenAI's URL", "OPENAI_BASE_URL")
    anthropic_base_url: str | None = _setting(None, "Anthropic's URL", "ANTHROPIC_BASE_URL")
    openrouter_base_url: str | None = _setting(None, "OpenRouter's URL", "OPENROUTER_BASE_URL")
    ollama_host: str | None = _setting(None, "Ollama's URL", "OLLAMA_HOST")

    embedder: str | None = _setting(None, "The embedding model. The default is the collection's")
    embedder_url: str | None = _setting(None, "The server of a `compatible/` or `ollama/` embedder")
    embedder_key: str | None = _key("That server's key")
    chroma_url: str | None = _setting(None, "A Chroma server, or `cloud`. The default is embedded")
    chroma_api_key: str | None = _key("Chroma's key", "CHROMA_API_KEY")
    chroma_tenant: str | None = _setting(None, "Chroma's tenant", "CHROMA_TENANT")
    chroma_database: str | None = _setting(None, "Chroma's database", "CHROMA_DATABASE")

    mcp_servers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The `[mcp_servers.NAME]` tables of the config file."""
    base_url_for: str | None = None
    """The provider that `base_url` serves. The default is that of `model`."""
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)
    notices: tuple[str, ...] = field(default=(), compare=False)
    """What was found and not used."""

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{each.name}={each.value!r}' for each in self.describe())})"

    @classmethod
    def load(cls, **flags: Any) -> Self:
        """Take flags that are not None, then the environment, `.env` and the config file."""
        config, servers = read_config(config_path())
        dotenv = read_dotenv(Path(".env"))
        layers = {
            "flag": flags,
            "environment": {name: os.environ.get(_variable(f)) for name, f in _SETTINGS.items()},
            ".env": {name: dotenv.get(_variable(_SETTINGS[name])) for name in _IN_DOTENV},
            str(config_path()): config,
        }
        values: dict[str, Any] = {}
        origins = {}
        for origin, layer in layers.items():
            for name, value in layer.items():
                if name not in _SETTINGS:
                    raise SettingsError(f"There is no setting named {name!r} (from {origin}).")
                if name not in values and value not in (None, ""):
                    values[name] = _parse(_SETTINGS[name], value, origin)
                    origins[name] = origin

        # A URL belongs to the model that was named with it. Were it to follow any model,
        # choosing another provider would send that provider's key there.
        if (url_origin := origins.get("base_url", "flag")) != "flag":
            values["base_url_for"] = provider_of(layers[url_origin].get("model") or _UNNAMED)

        ignored = [
            _variable(setting)
            for name, setting in _SETTINGS.items()
            if dotenv.get(_variable(setting)) and name not in _IN_DOTENV and name not in values
        ]
        notice = f"Ignored {', '.join(ignored)} in .env, which may give only keys and the model."
        notices = (notice,) if ignored else ()
        return cls(**values, mcp_servers=servers, origins=origins, notices=notices)

    def choosing(self, model: str | None) -> Self:
        """With another model. A `base_url` that was given for a named model stays with that one."""
        if model is None:
            return self
        is_named = self.model and self.origins.get("model", "flag") == "flag"
        served = self.base_url_for or provider_of(self.chosen_model if is_named else model)
        return replace(self, model=model, base_url_for=served)

    @property
    def chosen_model(self) -> str:
        """`model`, or the default model of the first provider with a key, or `quote`."""
        with_key = (f"{name}/{model}" for name, model in DEFAULT_MODELS.items() if self.key(name))
        return self.model or next(with_key, "quote")

    def key(self, provider: str) -> str | None:
        return {
            "openai": self.openai_api_key,
            "anthropic": self.anthropic_api_key or self.anthropic_auth_token,
            "openrouter": self.openrouter_api_key,
            "ollama": self.ollama_api_key,
            "compatible": self.api_key,
        }.get(provider)

    def url(self, provider: str) -> str | None:
        """The server that the user chose for a provider, if they chose one."""
        served = self.base_url_for or provider_of(self.chosen_model)
        is_unclaimed = served in (_UNNAMED, "quote")
        if self.base_url and provider == ("compatible" if is_unclaimed else served):
            return self.base_url
        own = {
            "openai": self.openai_base_url,
            "anthropic": self.anthropic_base_url,
            "openrouter": self.openrouter_base_url,
            "ollama": self.ollama_host,
        }.get(provider)
        if self.base_url and is_unclaimed and not own:
            # Using it could give away a key, and passing it over could give away the documents.
            raise SettingsError(
                f"base_url (from {self.origins.get('base_url', 'flag')}) has no model beside it, "
                f"so it may not be meant for {provider}. Name the model in the same place."
            )
        return own

    @property
    def index_options(self) -> IndexOptions:
        return IndexOptions(
            embedder=self.embedder,
            embedder_url=self.embedder_url,
            embedder_key=self.embedder_key,
            openai_key=self.openai_api_key,
            chroma_url=self.chroma_url,
            chroma_key=self.chroma_api_key,
            chroma_tenant=self.chroma_tenant,
            chroma_database=self.chroma_database,
        )

    def describe(self) -> Iterator[SettingInfo]:
        for name, setting in _SETTINGS.items():
            value = self.chosen_model if name == "model" else getattr(self, name)
            if value and "is_key" in setting.metadata:
                value = "set"
            elif value and name.endswith(("_url", "_host")):
                value = without_secrets(value)
            origin = self.origins.get(name, "default")
            yield SettingInfo(name, value, origin, _variable(setting), setting.metadata["about"])


_SETTINGS = {setting.name: setting for setting in fields(Settings) if setting.metadata}
_IN_DOTENV = ["model", *(name for name, each in _SETTINGS.items() if "is_key" in each.metadata)]
_UNNAMED = "unnamed"
_BOOLEANS = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(
    ["0", "false", "no", "off"], False
)


def provider_of(model: str) -> str:
    return str(model).partition("/")[0].strip().lower()


def without_secrets(url: str) -> str:
    """A URL without its password or query."""
    scheme, slashes, rest = url.partition("?")[0].rpartition("://")
    return scheme + slashes + rest.rpartition("@")[2]


def _variable(setting: Field[Any]) -> str:
    return setting.metadata["variable"] or f"IBID_{setting.name.upper()}"


def _parse(setting: Field[Any], value: Any, origin: str) -> Any:
    kind, text = setting.metadata["kind"], str(value).strip()
    if kind is str:
        return text
    least = setting.metadata["least"]
    try:
        parsed = _BOOLEANS[text.lower()] if kind is bool else kind(text)
        if least <= parsed < float("inf"):
            return parsed
    except (KeyError, ValueError):
        pass
    number = "a whole number" if kind is int else "a number"
    wanted = "true or false" if kind is bool else f"{number} of at least {least}"
    name = _variable(setting) if origin == "environment" else setting.name
    raise SettingsError(f"{name} must be {wanted}, not {text!r} (from {origin}).")
