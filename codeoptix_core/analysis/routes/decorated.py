"""FastAPI, Flask, and the Python frameworks that declare routes as they do."""

from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.routes.origins import argument
from codeoptix_core.analysis.routes.route import HTTP_METHODS, UNKNOWN_PART, WEBSOCKET, Route
from codeoptix_core.analysis.routes.table import RouteTable
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name, walk

_DECORATORS = {*HTTP_METHODS, "route", "api_route", "websocket"}
_ADDERS = {"add_api_route", "add_url_rule", *(f"add_{method}" for method in HTTP_METHODS)}


def read_decorators(table: RouteTable, module: Module) -> None:
    for node in walk(module.body):
        if isinstance(node, tree.Function | tree.Class):
            for decorator in node.decorators:
                match decorator:
                    case tree.Call(func=tree.Attribute(attr=name) as func) if name in _DECORATORS:
                        url = argument(decorator, 0, "path", "rule")
                        handler = Definition(module, node.name, node)
                        _add(table, module, decorator, func, url, handler)
        elif type(node) is tree.Call and node.args:
            match node.func:  # A decorator applied by hand: `app.post("/notes")(create)`.
                case tree.Call(func=tree.Attribute(attr=name) as func) as call if (
                    name in _DECORATORS
                ):
                    view = table.origins.handler(module, node.args[0])
                    _add(table, module, call, func, argument(call, 0, "path", "rule"), view)


def read_call(table: RouteTable, module: Module, call: tree.Call, func: tree.Attribute) -> None:
    origins = table.origins
    if func.attr in _ADDERS:
        view = argument(
            call, len(call.args) - 1 if len(call.args) > 1 else None, "view_func", "endpoint"
        )
        url = argument(call, 0, "path", "rule")
        _add(table, module, call, func, url, origins.handler(module, view))
    elif func.attr == "add_route" and len(call.args) > 2:  # aiohttp's, with the method first.
        method, url, view = call.args[:3]
        route = Route("", origins.text(module, url), module, call, origins.handler(module, view))
        table.add(table.router(module, func.value), route, [origins.text(module, method)])
    elif func.attr == "add_resource":
        for url in call.args[1:]:
            _add(table, module, call, func, url, origins.handler(module, call.args[0]))
    elif func.attr in ("include_router", "register_blueprint", "add_namespace"):
        child = argument(call, 0, "router", "blueprint")
        prefix = argument(call, None, "prefix", "url_prefix", "path")
        table.mount(
            call,
            table.router(module, func.value),
            child and table.router(module, child),
            origins.text(module, prefix),
            # Flask's prefix replaces the blueprint's own, where FastAPI's adds to it.
            keeps_own_prefix=func.attr == "include_router" or prefix is None,
        )
    elif func.attr in ("mount", "add_router") and len(call.args) > 1:
        parent, inner = table.router(module, func.value), table.router(module, call.args[1])
        table.mount(call, parent, inner, origins.text(module, call.args[0]))


def read_listed_routes(table: RouteTable, module: Module, owner: tree.Call) -> None:
    """Read Starlette's `routes=[Route(...), Mount(...)]`."""
    origins = table.origins
    listed = origins.of(module, routes) if (routes := argument(owner, None, "routes")) else None
    if not isinstance(listed, Definition) or type(listed.node) is not tree.Collection:
        return
    module = listed.module
    for entry in (each for each in listed.node.items if type(each) is tree.Call):
        url = origins.text(module, argument(entry, 0, "path"))
        if last_name(entry) == "Route":
            handler = origins.handler(module, argument(entry, 1, "endpoint"))
            methods = origins.value(module, argument(entry, None, "methods"))
            route = Route("", url, module, entry, handler)
            if handler and type(handler.node) is tree.Class:
                table.add_view(owner, route)
            else:
                table.add(owner, route, map(str, methods) if type(methods) is tuple else ["get"])
        elif last_name(entry) == "Mount" and not table.is_mounted(entry):
            table.mount(entry, owner, entry, url)
            read_listed_routes(table, module, entry)


def _add(
    table: RouteTable,
    module: Module,
    call: tree.Call,
    func: tree.Attribute,
    url: Node | None,
    handler: Definition | None,
) -> None:
    text = table.origins.text(module, url)
    if url is None or text[:1] not in ("", "/", UNKNOWN_PART):
        return  # Such as `@mock.patch("a.b")`.
    router, route = table.router(module, func.value), Route("", text, module, call, handler)
    verb = func.attr.removeprefix("add_")
    listed = table.origins.value(module, argument(call, None, "methods"))
    if handler and type(handler.node) is tree.Class:
        table.add_view(router, route)
    elif verb in (*HTTP_METHODS, WEBSOCKET.lower()):
        table.add(router, route, [verb])
    else:
        table.add(router, route, map(str, listed) if isinstance(listed, tuple) else ["get"])
