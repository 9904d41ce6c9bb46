"""What a name, an attribute or a key reads."""

from __future__ import annotations

import builtins
import sys
from typing import TYPE_CHECKING

from codeoptix_core.analysis.constants import UNKNOWN, fold_binary
from codeoptix_core.analysis.names import Definition, Folder, Symbol
from codeoptix_core.analysis.taint import containers, entry_points, guards
from codeoptix_core.analysis.taint.naming import origin_named
from codeoptix_core.analysis.taint.taints import (
    CREDENTIALS,
    UNTRUSTED,
    Origin,
    Taints,
    cleaned_for,
    vetted,
)
from codeoptix_core.analysis.taint.targets import Instance, Routine
from codeoptix_core.analysis.taint.values import ANY_KEY, CLEAN, Value, join, join_all, widened
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node

if TYPE_CHECKING:
    from codeoptix_core.analysis.taint.interpreter import Interpreter

_PYTHON_GLOBALS = {*dir(builtins), *sys.stdlib_module_names, "__file__"} - {"id", "type", "filter"}
# Standard modules whose names a fragment more often uses for its own variables.
_PYTHON_GLOBALS -= {"cmd", "code", "email", "token", "select", "site", "keyword", "symbol", "user"}
# One entry of these is not the whole of it.
_WHOLE_ONLY = CREDENTIALS | {Origin.ENVIRONMENT}
_MAX_NAME = 120


def unknown(frame: Interpreter, root: str, node: Node, name: str = "") -> Value:
    """Return a value of unknown origin. A name in capitals is a setting, which is trusted."""
    last = root.rpartition(".")[2]
    taints = () if last.isupper() else (frame.taint(Origin.UNKNOWN, root, node),)
    return Value(taints + named_taints(frame, last, node), name or f"?{root}")


def named_taints(frame: Interpreter, name: object, node: Node) -> Taints:
    origin = origin_named(name) if type(name) is str else None
    return (frame.taint(origin, str(name), node),) if origin else ()


def credited(frame: Interpreter, name: str, value: Value, node: Node) -> Value:
    """Mark what is stored under a credential's name as one, unless a call may have changed it."""
    if origin_named(name) not in CREDENTIALS or value.items:
        return value
    is_raw = any(taint.origin in UNTRUSTED and not taint.calls for taint in value.taints)
    if is_raw or (value.const and type(value.const) is str) or value.name.startswith("os.environ"):
        return value.with_taints(value.taints + named_taints(frame, name, node))
    return value


def free_name(frame: Interpreter, node: tree.Name) -> Value:
    """Read a name that no enclosing function binds."""
    name = node.id
    if symbol := frame.names.lookup(frame.module, name):
        return of_symbol(frame, symbol, node)
    if known := entry_points.conventional(frame, name):
        return known
    if name in frame.knowledge.globals or (frame.is_python and name in _PYTHON_GLOBALS):
        return of_library(frame, name, node)
    for starred in (each.module for each in frame.module.imports if each.name == "*"):
        if frame.knowledge.callee(f"{starred}.{name}", "").sinks:
            return of_library(frame, f"{starred}.{name}", node)
    return unknown(frame, name, node, name)


def of_symbol(frame: Interpreter, symbol: Symbol, node: Node) -> Value:
    if isinstance(symbol, str):
        return of_library(frame, symbol, node)
    if not isinstance(symbol, Definition):
        return Value(target=symbol)
    if type(symbol.node) is tree.Function:
        owner = symbol.owner if symbol.owner and type(symbol.owner.node) is tree.Class else None
        return Value(target=Routine(symbol.module, symbol.node, owner))
    if type(symbol.node) is tree.Class:
        return Value(target=frame.analysis.class_at(symbol.module).get(symbol.node, symbol))
    value = None if type(symbol.node) is tree.Assign else frame.analysis.variable(symbol)
    if value is None or (value.items == {} and value.shape):  # An empty one is there to be filled.
        return unknown(frame, symbol.name, node)
    if symbol.name.isupper() and symbol.assignments == 1:
        return credited(frame, symbol.name, value, node)
    return credited(frame, symbol.name, widened(value), node)


def of_library(frame: Interpreter, name: str, node: Node, taints: Taints = ()) -> Value:
    knowledge = frame.knowledge
    name = knowledge.aliases.get(name, name)
    if origins := knowledge.sources.matching(name):
        route = (*frame.callers, frame)[0].route
        # A route with no variable part is only ever reached by its own path.
        if name == "request.path" and route and route.path and not {*"<{:"} & {*route.path}:
            return Value(const=route.path)
        taints = vetted((frame.taint(origins[0], name, node),), frame.facts)
    return Value(taints, name if len(name) < _MAX_NAME else "?")


