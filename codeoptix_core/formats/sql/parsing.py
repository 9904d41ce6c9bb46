"""Turns one statement into plain data, with PostgreSQL's own parser."""

from collections.abc import Callable, Iterator

import postgast
from google.protobuf.json_format import MessageToDict
from google.protobuf.message import DecodeError

from codeoptix_core.formats.audience import ALL_ACTIONS, Action
from codeoptix_core.formats.sql import statements as sql
from codeoptix_core.formats.sql.conditions import (
    Node,
    calls_in,
    columns_in,
    condition_of,
    constant,
    find,
    words,
)
from codeoptix_core.formats.sql.splitting import without_comments
from codeoptix_core.formats.sql.statements import Kind

Found = Iterator[sql.Statement | sql.Block]
_ACTIONS = {
    "all": ALL_ACTIONS,
    "select": frozenset({Action.READ}),
    "insert": frozenset({Action.ADD}),
    "update": frozenset({Action.CHANGE}),
    "delete": frozenset({Action.DELETE}),
    "execute": ALL_ACTIONS,
}
_KINDS = {
    **dict.fromkeys(("OBJECT_TABLE", "OBJECT_VIEW"), Kind.TABLE),
    **dict.fromkeys(("OBJECT_FUNCTION", "OBJECT_ROUTINE"), Kind.FUNCTION),
    "OBJECT_POLICY": Kind.POLICY,
}


def parse(text: str) -> list[sql.Statement | sql.Block] | None:
    """Return None unless the text is PostgreSQL's."""
    try:
        parsed = postgast.parse(text).stmts
    except (postgast.PgQueryError, DecodeError, ValueError):
        return None
    trees = (MessageToDict(each.stmt, preserving_proto_field_name=True) for each in parsed)
    nodes = (entry for tree in trees for entry in tree.items())
    return [found for kind, node in nodes if kind in _READERS for found in _READERS[kind](node)]


def _qualified(parts: list[str]) -> str:
    return ".".join(["public", *parts][-2:])


def _relation(node: Node) -> str:
    return f"{node.get('schemaname', 'public')}.{node['relname']}"


def _named(node: Node) -> str:
    if "range_var" in node:
        return _relation(node["range_var"])
    if "string" in node:  # A schema.
        return f"{node['string']['sval']}.*"
    parts = node["list"]["items"] if "list" in node else node["object_with_args"]["objname"]
    return _qualified(words(parts))


def _roles(nodes: list[Node]) -> frozenset[str]:
    return frozenset(
        role.get("rolename", "public" if role["roletype"] == "ROLESPEC_PUBLIC" else "owner")
        for role in find(nodes, "role_spec")
    )


def _options(tree: object) -> dict[str, Node]:
    return {each["defname"]: each.get("arg", {}) for each in find(tree, "def_elem")}


def _columns(table: str, tree: object, is_new: bool) -> sql.Columns:
    names = tuple(sorted(each["colname"] for each in find(tree, "column_def") if "colname" in each))
    refers = any(_relation(each) == "auth.users" for each in find(tree, "pktable"))
    return sql.Columns(table, names, refers, is_new)


def _create_table(node: Node) -> Found:
    if node["relation"]["relpersistence"] != "t":  # A temporary table has no other reader.
        yield _columns(_relation(node["relation"]), node.get("table_elts"), is_new=True)


def _alter_table(node: Node) -> Found:
    table = _relation(node["relation"])
    for command in (each["alter_table_cmd"] for each in node["cmds"]):
        if command["subtype"] in ("AT_EnableRowSecurity", "AT_DisableRowSecurity"):
            yield sql.RowSecurity(table, command["subtype"] == "AT_EnableRowSecurity")
        elif command["subtype"] in ("AT_AddColumn", "AT_AddConstraint"):
            yield _columns(table, command, is_new=False)
        elif "security_invoker" in (options := _options(command)):
            is_reset = command["subtype"] == "AT_ResetRelOptions"
            yield sql.Rights(Kind.TABLE, table, is_reset or not _runs_as_caller(options))


def _runs_as_caller(options: dict[str, Node]) -> bool:
    value = options.get("security_invoker")
    if value is None:
        return False
    spelt = {str(each).lower() for each in find(value, "sval")}
    return not spelt & {"false", "off", "no"} and value.get("integer") != {}


def _policy(node: Node) -> Found:
    yield sql.Policy(
        _relation(node["table"]),
        node["policy_name"],
        _ACTIONS.get(node.get("cmd_name", ""), frozenset()),
        _roles(node.get("roles", [])),
        condition_of(node.get("qual")),
        condition_of(node.get("with_check")),
        is_restrictive="cmd_name" in node and not node.get("permissive"),
    )


