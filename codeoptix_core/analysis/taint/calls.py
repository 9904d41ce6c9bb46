"""Evaluates a call: shows it to the rules that watch it, and finds what it runs."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.taint import containers, invocation, library_calls, references
from codeoptix_core.analysis.taint.invocation import Arguments
from codeoptix_core.analysis.taint.naming import kinds_named
from codeoptix_core.analysis.taint.sites import CallSite
from codeoptix_core.analysis.taint.taints import cleaned_for, vetted
from codeoptix_core.analysis.taint.targets import Instance, Routine
from codeoptix_core.analysis.taint.values import BOUND, CLEAN, Value, join_all
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import last_name

if TYPE_CHECKING:
    from codeoptix_core.analysis.taint.interpreter import Interpreter

_SANITIZER_NAME = re.compile(r"(?<!un)(?:escape|saniti[sz]e)|^esc(?:html|attr)?$|slugify", re.I)
# Too many library objects have these for a submitted method of that name to be a fair guess.
_COMMON_METHODS = {
    *dir(str), *dir(list), *dir(dict), *dir(set),
    *("read", "write", "send", "close", "json", "execute", "query", "push", "map", "then", "set"),
}  # fmt: skip
_BOUND_BY_A_TAG = frozenset({"sql", "xss"})
_LISTENING_METHODS = {"addEventListener", "on"}
_MAPPING_METHODS = {"map", "flatMap"}


def decorate(frame: Interpreter, decorator: Node, function: tree.Function) -> None:
    """Show a decorator to the rules as the call that it is."""
    if type(decorator) is tree.Call:
        frame.evaluate(decorator)
    elif name := last_name(decorator):
        for check in frame.analysis.watchers.of_call(name):
            check(CallSite(frame, decorator, name, name, CLEAN, [], {}, function))


def evaluate_call(frame: Interpreter, node: tree.Call) -> Value:
    func, receiver = node.func, None
    if type(func) is tree.Attribute:
        receiver = _receiver(frame, func.value)
        written = f"{last_name(func.value)}.{func.attr}"
        callee = _method(frame, receiver, func)
    else:
        written = func.id if type(func) is tree.Name else ""
        callee = frame.evaluate(func)
    args = [frame.evaluate(arg) for arg in node.args]
    if not frame.is_python and _is_tagged_template(frame, node):
        args = [Value(cleaned_for(arg.taints, _BOUND_BY_A_TAG)) for arg in args]
    keywords = containers.by_name(callee) if callee.shape == BOUND else {}
    for keyword in node.keywords:
        keywords[keyword.name or "**"] = value = frame.evaluate(keyword.value)
        if keyword.name:
            frame.stored(f"{last_name(func)}().{keyword.name}", value, keyword)
        else:
            keywords |= containers.by_name(value)
    given = Arguments(node, receiver, args, keywords)
    known_as = frame.analysis.known_as
    if known_as and type(callee.target) is Routine and (name := known_as(callee.target)):
        callee = Value(name=name)
    if type(callee.target) is Routine:
        result = _submitted(frame, callee.target, given)
    elif type(callee.target) is Definition:
        result = invocation.construct(frame, callee.target, given)
        given.receiver = receiver
    else:
        result = _foreign(frame, callee, written, given)
    if given.receiver is not receiver and given.receiver and type(func) is tree.Attribute:
        frame.update(func.value, given.receiver)
    return result


def _is_tagged_template(frame: Interpreter, node: tree.Call) -> bool:
    """A tag such as `sql` or `html` gets the values apart from the text, to bind or escape."""
    is_plain = last_name(node) in ("raw", "dedent", "outdent", "stripIndent")
    return frame.module.source[node.end - 1 : node.end] == b"`" and not is_plain


def _receiver(frame: Interpreter, node: Node) -> Value:
    owner = frame.routine and frame.routine.owner
    if owner and last_name(node) == "super":
        parents = [each for each in frame.names.lineage(owner)[1:2] if type(each) is Definition]
        own = frame.variables.get("self" if frame.is_python else "this", CLEAN)
        return Value(target=Instance(parents[0]), items=own.items) if parents else CLEAN
    return frame.evaluate(node)


def _method(frame: Interpreter, receiver: Value, func: tree.Attribute) -> Value:
    if receiver.target or (receiver.items and func.attr in receiver.items):
        return references.attribute(frame, receiver, func.attr, func)
    name = f"{receiver.name or '?'}.{func.attr}"
    return Value((), frame.knowledge.aliases.get(name, name))


def _submitted(frame: Interpreter, routine: Routine, given: Arguments) -> Value:
    if routine.takes_self and given.receiver and type(given.receiver.target) is Definition:
        is_unbound = not routine.is_decorated("classmethod")
        given = Arguments(given.node, None, given.args[is_unbound:], given.keywords)
    result = invocation.invoke(frame, routine, given)
    name = routine.function.name
    if result.taints and _SANITIZER_NAME.search(name):
        # Its name is believed only if it really does something to the text.
        changed = [taint for taint in result.taints if taint.calls and not taint.cleaned]
        kept = tuple(taint for taint in result.taints if taint not in changed)
        return result.with_taints(kept + cleaned_for(changed, kinds_named(name)))
    return result


def _foreign(frame: Interpreter, callee: Value, written: str, given: Arguments) -> Value:
    name = callee.name or written
    if not written.endswith(name.rpartition(".")[2]) and name[:1] == "?":
        name = f"?{written}"
    known, call_checks, sink_checks = frame.analysis.callee(frame.knowledge, name, written)
    site = CallSite(
        frame, given.node, name, written, given.receiver or CLEAN, given.args, given.keywords
    )
    for check in call_checks:
        check(site)
    for sink, sink_check in sink_checks:
        for value in site.arguments(sink.arguments):
            sink_check(site, value)
    if known.is_unknown and (guessed := _guessed(site, given)):
        return guessed
    if given.receiver and (
        change := containers.mutated(given.receiver, site.method, site.args, site.keywords)
    ):
        given.receiver, result = change
        return result
    result = library_calls.result_of(site, known, callee)
    return _with_callbacks(site, result) if any(arg.target for arg in site.arguments()) else result


def _guessed(site: CallSite, given: Arguments) -> Value | None:
    """Follow input into the submitted methods of this name, when the object's class is unknown."""
    frame = site.frame
    is_candidate = given.receiver and site.method not in _COMMON_METHODS
    is_from_a_library = site.receiver.name and not site.name.startswith(("?", "self.", "this."))
    if not is_candidate or (is_from_a_library and not site.receiver.taints):
        return None
    if not any(map(invocation.is_worth_following, site.arguments())):
        return None
    methods = frame.analysis.methods_named(site.method, frame.is_python)
    arguments = Arguments(site.node, None, site.args, site.keywords)
    results = [invocation.invoke(frame, method, arguments) for method in methods]
    return join_all(results) if results else None


