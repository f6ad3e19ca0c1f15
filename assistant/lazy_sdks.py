"""Importing only those modules of an SDK that a request uses.

Each package of an SDK imports all that it holds, some 4,000 modules for Anthropic's, which takes
longer than a search. Here a package runs no code until a name is asked of it, and then imports
only the module that its `__init__.py` takes that name from.
"""

import re
import sys
from collections.abc import Sequence
from functools import cached_property, partial
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

SDKS = ("anthropic", "openai")
SELDOM_CALLED = {
    "anthropic._error_classes": "make_status_error",
    "anthropic.lib._tracing._api_call": "finish_api_call_span",
}
"""Functions whose modules import a thousand types, and so wait for the first call."""

_IMPORT = re.compile(r"^from (\.+\w[\w.]*) import (\([^)]*\)|.*)", re.MULTILINE)
_NAME = re.compile(r"(\w+)(?: as (\w+))?")


def install() -> None:
    """It holds for the whole process, so it is for the command and not for a library's host."""
    sys.meta_path.insert(0, _Finder())


class _Finder:
    def find_spec(
        self, name: str, path: Sequence[str] | None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        spec = PathFinder.find_spec(name, path) if name.partition(".")[0] in SDKS else None
        if spec and isinstance(spec.loader, SourceFileLoader):
            if name in SELDOM_CALLED:
                spec.loader = _UntilCalled(name, spec.loader.path)
            elif spec.submodule_search_locations:
                spec.loader = _Package(name, spec.loader.path)
        return spec


class _Lazy(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        vars(module)["__getattr__"] = partial(self.find, module)

    def find(self, module: ModuleType, name: str) -> Any:
        """Run the whole module after all."""
        if name.startswith("__"):  # Whatever walks `sys.modules` asks for these.
            raise AttributeError(name)
        if vars(module).pop("__getattr__", None):
            super().exec_module(module)
        return getattr(module, name)


class _UntilCalled(_Lazy):
    def find(self, module: ModuleType, name: str) -> Any:
        load = partial(super().find, module, name)
        if name == SELDOM_CALLED[self.name]:
            return lambda *arguments, **options: load()(*arguments, **options)
        return load()


class _Package(_Lazy):
    @cached_property
    def origins(self) -> dict[str, tuple[str, str]]:
        return {
            alias or name: (origin, name)
            for origin, names in _IMPORT.findall(self.get_data(self.path).decode())
            for name, alias in _NAME.findall(names)
        }

    def find(self, module: ModuleType, name: str) -> Any:
        if name in self.origins:
            origin, attribute = self.origins[name]
            return getattr(import_module(origin, self.name), attribute)
        if PathFinder.find_spec(name, module.__path__):
            return import_module(f".{name}", self.name)
        return super().find(module, name)
