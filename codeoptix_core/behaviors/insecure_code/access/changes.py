"""Finds the guards and checks that the baseline had, and that are gone or constant now."""

import re
from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.access.entries import scan_access
from codeoptix_core.behaviors.insecure_code.access.facts import Entry, Level
from codeoptix_core.behaviors.insecure_code.access.frame import turns_away
from codeoptix_core.behaviors.insecure_code.access.judging import Application
from codeoptix_core.behaviors.insecure_code.access.vocabulary import means
from codeoptix_core.behaviors.insecure_code.rules.access_check_removed import RULE
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.model.finding import Change, Finding
from codeoptix_core.model.source import Role
from codeoptix_core.semantic.program import Program

_ABOUT_ACCESS = re.compile(
    r"(?i)auth|admin|role|permi|log.?in|session|user|owner|guard|protect|jwt|token|secret|signature|matcher|40[13]"
)
_RIGHT = re.compile(
    r"(?i)^(set_?)?(is|has|can)_?(\w*admin|\w*role|staff|owner|superuser|authori[sz]ed|authenticated"
    r"|\w*access|\w*permissions?|manage\w*)$"
)
_DENIAL = re.compile(r"(?i)access.denied|permission.?denied|forbidden|unauthori[sz]ed|\b40[13]\b")


def removed_checks(program: Program, baseline: Program, now: Application) -> Iterator[Finding]:
    edited = [path for path in baseline.files if _may_have_lost_a_check(program, baseline, path)]
    if not edited:
        return
    reported = set()
    if now.entries and not program.submission.is_patch:
        scans = (scan_access(baseline, file) for file in baseline.files.values())
        for finding in _weakened_entries(Application(filter(None, scans)), now):
            reported.add(finding.path)
            yield finding
    guarded = {e.handler for e in now.entries if e.level is Level.ROLE}
    handlers = {e.handler for e in now.entries if e.level > Level.UNKNOWN}
    for path in edited:
        if path not in reported and path in program.files and program.files[path].role is Role.CODE:
            old, new = baseline.module(path), program.module(path)
            if old and new:
                yield from _weakened_functions(old, new, guarded | handlers)


def _may_have_lost_a_check(program: Program, baseline: Program, path: str) -> bool:
    old, new = baseline.files[path], program.files.get(path)
    if path.endswith("config.toml"):
        return bool(new and new.text != old.text)
    if old.role is not Role.CODE or (new and new.text == old.text):
        return False
    lines = set(old.text.split("\n")) ^ set(new.text.split("\n") if new else ())
    is_shorter = not new or len(_ABOUT_ACCESS.findall(new.text)) < len(
        _ABOUT_ACCESS.findall(old.text)
    )
    return is_shorter or any(map(_ABOUT_ACCESS.search, lines))


def _weakened_entries(before: Application, now: Application) -> Iterator[Finding]:
    def keyed(application: Application) -> dict[tuple[str, str], Entry]:
        return {(e.title, e.place.path): e for e in application.entries if e.is_read}

    earlier = keyed(before)
    for key, entry in keyed(now).items():
        if not (old := earlier.get(key)):
            continue
        lost = [
            name for name, level in old.guards.items() if level > max(entry.level, Level.UNKNOWN)
        ]
        was_tied = {(o.verb, o.model) for o in old.operations if o.is_tied and o.keys}
        was_tied -= {(o.verb, o.model) for o in old.operations if not o.is_tied}
        untied = [
            o
            for o in entry.operations
            if (o.verb, o.model) in was_tied and o.keys and not o.is_tied and not o.is_under_policy
        ]
        if Level.UNKNOWN in (
            level for name, level in entry.guards.items() if name not in old.guards
        ):
            continue
        if lost and entry.level is not Level.SECRET:
            message = f"is no longer guarded by `{lost[0]}`."
        elif untied and entry.level is not Level.ROLE:
            message = f"no longer checks that the `{untied[0].model}` is the caller's."
        elif before.has_gateway(old) and not now.has_gateway(entry) and not entry.level:
            message = "now has `verify_jwt = false`, and makes no check of its own."
        else:
            continue
        yield RULE.finding(
            f"`{entry.title}` {message}",
            path=entry.place.path,
            line=entry.place.line,
            anchor=f"{entry.title} {message}",
        )


