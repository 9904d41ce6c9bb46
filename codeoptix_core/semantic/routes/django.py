"""Django's URL configuration, with REST framework's routers and class views."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import replace

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import argument, keyword_argument, last_name, walk
from codeoptix_core.semantic.constants import literal
from codeoptix_core.semantic.guards import (
    GuardKind,
    listed_guards,
)
from codeoptix_core.semantic.routes.route import ANY_METHOD, Route
from codeoptix_core.semantic.routes.table import Router, RouteTable
from codeoptix_core.semantic.symbols import Definition

# A view set's actions: the word in the base class that supplies each, its method, and whether
# it is about one object.
_ACTIONS = {
    "list": ("List", "get", False),
    "create": ("Create", "post", False),
    "retrieve": ("Retrieve", "get", True),
    "update": ("Update", "put", True),
    "partial_update": ("Update", "patch", True),
    "destroy": ("Destroy", "delete", True),
}
_BUNDLES = {
    "ModelViewSet": "ListCreateRetrieveUpdateDestroy",
    "ReadOnlyModelViewSet": "ListRetrieve",
}
_ONE_METHOD = {"require_GET": "get", "require_safe": "get", "require_POST": "post"}
_REGEX_ONLY = re.compile(r"^\^|/?\??\$$|\\(?=[./-])")
_UNNAMED_GROUP = re.compile(r"(?:^|(?<=/))\((?!\?)[^()]*\)")


def read(table: RouteTable, module: Module) -> None:
    reader = _Patterns(table)
    for call in table.origins.calls(module) if b".register(" in module.source else ():
        if type(call.func) is tree.Attribute:
            _read_call(table, module, call, call.func)
    if b"urlpatterns" not in module.source and b"ROOT_URLCONF" not in module.source:
        return
    for node in walk(module.body, into_definitions=False):
        match node:
            case tree.Assign(targets=[tree.Name(id="ROOT_URLCONF")], value=tree.Const() as name):
                if root := reader.module_named(module, str(name.value)):
                    table.applications.add(root)
                    listed = table.origins.symbols.lookup(module, "MIDDLEWARE")
                    if isinstance(listed, Definition):
                        for guard in listed_guards(
                            GuardKind.MIDDLEWARE, listed.module, [listed.node]
                        ):
                            table.use(root, guard)
            case (
                tree.Assign(targets=[tree.Name(id="urlpatterns")], value=Node() as patterns)
                | tree.Call(func=tree.Attribute(value=tree.Name(id="urlpatterns")), args=[patterns])
            ):
                table.needs_mounting.add(module)
                reader.read(module, module, patterns)


def _read_call(table: RouteTable, module: Module, call: tree.Call, func: tree.Attribute) -> None:
    """Read `router.register(prefix, ViewSet)`."""
    prefix, view = argument(call, 0, "prefix"), argument(call, 1, "viewset")
    view_set = table.origins.handler(module, view) if func.attr == "register" else None
    if view_set is None or type(view_set.node) is not tree.Class:
        return
    router = table.router(module, func.value)
    if type(router) is not tree.Call or not last_name(router).endswith("Router"):
        return
    table.needs_mounting.add(router)
    lookup = table.origins.symbols.member(view_set, "lookup_field")
    key = literal(lookup.node) if isinstance(lookup, Definition) else "pk"
    urls = {False: table.origins.text(module, prefix)}
    if last_name(router).startswith("Nested"):
        parent = table.origins.text(module, argument(router, 1, "parent_prefix"))
        urls[False] = f"{parent}/{{parent_pk}}/{urls[False]}"
    urls[True] = f"{urls[False]}/{{{key}}}"
    for method, is_detail, ending, handler in _actions(table, view_set):
        # An inherited action is guarded by the class that is served.
        own = handler if handler is view_set else replace(handler, owner=view_set)
        route = Route("", f"{urls[is_detail]}/{ending}", module, call, own)
        table.add(router, route, [method], ["action"])


def _actions(
    table: RouteTable, view_set: Definition
) -> Iterator[tuple[str, bool, str, Definition]]:
    supplied = "".join(_BUNDLES.get(name, name) for name in _framework_bases(table, view_set))
    for action, (word, method, is_detail) in _ACTIONS.items():
        own = table.origins.symbols.member(view_set, action)
        if own or word in supplied:
            yield method, is_detail, "", own if isinstance(own, Definition) else view_set
    for owner in table.origins.symbols.ancestors(view_set):
        for member in owner.members.values() if isinstance(owner, Definition) else ():
            for action_call in _decorators(member, "action"):
                methods = literal(keyword_argument(action_call, "methods"))
                is_detail = literal(keyword_argument(action_call, "detail")) is True
                ending = table.origins.text(
                    member.module, keyword_argument(action_call, "url_path")
                )
                for method in methods if isinstance(methods, tuple) else ["get"]:
                    yield str(method), is_detail, ending or member.name, member


class _Patterns:
    def __init__(self, table: RouteTable) -> None:
        self._table = table
        self._open: set[Node] = set()

    def module_named(self, importer: Module, dotted: str) -> Module | None:
        found = self._table.origins.symbols.imported(importer, tree.Import(0, 0, dotted, "*", "*"))
        return found if type(found) is Module else None

    def read(self, router: Router, module: Module, node: Node) -> None:
        """Read anything that stands for a list of patterns, or for one."""
        if type(node) is tree.Attribute and node.attr == "urls":
            self._table.mount((module, node), router, self._table.router(module, node.value), "")
            return
        origin = self._table.origins.of(module, node)
        if isinstance(origin, Module):
            self._table.mount((module, node), router, origin, "")
        elif isinstance(origin, Definition) and origin.node not in self._open:
            self._open.add(origin.node)
            self._read_value(router, origin.module, origin.node)
            self._open.remove(origin.node)

    def _read_value(self, router: Router, module: Module, node: Node) -> None:
        match node:
            case tree.Const(value=str(dotted)):
                self._table.mount(
                    (module, node), router, self.module_named(module, dotted) or dotted, ""
                )
            case tree.Call() if last_name(node) in ("path", "re_path", "url"):
                self._read_pattern(router, module, node)
            case (
                tree.Unary(operand=part) | tree.Collection(kind="tuple", items=[part, tree.Const()])
            ):
                self.read(router, module, part)
            case tree.Collection(items=parts) | tree.Binary(operands=parts) | tree.Call(args=parts):
                for part in parts:
                    self.read(router, module, part)

    def _read_pattern(self, router: Router, module: Module, call: tree.Call) -> None:
        table, view = self._table, argument(call, 1, "view")
        if view is None:
            return
        url = _REGEX_ONLY.sub("", table.origins.text(module, argument(call, 0, "route", "regex")))
        url = _UNNAMED_GROUP.sub("{value}", url)
        if last_name(view) in ("include", "urls"):
            table.mount((module, call), router, call, url)
            self.read(call, module, view)
            return
        handler = table.origins.handler(module, view)
        route = Route("", url, module, call, handler, guards=table.origins.wrappers(module, view))
        if handler is None:
            table.add(router, route, [ANY_METHOD])
        elif type(handler.node) is tree.Function:
            table.add(router, route, _allowed_methods(handler), ["api_view"])
        elif type(view) is tree.Call and view.args and type(view.args[0]) is tree.Dictionary:
            for entry in view.args[0].entries:  # as_view({"get": "list"})
                own = table.origins.symbols.member(handler, str(literal(entry.value)))
                action = replace(route, handler=own if isinstance(own, Definition) else handler)
                table.add(router, action, [str(literal(entry.key))])
        else:
            table.add_view(router, route, set(_supplied_methods(table, handler)))


def _supplied_methods(table: RouteTable, view: Definition) -> Iterator[str]:
    for base in _framework_bases(table, view):
        if base.endswith("APIView"):
            yield from (method for word, method, _ in _ACTIONS.values() if word in base)
        elif base.endswith("View") and base != "View":
            shows_only = base.startswith(("List", "Detail", "Template"))
            yield from ["get"] if shows_only else ["get", "post"]
            yield from ["delete"] if base == "DeleteView" else []


def _framework_bases(table: RouteTable, view: Definition) -> list[str]:
    ancestors = table.origins.symbols.ancestors(view)
    return [base.rpartition(".")[2] for base in ancestors if isinstance(base, str)]


def _allowed_methods(view: Definition) -> list[str]:
    for call in _decorators(view, "api_view", "require_http_methods"):
        methods = literal(argument(call, 0, "http_method_names"))
        return [*map(str, methods)] if isinstance(methods, tuple) else ["get"]
    decorators = view.node.decorators if type(view.node) is tree.Function else []
    required = [_ONE_METHOD[name] for name in map(last_name, decorators) if name in _ONE_METHOD]
    if listed := required or _methods_named(decorators):
        return listed
    # A view that branches on the method was written for those that it names, and for GET.
    tests = (node for node in walk([view.node]) if type(node) is tree.Compare)
    handled = _methods_named(test for test in tests if last_name(test.operands[0]) == "method")
    return sorted({"GET", *handled}) if set(handled) - {"GET"} else [ANY_METHOD]


def _methods_named(nodes: Iterable[Node]) -> list[str]:
    texts = (node.value for node in walk(nodes) if type(node) is tree.Const)
    return [text for text in texts if text in ("GET", "POST", "PUT", "PATCH", "DELETE")]


def _decorators(function: Definition, *names: str) -> list[tree.Call]:
    decorators = function.node.decorators if type(function.node) is tree.Function else []
    return [each for each in decorators if type(each) is tree.Call and last_name(each) in names]
