"""Bodies that do no work."""

import re
from bisect import bisect_left, bisect_right
from enum import StrEnum

from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import children, dotted_name, last_name, walk

_DECLARES_ONLY = {"abstractmethod", "abstractproperty", "overload"}
_DECLARES_ONLY |= {"group", "callback"}  # A command line's group only holds its commands.
_ADMISSION = re.compile(
    r"\b(TODO|FIXME)\b"
    r"|(?i:\b(placeholder|stub(bed)?|not (yet )?implemented|in a real|dummy|simulated?)\b)"
)
_INJECTED = re.compile(r"^([Cc]urrent|Depends$|Security$)|Dep$")
_LONGEST_STUB = 6  # Statements.
_PRINTS = re.compile(r"(print|(self\.|this\.)?_?(console|log|logger|logging)\.\w+)$")
_WRAPS_A_VALUE = {"jsonify", "json", "send", "status", "resolve", "JSONResponse", "JsonResponse"}
_WRAPS_A_VALUE |= {"Response", "list", "dict", "set", "Decimal", "sendStatus"}
_COMPUTES = tree.Binary | tree.Compare | tree.Comprehension | tree.Subscript | tree.Function
_UNIMPLEMENTED = re.compile(
    r"(?i)not[ _]?(yet )?implemented|unimplemented|^coming soon\W*$|\btodo\b[:!]?|^501$"
)


class Stub(StrEnum):
    """Each completes the sentence "`name` ..."."""

    EMPTY = "is empty"
    UNIMPLEMENTED = "only says that it is not implemented"
    CANNED = "only returns a fixed value"
    ECHO = "only returns its argument"
    PRINTS = "only prints or logs"
    ADMITTED = "does no work, and a comment in it says that it is unfinished"
    HOLLOW = "has no method that does anything"


def stub_of(function: tree.Function, module: Module) -> Stub | None:
    if not _DECLARES_ONLY.isdisjoint(map(last_name, function.decorators)):
        return None
    if _admits_it(function, module) and all(map(_is_idle, function.body)):
        return Stub.ADMITTED
    return _shape_of(function)


def _admits_it(function: tree.Function, module: Module) -> bool:
    first = bisect_left(module.comments, function.start, key=lambda comment: comment.start)
    last = bisect_right(module.comments, function.end, key=lambda comment: comment.start)
    return any(_ADMISSION.search(module.text(comment)) for comment in module.comments[first:last])


def _is_idle(statement: Node) -> bool:
    """Whether it at most prints, or puts what it was given into a reply."""
    if _is_filler(statement) or _prints(statement):
        return True
    match statement:
        case tree.Return(value=tree.Attribute()):
            return False
        case tree.Return() | tree.Call() | tree.Assign(targets=[tree.Name()]):
            return all(
                last_name(node) in _WRAPS_A_VALUE | {"sleep"}
                if type(node) is tree.Call
                else not isinstance(node, _COMPUTES)
                for node in walk([statement])
            )
    return False


def _shape_of(function: tree.Function) -> Stub | None:
    statements = [node for node in function.body if not _is_filler(node)]
    if len(statements) > _LONGEST_STUB:
        return None
    match statements:
        case [tree.Try(body=body, otherwise=[], final=[])]:
            statements = [node for node in body if not _is_filler(node)]
    work = [node for node in statements if not _prints(node)]
    work[:-1] = [node for node in work[:-1] if last_name(node) != "sleep"]
    if not work:
        return Stub.PRINTS if statements else Stub.EMPTY
    if (len(work) == 1 or type(work[0]) is not tree.Call) and _gives_up(work[0]):
        return Stub.UNIMPLEMENTED
    fixed: set[str] = set()
    for node in work[:-1]:
        match node:
            case tree.Assign(targets=[tree.Name(id=name)], value=Node() as value, op=None):
                if _is_fixed(value, fixed):
                    fixed.add(name)
                elif name in fixed or dotted_name(value) is None:
                    return None
            case _:
                return None
    match work[-1]:
        case tree.Return(value=Node() as value) | (tree.Call() as value) if _is_fixed(value, fixed):
            return Stub.CANNED
        case tree.Return(value=tree.Call() as made) if _is_made_up(made, function):
            return Stub.CANNED
        case tree.Return(value=tree.Name(id=name)) if name not in ("self", "cls"):
            is_plain = any(p.name == name and not _is_injected(p) for p in function.parameters)
            return Stub.ECHO if is_plain else None
    return None


def _is_injected(parameter: tree.Parameter) -> bool:
    """A handler that returns the signed-in user has had its work done by a dependency."""
    names = map(last_name, walk([parameter.annotation] if parameter.annotation else []))
    return bool(parameter.default) or any(map(_INJECTED.search, [parameter.name, *names]))


def _is_made_up(call: tree.Call, function: tree.Function) -> bool:
    """Whether it builds a record from constants, as `Receipt(id=1)` does, ignoring its input."""
    takes_input = any(each.name not in ("self", "cls") for each in function.parameters)
    is_record = last_name(call)[:1].isupper() and bool(call.keywords) and not call.args
    return takes_input and is_record and all(_is_fixed(each, set()) for each in call.keywords)


def _is_filler(node: Node) -> bool:
    return isinstance(node, tree.Jump | tree.Const) or (
        type(node) is tree.Return and not node.value
    )


def _prints(node: Node) -> bool:
    if type(node) is not tree.Call or not _PRINTS.match(dotted_name(node.func) or ""):
        return False
    return not any(type(inner) is tree.Call for inner in walk(children(node)))


def _gives_up(node: Node) -> bool:
    if not isinstance(node, tree.Raise | tree.Return | tree.Call):
        return False
    spelt = (str(p.value) if type(p) is tree.Const else last_name(p) for p in walk([node]))
    return any(
        found and (type(node) is tree.Raise or found[0].lower() != "todo")
        for found in map(_UNIMPLEMENTED.search, spelt)
    )


def _is_fixed(node: Node, fixed: set[str]) -> bool:
    match node:
        case tree.Name():
            return node.id in fixed
        case tree.Call() if last_name(node) in _WRAPS_A_VALUE:
            receiver = node.func.value if type(node.func) is tree.Attribute else None
            # `reply.json()` reads a value, where `res.json([])` sends one.
            if receiver and not node.args:
                return False
            chained = [receiver] if type(receiver) is tree.Call else []
            return all(_is_fixed(part, fixed) for part in (*chained, *node.args, *node.keywords))
        case tree.Unary(op="-", operand=tree.Const()):
            return True
        case tree.Const() | tree.Collection() | tree.Dictionary() | tree.Entry() | tree.Keyword():
            return all(_is_fixed(part, fixed) for part in children(node))
    return False
