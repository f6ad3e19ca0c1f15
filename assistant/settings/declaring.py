"""Declaring a setting, and reading its value from text."""

from collections.abc import Iterator
from dataclasses import Field, field, make_dataclass
from typing import TYPE_CHECKING, Any

from assistant.errors import SettingsError
from assistant.settings.services import SERVICES

_BOOLEANS = dict.fromkeys(["1", "true", "yes", "on"], True) | dict.fromkeys(
    ["0", "false", "no", "off"], False
)


def setting(
    default: Any, about: str, variable: str = "", *, kind: type = str, least: float = 0
) -> Any:
    metadata = {"about": about, "variable": variable, "kind": kind, "least": least}
    return field(default=default, metadata=metadata)


def key_setting(about: str, variable: str = "") -> Any:
    metadata = {"about": about, "variable": variable, "kind": str, "is_key": True}
    return field(default=None, metadata=metadata)


def variable_of(declared: Field[Any]) -> str:
    return declared.metadata["variable"] or f"IBID_{declared.name.upper()}"


def name_of(variable: str) -> str:
    return variable.removeprefix("IBID_").lower()


def parse(declared: Field[Any], value: Any, origin: str) -> Any:
    kind, text = declared.metadata["kind"], str(value).strip()
    if kind is str:
        return text
    least = declared.metadata["least"]
    try:
        parsed = _BOOLEANS[text.lower()] if kind is bool else kind(text)
        if least <= parsed < float("inf"):
            return parsed
    except (KeyError, ValueError):
        pass
    number = "a whole number" if kind is int else "a number"
    wanted = "true or false" if kind is bool else f"{number} of at least {least}"
    name = variable_of(declared) if origin == "environment" else declared.name
    raise SettingsError(f"{name} must be {wanted}, not {text!r} (from {origin}).")


def _service_fields() -> Iterator[tuple[str, Any, Any]]:
    for each in SERVICES.values():
        for declare, about, variable in [
            (key_setting, "The key of", each.host.key_variable),
            (key_setting, "A gateway's token for", each.token_variable),
            (lambda *described: setting(None, *described), "The URL of", each.url_variable),
        ]:
            if variable:
                yield name_of(variable), str | None, declare(f"{about} {each.title}", variable)


if TYPE_CHECKING:

    class ServiceSettings:
        """A field for each key and URL in `SERVICES`, such as `openai_api_key`."""
else:
    ServiceSettings = make_dataclass(
        "ServiceSettings", _service_fields(), frozen=True, kw_only=True, repr=False
    )
