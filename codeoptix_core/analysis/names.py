"""What a name at the top level of a file stands for, across imports, aliases and inheritance."""

from __future__ import annotations

from collections.abc import Callable, Generator, Hashable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import Any, TypeVar, cast

from codeoptix_core.analysis.modules import ModuleIndex
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import children, dotted_name

_EXPORTS = "module.exports"
_BLOCKS = (tree.If, tree.Branch, tree.Try, tree.Handler, tree.With)


@dataclass(eq=False, slots=True)
class Definition:
    """A submitted function, class or variable. A variable's `node` is its assigned value."""

    module: Module
    name: str
    node: Node
    owner: Definition | None = None  # The class or object that it is a member of.
    assignments: int = 1
    _members: dict[str, Definition] | None = field(default=None, repr=False)

    @property
    def qualified_name(self) -> str:
        return f"{self.owner.qualified_name}.{self.name}" if self.owner else self.name

    @property
    def members(self) -> dict[str, Definition]:
        """What a class's own body or an object literal defines."""
        if self._members is None:
            self._members = _definitions(self.module, _bindings_inside(self.node), self)
        return self._members


@dataclass(frozen=True, slots=True)
class Folder:
    """A submitted Python package with no `__init__.py`."""

    importer: str
    dotted: str


# Submitted code, or the dotted name of something from outside, such as `os.path.join`.
Symbol = Definition | Module | Folder | str

Result = TypeVar("Result")
# Aliases and re-exports run deeper than the stack. So a step yields each step that it waits on,
# and `Names._run` sends it the result.
Step = Generator[Any, Any, Result]


def _bindings(body: Iterable[Node]) -> Iterator[tuple[str, Node]]:
    for node in body:
        if isinstance(node, tree.Function | tree.Class):
            yield node.name, node
        elif type(node) is tree.Assign:
            yield from _assigned(node)
        elif isinstance(node, _BLOCKS):
            yield from _bindings(children(node))


def _assigned(node: tree.Assign) -> Iterator[tuple[str, Node]]:
    value = node.value
    if type(value) is tree.Assign:
        yield from _assigned(value)
        value = value.value
    for target in node.targets:
        if name := dotted_name(target):
            name = f"module.{name}" if name.partition(".")[0] == "exports" else name
            yield name, node if value is None or node.op else value
        elif type(target) is tree.Collection:
            yield from ((item.id, node) for item in target.items if type(item) is tree.Name)


def _bindings_inside(node: Node) -> Iterator[tuple[str, Node]]:
    if type(node) is tree.Class:
        yield from _bindings(node.body)
    elif type(node) is tree.Dictionary:
        for entry in node.entries:
            if type(entry.key) is tree.Const and type(entry.key.value) is str:
                yield entry.key.value, entry.value


def _definitions(
    module: Module, bindings: Iterable[tuple[str, Node]], owner: Definition | None = None
) -> dict[str, Definition]:
    found: dict[str, Definition] = {}
    for name, node in bindings:
        earlier = found[name].assignments if name in found else 0
        found[name] = Definition(module, name, node, owner, earlier + 1)
    return found


