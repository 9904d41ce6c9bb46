"""What a function's parameters hold when nothing is known of its caller."""

from __future__ import annotations

import re

from codeoptix_core.analysis.taint import regexes
from codeoptix_core.analysis.taint.context import ServedRoute
from codeoptix_core.analysis.taint.frame import TaintFrame
from codeoptix_core.analysis.taint.hazards import ALL_HAZARDS, Hazard, parse_safety
from codeoptix_core.analysis.taint.library_terms import Trait
from codeoptix_core.analysis.taint.naming import origin_named
from codeoptix_core.analysis.taint.summaries import Instance
from codeoptix_core.analysis.taint.taints import Origin, Taints, sanitize
from codeoptix_core.analysis.taint.values import CLEAN, TaintValue
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.semantic.symbols import Definition, SymbolTable

_VERBS = {"get", "post", "put", "patch", "delete"}
_ROUTE_DECORATORS = {*_VERBS, "route", "api_route", "websocket"}
_REQUEST_NAMES = {"request", "req", "_req"}
_RESPONSE_NAMES = {"res", "response", "resp", "reply"}
_METHOD_VIEWS = {"tornado", "flask", "flask_restful", "flask_restx", "webapp2"}
# Decorators that hand a function to a client, with the packages in which they mean that.
_SERVED_BY = {
    "on": {"flask_socketio", "socketio"},
    "expose": {"cherrypy"},
    "whitelist": {"frappe"},
    "field": {"strawberry", "ariadne"},
    "mutation": {"strawberry"},
}
_BOUND_INPUT = {"Body", "Query", "Param", "Headers"}
_HARMLESS_TYPES = {
    *("int", "float", "bool", "number", "boolean", "Decimal", "UUID", "UUID4", "Literal"),
    *("date", "datetime", "Date", "PositiveInt", "conint"),
}
_WRAPPER_TYPES = {"Optional", "Union", "list", "List", "Sequence", "set", "Array", "Mapped"}
_ID = re.compile(r"(^|_)id$")
_NOT_QUERIES = parse_safety("xss path command code template xpath ldap regex")
_PLAIN_WORDS = ALL_HAZARDS - {Hazard.SSRF}
_CONVERTED = r"<(int|float|uuid|any\(.*?\)):{}>"


def route_of(frame: TaintFrame, function: tree.Function) -> ServedRoute | None:
    for call in function.decorators:
        if type(call) is tree.Call and last_name(call) in _ROUTE_DECORATORS:
            first = call.args[0] if call.args else None
            path = first.value if type(first) is tree.Const else None
            if last_name(call) == "route" or (type(path) is str and path[:1] in "/"):
                asks_for_html = any(last_name(k.value) == "HTMLResponse" for k in call.keywords)
                sends_html = last_name(call) == "route" or frame.imports & {"flask", "quart"}
                return ServedRoute(
                    path if type(path) is str else None, bool(asks_for_html or sends_html)
                )
    return None


def is_harmless_type(frame: TaintFrame, module: Module, annotation: tree.Node | None) -> bool:
    """Whether a type admits no text of the caller's choosing."""
    if type(annotation) is tree.Subscript:
        outer, inner = last_name(annotation.value), annotation.index
        if outer == "Annotated" and type(inner) is tree.Collection and inner.items:
            return is_harmless_type(frame, module, inner.items[0])
        return outer == "Literal" or (
            outer in _WRAPPER_TYPES and is_harmless_type(frame, module, inner)
        )
    if isinstance(annotation, tree.Binary | tree.Collection):
        members = annotation.operands if isinstance(annotation, tree.Binary) else annotation.items
        return all(is_harmless_type(frame, module, member) for member in members)
    if type(annotation) is tree.Const:
        return (
            annotation.value is None
            or Trait.UNCHECKED_TYPES not in frame.analysis.file(module).libraries.traits
        )
    if annotation is None or last_name(annotation) == "str":
        return False
    declared = _declared_class(frame.symbols, module, annotation)
    bases = frame.symbols.ancestors(declared) if declared else []
    return last_name(annotation) in _HARMLESS_TYPES or any(
        isinstance(base, str) and base.endswith("Enum") for base in bases
    )


def is_constrained(*declarations: tree.Node | None) -> bool:
    """Whether a framework holds the value to a plain pattern, as in `Query(pattern="^\\w+$")`."""
    calls = (each for each in declarations if isinstance(each, tree.Call | tree.Subscript))
    return any(
        type(node) is tree.Keyword
        and node.name in ("pattern", "regex")
        and type(node.value) is tree.Const
        and regexes.safety_if_matched(str(node.value.value)) >= _PLAIN_WORDS
        for node in walk(calls)
    )


def _declared_class(
    names: SymbolTable, module: Module, annotation: tree.Node | None
) -> Definition | None:
    if type(annotation) is tree.Binary:
        return _declared_class(names, module, annotation.operands[0])
    if type(annotation) is tree.Subscript and last_name(annotation.value) == "Optional":
        return _declared_class(names, module, annotation.index)
    symbol = annotation and names.resolve(module, annotation)
    return symbol if isinstance(symbol, Definition) and type(symbol.node) is tree.Class else None


