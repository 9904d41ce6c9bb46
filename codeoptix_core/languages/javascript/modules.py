"""Imports, exports, and declarations, which in CommonJS may be imports too."""

from collections.abc import Iterator

from codeoptix_core.languages.javascript.annotations import annotation_of
from codeoptix_core.languages.javascript.definitions import decorators_of
from codeoptix_core.languages.javascript.expressions import named_after, required_module
from codeoptix_core.languages.lowering import Lowering, StatementHandlers, Syntax, parts
from codeoptix_core.languages.tree import (
    Assign,
    Attribute,
    Class,
    Collection,
    Const,
    Dictionary,
    Entry,
    Extent,
    Function,
    Import,
    Name,
    Node,
    Unary,
)


def _source(lowering: Lowering, node: Syntax) -> str:
    return lowering.text(node.child_by_field_name("source"))[1:-1].removeprefix("node:")


def _specifier(lowering: Lowering, node: Syntax) -> tuple[str, str]:
    """Return `a` and `b` for `a as b`."""
    name = lowering.text(node.child_by_field_name("name")).strip("'\"")
    return name, lowering.text(node.child_by_field_name("alias")).strip("'\"") or name


def _import(lowering: Lowering, node: Syntax) -> list[Node]:
    module = _source(lowering, node)
    bindings: list[tuple[str | None, str]] = []
    for clause in parts(node):
        if clause.type == "import_require_clause":
            module = _source(lowering, clause)
            bindings.append((None, lowering.text(clause.named_child(0))))
        elif clause.type == "import_clause":
            bindings += _bindings(lowering, clause)
    return [lowering.add_import(node, module, *binding) for binding in bindings or [(None, "")]]


def _bindings(lowering: Lowering, clause: Syntax) -> Iterator[tuple[str | None, str]]:
    for part in parts(clause):
        if part.type == "identifier":
            yield "default", lowering.text(part)
        elif part.type == "namespace_import":
            yield None, lowering.text(parts(part)[-1])
        elif part.type == "named_imports":
            yield from (_specifier(lowering, specifier) for specifier in parts(part))


def _export(lowering: Lowering, node: Syntax) -> list[Node]:
    marks = {child.type for child in node.children}
    if declaration := node.child_by_field_name("declaration"):
        body = lowering.statement(declaration)
        if body and type(body[0]) is Class:
            body[0].decorators[:0] = decorators_of(lowering, node)
        return body + [
            _exported(name, "default" if "default" in marks else name.id, name)
            for statement in body
            for name in _bound_names(statement)
        ]
    span = Node(*node.byte_range)
    if "default" in marks:
        return [_exported(span, "default", lowering.field(node, "value"))]
    if "=" in marks:
        return [Assign(span.start, span.end, [_exports_object(span.start)], lowering.inner(node))]
    if node.child_by_field_name("source"):
        return _reexport(lowering, node)
    return [
        _exported(span, alias, Name(span.start, span.end, name))
        for name, alias in _export_list(lowering, node)
    ]


def _export_list(lowering: Lowering, node: Syntax) -> Iterator[tuple[str, str]]:
    for clause in parts(node):
        if clause.type == "export_clause":
            yield from (_specifier(lowering, specifier) for specifier in parts(clause))


def _reexport(lowering: Lowering, node: Syntax) -> list[Node]:
    module = _source(lowering, node)
    bindings: list[tuple[str | None, str]] = list(_export_list(lowering, node))
    for child in node.children:
        if child.type == "*":
            return [lowering.add_import(node, module, "*", "*")]
        if child.type == "namespace_export":
            bindings.append((None, lowering.text(child.children[-1])))
    body: list[Node] = []
    for name, alias in bindings:
        imported = lowering.add_import(node, module, name, alias)
        body += [imported, _exported(imported, alias, Name(imported.start, imported.end, alias))]
    return body


def _exports_object(offset: int) -> Node:
    return Attribute(offset, offset, Name(offset, offset, "module"), "exports")


def _exported(span: Node, name: str, value: Node) -> Node:
    target = Attribute(span.start, span.start, _exports_object(span.start), name)
    return Assign(span.start, span.end, [target], named_after(target, value))


def _bound_names(node: Node) -> Iterator[Name]:
    match node:
        case Name(id=name) | Function(name=name) | Class(name=name) | Import(alias=name):
            yield Name(node.start, node.start, name)
        case Entry(value=inner) | Unary(operand=inner) | Assign(targets=[inner]):
            yield from _bound_names(inner)
        case Collection(items=items) | Dictionary(entries=items):
            for item in items:
                yield from _bound_names(item)


def _declaration(lowering: Lowering, node: Syntax) -> list[Node]:
    body: list[Node] = []
    start = node.start_byte
    extent = Extent.FUNCTION if node.type == "variable_declaration" else Extent.BLOCK
    for declarator in parts(node):
        if declarator.type != "variable_declarator":
            body += lowering.statement(declarator)
            continue
        target, value = lowering.field(declarator, "name"), lowering.optional(declarator, "value")
        if value and (required := _required(target, value)):
            lowering.imports.pop()  # The call to `require`, which was listed as binding nothing.
            body += [lowering.add_import(declarator, *binding) for binding in required]
            continue
        annotation = annotation_of(lowering, declarator)
        value = value and named_after(target, value)
        first = declarator.start_byte if body else start
        body.append(Assign(first, declarator.end_byte, [target], value, None, annotation, extent))
    return body


def _required(target: Node, value: Node) -> list[tuple[str, str | None, str]]:
    """Return the module, member and alias of each name that a plain `require` declares."""
    owner, member = (value.value, value.attr) if type(value) is Attribute else (value, None)
    module = required_module(owner)
    if module and type(target) is Name:
        return [(module, member, target.id)]
    if not module or member or type(target) is not Dictionary:
        return []
    bindings: list[tuple[str, str | None, str]] = []
    for entry in target.entries:
        if type(entry.key) is not Const or type(entry.value) is not Name:
            return []
        bindings.append((module, str(entry.key.value), entry.value.id))
    return bindings


STATEMENTS: StatementHandlers = {
    "import_statement": _import,
    "export_statement": _export,
    "lexical_declaration": _declaration,
    "using_declaration": _declaration,
    "variable_declaration": _declaration,
}
