"""Superseded by `semantic.constants`."""

from collections.abc import Callable
from typing import Any

from codeoptix_core.languages import LANGUAGES, tree
from codeoptix_core.languages.folding import UNKNOWN as UNKNOWN
from codeoptix_core.languages.folding import apply as _apply
from codeoptix_core.languages.tree import Node

_FOLDING = LANGUAGES[0].folding
fold_unary, fold_binary, fold_compare = _FOLDING.unary, _FOLDING.binary, _FOLDING.compare
fold_call, fold_method = _FOLDING.call, _FOLDING.method


def constant(node: Node | None, lookup: Callable[[Node], Any] = lambda _: UNKNOWN) -> Any:
    """Return an expression's value, or UNKNOWN. Lists and sets come back as tuples.

    `lookup` gives the value of any part that is not a literal or an operation, such as a name.
    """
    match node:
        case None:
            return UNKNOWN
        case tree.Const():
            return node.value
        case tree.Unary():
            return fold_unary(node.op, constant(node.operand, lookup))
        case tree.Binary():
            value = constant(node.operands[0], lookup)
            for op, operand in zip(node.ops, node.operands[1:], strict=True):
                value = fold_binary(op, value, constant(operand, lookup))
            return value
        case tree.Compare():
            return fold_compare(node.ops, [constant(each, lookup) for each in node.operands])
        case tree.Collection():
            return _apply(lambda *items: items, *(constant(item, lookup) for item in node.items))
        case tree.Template():
            parts = (constant(part, lookup) for part in node.parts)
            return _apply(lambda *known: "".join(map(str, known)), *parts)
    return lookup(node)