def _part_taints(frame: Interpreter, whole: Value, key: object) -> Taints:
    taints = tuple([t.through(key) for t in whole.taints if t.origin not in _WHOLE_ONLY])
    return vetted(taints, frame.facts) if taints and frame.facts else taints


def attribute(frame: Interpreter, whole: Value, name: str, node: Node) -> Value:
    held = containers.held(whole, name) if whole.items and whole.shape != "list" else None
    if held:
        return held
    target = whole.target
    if isinstance(target, Module | Folder | Definition):
        symbol = frame.names.member(target, name)
        if symbol:
            return of_symbol(frame, symbol, node)
    elif type(target) is Instance:
        # A handler that tidies its own `path` still got it from the request.
        is_input = whole.name != "self" and frame.knowledge.sources.matching(f"{whole.name}.{name}")
        if not is_input and (field := _field(frame, whole, name, node)):
            return field
    if name == "length":
        return CLEAN
    if name == "kwargs" and whole.name == "self" and b"django.views" in frame.module.source:
        return Value((frame.taint(Origin.REQUEST, "self.kwargs", node),))
    if name in ("request", "req") and (target or whole.name in ("self", "this")):
        return entry_points.conventional(frame, name) or CLEAN
    taints = _part_taints(frame, whole, name) if whole.taints else ()
    if name.isupper():
        taints = tuple(taint for taint in taints if taint.origin is not Origin.UNKNOWN)
    elif type(target) is Instance and not taints:
        taints = (frame.taint(Origin.UNKNOWN, f"self.{name}", node),)
    taints += named_taints(frame, name, node)
    value = of_library(frame, f"{whole.name or '?'}.{name}", node, taints)
    if taints and (kinds := frame.knowledge.sanitized_by(value.name)):
        value.taints = cleaned_for(value.taints, kinds)
    if name == "netloc":
        value.implies = guards.of_host(value)
    return value


def _field(frame: Interpreter, instance: Value, name: str, node: Node) -> Value | None:
    owner: Definition = instance.target.of
    member = frame.names.member(owner, name)
    if isinstance(member, Definition) and type(member.node) is tree.Function:
        method = of_symbol(frame, member, node)
        if method.target.is_decorated("property", "cached_property"):
            return frame.call_method(method.target, instance, node)
        return method
    if isinstance(member, Definition) and _is_declared_harmless(frame, member):
        return CLEAN
    if any(taint.origin in UNTRUSTED for taint in instance.taints):
        return None
    values = frame.analysis.field_values(owner, name)
    if member and not values:
        default = of_symbol(frame, member, node)
        # A default in a dataclass or a model says nothing of what an instance holds.
        values = [default if name.isupper() or instance.name in ("self", "this") else None]
    if not values:
        return None
    field = widened(join_all(value or unknown(frame, f"self.{name}", node) for value in values))
    if field.items == {}:
        return unknown(frame, f"self.{name}", node)
    return field.mapped(lambda taints: _outside_their_function(frame, taints, name, node))


def _outside_their_function(frame: Interpreter, taints: Taints, name: str, node: Node) -> Taints:
    stored = frame.taint(Origin.UNKNOWN, f"self.{name}", node)
    return tuple(
        stored._replace(cleaned=taint.cleaned) if taint.origin is Origin.PARAMETER else taint
        for taint in taints
    )


def _is_declared_harmless(frame: Interpreter, member: Definition) -> bool:
    body = member.owner.node.body if member.owner and type(member.owner.node) is tree.Class else []
    return any(
        type(line) is tree.Assign
        and member.node in (line, line.value)
        and (
            entry_points.is_harmless_type(frame.names, member.module, line.annotation)
            or entry_points.is_constrained(line.value, line.annotation)
        )
        for line in body
    )


def drawn_by(key: Value, chosen: Value) -> Value:
    """What a predictable number chooses is predictable too."""
    weak = tuple(taint for taint in key.taints if taint.origin is Origin.WEAK_RANDOM)
    return chosen.with_taints(chosen.taints + weak) if weak else chosen


def item(frame: Interpreter, whole: Value, key: Value, node: Node) -> Value:
    """Read `whole[key]`. A key chooses among the values, but is not one of them."""
    if whole.const is not UNKNOWN:
        return Value(const=fold_binary("[]", whole.const, key.const))
    slot = containers.key_of(key)
    if not frame.is_python and type(slot) is str:
        return attribute(frame, whole, slot, node)
    held = containers.held(whole, slot)
    if held and (not whole.taints or slot in (whole.items or ())):
        return held
    taints = _part_taints(frame, whole, slot) if whole.taints else ()
    if slot != ANY_KEY:
        taints += named_taints(frame, slot, node)
    value = of_library(
        frame, f"{whole.name or '?'}.{slot if type(slot) is str else '?'}", node, taints
    )
    return join(held, value) if held else value