class Names:
    """Imports count wherever in a file they stand. Local variables are the caller's business."""

    def __init__(
        self,
        paths: list[str],
        load: Callable[[str], Module | None],
        shared_scope: bool = False,
        python_scripts: Iterable[str] = (),
    ) -> None:
        self.index = ModuleIndex(paths, python_scripts)
        self._load = load
        self._shared_paths = paths if shared_scope else []
        self._definitions: dict[str, dict[str, Definition]] = {}
        self._imports: dict[str, dict[str, tree.Import]] = {}
        self._settled: dict[Hashable, Any] = {}
        self._tried: dict[Hashable, Any] = {}  # In the search under way.

    def definitions(self, module: Module) -> dict[str, Definition]:
        """Return what the file defines at its top level. Of two with one name, the last."""
        if module.path not in self._definitions:
            self._definitions[module.path] = _definitions(module, _bindings(module.body))
        return self._definitions[module.path]

    def resolve(self, module: Module, node: Node) -> Symbol | None:
        """Resolve `a.b.c`. An unbound name is its own symbol: `open`, or `os` never imported."""
        name = dotted_name(node)
        if name is None:
            return None
        first, *rest = name.split(".")
        symbol: Symbol | None = self.lookup(module, first) or first
        for attribute in rest:
            symbol = symbol and self.member(symbol, attribute)
        return symbol

    def lookup(self, module: Module, name: str) -> Symbol | None:
        """Return what a top-level name is bound to, or None if nothing binds it."""
        found: Symbol | None = self._settled.get((module.path, name))
        if found is None and (module.path, name) not in self._settled:
            return self._run(self._lookup(module, name))
        return found

    def imported(self, module: Module, node: tree.Import) -> Symbol | None:
        """Return what an import binds."""
        return self._run(self._imported(module, node))

    def member(self, symbol: Symbol, name: str) -> Symbol | None:
        """Return a member of a module, a class (inherited too) or an object literal."""
        if isinstance(symbol, str):
            return f"{symbol}.{name}"
        return self._run(self._member(symbol, name))

    def lineage(self, definition: Definition) -> list[Definition | str]:
        """Return a class and its ancestors, nearest first. One from outside is its dotted name."""
        return self._settled.get(definition) or self._run(self._lineage(definition))

    def _run(self, first: Step[Result]) -> Result:
        waiting: list[Step[Any]] = [first]
        result = None
        try:
            while waiting:
                try:
                    waiting.append(waiting[-1].send(result))
                    result = None
                except StopIteration as finished:
                    waiting.pop()
                    result = finished.value
        finally:
            self._tried.clear()
        return cast(Result, result)

    def _once(self, key: Hashable, step: Step[Result], in_cycle: Result) -> Step[Result]:
        """Inside a cycle the answer depends on the way in, so only the outermost ones last."""
        is_outermost = not self._tried
        answers = self._settled if is_outermost else self._tried
        if key not in answers:
            self._tried[key] = in_cycle
            answers[key] = yield step
            if is_outermost:
                self._tried.clear()
        return cast(Result, answers[key])

    def _lookup(self, module: Module, name: str) -> Step[Symbol | None]:
        return self._once((module.path, name), self._bound(module, name), None)

    def _resolved(self, module: Module, node: Node) -> Step[Symbol | None]:
        name = dotted_name(node)
        if name is None:
            return None
        first, *rest = name.split(".")
        symbol: Symbol | None = (yield self._lookup(module, first)) or first
        for attribute in rest:
            symbol = symbol and (yield self._member(symbol, attribute))
        return symbol

    def _bound(self, module: Module, name: str) -> Step[Symbol | None]:
        if module.path not in self._imports:
            bound = {each.alias.partition(".")[0]: each for each in reversed(module.imports)}
            self._imports[module.path] = bound
        imports = self._imports[module.path]
        definition = self.definitions(module).get(name)
        # In `try: import x / except ImportError: x = None`, the import is what matters.
        if definition and not (name in imports and type(definition.node) is tree.Const):
            return (yield from self._unaliased(definition))
        if name in imports:
            return (yield from self._imported(module, imports[name]))
        starred = [each for each in module.imports if each.name == "*"] if "*" in imports else []
        paths = [self.index.find(module.path, each.module) for each in starred]
        for path in [*paths, *self._shared_paths]:
            other = self._load(path) if path else None
            if other and (found := (yield from self._lookup(other, name))):
                return found
        return None

    def _unaliased(self, definition: Definition) -> Step[Symbol]:
        """Follow `a = b` to what `b` is, unless `a` is assigned again or `b` is unbound."""
        name = dotted_name(definition.node) if definition.assignments == 1 else None
        if name and (yield self._lookup(definition.module, name.partition(".")[0])):
            return (yield from self._resolved(definition.module, definition.node)) or definition
        return definition

    def _imported(self, module: Module, node: tree.Import) -> Step[Symbol | None]:
        spelt = node.module
        if module.language == "python" and node.name is None and node.alias == spelt:
            spelt = spelt.partition(".")[0]
        whole = self._module(module.path, spelt)
        if module.language != "python":
            if type(whole) is not Module:
                return spelt if node.name in (None, "default", "*") else f"{spelt}.{node.name}"
            if node.name in (None, "default"):
                default = node.name and (yield from self._lookup(whole, f"{_EXPORTS}.default"))
                return default or (yield from self._lookup(whole, _EXPORTS)) or whole
        if node.name in (None, "*"):
            return whole
        return (yield from self._member(whole, node.name or ""))

    def _module(self, importer: str, spelt: str) -> Module | Folder | str:
        path = self.index.find(importer, spelt)
        if path and (module := self._load(path)):
            return module
        return Folder(importer, spelt) if self.index.is_folder(spelt) else spelt

    def _member(self, symbol: Symbol, name: str) -> Step[Symbol | None]:
        if isinstance(symbol, str):
            return f"{symbol}.{name}"
        if isinstance(symbol, Folder):
            joint = "" if symbol.dotted.endswith(".") else "."
            return self._module(symbol.importer, symbol.dotted + joint + name)
        if isinstance(symbol, Definition):
            for owner in (yield from self._lineage(symbol)):
                if isinstance(owner, Definition) and (member := owner.members.get(name)):
                    return (yield from self._once((owner, name), self._unaliased(member), member))
            return None
        if symbol.language != "python":
            return (yield from self._export(symbol, name))
        found = yield from self._lookup(symbol, name)
        if found is None and symbol.path.endswith("__init__.py"):
            return self._module(symbol.path, f".{name}")
        return found

    def _export(self, module: Module, name: str) -> Step[Symbol | None]:
        if found := (yield from self._lookup(module, f"{_EXPORTS}.{name}")):
            return found
        exported = yield from self._lookup(module, _EXPORTS)
        if isinstance(exported, Definition):
            found = yield self._member(exported, name)
        return found or (yield from self._lookup(module, name))

    def _lineage(self, definition: Definition) -> Step[list[Definition | str]]:
        return self._once(definition, self._ancestry(definition), [definition])

    def _ancestry(self, definition: Definition) -> Step[list[Definition | str]]:
        found: list[Definition | str] = [definition]
        for current in found:
            if isinstance(current, Definition) and type(current.node) is tree.Class:
                for base in current.node.bases:
                    plain = base.value if type(base) is tree.Subscript else base
                    parent = yield from self._resolved(current.module, plain)
                    if isinstance(parent, Definition | str) and parent not in found:
                        found.append(parent)
        return found