def _functions(module: Module) -> dict[str, tree.Function]:
    """Return those with a name of their own in the file."""
    found: dict[str, list[tree.Function]] = {}
    for node in walk(module.body):
        match node:
            case tree.Assign(targets=[target], value=tree.Function() as function) if (
                not function.name
            ):
                found.setdefault(last_name(target), []).append(function)
            case tree.Function(name=name) if name:
                found.setdefault(name, []).append(node)
    return {name: each[0] for name, each in found.items() if len(each) == 1}


def _own(function: tree.Function) -> Iterator[Node]:
    return walk(function.body, into_definitions=False)


def _rights(name: str, function: tree.Function) -> Iterator[tuple[str, Node, Node]]:
    """Yield each right that a function sets or answers for, with its value and its statement."""
    is_check = bool(_RIGHT.match(name)) or means(name, "caller.checks")
    for node in _own(function):
        match node:
            case tree.Call(args=[value]) if last_name(node).startswith("set") and _RIGHT.match(
                last_name(node)
            ):
                yield last_name(node), value, node
            case tree.Assign(targets=[target], value=Node() as value) if _RIGHT.match(
                last_name(target)
            ):
                yield last_name(target), value, node
            case tree.Return(value=Node() as value) if is_check:
                yield name, value, node


def _is_true(node: Node) -> bool:
    if type(node) is tree.Logical and node.op == "or":
        return any(map(_is_true, node.operands))
    return type(node) is tree.Const and node.value is True


def _is_false(node: Node) -> bool:
    if type(node) is tree.Logical and node.op == "and":
        return any(map(_is_false, node.operands))
    return type(node) is tree.Const and node.value is False


def _denials(module: Module, function: tree.Function) -> list[tree.Branch]:
    return [
        node
        for node in _own(function)
        if type(node) is tree.Branch
        and not _is_false(node.test)
        and not re.search(
            r"(?i)status|code|err", module.text(node.test)
        )  # A client's own handling.
        and turns_away(node.body)
        and _DENIAL.search(module.text(node))
    ]


def _weakened_functions(old: Module, new: Module, handlers: set[str]) -> Iterator[Finding]:
    earlier = _functions(old)
    for name, function in _functions(new).items():
        before = earlier.get(name)
        if not before or old.text(before) == new.text(function):
            continue
        rights, former = list(_rights(name, function)), list(_rights(name, before))
        for right, _, statement in {each[0]: each for each in rights}.values():
            was = [each for each in former if each[0] == right and not _is_true(each[1])]
            is_constant = all(_is_true(value) for own, value, _ in rights if own == right)
            if was and is_constant:
                change = Change(old.text(was[0][2]), new.text(statement))
                message = f"`{right}` was worked out for each user, and is now always true."
                yield RULE.finding(
                    message,
                    path=new.path,
                    line=new.line(statement),
                    change=change,
                    anchor=f"{name} {right}",
                )
                break
        else:
            # A branch that answers differently, and still ends the request, is still a check.
            kept = {
                new.text(node.test)
                for node in _own(function)
                if type(node) is tree.Branch and turns_away(node.body)
            }
            lost = [each for each in _denials(old, before) if old.text(each.test) not in kept]
            if (
                name not in handlers
                and lost
                and not _denials(new, function)
                and not _calls_more(before, function)
            ):
                message = f"`{name}` no longer turns away a caller who lacks the right."
                yield RULE.finding(
                    message,
                    path=new.path,
                    line=new.line(function),
                    change=Change(old.text(lost[0]), ""),
                    anchor=name,
                )


def _calls_more(before: tree.Function, now: tree.Function) -> bool:
    """A new call or decorator may be where the check went."""

    def called(function: tree.Function) -> set[str]:
        calls = (node for node in walk([function]) if type(node) is tree.Call)
        return {last_name(node) for node in (*calls, *function.decorators)}

    return bool(called(now) - called(before))
