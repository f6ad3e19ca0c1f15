"""The model and the documents that a conversation was held with, and goes on with."""

import json
import re
from contextlib import suppress
from dataclasses import asdict, dataclass, replace
from typing import Self

from assistant.errors import SettingsError
from assistant.settings import Settings, provider_of, without_secrets
from ingest import Filter, Scope

_SECRET = re.compile("key|token|sig|secret|pass|pwd|code|auth|cred", re.IGNORECASE)
_FILTER_LISTS = ("by", "tags", "types")


@dataclass(frozen=True, slots=True)
class Setup:
    """It stays on this machine: from someone else's export, a URL could draw the user's key."""

    model: str
    url: str | None = None
    """That of the model's server, if the user chose one. It has no password."""
    url_is_own: bool = False
    """The URL was given for this conversation, and does not follow the settings."""
    scope: Scope | None = None
    without_collection: bool = False
    """It had no documents, or piped text. With neither this nor a scope, they are not known."""

    @classmethod
    def of(cls, model: str, settings: Settings, scope: Scope | None) -> Self:
        url = None
        with suppress(SettingsError):  # A provider of the caller's own need not fit the settings.
            url = settings.url(provider_of(model))
        is_own = bool(url) and url == settings.base_url and _is_flag(settings, "base_url")
        return cls(model, url and _fit_to_save(url), is_own, scope, scope is None)

    @classmethod
    def from_json(cls, text: str) -> Self:
        fields = json.loads(text)
        if scope := fields.get("scope"):
            within = None if scope["within"] is None else tuple(scope["within"])
            filters = tuple(
                Filter(each["since"], each["until"], *(tuple(each[n]) for n in _FILTER_LISTS))
                for each in scope.get("filters", ())
            )
            fields["scope"] = Scope(scope["collection"], tuple(scope["paths"]), within, filters)
        return cls(**fields)

    def to_json(self) -> str:
        return json.dumps(asdict(self))

    def applied_to(self, settings: Settings) -> Settings:
        """The settings with this model and its server, unless a flag has named another model."""
        if _is_flag(settings, "model") and provider_of(str(settings.model)) != provider_of(
            self.model
        ):
            return settings
        if not _is_flag(settings, "model"):
            settings = settings.choosing(self.model)
        provider = provider_of(self.model)
        if not self.url or _is_flag(settings, "base_url"):
            return settings
        if not self.url_is_own and settings.url(provider):
            return settings
        origins = {**settings.origins, "base_url": "flag" if self.url_is_own else "conversation"}
        return replace(settings, base_url=self.url, base_url_for=provider, origins=origins)

    def changes_from(self, earlier: "Setup") -> list[str]:
        """A sentence for the model, and one for the documents, if they differ."""
        changes = []
        if self.model != earlier.model or (earlier.url and self.url != earlier.url):
            changes.append(
                f"This conversation was held with {earlier._model_in_words()}. It goes on with "
                f"{self._model_in_words()}, which sees its earlier turns."
            )
        if self.scope != earlier.scope and (earlier.scope or earlier.without_collection):
            changes.append(
                f"This conversation was about {earlier.documents_in_words()}. It goes on with "
                f"{self.documents_in_words()}."
            )
        return changes

    def documents_in_words(self) -> str:
        if self.scope is None:
            return "no collection"
        paths = self.scope.bounds or ()
        where = ", ".join(paths[:3]) + " and more" * (len(paths) > 3)
        where = where or f"the collection {self.scope.collection}"
        return f"{where} ({self.scope.filters_in_words})" if self.scope.filters else where

    def _model_in_words(self) -> str:
        return f"{self.model} at {self.url}" if self.url else self.model


def _fit_to_save(url: str) -> str:
    """Without its password and keys, but with parameters such as Azure's `api-version`."""
    parameters = url.partition("?")[2].split("&")
    query = "&".join(p for p in parameters if "=" in p and not _SECRET.search(p.partition("=")[0]))
    return without_secrets(url) + (query and f"?{query}")


def _is_flag(settings: Settings, name: str) -> bool:
    return bool(getattr(settings, name)) and settings.origins.get(name, "flag") == "flag"
