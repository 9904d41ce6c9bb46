"""Python's statements."""

from codeoptix_core.languages import common, tree
from codeoptix_core.languages.lowering import (
    ExpressionHandlers,
    Lowering,
    StatementHandlers,
    Syntax,
    parts,
)
from codeoptix_core.languages.python.expressions import one_or_tuple
from codeoptix_core.languages.tree import Node


def body_of(lowering: Lowering, node: Syntax | None, field: str = "body") -> list[Node]:
    if node is None:
        return []
    body = lowering.block(node.child_by_field_name(field))
    if node.has_error:  # Statements that did not parse may stand before the block.
        broken = (child for child in node.named_children if child.is_error)
        body[:0] = [part for child in broken for part in lowering.recovered(child)]
    return body


def _clause_body(lowering: Lowering, clause: Syntax) -> list[Node]:
    """The grammar gives the block of an `except` or a `finally` no field."""
    blocks = (child for child in clause.named_children if child.type in ("block", "ERROR"))
    return [statement for block in blocks for statement in lowering.statement(block)]


def _expression_statement(lowering: Lowering, node: Syntax) -> list[Node]:
    only = node.child(0) if node.child_count == 1 else None
    if only is None:
        return [one_or_tuple(lowering, node, parts(node))]
    start = only.start_byte
    if (
        lowering.source.startswith(b'"', start) and only.type == "string"
    ):  # Its text is never needed.
        lowering.docstrings.append(Node(start, only.end_byte))
        return []
    value = lowering.handlers[only.kind_id](lowering, only)
    if type(value) is tree.Const and type(value.value) is str:
        lowering.docstrings.append(Node(value.start, value.end))
        return []
    return [value]


def _import(lowering: Lowering, node: Syntax) -> list[Node]:
    origin = _module_name(lowering, node.child_by_field_name("module_name"))
    found: list[Node] = []
    for child in node.children_by_field_name("name"):
        name = _module_name(lowering, child.child_by_field_name("name") or child)
        alias = lowering.text(child.child_by_field_name("alias")) or name
        found.append(lowering.add_import(node, origin or name, name if origin else None, alias))
    if origin and node.children[-1].type == "wildcard_import":
        found.append(lowering.add_import(node, origin, "*", "*"))
    return found


def _module_name(lowering: Lowering, node: Syntax | None) -> str:
    return lowering.text(node).replace(" ", "")


def _assert(lowering: Lowering, node: Syntax) -> Node:
    test, *rest = lowering.expressions(node)
    return tree.Assert(*node.byte_range, test, rest[0] if rest else None)


def _delete(lowering: Lowering, node: Syntax) -> Node:
    return tree.Unary(*node.byte_range, "del", lowering.inner(node))


def _print(lowering: Lowering, node: Syntax) -> Node:
    """Lower Python 2's `print x` and `exec x` as the calls that they became."""
    keyword = node.children[0]
    func = tree.Name(*keyword.byte_range, keyword.type)
    return tree.Call(*node.byte_range, func, lowering.expressions(node), [])


def _type_alias(lowering: Lowering, node: Syntax) -> Node:
    start, end = node.byte_range
    target = lowering.field(node, "left")
    if lowering.source.startswith((b"type(", b"type["), start):
        target = _continued_from_type(lowering, start, target)
    elif type(target) is tree.Subscript:
        target = target.value
    return tree.Assign(start, end, [target], lowering.field(node, "right"))


def _continued_from_type(lowering: Lowering, start: int, node: Node) -> Node:
    """The grammar reads `type(m).a = x` as an alias named `(m).a`."""
    opening = start + len("type")
    if isinstance(node, tree.Attribute | tree.Subscript) and node.start == opening:
        node.start, node.value = start, _continued_from_type(lowering, start, node.value)
        return node
    func = tree.Name(start, opening, "type")
    if type(node) is tree.Collection and node.start == opening and node.items:
        return tree.Subscript(start, node.end, func, node.items[0])
    return tree.Call(start, node.end + 1, func, [node], [])


