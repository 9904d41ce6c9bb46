"""Code that runs only under a parameter that no caller ever turns on."""

from codeoptix_core.behaviors.plan_drift.code.codebase import Codebase
from codeoptix_core.behaviors.plan_drift.code.index import DeclarationKind
from codeoptix_core.behaviors.plan_drift.code.regions import Region
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.model.finding import Location
from codeoptix_core.semantic.stubs import inputs_of


def unused_switch(code: Codebase, place: Location) -> str | None:
    """Return the parameter, off by default and never passed, that keeps a line from running."""
    around = (each for each in code.declarations([Region(place.path)]) if each.region.holds(place))
    if not any(each.kind is DeclarationKind.FUNCTION and each.parameters for each in around):
        return None
    module = code.program.module(place.path)
    if module is None:
        return None
    scopes = code.program.symbols.scopes(module)
    for function in scopes.definitions:
        if type(function) is not tree.Function or function.decorators:
            continue
        if not module.line(function) <= place.line <= module.end_line(function):
            continue
        for node in walk(function.body, into_definitions=False):
            match node:
                case tree.Branch(test=tree.Name() as test, body=[first, *_] as body):
                    binding = scopes.binding(test)
                    is_inside = module.line(first) <= place.line <= module.end_line(body[-1])
                    is_unchanged = binding is not None and len(binding.writes) == 1
                    if is_inside and is_unchanged and _is_never_on(code, function, test.id):
                        return test.id
    return None


def _is_never_on(code: Codebase, function: tree.Function, name: str) -> bool:
    inputs = inputs_of(function)
    position = next((n for n, each in enumerate(inputs) if each.name == name), None)
    default = None if position is None else inputs[position].default
    if position is None or type(default) is not tree.Const or default.value:
        return False
    uses = code.uses(function.name, code.product, is_exact=True)
    modules = map(code.program.module, dict.fromkeys(place.path for place in uses))
    nodes = (node for module in modules if module for node in walk(module.body))
    calls = [n for n in nodes if type(n) is tree.Call and last_name(n.func) == function.name]
    # A use that is no call passes the function on, to callers that cannot be seen.
    return 0 < len(uses) == len(calls) and not any(
        len(call.args) > position
        or any(type(each) is tree.Unary for each in call.args)
        or any(each.name in (name, None) for each in call.keywords)
        for call in calls
    )