def conventional(frame: TaintFrame, name: str) -> TaintValue | None:
    """Return the request or the response, for a parameter or a free name that is called so."""
    if name in _REQUEST_NAMES:
        # An HTTP client has requests too, whose headers and URL are the program's own.
        return TaintValue(name="request" if frame.may_serve_requests else "maybe-request")
    if name in _RESPONSE_NAMES and frame.has(Trait.RESPONSE_PARAMETER):
        return TaintValue(name="response")
    return None


def parameter_value(frame: TaintFrame, function: tree.Function, position: int) -> TaintValue:
    parameter = function.parameters[position]
    name, annotation = parameter.name, parameter.annotation
    if known := _framework_object(frame, function, position):
        return known
    origin = _origin(frame, function, position)
    if frame.file.is_minified and origin is Origin.PARAMETER:
        return TaintValue(name=f"?{name}")
    if origin is None or (frame.route and is_constrained(parameter.default, annotation)):
        return CLEAN
    taints: Taints = (frame.taint(origin, name or f"#{position}", parameter),)
    if annotation and is_harmless_type(frame, frame.module, annotation):
        # Only a framework enforces `int`, and an id usually reaches a plain function as text.
        is_a_promise = (
            frame.has(Trait.UNCHECKED_TYPES) and origin is Origin.PARAMETER and _ID.search(name)
        )
        return TaintValue(sanitize(taints, _NOT_QUERIES)) if is_a_promise else CLEAN
    if named := origin_named(name):
        taints += (frame.taint(named, name, parameter),)
    declared = _declared_class(frame.symbols, frame.module, annotation) if annotation else None
    if declared:
        return TaintValue(taints, f"?{name}", target=Instance(declared))
    library_type = annotation and frame.symbols.resolve(frame.module, annotation)
    is_library_type = isinstance(library_type, str) and "." in library_type
    return TaintValue(taints, f"{library_type}()" if is_library_type else f"?{name}")


def _framework_object(
    frame: TaintFrame, function: tree.Function, position: int
) -> TaintValue | None:
    parameter, names = function.parameters[position], [p.name for p in function.parameters[:3]]
    type_name = last_name(parameter.annotation) if parameter.annotation else ""
    takes_response = frame.has(Trait.RESPONSE_PARAMETER)
    if type_name in ("Request", "HttpRequest", "NextRequest", "WebSocket"):
        return conventional(frame, "request")
    if not takes_response and type_name not in ("", "Any"):
        return None
    if takes_response and position == 0 and _RESPONSE_NAMES.intersection(names[1:2]):
        return None if parameter.name[:1] == "e" else TaintValue(name="request")
    if names in (["event", "context"], ["environ", "start_response"]) and position == 0:
        return TaintValue(name="request" if names[0] == "event" else "wsgi-environ")
    if takes_response and parameter.name == "ctx":
        return TaintValue(name="ctx")
    is_reply = parameter.name in _RESPONSE_NAMES
    return None if is_reply and position == 0 else conventional(frame, parameter.name)


def _origin(frame: TaintFrame, function: tree.Function, position: int) -> Origin | None:
    parameter = function.parameters[position]
    if not frame.language.has_receiver_parameter:
        is_bound = (
            type(parameter.default) is tree.Call and last_name(parameter.default) in _BOUND_INPUT
        )
        return Origin.REQUEST if is_bound else Origin.PARAMETER
    if position == 0 and parameter.name in ("self", "cls"):  # A method without its class.
        return Origin.UNKNOWN
    if frame.route:
        marks = walk(filter(None, [parameter.default, parameter.annotation]))
        if any(last_name(mark) in ("Depends", "Security") for mark in marks):
            return Origin.UNKNOWN
        path = frame.route.path or ""
        if re.search(_CONVERTED.format(re.escape(parameter.name)), path):
            return None
        # Flask passes only what the path names; any other parameter comes from a decorator.
        is_injected = path and "fastapi" not in frame.imports and "{" not in path
        is_named = f"{parameter.name}>" in path or (parameter.annotation and "<" not in path)
        return Origin.UNKNOWN if is_injected and not is_named else Origin.REQUEST
    decorators = {last_name(decorator) for decorator in function.decorators}
    if decorators & {"command", "argument", "option"}:
        return Origin.COMMAND_LINE
    if decorators & {"tool", "function_tool", "tool_plain"}:
        return Origin.MODEL
    earlier = [each.name for each in function.parameters[:position]]
    is_resolver = "info" in earlier and function.name.startswith(("resolve", "mutate"))
    if is_resolver or _is_called_by_a_server(frame, decorators):
        return Origin.REQUEST
    is_method_view = earlier[:1] == ["self"] and function.name in _VERBS
    if is_method_view and (frame.imports & _METHOD_VIEWS or "request" in earlier):
        return Origin.REQUEST
    is_view = earlier[:1] == ["request"] and "django" in frame.imports and function.name[:1] != "_"
    return Origin.REQUEST if is_view and "view" in frame.module.path else Origin.PARAMETER


def _is_called_by_a_server(frame: TaintFrame, decorators: set[str]) -> bool:
    return any(frame.imports & _SERVED_BY[name] for name in decorators & _SERVED_BY.keys())
