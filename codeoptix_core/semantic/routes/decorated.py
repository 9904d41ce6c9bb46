"""FastAPI, Flask, and the Python frameworks that declare routes as they do."""

from codeoptix_core.languages import language_for, tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import argument, keyword_argument, last_name
from codeoptix_core.semantic.constants import literal
from codeoptix_core.semantic.frameworks import frameworks_of
from codeoptix_core.semantic.guards import (
    Guard,
    GuardKind,
    listed_guards,
    option_guards,
)
from codeoptix_core.semantic.routes.route import HTTP_METHODS, UNKNOWN_PART, WEBSOCKET, Route
from codeoptix_core.semantic.routes.table import RouteTable
from codeoptix_core.semantic.symbols import Definition

_DECORATORS = {*HTTP_METHODS, "route", "api_route", "websocket"}
_ADDERS = {"add_api_route", "add_url_rule", *(f"add_{method}" for method in HTTP_METHODS)}


def read(table: RouteTable, module: Module) -> None:
    known = frameworks_of(language_for(module))
    for call in table.origins.calls(module):
        if last_name(call) in known.applications:
            table.applications.add(call)
            _read_listed_routes(table, module, call)
        elif last_name(call) == "Api" and call.args:
            # Flask-RESTful's, which adds its resources to a blueprint or the application.
            table.mount((module, call), table.router(module, call.args[0]), call, "")
        elif type(call.func) is tree.Attribute and call.func.attr in known.guards["hooks"]:
            for guard in listed_guards(GuardKind.MIDDLEWARE, module, call.args[:1]):
                if type(guard.node) is not tree.Const:
                    table.use(table.router(module, call.func.value), guard)
        elif type(call.func) is tree.Attribute:
            _read_call(table, module, call, call.func)
        elif type(call.func) is tree.Call and call.args:  # By hand: `app.post("/notes")(create)`.
            _read_decorator(table, module, call.func, table.origins.handler(module, call.args[0]))
    for node in table.origins.symbols.scopes(module).definitions:
        if isinstance(node, tree.Function | tree.Class):
            for decorator in node.decorators:
                _read_decorator(table, module, decorator, Definition(module, node.name, node))


def _read_decorator(
    table: RouteTable, module: Module, decorator: Node, handler: Definition | None
) -> None:
    hooks = frameworks_of(language_for(module)).guards["hooks"]
    func = decorator.func if type(decorator) is tree.Call else decorator
    if type(decorator) is tree.Call and last_name(decorator) in _DECORATORS:
        url = argument(decorator, 0, "path", "rule")
        # Bottle's and Litestar's stand alone, but so does `mock.patch`.
        if type(func) is tree.Attribute or (
            type(func) is tree.Name and str(literal(url))[:1] == "/"
        ):
            _add(table, module, decorator, url, handler)
    elif handler and type(func) is tree.Attribute and func.attr in hooks:
        guard = Guard(GuardKind.MIDDLEWARE, handler.module, handler.node)
        table.use(table.router(module, func.value), guard)


def _read_call(table: RouteTable, module: Module, call: tree.Call, func: tree.Attribute) -> None:
    origins = table.origins
    if func.attr in _ADDERS:
        view = argument(call, max(1, len(call.args) - 1), "view_func", "endpoint")
        url = argument(call, 0, "path", "rule")
        _add(table, module, call, url, origins.handler(module, view), view)
    elif func.attr == "add_route" and len(call.args) > 2:  # aiohttp's, with the method first.
        method, url, view = call.args[:3]
        route = Route("", origins.text(module, url), module, call, origins.handler(module, view))
        table.add(table.router(module, func.value), route, [origins.text(module, method)])
    elif func.attr == "add_resource":
        for url in call.args[1:]:
            _add(table, module, call, url, origins.handler(module, call.args[0]))
    elif func.attr in ("include_router", "register_blueprint", "add_namespace"):
        child = argument(call, 0, "router", "blueprint")
        prefix = keyword_argument(call, "prefix", "url_prefix", "path")
        table.mount(
            (module, call),
            table.router(module, func.value),
            child and table.router(module, child),
            origins.text(module, prefix),
            # Flask's prefix replaces the blueprint's own, where FastAPI's adds to it.
            keeps_own_prefix=func.attr == "include_router" or prefix is None,
        )
    elif func.attr in ("mount", "add_router") and len(call.args) > 1:
        parent, inner = table.router(module, func.value), table.router(module, call.args[1])
        table.mount((module, call), parent, inner, origins.text(module, call.args[0]))


def _read_listed_routes(table: RouteTable, module: Module, owner: tree.Call) -> None:
    """Read Starlette's `routes=[Route(...), Mount(...)]`."""
    origins = table.origins
    listed = origins.of(module, routes) if (routes := keyword_argument(owner, "routes")) else None
    if not isinstance(listed, Definition) or type(listed.node) is not tree.Collection:
        return
    module = listed.module
    for entry in (each for each in listed.node.items if type(each) is tree.Call):
        url = origins.text(module, argument(entry, 0, "path"))
        if last_name(entry) == "Route":
            handler = origins.handler(module, argument(entry, 1, "endpoint"))
            methods = origins.value(module, keyword_argument(entry, "methods"))
            route = Route("", url, module, entry, handler)
            if handler and type(handler.node) is tree.Class:
                table.add_view(owner, route)
            else:
                table.add(owner, route, map(str, methods) if type(methods) is tuple else ["get"])
        elif last_name(entry) == "Mount" and not table.is_mounted(entry):
            table.mount((module, entry), owner, entry, url)
            _read_listed_routes(table, module, entry)


def _add(
    table: RouteTable,
    module: Module,
    call: tree.Call,
    url: Node | None,
    handler: Definition | None,
    view: Node | None = None,
) -> None:
    text = table.origins.text(module, url)
    if url is None or text[:1] not in ("", "/", UNKNOWN_PART):
        return  # Such as `@mock.patch("a.b")`.
    router = table.router(module, call.func.value) if type(call.func) is tree.Attribute else None
    guards = (*option_guards(module, call), *table.origins.wrappers(module, view))
    route = Route("", text, module, call, handler, guards=guards)
    verb = last_name(call).removeprefix("add_")
    listed = table.origins.value(module, keyword_argument(call, "methods"))
    if handler and type(handler.node) is tree.Class:
        table.add_view(router, route)
    elif verb in (*HTTP_METHODS, WEBSOCKET.lower()):
        table.add(router, route, [verb], _DECORATORS)
    else:
        table.add(
            router, route, map(str, listed) if isinstance(listed, tuple) else ["get"], _DECORATORS
        )