def _with_callbacks(site: CallSite, result: Value) -> Value:
    frame, receiver = site.frame, site.receiver
    handed = result
    if site.method == "then":
        handed = receiver
    elif (receiver.items or receiver.taints) and site.method not in _LISTENING_METHODS:
        handed = containers.contents(receiver)
    for position, value in enumerate(site.arguments()):
        routine = value.target
        if type(routine) is not Routine:
            continue
        is_written_here = site.node.start <= routine.function.start < site.node.end
        if is_written_here and routine.module is frame.module:
            is_known = receiver.shape == "list" or handed.all_taints()
            index = [CLEAN] if site.method in (*_MAPPING_METHODS, "forEach") else []
            returned = invocation.run_callback(frame, routine, [handed, *index] if is_known else [])
        else:
            # As in `submit(work, value)`, `Thread(target=work, args=(value,))` or `map(work)`.
            packed = containers.positions(site.keywords.get("args", CLEAN))
            args = packed or site.args[position + 1 :] or [handed]
            if not any(map(invocation.is_worth_following, args)) and site.method != "map":
                continue
            returned = _submitted(frame, routine, Arguments(site.node, None, args, {}))
        if site.method in _MAPPING_METHODS:
            result = containers.bag_of(returned)
        elif site.method == "then":
            result = returned
        elif site.method == "filter" and returned.implies:
            kept = vetted(handed.taints, returned.implies[True])
            result = containers.bag_of(handed.with_taints(kept))
    return result