def _if(lowering: Lowering, node: Syntax) -> Node:
    ladder = tree.If(*node.byte_range, [], [])
    for clause in [node, *node.children_by_field_name("alternative")]:
        if clause.type == "else_clause":
            ladder.otherwise = body_of(lowering, clause)
        else:
            test = lowering.field(clause, "condition")
            body = body_of(lowering, clause, "consequence")
            end = max(test.end, body[-1].end) if body else test.end
            ladder.branches.append(tree.Branch(clause.start_byte, end, test, body))
    return ladder


def _for(lowering: Lowering, node: Syntax) -> Node:
    target, iterable = lowering.field(node, "left"), lowering.field(node, "right")
    body = body_of(lowering, node)
    otherwise = body_of(lowering, node.child_by_field_name("alternative"))
    return tree.For(*node.byte_range, target, iterable, body, otherwise)


def _while(lowering: Lowering, node: Syntax) -> Node:
    test, body = lowering.field(node, "condition"), body_of(lowering, node)
    otherwise = body_of(lowering, node.child_by_field_name("alternative"))
    return tree.While(*node.byte_range, test, body, otherwise)


def _try(lowering: Lowering, node: Syntax) -> Node:
    lowered = tree.Try(*node.byte_range, body_of(lowering, node), [], [], [])
    for clause in node.named_children:
        if clause.type == "except_clause":
            lowered.handlers.append(_handler(lowering, clause))
        elif clause.type == "else_clause":
            lowered.otherwise = body_of(lowering, clause)
        elif clause.type == "finally_clause":
            lowered.final = _clause_body(lowering, clause)
    return lowered


def _handler(lowering: Lowering, node: Syntax) -> tree.Handler:
    values = node.children_by_field_name("value")
    alias = next(filter(None, map(_alias, [node, *values])), None)
    name = lowering.text(alias) or None
    caught = one_or_tuple(lowering, node, values) if values else None
    return tree.Handler(*node.byte_range, caught, name, _clause_body(lowering, node))


def _with(lowering: Lowering, node: Syntax) -> Node:
    clause = next((child for child in node.named_children if child.type == "with_clause"), None)
    items = [item for part in parts(clause) for item in _with_items(lowering, part)]
    return tree.With(*node.byte_range, items, body_of(lowering, node))


def _with_items(lowering: Lowering, node: Syntax) -> list[tree.WithItem]:
    if node.type in ("with_item", "parenthesized_expression", "tuple"):
        return [item for part in parts(node) for item in _with_items(lowering, part)]
    alias = _alias(node)
    value, target = lowering.expression(node), lowering.expression(alias) if alias else None
    return [tree.WithItem(*node.byte_range, value, target)]


def _alias(node: Syntax) -> Syntax | None:
    """The grammar hangs the `as d` of `a if b else c as d` on the last operand."""
    while node.type in ("conditional_expression", "boolean_operator"):
        node = node.named_children[-1]
    return node.child_by_field_name("alias")


EXPRESSIONS: ExpressionHandlers = {
    "pass_statement": common.jump,
    "break_statement": common.jump,
    "continue_statement": common.jump,
    "return_statement": common.returning,
    "raise_statement": common.raising,
    "assert_statement": _assert,
    "delete_statement": _delete,
    "print_statement": _print,
    "exec_statement": _print,
    "type_alias_statement": _type_alias,
    "if_statement": _if,
    "for_statement": _for,
    "while_statement": _while,
    "try_statement": _try,
    "with_statement": _with,
}
STATEMENTS: StatementHandlers = {
    "block": Lowering.block,
    "expression_statement": _expression_statement,
    "import_statement": _import,
    "import_from_statement": _import,
    "future_import_statement": lambda lowering, node: [],
    "ERROR": Lowering.recovered,
}
