"""NestJS controllers, whose class and methods each give a part of the URL in a decorator."""

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module
from codeoptix_core.languages.walking import argument, last_name
from codeoptix_core.semantic.routes.route import ANY_METHOD, HTTP_METHODS, Route
from codeoptix_core.semantic.routes.table import RouteTable
from codeoptix_core.semantic.symbols import Definition

_METHODS = {method.capitalize(): method for method in HTTP_METHODS} | {"All": ANY_METHOD}


def read(table: RouteTable, module: Module) -> None:
    for controller in table.origins.symbols.definitions(module).values():
        for prefix in _decorated_urls(table, controller, "Controller"):
            for handler in controller.members.values():
                for name, method in _METHODS.items():
                    for url in _decorated_urls(table, handler, name):
                        route = Route("", f"{prefix}/{url}", module, handler.node, handler)
                        table.add(None, route, [method], markers={"Controller", *_METHODS})


def _decorated_urls(table: RouteTable, definition: Definition, name: str) -> list[str]:
    node = definition.node
    decorators = node.decorators if isinstance(node, tree.Function | tree.Class) else []
    return [
        table.origins.text(definition.module, argument(decorator, 0, "path"))
        for decorator in decorators
        if type(decorator) is tree.Call and last_name(decorator) == name
    ]
