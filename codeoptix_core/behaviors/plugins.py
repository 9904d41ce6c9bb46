"""Finds behaviors in installed packages, and in the Python files that the operator names."""

import inspect
import sys
import traceback
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cache
from hashlib import sha256
from importlib.machinery import SourceFileLoader
from importlib.metadata import EntryPoint, entry_points
from types import ModuleType
from typing import TypeGuard

from codeoptix_core.behaviors.base import BehaviorSpec
from codeoptix_core.model.errors import InputError

ENTRY_POINT_GROUP = "codeoptix.behaviors"
_MODULE_PREFIX = "codeoptix_plugin_"


def is_behavior(candidate: object) -> TypeGuard[type[BehaviorSpec]]:
    return isinstance(candidate, type) and issubclass(candidate, BehaviorSpec)


@cache
def installed() -> dict[str, EntryPoint]:
    found = entry_points(group=ENTRY_POINT_GROUP)
    return {name: found[name] for name in sorted(found.names)}


def load_installed(name: str) -> type[BehaviorSpec]:
    entry = installed()[name]
    with blaming(entry.value):
        spec = entry.load()
    if not is_behavior(spec):
        raise InputError(f"The plugin {entry.value} is not a subclass of BehaviorSpec.")
    return spec


@cache
def load_file(path: str) -> list[type[BehaviorSpec]]:
    """Run the file, once in each process, and return the behaviors that it defines."""
    # The name is the same in every process, so what a scan returns can be pickled.
    module = ModuleType(f"{_MODULE_PREFIX}{sha256(path.encode()).hexdigest()[:12]}")
    module.__file__ = path
    sys.modules[module.__name__] = module
    with blaming(path):
        SourceFileLoader(module.__name__, path).exec_module(module)
    defined = [
        spec
        for spec in filter(is_behavior, vars(module).values())
        if spec.__module__ == module.__name__ and not inspect.isabstract(spec)
    ]
    if not defined:
        raise InputError(f"The plugin {path} defines no subclass of BehaviorSpec with `evaluate`.")
    return defined


def is_from_file(spec: type[BehaviorSpec]) -> bool:
    return spec.__module__.startswith(_MODULE_PREFIX)


@contextmanager
def blaming(plugin: str) -> Iterator[None]:
    try:
        yield
    except Exception as error:
        frames = traceback.extract_tb(error.__traceback__)
        line = next((f", line {f.lineno}," for f in reversed(frames) if f.filename == plugin), "")
        cause = f"{type(error).__name__}: {error}"
        raise InputError(f"The plugin {plugin}{line} could not be loaded: {cause}") from error
