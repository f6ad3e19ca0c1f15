"""A tool's JSON Schema from its signature and docstring, and arguments checked against it."""

import inspect
from collections.abc import Callable
from typing import Annotated, Any, get_type_hints

import docstring_parser
from pydantic import ConfigDict, Field, ValidationError, create_model
from pydantic.json_schema import GenerateJsonSchema

from assistant.errors import ToolError

_MOST_FAULTS = 10


class _Untitled(GenerateJsonSchema):
    """Titles repeat the names and cost tokens in every request."""

    def field_title_should_be_set(self, schema: Any) -> bool:
        return False


class Parameters:
    def __init__(self, function: Callable[..., Any]) -> None:
        docstring = docstring_parser.parse(inspect.getdoc(function) or "")
        self.description = (docstring.description or "").strip()
        described = {p.arg_name: " ".join((p.description or "").split()) for p in docstring.params}
        hints = get_type_hints(function, include_extras=True)
        fields: dict[str, Any] = {}
        self._names: dict[str, str] = {}
        for name, parameter in inspect.signature(function).parameters.items():
            if parameter.kind in (parameter.VAR_POSITIONAL, parameter.VAR_KEYWORD):
                continue
            about: dict[str, Any] = {"description": described[name]} if described.get(name) else {}
            default = ... if parameter.default is parameter.empty else parameter.default
            # Under an alias, a parameter may be called `schema`, `json` or `_private`.
            key = f"field_{len(fields)}"
            fields[key] = (Annotated[hints.get(name, Any), Field(alias=name, **about)], default)
            self._names[key] = name
        config = ConfigDict(extra="forbid", coerce_numbers_to_str=True)
        self._model = create_model("Arguments", __config__=config, **fields)
        self.schema = self._model.model_json_schema(schema_generator=_Untitled)
        del self.schema["title"]

    def validate(self, arguments: dict[str, Any]) -> dict[str, Any]:
        try:
            values = self._model.model_validate(arguments)
        except ValidationError as error:
            raise _invalid([(fault["loc"], fault["msg"]) for fault in error.errors()]) from None
        return {name: getattr(values, key) for key, name in self._names.items()}


def check_against(schema: dict[str, Any], arguments: dict[str, Any]) -> None:
    from jsonschema import Draft202012Validator, validators
    from referencing import Registry

    # With an empty registry, a `$ref` in someone else's schema fetches nothing.
    validator = validators.validator_for(schema, Draft202012Validator)(schema, registry=Registry())
    if faults := [(tuple(f.absolute_path), f.message) for f in validator.iter_errors(arguments)]:
        raise _invalid(faults)


def _invalid(faults: list[tuple[tuple[int | str, ...], str]]) -> ToolError:
    lines = [
        f"{'.'.join(map(str, where))}: {message}" if where else message
        for where, message in faults[:_MOST_FAULTS]
    ]
    return ToolError(f"Invalid arguments. {'; '.join(lines)}")
