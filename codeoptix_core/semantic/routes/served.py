"""Deno's `serve(handler)`, which is also how a Supabase function is written."""

import re

from codeoptix_core.languages.tree import Module
from codeoptix_core.languages.walking import dotted_name
from codeoptix_core.semantic.routes.route import ANY_METHOD, Route
from codeoptix_core.semantic.routes.table import RouteTable

FUNCTIONS_URL = "/functions/v1/"
_FUNCTION = re.compile(r"(?:^|/)functions/([^/]+)/index\.\w+$")


def read(table: RouteTable, module: Module) -> None:
    if b"serve(" not in module.source:
        return
    function = _FUNCTION.search(module.path)
    for call in table.origins.calls(module):
        callee = dotted_name(call.func)
        is_server = callee == "Deno.serve" or (callee == "serve" and function)
        if is_server and call.args and (handler := table.origins.handler(module, call.args[-1])):
            url = FUNCTIONS_URL + function[1] if function else "/"
            guards = table.origins.wrappers(module, call.args[-1])
            table.add(None, Route("", url, module, call, handler, guards=guards), [ANY_METHOD])
