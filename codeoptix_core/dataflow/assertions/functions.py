"""What a function's own statements show, without following any value."""

from collections.abc import Iterator

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.semantic.constants import evaluate


def statements(body: list[Node]) -> Iterator[Node]:
    """Yield a function's own statements and branches, without entering any expression."""
    for node in body:
        yield node
        if type(node) is tree.If:
            yield from statements([*node.branches, *node.otherwise])
        elif type(node) is tree.Try:
            yield from statements([*node.body, *node.handlers])
        elif isinstance(node, tree.Branch | tree.For | tree.While | tree.With | tree.Handler):
            yield from statements(node.body)


def is_always_true(module: Module, function: tree.Function) -> bool:
    exits = [
        each
        for each in statements(function.body)
        if isinstance(each, tree.Return | tree.Raise | tree.Assert)
    ]
    return (
        bool(exits)
        and exits[-1] is function.body[-1]
        and all(type(each) is tree.Return and _is_true(module, each.value) for each in exits)
    )


def _is_true(module: Module, node: Node | None) -> bool:
    if type(node) is tree.Logical and node.op == "or":
        return any(_is_true(module, each) for each in node.operands)
    return evaluate(module, node) is True
