"""Works out whom a policy's condition lets in, from PostgreSQL's parse tree."""

from collections.abc import Iterator
from typing import Any

from codeoptix_core.formats.audience import Audience
from codeoptix_core.formats.sql.statements import Condition

Node = dict[str, Any]
ROLES = {"anon": Audience.ANYONE, "authenticated": Audience.SIGNED_IN}
_PURE_FUNCTIONS = {
    *("now", "length", "char_length", "lower", "upper", "btrim", "storage.extension"),
    *("storage.foldername", "storage.filename"),
}


def find(tree: Any, kind: str) -> Iterator[Node]:
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, dict):
            if kind in node:
                yield node[kind]
            pending += node.values()
        elif isinstance(node, list):
            pending += node


def words(nodes: list[Node]) -> list[str]:
    return [node["string"].get("sval", "") if "string" in node else "*" for node in nodes]


def constant(node: Node) -> object:
    """Give a literal's value. The tree leaves out a value that is false, zero or empty."""
    literal = _bare(node).get("a_const", {})
    empty = {"boolval": False, "ival": 0, "sval": ""}
    return next((literal[key].get(key, empty[key]) for key in empty if key in literal), None)


def columns_in(tree: Any) -> frozenset[str]:
    return frozenset(words(column["fields"])[-1] for column in find(tree, "column_ref"))


def calls_in(tree: Any) -> set[str]:
    return {".".join(words(call["funcname"])) for call in find(tree, "func_call")}


def condition_of(node: Node | None) -> Condition | None:
    if node is None:
        return None
    texts = (constant({"a_const": each}) for each in find(node, "a_const"))
    return Condition(
        _audience(node, Audience.ANYONE),
        _audience(node, Audience.SOME),
        columns_in(node),
        frozenset(text for text in texts if isinstance(text, str)),
        _is_ownership(node),
    )


def _bare(node: Node) -> Node:
    """See through casts, and through `(select x)`."""
    if cast := node.get("type_cast"):
        return _bare(cast["arg"])
    link = node.get("sub_link", {})
    query = link.get("subselect", {}).get("select_stmt", {})
    is_only_a_value = query.keys() == {"target_list", "limit_option", "op"}
    if is_only_a_value and link["sub_link_type"] == "EXPR_SUBLINK":
        return _bare(query["target_list"][0]["res_target"]["val"])
    return node


def _called(node: Node) -> str:
    return ".".join(words(_bare(node).get("func_call", {}).get("funcname", [])))


def _sides(node: Node) -> tuple[Node, Node] | None:
    operation = _bare(node).get("a_expr", {})
    is_equality = operation.get("kind") in ("AEXPR_OP", "AEXPR_IN") and "lexpr" in operation
    if is_equality and words(operation["name"]) == ["="]:
        return _bare(operation["lexpr"]), _bare(operation["rexpr"])
    return None


def _is_ownership(node: Node) -> bool:
    sides = _sides(node) or ()
    return "auth.uid" in map(_called, sides) and any("column_ref" in side for side in sides)


def _audience(node: Node, of_row_filter: Audience) -> Audience:
    node = _bare(node)
    if (logic := node.get("bool_expr")) and logic["boolop"] != "NOT_EXPR":
        parts = [_audience(part, of_row_filter) for part in logic["args"]]
        return min(parts) if logic["boolop"] == "AND_EXPR" else max(parts)
    if "a_const" in node:
        return Audience.ANYONE if constant(node) in (True, "t", "true") else Audience.NOBODY
    if (test := node.get("null_test")) and _called(test["arg"]) in ("auth.uid", "auth.jwt"):
        return Audience.SIGNED_IN if test["nulltesttype"] == "IS_NOT_NULL" else Audience.SOME
    if (sides := _sides(node)) and (compared := _of_equality(*sides)) is not None:
        return compared
    asks = calls_in(node) - _PURE_FUNCTIONS or any(
        any(find(node, kind)) for kind in ("sub_link", "sqlvalue_function")
    )
    return Audience.SOME if asks else of_row_filter


def _of_equality(left: Node, right: Node) -> Audience | None:
    if None not in (constant(left), constant(right)):
        return Audience.ANYONE if constant(left) == constant(right) else Audience.NOBODY
    if _called(left) == _called(right) == "auth.uid":
        return Audience.SIGNED_IN
    if "column_ref" in left and left["column_ref"]["fields"] == right.get("column_ref", {}).get(
        "fields"
    ):
        return Audience.ANYONE
    for asked, given in ((left, right), (right, left)):
        claim = asked.get("a_expr", {})
        is_claim = _called(claim.get("lexpr", {})) == "auth.jwt"
        if _called(asked) == "auth.role" or (is_claim and constant(claim["rexpr"]) == "role"):
            roles = given.get("list", {}).get("items", [given])
            return max(ROLES.get(str(constant(role)), Audience.SOME) for role in roles)
    return None
