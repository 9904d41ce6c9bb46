"""The HTTP routes that a submission serves, with their prefixes resolved."""

import re

from codeoptix_core.analysis.program import Program
from codeoptix_core.analysis.routes import decorated, django, scripts
from codeoptix_core.analysis.routes.origins import Origins
from codeoptix_core.analysis.routes.route import (
    ANY_METHOD,
    UNKNOWN_PART,
    WEBSOCKET,
    Route,
    as_template,
)
from codeoptix_core.analysis.routes.table import APPLICATIONS, RouteTable
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module
from codeoptix_core.languages.walking import last_name
from codeoptix_core.model.source import Role, SourceFile

__all__ = [
    "ANY_METHOD",
    "UNKNOWN_PART",
    "WEBSOCKET",
    "Route",
    "as_template",
    "delegated_urls",
    "routes_of",
]

# Most files have no routes, and these spare them a walk.
_PYTHON_HINT = re.compile(
    r"\.(?:(?:route|api_route|websocket|get|post|put|patch|delete)\(\s*(?:path=|f?[\"'](?:/|[\"']))"
    r"|add_(?:url_rule|api_route|router?|resource|namespace|get|post)\(|include_router|register_blueprint)"
    r"|@\w+\.(?:route|get|post|put|delete)\("
)
_PYTHON_WORDS = {"urlpatterns", "ROOT_URLCONF", "Router(", "Blueprint(", "Flask(", "FastAPI("}
_PYTHON_WORDS |= {"Starlette("}
_SCRIPT_HINT = re.compile(
    r"\.(?:get|post|put|patch|delete|all|route)\(\s*[\"'`]/|\.use\("
    r"|@Controller|express|[Ff]astify|Router\(|\b(?:app|router)(?:\.(?:get|post|put|delete)\(|\[)"
)


def routes_of(program: Program) -> list[Route]:
    """Return the routes of the product code, file by file. They are worked out once."""
    return program.shared(_find_routes)


def delegated_urls(program: Program) -> list[str]:
    """Return where something of a library's is mounted, such as static files or an admin site."""
    return program.shared(_fill_table).delegated()


def _find_routes(program: Program) -> list[Route]:
    return program.shared(_fill_table).routes()


def _fill_table(program: Program) -> RouteTable:
    table = RouteTable(Origins(program.names))
    for file in program.files.values():
        if _may_have_routes(file) and (module := program.module(file.path)):
            _read_calls(table, module)
            if module.language == "python":
                decorated.read_decorators(table, module)
                django.read_patterns(table, program, module)
            else:
                scripts.read_controllers(table, module)
                scripts.read_route_file(table, module)
    return table


def _may_have_routes(file: SourceFile) -> bool:
    if file.role is not Role.CODE or not file.is_analysed:
        return False
    if file.language == "python":
        text = file.text
        return any(word in text for word in _PYTHON_WORDS) or bool(_PYTHON_HINT.search(text))
    return bool(scripts.ROUTE_FILE.search(file.path) or _SCRIPT_HINT.search(file.text))


def _read_calls(table: RouteTable, module: Module) -> None:
    is_python = module.language == "python"
    readers = (decorated.read_call, django.read_call) if is_python else (scripts.read_call,)
    for call in table.origins.calls(module):
        if last_name(call) in APPLICATIONS:
            table.applications.add(call)
            decorated.read_listed_routes(table, module, call)
        elif is_python and last_name(call) == "Api" and call.args:
            # Flask-RESTful's, which adds its resources to a blueprint or the application.
            table.mount(call, table.router(module, call.args[0]), call, "")
        elif type(call.func) is tree.Attribute:
            for read in readers:
                read(table, module, call, call.func)
        elif type(chosen := call.func) is tree.Subscript and not is_python:  # `app[method](...)`.
            method = table.origins.text(module, chosen.index)
            func = tree.Attribute(chosen.start, chosen.end, chosen.value, method.lower())
            scripts.read_call(table, module, call, func)
