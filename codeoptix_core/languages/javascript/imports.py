"""Which submitted file a JavaScript import names, and which packages a project declares."""

import json
import posixpath
import re
from collections.abc import Iterator, Mapping
from functools import cache
from typing import Any, NamedTuple

from codeoptix_core.languages.paths import PathIndex, joined, stem_of
from codeoptix_core.model.programming_languages import COMPONENT_LANGUAGES
from codeoptix_core.model.source import SourceFile

_SUFFIX = re.compile(r"\.[cm]?[jt]sx?$")
# Bundlers set these up in code, and a patch seldom shows the settings at all.
USUAL_ALIASES = ("@/", "~/", "#/", "src/", "$lib/")
_CONFIGURATIONS = ("tsconfig.json", "tsconfig.app.json", "jsconfig.json")
_NOT_JSON = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|//[^\n]*|/\*.*?(?:\*/|\Z)', re.S)
_TRAILING_COMMA = re.compile(r'("(?:[^"\\\n]|\\.)*+"?)|,(?=\s*+[\]}])')
_IMPORT = re.compile(
    r"""\b(import\s+type\b[^;"']{0,500}?)?(?:from|import|require)\s*(?:\(\s*)?["'`]([^"'`\n]+)"""
)
_MOST_EXTENDS = 10


class _Aliases(NamedTuple):
    folder: str  # What the targets are relative to.
    targets: Mapping[str, Any]  # By a pattern, which may hold one `*`.

    def expand(self, specifier: str) -> Iterator[str]:
        """Yield the paths that a specifier may stand for, the closest pattern's first."""
        for pattern in sorted(self.targets, key=lambda each: ("*" in each, -each.find("*"))):
            before, star, after = pattern.partition("*")
            is_match = star and specifier.startswith(before) and specifier.endswith(after)
            if is_match or specifier == pattern:
                middle = specifier.removeprefix(before).removesuffix(after)
                for target in _texts(self.targets[pattern]):
                    yield joined(self.folder, target.replace("*", middle))


class JavaScriptResolver:
    def __init__(self, code: list[SourceFile], files: Mapping[str, SourceFile]) -> None:
        components = {file.path: file.path for file in code if file.language in COMPONENT_LANGUAGES}
        # A script is meant before a component of the same name.
        ranked = sorted((file.path for file in code), key=lambda path: path not in components)
        self._index = PathIndex({stem_of(path, "index"): path for path in ranked} | components)
        self._settings = cache(lambda path: read_json(files[path].text) if path in files else {})
        self._aliases = cache(self._aliases_in)
        self._workspaces = {
            name: posixpath.dirname(path)
            for path in files
            if posixpath.basename(path) == "package.json" and "node_modules/" not in path
            if type(name := self._settings(path).get("name")) is str
        }

    def find(self, importer: str, specifier: str) -> str | None:
        folder = posixpath.dirname(importer)
        if specifier.startswith("."):
            return self._file(joined(folder, specifier))
        aliased = [path for each in self._aliases(folder) for path in each.expand(specifier)]
        if found := next(filter(None, map(self._file, aliased + self._exported(specifier))), None):
            return found
        if not specifier.startswith(USUAL_ALIASES):
            return None
        ending = specifier[1:] if specifier[0] == "$" else specifier.partition("/")[2]
        return self._index.nearest(importer, self._index.ending_with(_stem(ending)))

    def is_namespace(self, specifier: str) -> bool:
        return False

    def _file(self, path: str) -> str | None:
        return self._index.paths.get(_stem(path))

    def _aliases_in(self, folder: str) -> list[_Aliases]:
        """Return the aliases of the nearest settings that have any, and then the outer ones."""
        found = [each for name in _CONFIGURATIONS for each in self._configured(folder, name)]
        if imports := _table(self._settings(joined(folder, "package.json")), "imports"):
            found.append(_Aliases(folder, imports))
        return found + (self._aliases(posixpath.dirname(folder)) if folder else [])

    def _configured(self, folder: str, name: str) -> Iterator[_Aliases]:
        """Read `paths` and `baseUrl`. Each is relative to the file that sets it."""
        chain, paths, base = [joined(folder, name)], None, None
        for path in chain:
            settings, home = self._settings(path), posixpath.dirname(path)
            options = _table(settings, "compilerOptions")
            if paths is None and "paths" in options:
                paths = _Aliases(home, _table(options, "paths"))
            if base is None and type(options.get("baseUrl")) is str:
                base = joined(home, options["baseUrl"])
            for parent in reversed([*_texts(settings.get("extends"))]):
                if len(chain) < _MOST_EXTENDS:
                    chain.append(joined(home, parent.removesuffix(".json") + ".json"))
        if paths:
            yield paths if base is None else paths._replace(folder=base)
        if base is not None:
            yield _Aliases(base, {"*": "*"})

    def _exported(self, specifier: str) -> list[str]:
        """Return where a package of the same repository may keep what a specifier names."""
        package = package_of(specifier)
        if (folder := self._workspaces.get(package)) is None:
            return []
        manifest = self._settings(joined(folder, "package.json"))
        inside, exports = f".{specifier.removeprefix(package)}", _table(manifest, "exports")
        if not any(key.startswith(".") for key in exports):
            exports = {".": [manifest.get(key) for key in ("exports", "module", "main")]}
        # What a manifest names is often built from `src`, and not submitted.
        fallbacks = [joined(folder, inside), joined(folder, f"src/{inside}")]
        return [*_Aliases(folder, exports).expand(inside), *fallbacks]


def _stem(path: str) -> str:
    folder, name = posixpath.split(stem := _SUFFIX.sub("", path))
    return folder if name == "index" else stem


def read_json(text: str) -> dict[str, Any]:
    """TypeScript's settings may have comments and trailing commas."""
    try:
        data = json.loads(_TRAILING_COMMA.sub(r"\1", _NOT_JSON.sub(r"\1", text)))
    except (ValueError, RecursionError):
        return {}
    return data if type(data) is dict else {}


def _table(data: Mapping[str, Any], key: str) -> dict[str, Any]:
    return value if type(value := data.get(key)) is dict else {}


def _texts(value: Any) -> Iterator[str]:
    """Yield the strings in a list of alternatives, or in a table of conditions."""
    pending = [value]
    while pending:
        if type(value := pending.pop()) is str:
            yield value
        elif isinstance(value, list | dict):
            pending += reversed(value.values() if isinstance(value, dict) else value)


def package_of(specifier: str) -> str:
    steps = specifier.split("/")[: 2 if specifier.startswith("@") else 1]
    return "" if specifier.startswith((".", "/")) else "/".join(steps)


def scan_imports(text: str) -> Iterator[tuple[str, int]]:
    return ((found[2], found.end()) for found in _IMPORT.finditer(text) if not found[1])


def declared_packages(path: str, text: str) -> set[str]:
    manifest = read_json(text)
    kinds = ("dependencies", "devDependencies", "peerDependencies", "optionalDependencies")
    return {name for kind in kinds for name in _table(manifest, kind)}
