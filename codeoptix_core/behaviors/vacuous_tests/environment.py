"""Conditions on the interpreter that come out the same wherever tests are run."""

from codeoptix_core.analysis.constants import UNKNOWN, constant, fold_binary
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import dotted_name

FIXED_NAMES = {"__debug__": True, "typing.TYPE_CHECKING": False, "Infinity": float("inf")}
_OLDEST_IN_USE = (3, 6)


def fixed_truth(node: Node, is_script: bool = False) -> bool | None:
    """Decide a comparison such as `sys.version_info < (3,)` or `__name__ == "__main__"`."""
    if type(node) is not tree.Compare:
        return None
    subject = node.operands[0]
    name = dotted_name(subject.value if type(subject) is tree.Subscript else subject) or ""
    if name == "__name__" and constant(node.operands[1]) == "__main__":
        return is_script == (node.ops[0] == "==")
    bound = constant(node.operands[1]) if name.startswith("sys.version_info") else UNKNOWN
    if name.endswith(".major") or (
        type(subject) is tree.Subscript and constant(subject.index) == 0
    ):
        outcome = fold_binary(node.ops[0], 3, bound)
    else:
        is_ancient = type(bound) is tuple and fold_binary("<", bound, _OLDEST_IN_USE) is True
        outcome = fold_binary(node.ops[0], _OLDEST_IN_USE, bound) if is_ancient else UNKNOWN
    return None if outcome is UNKNOWN else bool(outcome)
