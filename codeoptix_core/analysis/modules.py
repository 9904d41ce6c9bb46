"""Which submitted file an import refers to."""

import posixpath
import sys
from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from codeoptix_core.model.source import language_of

_SCRIPT_ALIASES = ("@/", "~/", "#/", "src/", "$lib/")


# Of the files that one import could name, it means one with a later suffix here.
_IMPORTABLE = (".vue", ".svelte", ".astro", ".pyi", ".ipynb", ".pyw", ".py")
_COMPONENTS = _IMPORTABLE[:3]


def _stem(path: str) -> str:
    """Return the path that an import spells: no suffix, and a package's folder for its index."""
    stem = posixpath.splitext(path)[0]
    folder, name = posixpath.split(stem)
    return folder if name == ("__init__" if language_of(path) == "python" else "index") else stem


def _precedence(path: str) -> int:
    suffix = posixpath.splitext(path)[1].lower()
    if suffix in _IMPORTABLE:
        return _IMPORTABLE.index(suffix)
    return len(_IMPORTABLE) if language_of(path) in ("javascript", "typescript") else -1


class ModuleIndex:
    """No search path is known, so any folder that is not itself a package may be a root.

    `python_scripts` are the files that only a shebang shows to be Python.
    """

    def __init__(self, paths: Iterable[str], python_scripts: Iterable[str] = ()) -> None:
        self._python_scripts = set(python_scripts)
        self._by_stem: dict[tuple[bool, str], str] = {}
        for path in sorted(paths, key=_precedence):
            if path not in self._python_scripts:  # Python imports no file without a suffix.
                self._by_stem[language_of(path) == "python", _stem(path)] = path
            if path.endswith(_COMPONENTS):
                self._by_stem[False, path] = path
        self._packages = {
            stem for (_, stem), path in self._by_stem.items() if path.endswith("__init__.py")
        }
        self._by_ending: dict[tuple[bool, str], list[str]] = defaultdict(list)
        self._folder_names: set[str] = set()
        for is_python, stem in self._by_stem:
            steps = stem.split("/")
            self._folder_names.update(steps[:-1] if is_python else ())
            for skipped in range(len(steps)):
                self._by_ending[is_python, "/".join(steps[skipped:])].append(stem)
        self.find = cache(self._find)
        self.is_folder = cache(self._is_folder)

    def _find(self, importer: str, imported: str) -> str | None:
        """Return the file that `imported`, as written in the file `importer`, names."""
        if language_of(importer) == "python" or importer in self._python_scripts:
            return self._python(importer, imported)
        return self._script(importer, imported)

    def _is_folder(self, imported: str) -> bool:
        """Whether a Python import that names no file may name a folder of submitted modules."""
        steps = [step for step in imported.split(".") if step]
        is_standard = imported.partition(".")[0] in sys.stdlib_module_names
        return not is_standard and self._folder_names.issuperset(steps)

    def _python(self, importer: str, imported: str) -> str | None:
        ending = imported.lstrip(".").replace(".", "/")
        if dots := len(imported) - len(imported.lstrip(".")):
            return self._relative(True, importer, "../" * (dots - 1) + ending)
        # A submitted `utils/json.py` or `os.py` is hardly what `import json` means.
        if ending.partition("/")[0] in sys.stdlib_module_names:
            return None
        folder = posixpath.dirname(importer)
        stems = []
        for stem in self._by_ending.get((True, ending), ()):
            root = stem.removesuffix(ending).rstrip("/")
            is_neighbour = root == folder and self._by_stem[True, stem] != importer
            if not root or root not in self._packages or is_neighbour:
                stems.append(stem)
        return self._nearest(True, importer, stems)

    def _script(self, importer: str, imported: str) -> str | None:
        has_suffix = language_of(imported) in ("javascript", "typescript")
        spelt = _stem(imported if has_suffix else f"{imported}.js")
        if imported.startswith("."):
            return self._relative(False, importer, imported if imported[-1] in "./" else spelt)
        if imported.startswith(_SCRIPT_ALIASES):
            stems = self._by_ending.get(
                (False, spelt[1:] if spelt[0] == "$" else spelt.partition("/")[2]), []
            )
            return self._nearest(False, importer, stems)
        return None

    def _relative(self, is_python: bool, importer: str, steps: str) -> str | None:
        stem = posixpath.normpath(posixpath.join(posixpath.dirname(importer), steps))
        return self._by_stem.get((is_python, "" if stem == "." else stem))

    def _nearest(self, is_python: bool, importer: str, stems: list[str]) -> str | None:
        def closeness(stem: str) -> tuple[int, int]:
            return len(posixpath.commonpath([stem, importer])), -len(stem)

        return self._by_stem[is_python, max(stems, key=closeness)] if stems else None
