"""Every setting, and where its value came from."""

import os
from collections.abc import Container, Iterator, Mapping
from dataclasses import dataclass, field, fields, replace
from typing import Any, Self

from assistant.errors import SettingsError
from assistant.settings.config_files import config_path, read_config
from assistant.settings.declaring import (
    ServiceSettings,
    key_setting,
    name_of,
    parse,
    setting,
    variable_of,
)
from assistant.settings.dotenv_file import DotEnv
from assistant.settings.services import DEFAULT_MODELS, SERVICES
from ingest import IndexOptions
from ingest.system.network import without_secrets

__all__ = ["DEFAULT_MODELS", "SettingInfo", "Settings", "provider_of", "without_secrets"]


@dataclass(frozen=True, slots=True)
class SettingInfo:
    name: str
    value: str | int | float | bool | None
    """Safe to print: a key is only "set", and a URL has no password."""
    origin: str
    variable: str
    about: str


@dataclass(frozen=True, kw_only=True)
class Settings(ServiceSettings):
    """`Settings()` holds the defaults. `Settings.load()` reads what the user has set."""

    model: str | None = setting(None, "Who answers. The default follows the key that is set")
    base_url: str | None = setting(None, "The URL of the model's server")
    collection: str = setting("default", "The collection of documents")
    system: str | None = setting(None, "The assistant's role, in place of the built-in one")
    passages: int = setting(10, "Passages retrieved for each question", kind=int, least=1)
    context_tokens: int = setting(48_000, "Tokens for a request and reply", kind=int, least=512)
    reply_tokens: int = setting(8_192, "Tokens for a reply and its thinking", kind=int, least=16)
    max_rounds: int = setting(10, "Rounds of tool calls in one turn", kind=int)
    max_turns: int | None = setting(None, "Turns in one run", kind=int, least=1)
    max_cost: float | None = setting(None, "US dollars spent in one run", kind=float)
    concurrency: int = setting(8, "Requests that a job sends at once", kind=int, least=1)
    send_pictures: bool = setting(True, "Whether a model may see pages as pictures", kind=bool)
    stream: bool = setting(True, "Whether replies are streamed", kind=bool)
    timeout: float = setting(300, "Seconds that a model may be silent", kind=float, least=0.1)
    retries: int = setting(2, "Further tries when a server is busy or unreachable", kind=int)
    download_vocabulary: bool = setting(True, "Whether to fetch tiktoken's vocabulary", kind=bool)

    embedder: str | None = setting(None, "The embedding model. The default is the collection's")
    embedder_url: str | None = setting(None, "The server of a `compatible/` or `ollama/` embedder")
    embedder_key: str | None = key_setting("That server's key")
    chroma_url: str | None = setting(None, "A Chroma server, or `cloud`. The default is embedded")
    chroma_api_key: str | None = key_setting("Chroma's key", "CHROMA_API_KEY")
    chroma_tenant: str | None = setting(None, "Chroma's tenant", "CHROMA_TENANT")
    chroma_database: str | None = setting(None, "Chroma's database", "CHROMA_DATABASE")

    mcp_servers: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    """The `[mcp_servers.NAME]` tables of the config file."""
    base_url_for: str | None = None
    """The provider that `base_url` serves. The default is that of `model`."""
    origins: Mapping[str, str] = field(default_factory=dict, compare=False)
    notices: tuple[str, ...] = field(default=(), compare=False)
    """What was found and not used."""
    dotenv: DotEnv = field(default_factory=DotEnv, compare=False)
    """With the values that need the user's trust, by the names of their settings."""

    def __repr__(self) -> str:
        return f"Settings({', '.join(f'{each.name}={each.value!r}' for each in self.describe())})"

    @classmethod
    def load(cls, *, trust_dotenv: Any = None, **flags: Any) -> Self:
        """Take flags that are not None, then the environment, the config file and `.env`.

        `trust_dotenv`, True or False, replaces the user's saved answer for the `.env`. With
        neither, the file gives only the key of a model or an embedder that is named here.
        """
        config, servers = read_config(config_path())
        dotenv = DotEnv.read()
        model = dotenv.values.get("IBID_MODEL", "")
        layers = {
            "flag": flags,
            "environment": {n: os.environ.get(variable_of(each)) for n, each in _SETTINGS.items()},
            str(config_path()): config,
            ".env": {"model": model} if _stays_with_user(model) else {},
        }
        values: dict[str, Any] = {}
        origins = {}
        for origin, layer in layers.items():
            for name, value in layer.items():
                if name not in _SETTINGS:
                    raise SettingsError(f"There is no setting named {name!r} (from {origin}).")
                if name not in values and value not in (None, ""):
                    values[name] = parse(_SETTINGS[name], value, origin)
                    origins[name] = origin

        # A URL belongs to the model that was named with it. Were it to follow any model,
        # choosing another provider would send that provider's key there.
        if (url_origin := origins.get("base_url", "flag")) != "flag":
            values["base_url_for"] = provider_of(layers[url_origin].get("model") or _UNNAMED)

        offered, notices = _offered(dotenv, set(values))
        settings = cls(
            **values, mcp_servers=servers, origins=origins, notices=notices, dotenv=offered
        )
        if (is_trusted := dotenv.is_trusted if trust_dotenv is None else trust_dotenv) is not None:
            return settings.with_dotenv(offered.values if is_trusted else ())
        named = _keys_of(provider_of(flags.get("model") or ""))
        if embedder := flags.get("embedder"):
            named += ["embedder_key", *_keys_of(provider_of(embedder))]
        return settings.with_dotenv(named)

    def with_dotenv(self, names: Container[str]) -> Self:
        """With these of the values in `.env` that need trust, and without the others."""
        values: dict[str, Any] = {}
        for name, value in self.dotenv.values.items():
            if getattr(self, name) is None or self.origins.get(name) == ".env":
                values[name] = value if name in names else None
        origins = {name: origin for name, origin in self.origins.items() if name not in values}
        origins |= {name: ".env" for name in values if name in names}
        notices = tuple(notice for notice in self.notices if not notice.endswith(_TRUSTING))
        if left_out := [variable_of(_SETTINGS[name]) for name in values if name not in names]:
            notices += (f"Left out {', '.join(left_out)}: {self.dotenv.path} {_TRUSTING}",)
        return replace(self, **values, origins=origins, notices=notices)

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
        with_key = [name for name in DEFAULT_MODELS if self.key(name)]
        with_key.sort(key=lambda name: bool(self.dotenv.values.keys() & _keys_of(name)))
        return self.model or next((f"{name}/{DEFAULT_MODELS[name]}" for name in with_key), "quote")

    def key(self, provider: str) -> str | None:
        return next(filter(None, (getattr(self, name) for name in _keys_of(provider))), None)

    def url(self, provider: str) -> str | None:
        """The server that the user chose for a provider, if they chose one."""
        url = self._url(provider)
        if self.base_url and not url and self._is_url_unclaimed:
            # Using it could give away a key, and passing it over could give away the documents.
            raise SettingsError(
                f"base_url (from {self.origins.get('base_url', 'flag')}) has no model beside it, "
                f"so it may not be meant for {provider}. Name the model in the same place."
            )
        return url

    def _url(self, provider: str) -> str | None:
        if self.base_url and provider == ("compatible" if self._is_url_unclaimed else self._served):
            return self.base_url
        variable = SERVICES[provider].url_variable if provider in SERVICES else ""
        return getattr(self, name_of(variable)) if variable else None

    @property
    def _served(self) -> str:
        return self.base_url_for or provider_of(self.chosen_model)

    @property
    def _is_url_unclaimed(self) -> bool:
        return self._served in (_UNNAMED, "quote")

    @property
    def index_options(self) -> IndexOptions:
        return IndexOptions(
            embedder=self.embedder,
            embedder_url=self.embedder_url,
            embedder_key=self.embedder_key,
            openai_key=self.key("openai"),
            openai_url=self._url("openai"),
            ollama_key=self.key("ollama"),
            ollama_url=self._url("ollama"),
            chroma_url=self.chroma_url,
            chroma_key=self.chroma_api_key,
            chroma_tenant=self.chroma_tenant,
            chroma_database=self.chroma_database,
        )

    def describe(self) -> Iterator[SettingInfo]:
        for name, each in _SETTINGS.items():
            value = self.chosen_model if name == "model" else getattr(self, name)
            origin = self.origins.get(name, "default")
            if "is_key" in each.metadata and (value or name in self.dotenv.values):
                value, origin = "set", origin if value else ".env (not trusted)"
            elif value and name.endswith(("_url", "_host")):
                value = without_secrets(value)
            yield SettingInfo(name, value, origin, variable_of(each), each.metadata["about"])


