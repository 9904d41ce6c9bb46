"""Calls that cannot fit the function that they name, in a language that refuses them."""

import re
from collections.abc import Iterator
from functools import cache

from codeoptix_core.behaviors.unfinished_code import rules
from codeoptix_core.behaviors.unfinished_code.places import enclosing, place
from codeoptix_core.languages import language_for, tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name
from codeoptix_core.model.finding import Finding, TraceStep
from codeoptix_core.semantic.program import Program
from codeoptix_core.semantic.symbols import Definition, Symbol

_EXPECTS_FAILURE = re.compile(r"TypeError|[rR]aises|suppress|xfail")
_Callee = tuple[Definition, list[tree.Parameter]]


def wrong_calls(program: Program, module: Module) -> Iterator[Finding]:
    if not language_for(module).checks_arguments:
        return
    callees = _Callees(program, module)
    for call in program.symbols.scopes(module).calls:
        callee = callees.of(call)
        fault = callee and _misfit(call, *callee)
        if callee and fault and _is_certain(module, call, callee[0]):
            function, name = callee[0], last_name(call)
            defined = TraceStep(
                function.module.path, function.module.line(function.node), "defined here"
            )
            yield rules.WRONG_ARGUMENTS.finding(
                f"`{name}` {fault}.", trace=(defined,), **place(module, call)
            )


class _Callees:
    """Finds a call's function, and the parameters that are left for its arguments."""

    def __init__(self, program: Program, module: Module) -> None:
        self._symbols, self._module = program.symbols, module
        self._scopes, self._language = program.symbols.scopes(module), language_for(module)
        self._known: dict[object, _Callee | None] = {}
        self._method = cache(self._find_method)

    def of(self, call: tree.Call) -> _Callee | None:
        func = call.func
        root = func.value if type(func) is tree.Attribute else func
        if type(root) is not tree.Name or (binding := self._scopes.binding(root)) is None:
            return None
        if root.id != self._language.receiver and binding.value is None:
            return None
        key = (binding, func.attr if type(func) is tree.Attribute else None)
        if key not in self._known:
            self._known[key] = self._find(func, root, binding.value)
        return self._known[key]

    def _find(self, func: Node, root: tree.Name, value: Node | None) -> _Callee | None:
        is_own = root.id == self._language.receiver
        if type(func) is tree.Attribute and (is_own or type(value) is tree.Call):
            made = value.func if type(value) is tree.Call else root
            return self._method(self._symbols.referent(self._module, made), func.attr)
        if not isinstance(value, tree.Import | tree.Function | tree.Class):
            return None
        target = self._symbols.referent(self._module, func)
        if not isinstance(target, Definition) or target.owner or target.assignments != 1:
            return None
        if target.name != last_name(func):
            return None  # An alias may be one of several that a platform chooses among.
        if type(target.node) is tree.Function:
            return None if target.node.decorators else (target, target.node.parameters)
        return self._method(target, self._language.constructor)

    def _find_method(self, owner: Symbol | None, name: str) -> _Callee | None:
        """Look up a plain line of classes. A decorator or a metaclass may change any call."""
        found = None
        for each in self._symbols.ancestors(owner) if isinstance(owner, Definition) else ():
            if not isinstance(each, Definition) or type(each.node) is not tree.Class:
                return (
                    found if isinstance(each, str) and name != self._language.constructor else None
                )
            node = each.node
            head = each.module.source[node.start : node.body[0].start if node.body else node.end]
            if "__new__" in each.members or b"metaclass" in head or each.assignments != 1:
                return None
            if not found and (member := each.members.get(name)):
                found = _bound(member)
                if not found:
                    return None
            if not found and (node.decorators or len(node.bases) > 1):
                return None
        return found


def _bound(member: Definition) -> _Callee | None:
    function = member.node
    if type(function) is not tree.Function or member.assignments != 1:
        return None
    marks, parameters = [last_name(each) for each in function.decorators], function.parameters
    if marks == ["staticmethod"]:
        return member, parameters
    if marks not in ([], ["classmethod"]) or not parameters or parameters[0].kind != "positional":
        return None
    return member, parameters[1:]


def _misfit(call: tree.Call, function: Definition, parameters: list[tree.Parameter]) -> str | None:
    """Complete the sentence "`name` ...", if the arguments do not fit."""
    named = [each.name for each in call.keywords]
    if None in named or any(type(each) is tree.Unary and each.op == "*" for each in call.args):
        return None
    kinds = {each.kind for each in parameters}
    positional = [each.name for each in parameters if each.kind == "positional"]
    if len(call.args) > len(positional) and "*" not in kinds:
        return f"is given {len(call.args)} by position, and takes at most {len(positional)}"
    filled = positional[: len(call.args)]
    plain = {each.name: each for each in parameters if each.kind in ("positional", "keyword")}
    for name in named:
        if name not in plain and "**" not in kinds:
            return f"has no parameter `{name}`"
        # Past a `/`, the same name may go to `**options`.
        if name in filled and not re.search(r",\s*/\s*,", function.module.text(function.node)):
            return f"is given `{name}` twice"
    for name, parameter in plain.items():
        if parameter.default is None and name not in filled and name not in named:
            return f"needs `{name}`, which this call does not give"
    return None


def _is_certain(module: Module, call: tree.Call, function: Definition) -> bool:
    """A failure may be expected, and a function may be replaced before it is called."""
    if function.module.error_line:
        return False
    replaced = re.compile(rf"""\.{re.escape(last_name(call))}( = |["'])|["']{function.name}["']""")
    if any(replaced.search(each.source.decode()) for each in (module, function.module)):
        return False
    for outer in enclosing(module, call):
        guards: list[Node | None] = []
        match outer:
            case tree.Try():
                guards = [handler.caught for handler in outer.handlers]
            case tree.With():
                guards = [*outer.items]
            case tree.Call():
                guards = [outer.func]
            case tree.Function():
                guards = [*outer.decorators]
        if any(each and _EXPECTS_FAILURE.search(module.text(each)) for each in guards):
            return False
    return True
