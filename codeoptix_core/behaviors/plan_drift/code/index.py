"""One file reduced to plain data, which is all that the checks read of it."""

import re
from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass, field
from enum import StrEnum
from posixpath import basename
from typing import NamedTuple

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.plan_drift.code.figures import Figure, figures_in_setting, figures_of
from codeoptix_core.behaviors.plan_drift.code.landmarks import Landmarks
from codeoptix_core.behaviors.plan_drift.code.stubs import Stub, stub_of
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import children, dotted_name, last_name, walk
from codeoptix_core.model.finding import Location
from codeoptix_core.model.source import Role, SourceFile

_NOT_CONFIGURATION = re.compile(
    r"(?i)(\.(md|markdown|mdx|mdc|rst|lock|svg|csv|jsonl|log|map)|-lock\.\w+|license)$"
    r"|^(?!.*requirements).*\.txt$"
)
_PART_OF_THE_PLAN = re.compile(r"(^|/)(specs/[^/]+/contracts|\.specify|\.kiro|openspec)/")
_COMMENT = re.compile(r"(?m)(^|\s)(#|//|--)(\s.*)?$|<!--|^\s*(#\w|//|/?\*).*")
_LONGEST_TEXT = 2000
_DEFINING = (tree.Function, tree.Class, tree.Assign)


class Kind(StrEnum):
    FUNCTION = "function"
    CLASS = "class"
    VALUE = "value"


class Region(NamedTuple):
    path: str
    first: int = 1
    last: int = 2**31

    def holds(self, place: Location) -> bool:
        return place.path == self.path and self.first <= place.line <= self.last


@dataclass(frozen=True, slots=True)
class Declaration:
    name: str
    kind: Kind
    owner: str  # The class that it is a member of, if any.
    location: Location
    region: Region  # With its decorators.
    stub: Stub | None = None
    # Whether each is required. None when it takes any, or has them in an object.
    parameters: dict[str, bool] | None = field(default=None, compare=False)
    bases: tuple[str, ...] = ()


class Imported(NamedTuple):
    source: str  # The module as written, with the member: `django.contrib.auth`, `zod.z`.
    name: str
    target: str | None  # The submitted file that it refers to.
    line: int
    is_used: bool


@dataclass(slots=True)
class FileIndex:
    """`names` and `texts` give the lines where each is used. Other files have only `texts`."""

    texts: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    names: dict[str, list[int]] = field(default_factory=lambda: defaultdict(list))
    declarations: list[Declaration] = field(default_factory=list)
    imports: list[Imported] = field(default_factory=list)
    figures: list[Figure] = field(default_factory=list)
    is_blank: bool = False


def index_file(program: Program, file: SourceFile) -> FileIndex | None:
    if _PART_OF_THE_PLAN.search(file.path):
        return None
    if module := program.module(file.path):
        return _index_module(program, module)
    if file.role not in (Role.CODE, Role.TEST, Role.OTHER) or _NOT_CONFIGURATION.search(file.path):
        return None
    index = FileIndex()
    for number, line in enumerate(file.text.split("\n"), 1):
        comment = _COMMENT.search(line := line[:_LONGEST_TEXT])
        if content := line[: comment.start() if comment else None].strip():
            index.texts[content].append(number)
            index.figures += figures_in_setting(content, number)
    return index


def _index_module(program: Program, module: Module) -> FileIndex:
    index = FileIndex(is_blank=all(isinstance(n, tree.Jump | tree.Const) for n in module.body))
    exports = {node for node in module.body if _only_exports(node)}
    numbers, definitions = Landmarks(), Landmarks()
    # This visits every node of the submission, so it tests types and does not use `match`.
    for node in walk(node for node in module.body if node not in exports):
        if type(node) is tree.Name or type(node) is tree.Attribute:
            name = node.id if type(node) is tree.Name else last_name(node)
            index.names[name].append(module.line_at(node.end - 1))
            if name.isupper():
                numbers.add(node)
        elif type(node) is tree.Const:
            text = _text_of(node.value)
            index.texts[text].append(module.line(node))
            if text[:1].isdigit():
                numbers.add(node)
        elif type(node) is tree.Parameter or type(node) is tree.Keyword:
            index.names[node.name or ""].append(module.line(node))
        elif type(node) in _DEFINING:
            definitions.add(node)
        elif type(node) is tree.Try or type(node) is tree.Raise:
            index.names["try" if type(node) is tree.Try else "raise"].append(module.line(node))
    index.declarations = list(_declarations(module, definitions))
    if program.files[module.path].role is Role.CODE:
        index.figures = list(figures_of(module, program.names, numbers))
    passed_on = set(map(last_name, walk(exports)))
    is_package = basename(module.path) == "__init__.py"
    for each in module.imports:
        bound = each.alias.partition(".")[0]
        is_used = is_package or bound in ("", "*") or bound in index.names or bound in passed_on
        source = f"{each.module}.{each.name}" if each.name else each.module
        target = _target(program, module, each)
        member = each.name if each.name not in (None, "default") else each.alias
        index.imports.append(Imported(source, member or "", target, module.line(each), is_used))
        if member and member != bound and bound in index.names:
            index.names[member] += index.names[bound]
    return index


