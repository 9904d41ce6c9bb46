"""What a call of code that was not submitted gives back."""

from __future__ import annotations

import re
from typing import TYPE_CHECKING

from codeoptix_core.analysis.constants import UNKNOWN, fold_call, fold_method
from codeoptix_core.analysis.taint import containers, guards, references
from codeoptix_core.analysis.taint.effects import EFFECTS, fetched, passed_on, returned_name
from codeoptix_core.analysis.taint.knowledge import Callee
from codeoptix_core.analysis.taint.naming import kinds_named
from codeoptix_core.analysis.taint.taints import (
    Origin,
    cleaned_for,
    vetted,
)
from codeoptix_core.analysis.taint.values import Value

if TYPE_CHECKING:
    from codeoptix_core.analysis.taint.sites import CallSite

_READS_A_RECORD = re.compile(
    r"(crud|repo|repository|dao|db|store|service)\.(get|find|fetch|load|read|list|create)", re.I
)
# Their `parse_args` reads the request, not the command line.
_REQUEST_PARSERS = {"flask_restful", "flask_restx", "flask_restplus"}


def result_of(site: CallSite, known: Callee, callee: Value) -> Value:
    frame = site.frame
    if known.source:
        return _source(site, known.source)
    result = _folded(site) or EFFECTS.get(known.effect or "", passed_on)(site)
    if known.is_unknown or known.effect == "looks-up":
        _show_built_text(site)
    if known.sinks and known.effect is None:
        result = fetched(site)
    elif known.is_unknown:
        result = _unheard_of(site, result, callee)
    if known.sanitizes:
        taints = tuple(t.through(f"({site.method}") for t in result.all_taints())
        result = Value(cleaned_for(taints, known.sanitizes), result.name)
    if implied := guards.of_call(site.method, site.receiver, site.args):
        return Value(result.taints, result.name, result.const, implies=implied)
    if result.taints and frame.facts:
        return result.with_taints(vetted(result.taints, frame.facts))
    return result


def _source(site: CallSite, origin: Origin) -> Value:
    if origin is Origin.COMMAND_LINE and site.frame.imports & _REQUEST_PARSERS:
        origin = Origin.REQUEST
    taint = site.frame.taint(origin, site.name, site.node)
    key = site.args[0].const if site.args else None
    if type(key) is not str:
        return Value((taint.through(site.node.start),), returned_name(site))
    named = references.named_taints(site.frame, key, site.node)
    return Value((taint.through(key), *named), returned_name(site))


def _folded(site: CallSite) -> Value | None:
    if site.receiver.taints or any(arg.const is UNKNOWN or arg.taints for arg in site.args):
        return None
    constants = [arg.const for arg in site.args]
    if site.receiver.const is UNKNOWN:
        folded = fold_call(site.name, constants) if constants else UNKNOWN
    else:
        folded = fold_method(site.receiver.const, site.method, constants)
    if type(folded) is tuple:
        return containers.list_of([Value(const=part) for part in folded])
    return None if folded is UNKNOWN else Value(const=folded)


def _show_built_text(site: CallSite) -> None:
    for value in (*site.args, *site.keywords.values()):
        if value.text and value.taints:
            for check in site.frame.analysis.watchers.of_text:
                check(site, value)


def _unheard_of(site: CallSite, result: Value, callee: Value) -> Value:
    frame = site.frame
    if result.taints and guards.names_a_validator(site.method):
        kinds = kinds_named(site.method)
        facts = guards.of_validator(site.args, kinds)
        if re.match(r"_*(validate|ensure|assert|check|require|verify)", site.method):
            frame.learn(facts)
        return Value(cleaned_for(result.taints, kinds), result.name, implies=({}, facts))
    if result.taints and _READS_A_RECORD.search(site.written):
        return fetched(site)
    if callee.taints and not result.taints:  # The function itself is of unknown origin.
        return Value(tuple(t.through(f"({site.method}") for t in callee.taints[:1]), result.name)
    return result