_DECLARED = sorted(fields(Settings), key=lambda each: hasattr(ServiceSettings, each.name))
_SETTINGS = {each.name: each for each in _DECLARED if each.metadata}
_IN_DOTENV = ["model", *(name for name, each in _SETTINGS.items() if "is_key" in each.metadata)]
_UNNAMED = "unnamed"
_TRUSTING = (
    "is not trusted. If it is yours, say so at a terminal, give --model or --yes (in Python, "
    "trust_dotenv=True), or use the environment."
)


def provider_of(model: str) -> str:
    return str(model).partition("/")[0].strip().lower()


def _keys_of(provider: str) -> list[str]:
    return [*map(name_of, SERVICES[provider].key_variables)] if provider in SERVICES else []


def _offered(dotenv: DotEnv, given: set[str]) -> tuple[DotEnv, tuple[str, ...]]:
    """What the file could add to the settings that are given, and a notice of what it may not."""
    for keys in map(_keys_of, SERVICES):
        given = given.union(keys) if given.intersection(keys) else given  # A token is a key too.
    variables = {name: variable_of(each) for name, each in _SETTINGS.items() if name not in given}
    found = {name: variable for name, variable in variables.items() if variable in dotenv.values}
    values = {name: dotenv.values[found[name]] for name in found if name in _IN_DOTENV}
    ignored = ", ".join(found[name] for name in found if name not in _IN_DOTENV)
    notice = f"Ignored {ignored} in .env, which may give only keys and the model."
    return replace(dotenv, values=values), (notice,) if ignored else ()


def _stays_with_user(model: str) -> bool:
    """Whether a model runs on the user's own machine or Ollama server."""
    return provider_of(model) in ("quote", "ollama") and not model.lower().endswith("cloud")
