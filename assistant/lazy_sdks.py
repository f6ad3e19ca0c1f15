"""Importing only those modules of an SDK that a request uses.

Each package of an SDK imports all that it holds, some 4,000 modules for Anthropic's, which takes
longer than a search. Here a package runs no code until a name is asked of it, and then imports
only the module that its `__init__.py` takes that name from.
"""

import re
import sys
from collections.abc import Sequence
from importlib import import_module
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from types import ModuleType
from typing import Any

SDKS = ("anthropic", "openai")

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
        if spec and spec.submodule_search_locations and isinstance(spec.loader, SourceFileLoader):
            spec.loader = _LazyPackage(name, spec.loader.path)
        return spec


class _LazyPackage(SourceFileLoader):
    def exec_module(self, module: ModuleType) -> None:
        origins = {
            alias or name: (origin, name)
            for origin, names in _IMPORT.findall(self.get_data(self.path).decode())
            for name, alias in _NAME.findall(names)
        }

        def find(name: str) -> Any:
            if name in origins:
                origin, attribute = origins[name]
                return getattr(import_module(origin, self.name), attribute)
            if PathFinder.find_spec(name, module.__path__):
                return import_module(f".{name}", self.name)
            if name.startswith("__"):  # Whatever walks `sys.modules` asks for these.
                raise AttributeError(name)
            del module.__getattr__
            SourceFileLoader.exec_module(self, module)
            return getattr(module, name)

        vars(module)["__getattr__"] = find
