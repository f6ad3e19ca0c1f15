"""A tool's schema in the form that every server takes: one object, with properties.

Anthropic and OpenAI refuse a whole request if a schema has `anyOf`, `oneOf` or `allOf` at its top.
The model is shown a looser schema, and its arguments are still checked against the real one.
"""

from typing import Any

from assistant.providers.base import Json

_CHOICES = ("anyOf", "oneOf")
_NOT_AT_THE_TOP = ("allOf", *_CHOICES, "$ref", "not", "enum", "const")


def plain_object(schema: Json) -> Json:
    if not schema.keys() & _NOT_AT_THE_TOP:
        return schema
    merged = _merged(schema, schema, set())
    kept = {key: value for key, value in schema.items() if key not in _NOT_AT_THE_TOP}
    return kept | {"type": "object"} | {k: v for k, v in merged.items() if v or k == "properties"}


def _merged(schema: Any, root: Json, followed: set[str]) -> Json:
    """The properties of a schema and all its branches, and the names that it always requires."""
    schema = schema if isinstance(schema, dict) else {}
    parts = list(schema.get("allOf", []))
    if (reference := schema.get("$ref")) and reference not in followed:
        parts.append(_target(reference, root))
        followed = followed | {reference}
    forms = {name: [form] for name, form in schema.get("properties", {}).items()}
    required, notes = list(schema.get("required", [])), [schema.get("description", "")]
    for group in [*([part] for part in parts), *filter(None, map(schema.get, _CHOICES))]:
        branches = [_merged(branch, root, followed) for branch in group]
        for branch in branches:
            for name, form in branch["properties"].items():
                if form not in forms.setdefault(name, []):
                    forms[name].append(form)
        needs = [branch["required"] for branch in branches]
        required += [name for name in needs[0] if all(name in each for each in needs)]
        if len(branches) == 1:
            notes.append(branches[0]["description"])
        elif all(needs) and any(each != needs[0] for each in needs):
            notes.append(f"Give {', or '.join(' and '.join(each) for each in needs)}.")
    return {
        "properties": {
            n: each[0] if len(each) == 1 else {"anyOf": each} for n, each in forms.items()
        },
        "required": list(dict.fromkeys(required)),
        "description": " ".join(filter(None, notes)),
    }


def _target(reference: str, root: Json) -> Any:
    found: Any = root
    for step in reference.removeprefix("#/").split("/"):
        found = found.get(step) if isinstance(found, dict) else None
    return found
