"""Express and the servers that resemble it, NestJS controllers, and Next.js route files."""

import re

from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.routes.origins import argument
from codeoptix_core.analysis.routes.route import ANY_METHOD, HTTP_METHODS, UNKNOWN_PART, Route
from codeoptix_core.analysis.routes.table import APPLICATIONS, ROUTERS, Router, RouteTable
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module
from codeoptix_core.languages.walking import last_name

ROUTE_FILE = re.compile(r"(?:^|/)(?:app(/.*)?/route|pages(/api/.*?)(?:/index)?)\.[jt]s$")
_METHODS = {method: method for method in HTTP_METHODS} | {"all": ANY_METHOD}
# `api.get("/x", options)` is as likely a client's request, so the receiver must look like a server.
_SERVER_NAME = re.compile(r"(?i)(app|router|routes|server|fastify|hono)$")
_OPTIONAL_PARAMETER = re.compile(r"/:\w+\?$")


def read_call(table: RouteTable, module: Module, call: tree.Call, func: tree.Attribute) -> None:
    if func.attr in _METHODS and call.args:
        _read_route(table, module, call, func)
    elif func.attr in ("use", "route", "register") and call.args:
        _read_mount(table, module, call, func)


def _read_route(table: RouteTable, module: Module, call: tree.Call, func: tree.Attribute) -> None:
    router = table.router(module, func.value)
    match router:
        case tree.Call(func=tree.Attribute(attr="route", value=owner), args=[url]):
            router = table.router(module, owner)
        case _ if len(call.args) > 1:
            url = call.args[0]
        case _:
            return
    if not _is_server(router, last_name(func.value)):
        return
    handler = table.origins.handler(module, call.args[-1])
    for each in url.items if type(url) is tree.Collection else [url]:
        text = table.origins.text(module, each)
        if text[:1] in ("", "/", UNKNOWN_PART) and text != UNKNOWN_PART:
            # In a chain, each call's span would otherwise begin with all the calls before it.
            own_part = tree.Opaque(func.end - len(func.attr), call.end, "route", call.args)
            for url_text in dict.fromkeys([text, _OPTIONAL_PARAMETER.sub("", text)]):
                route = Route("", url_text, module, own_part, handler)
                table.add(router, route, [_METHODS[func.attr]])


def _is_server(router: Router, name: str) -> bool:
    if type(router) is tree.Call:
        maker = last_name(router)
        return maker in APPLICATIONS | ROUTERS | {"require"} or bool(_SERVER_NAME.search(maker))
    return bool(_SERVER_NAME.search(router.name if type(router) is tree.Parameter else name))


def _read_mount(table: RouteTable, module: Module, call: tree.Call, func: tree.Attribute) -> None:
    origins, parent = table.origins, table.router(module, func.value)
    if not _is_server(parent, last_name(func.value)):
        return
    if func.attr == "register":  # A Fastify plugin is handed its own, prefixed, instance.
        plugin = origins.node_of(module, call.args[0])
        if type(plugin) is tree.Function and plugin.parameters:
            prefix = origins.text(module, argument(call, None, "prefix"))
            table.mount(plugin, parent, plugin.parameters[0], prefix)
        return
    first, *rest = call.args
    is_middleware = isinstance(origins.node_of(module, first), tree.Function | tree.Call)
    has_prefix = bool(rest) and not is_middleware
    prefix = origins.text(module, first) if has_prefix else ""
    for child in rest if has_prefix else call.args:
        table.mount(child, parent, table.router(module, child), prefix)


def read_controllers(table: RouteTable, module: Module) -> None:
    for controller in table.origins.names.definitions(module).values():
        for prefix in _decorated_urls(table, controller, "Controller"):
            for handler in controller.members.values():
                for name, method in _METHODS.items():
                    for url in _decorated_urls(table, handler, name.capitalize()):
                        route = Route("", f"{prefix}/{url}", module, handler.node, handler)
                        table.add(None, route, [method])


def _decorated_urls(table: RouteTable, definition: Definition, name: str) -> list[str]:
    node = definition.node
    decorators = node.decorators if isinstance(node, tree.Function | tree.Class) else []
    return [
        table.origins.text(definition.module, argument(decorator, 0, "path"))
        for decorator in decorators
        if type(decorator) is tree.Call and last_name(decorator) == name
    ]


def read_route_file(table: RouteTable, module: Module) -> None:
    if not (place := ROUTE_FILE.search(module.path)):
        return
    url = re.sub(r"/\([^/]*\)", "", place[1] or place[2] or "")  # `(group)` is not in the URL.
    exports = {"default": ANY_METHOD} if place[2] else {m.upper(): m for m in HTTP_METHODS}
    for name, method in exports.items():
        exported = table.origins.names.member(module, name)
        if isinstance(exported, Definition):
            handler = table.origins.handler(exported.module, exported.node)
            table.add(None, Route("", url, exported.module, exported.node, handler), [method])