def _view(node: Node) -> Found:
    name, query = _relation(node["view"]), node["query"]
    tables = frozenset(map(_relation, find(query, "range_var")))
    asks = bool(calls_in(list(find(query, "where_clause"))) - {"now"})
    yield sql.View(name, tables, columns_in(query["select_stmt"].get("target_list")), asks)
    yield sql.Rights(Kind.TABLE, name, not _runs_as_caller(_options(node.get("options"))))


def _rights(name: str, options: object, default: bool | None) -> sql.Rights:
    security = _options(options).get("security")
    settings = {each.get("name") for each in find(options, "variable_set_stmt")}
    runs_as_owner = bool(security["boolean"]) if security else default
    return sql.Rights(Kind.FUNCTION, name, runs_as_owner, "search_path" in settings or default)


def _function(node: Node) -> Found:
    name = _qualified(words(node["funcname"]))
    parameters = tuple(
        each.get("name", "")
        for each in find(node.get("parameters"), "function_parameter")
        if each["mode"] not in ("FUNC_PARAM_OUT", "FUNC_PARAM_TABLE")
    )
    returns = words(node.get("return_type", {}).get("names", [])) or ["void"]
    body = " ".join(map(str, find(_options(node.get("options")).get("as"), "sval")))
    yield sql.Function(name, parameters, returns[-1], without_comments(body).lower())
    yield _rights(name, node.get("options"), default=False)


def _alter_function(node: Node) -> Found:
    yield _rights(_qualified(words(node["func"]["objname"])), node["actions"], default=None)


def _trigger(node: Node) -> Found:
    yield sql.Trigger(_relation(node["relation"]), _qualified(words(node["funcname"])))


def _grant(node: Node, schemas: tuple[str, ...] = ()) -> Found:
    listed = list(find(node.get("privileges"), "access_priv"))
    # A right to some columns is no right to the table.
    given = [_ACTIONS.get(each.get("priv_name", ""), ()) for each in listed if "cols" not in each]
    actions = frozenset().union(*given) if listed else ALL_ACTIONS
    if kind := _KINDS.get(node["objtype"]):
        names = schemas or tuple(map(_named, node["objects"]))
        roles = _roles(node["grantees"])
        yield sql.Grant(kind, names, roles, actions, "is_grant" in node, bool(schemas))


def _default_grant(node: Node) -> Found:
    schemas = [*map(str, find(_options(node.get("options")).get("schemas"), "sval"))] or ["public"]
    yield from _grant(node["action"], tuple(f"{schema}.*" for schema in schemas))


def _drop(node: Node) -> Found:
    kind = _KINDS.get(node["remove_type"])
    for each in node["objects"]:
        if kind is Kind.POLICY:
            *table, name = words(each["list"]["items"])
            yield sql.Move(kind, name, table=_qualified(table))
        elif kind:
            yield sql.Move(kind, _named(each))


def _rename(node: Node) -> Found:
    kind = _KINDS.get(node.get("rename_type") or node["object_type"])
    if kind is Kind.POLICY:
        yield sql.Move(kind, node["subname"], node["newname"], _relation(node["relation"]))
    elif kind:
        old = _relation(node["relation"]) if "relation" in node else _named(node["object"])
        schema, _, name = old.partition(".")
        yield sql.Move(kind, old, f"{node.get('newschema', schema)}.{node.get('newname', name)}")


def _insert(node: Node) -> Found:
    if _relation(node["relation"]) != "storage.buckets":
        return
    names = [each["res_target"]["name"] for each in node.get("cols", [])]
    for row in node.get("select_stmt", {}).get("select_stmt", {}).get("values_lists", []):
        values = dict(zip(names, map(constant, row["list"]["items"]), strict=False))
        if isinstance(name := values.get("id"), str):
            yield sql.Bucket(name, values.get("public") in (True, "true", "t"))


def _update(node: Node) -> Found:
    values = {each["name"]: each["val"] for each in (t["res_target"] for t in node["target_list"])}
    if _relation(node["relation"]) == "storage.buckets" and "public" in values:
        where = condition_of(node.get("where_clause"))
        for name in sorted(where.texts) if where else ["*"]:
            yield sql.Bucket(name, constant(values["public"]) in (True, "true", "t"))


def _block(node: Node) -> Found:
    yield sql.Block(_options(node).get("as", {}).get("string", {}).get("sval", ""))


_READERS: dict[str, Callable[[Node], Found]] = {
    "create_stmt": _create_table,
    "alter_table_stmt": _alter_table,
    "create_policy_stmt": _policy,
    "alter_policy_stmt": _policy,
    "view_stmt": _view,
    "create_function_stmt": _function,
    "alter_function_stmt": _alter_function,
    "create_trig_stmt": _trigger,
    "grant_stmt": _grant,
    "alter_default_privileges_stmt": _default_grant,
    "drop_stmt": _drop,
    "rename_stmt": _rename,
    "alter_object_schema_stmt": _rename,
    "insert_stmt": _insert,
    "update_stmt": _update,
    "do_stmt": _block,
}