def _text_of(value: object) -> str:
    if type(value) is str:
        return value[:_LONGEST_TEXT]
    if type(value) is int or type(value) is float:
        return str(value) if abs(value) < 1000 else "1000+"
    return ""


def _target(program: Program, module: Module, node: tree.Import) -> str | None:
    find = program.names.index.find
    if module.language == "python" and node.name:
        joint = "" if node.module.endswith(".") else "."
        if submodule := find(module.path, node.module + joint + node.name):
            return submodule
    return find(module.path, node.module)


def _is_export(node: Node) -> bool:
    target = dotted_name(node.targets[0]) if type(node) is tree.Assign else None
    return (target or "").startswith(("module.exports", "exports."))


def _only_exports(node: Node) -> bool:
    """Whether it does no more than pass names on, which is no use of them."""
    return _is_export(node) and all(
        isinstance(part, tree.Name | tree.Dictionary | tree.Entry | tree.Const)
        for part in walk(children(node)[1:])
    )


def _declarations(module: Module, definitions: Landmarks) -> Iterator[Declaration]:
    pending: list[tuple[Node, tree.Class | None, bool]] = [(n, None, False) for n in module.body]
    while pending:
        node, owner, is_local = pending.pop()
        if type(node) is tree.Class:
            yield _declare(module, node.name, node, None)
            owner, is_local = node, False
        elif type(node) is tree.Function:
            if node.name:
                yield _declare(module, node.name, node, None if is_local else owner)
            is_local = True
        elif type(node) is tree.Assign and not isinstance(node.value, tree.Function | tree.Class):
            for target in node.targets:
                receiver, _, name = (dotted_name(target) or "").rpartition(".")
                is_own = receiver in ("self", "this") or not (receiver or is_local)
                is_exported = _is_export(node) and type(node.value) is tree.Call
                is_wrapped = type(node.value) is tree.Call and any(
                    type(argument) is tree.Function for argument in node.value.args
                )
                if name and (is_own or is_exported or is_wrapped):
                    yield _declare(module, name, node, owner)
        pending += [(child, owner, is_local) for child in definitions.toward(node)]


def _declare(module: Module, name: str, node: Node, owner: tree.Class | None) -> Declaration:
    decorators = node.decorators if isinstance(node, tree.Function | tree.Class) else []
    region = Region(module.path, module.line((*decorators, node)[0]), module.end_line(node))
    place = (owner.name if owner else "", Location(module.path, module.line(node)), region)
    if type(node) is tree.Function:
        is_promise = owner is not None and "Protocol" in map(_base_name, owner.bases)
        stub = None if is_promise else stub_of(node, module)
        return Declaration(name, Kind.FUNCTION, *place, stub, _parameters(node))
    if type(node) is tree.Class:
        bases = tuple(map(_base_name, node.bases))
        return Declaration(name, Kind.CLASS, *place, _class_stub(node, module), bases=bases)
    return Declaration(name, Kind.VALUE, *place)


def _base_name(base: Node) -> str:
    return last_name(base.value if type(base) is tree.Subscript else base)


def _class_stub(node: tree.Class, module: Module) -> Stub | None:
    """A subclass or a decorated class may be complete with no body of its own."""
    members = [each for each in node.body if not isinstance(each, tree.Jump | tree.Const)]
    if not members:
        return None if node.bases or node.decorators else Stub.EMPTY
    stubs = {
        stub_of(each, module) if type(each) is tree.Function else None
        for each in members
        if not (type(each) is tree.Function and each.name in ("__init__", "constructor"))
    }
    is_hollow = bool(stubs) and stubs <= {Stub.EMPTY, Stub.UNIMPLEMENTED}
    is_interface = not {"Protocol", "ABC"}.isdisjoint(map(_base_name, node.bases))
    return Stub.HOLLOW if is_hollow and not is_interface else None


def _parameters(function: tree.Function) -> dict[str, bool] | None:
    if any(each.pattern or each.kind in ("*", "**") for each in function.parameters):
        return None
    own = (each for each in function.parameters if each.name not in ("self", "cls"))
    return {each.name: each.default is None for each in own}
