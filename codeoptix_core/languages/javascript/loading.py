"""Whether a JavaScript project holds or declares what its files import."""

import posixpath
import re
from collections.abc import Mapping
from functools import cached_property

from codeoptix_core.languages.javascript.imports import (
    USUAL_ALIASES,
    declared_packages,
    package_of,
    read_json,
)
from codeoptix_core.languages.loading import (
    Exports,
    ImportFault,
    Lack,
    ProjectPaths,
    folders_above,
    package_data,
)
from codeoptix_core.languages.paths import joined
from codeoptix_core.languages.tree import Assign, Const, Dictionary, Module
from codeoptix_core.languages.walking import dotted_name
from codeoptix_core.model.source import SourceFile

_SCRIPT = re.compile(r"\.[cm]?[jt]sx?$")
_ASSET = re.compile(r"\.(s?css|less|svg|png|jpe?g|gif|webp|avif|ico|mp[34]|wav|json|node|[ot]tf)$")
_PACKAGE = re.compile(r"(@[a-z0-9][\w.-]*/)?[a-z0-9][\w.-]*")
_SETTINGS = re.compile(r"(config[^/]*\.(json|[cm]?[jt]s)|\.babelrc|import_?map\.json|\.html)$")
_SETS_ALIASES = re.compile(r'alias|"paths"|"imports"|moduleNameMapper|externals|remotes')
_LOCK = re.compile(r"(package-lock\.json|yarn\.lock|pnpm-lock\.yaml|bun\.lock)$")
_DECLARES = re.compile(rb"export (declare|import|as) |declare (module|const|function|class) ")
_COMMON_JS = re.compile(rb"\bexports\b")
_EXPORTS = "module.exports"


def exports_of(module: Module) -> Exports | None:
    """Read `export` statements, or else the one object that is assigned to `module.exports`."""
    if not _SCRIPT.search(module.path) or ".d." in module.path or _DECLARES.search(module.source):
        return None
    assigned = {
        name: node.value
        for node in module.body
        if type(node) is Assign
        for name in map(dotted_name, node.targets)
        if name and name.startswith(_EXPORTS)
    }
    mentions = len(_COMMON_JS.findall(module.source))
    if not mentions and _EXPORTS not in assigned:
        starred = tuple(each.module for each in module.imports if each.name == "*")
        names = frozenset(name.removeprefix(f"{_EXPORTS}.") for name in assigned)
        return Exports(names, starred) if names or starred or not module.body else None
    whole = assigned.get(_EXPORTS)
    if mentions != 1 or type(whole) is not Dictionary:
        return None
    keys = [str(entry.key.value) for entry in whole.entries if type(entry.key) is Const]
    return Exports(frozenset((*keys, "default")), ()) if len(keys) == len(whole.entries) else None


class JavaScriptImports:
    def __init__(self, files: Mapping[str, SourceFile]) -> None:
        self._files, self._paths = files, ProjectPaths(files)
        self._data = package_data("codeoptix_core.languages.javascript")
        manifests = [f for path, f in files.items() if posixpath.basename(path) == "package.json"]
        self._own_names = {str(read_json(file.text).get("name")) for file in manifests}
        # By folder. One that cannot be read may declare anything.
        self._declared = {
            posixpath.dirname(file.path): declared_packages(file.path, file.text)
            if read_json(file.text)
            else None
            for file in manifests
        }

    def fault(self, importer: str, specifier: str) -> ImportFault | None:
        written = _SCRIPT.sub("", specifier.partition("?")[0]).rstrip("/")
        doubt = "Such files are often left out of an upload." if _ASSET.search(written) else ""
        if specifier.startswith("."):
            stem = joined(posixpath.dirname(importer), written)
            if self._paths.has(stem) or self._paths.is_unseen(stem):
                return None
            return self._paths.missing(specifier, written, doubt)
        if specifier.startswith(USUAL_ALIASES):
            ending = written.partition("/")[2]
            if not self._declared or self._paths.index.ending_with(ending):
                return None
            return self._paths.missing(specifier, ending, doubt)
        package = package_of(specifier)
        return self._undeclared(importer, package) if _PACKAGE.fullmatch(package) else None

    def candidates(self, importer: str, specifier: str, found: str) -> list[str]:
        """A bundler picks among `a.ts`, `a.web.ts` and `a/index.ts`."""
        if not specifier.startswith((".", *USUAL_ALIASES)):
            return []  # A workspace's package is imported as it is built.
        stem = _SCRIPT.sub("", found).removesuffix("/index")
        alike = [p for s in (stem, f"{stem}/index") for p in self._paths.by_stem.get(s, ())]
        others = (p for p in alike if _SCRIPT.search(p) and not re.search(r"\.(test|spec)\.", p))
        return [found, *others]

    def has_submodule(self, path: str, name: str) -> bool:
        return False

    def _undeclared(self, importer: str, package: str) -> ImportFault | None:
        folders = list(folders_above(importer))
        lists = [self._declared[each] for each in folders if each in self._declared]
        is_deno = any(self._paths.has(joined(folder, "deno")) for folder in folders)
        if not lists or None in lists or is_deno or package in self._own_names:
            return None
        declared = {name for each in lists for name in each or ()}
        scope = package.partition("/")[0]
        if package in declared or f"@types/{package.lstrip('@').replace('/', '__')}" in declared:
            return None
        if scope in self._data["ambient"].split() or self._is_alias(package, folders):
            return None
        return ImportFault(Lack.PACKAGE, package, self._doubt(package, scope, declared))

    def _is_alias(self, package: str, folders: list[str]) -> bool:
        """Aliases are often set in code, so a name that such settings mention is taken for one."""
        scope = package.partition("/")[0]
        roots = (joined(folder, inner) for folder in folders for inner in ("", "src"))
        if any(joined(root, scope.lstrip("@")) in self._paths.folders for root in roots):
            return not any(name.startswith(f"{scope}/") for name in self._everywhere)
        return any(re.search(rf"""[\s"'^]{re.escape(scope)}["':]""", t) for t in self._aliases) or (
            any(f"{scope}/*" in text or f'{package}"' in text for text in self._aliases)
        )

    def _doubt(self, package: str, scope: str, declared: set[str]) -> str:
        for origin, brought in self._data["brings"].items():
            if origin in declared and {package, scope} & set(brought.split()):
                return f"It usually comes with `{origin}`."
        if package in self._everywhere:
            return "Another package.json of the project declares it."
        is_locked = package in self._locked
        return "A lock file has it, so it comes with another package." if is_locked else ""

    @cached_property
    def _everywhere(self) -> set[str]:
        return {name for each in self._declared.values() for name in each or ()}

    @cached_property
    def _aliases(self) -> list[str]:
        texts = (file.text for path, file in self._files.items() if _SETTINGS.search(path))
        return [text[found.start() :] for text in texts if (found := _SETS_ALIASES.search(text))]

    @cached_property
    def _locked(self) -> set[str]:
        """A lock file also names optional peers, so only an entry of a package's own counts."""
        entry = re.compile(r"""(?m)^ *["'/]?((?:@[\w.-]+/)?[\w.-]+)(?:@|": \[)""")
        texts = [file.text for path, file in self._files.items() if _LOCK.search(path)]
        installed = (re.findall(r'"node_modules/((?:@[^/"]+/)?[^/"]+)"', text) for text in texts)
        return {name for names in (*installed, *map(entry.findall, texts)) for name in names}
