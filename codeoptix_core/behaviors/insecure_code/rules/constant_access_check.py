"""A function that is named as a check, and lets everyone through."""

import re
from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.examples import python, script
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import last_name
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

RULE = Rule(
    id="constant-access-check",
    title="Access check that always passes",
    severity=Severity.HIGH,
    cwe=(863, 285),
    reason="The code looks guarded, but every caller passes.",
    fix="Look up the caller's rights, and refuse those who lack them.",
    bad=(
        python("def is_admin(user):", "    return True"),
        script("function requireAuth(req, res, next) {", "  next();", "}"),
    ),
    good=(python("def is_admin(user):", '    return user.role == "admin"'),),
)
_CHECK = re.compile(
    r"(?:is|has|check|require|verify|ensure)_?"
    r"(?:[aA]dmin|[aA]uth(?:orized|enticated)?|[pP]ermission|[rR]ole|[sS]ignature)\b"
)


def check_file(program: Program, file: SourceFile) -> Iterator[Finding]:
    if file.role is not Role.CODE or not _CHECK.search(file.text):
        return
    module = program.module(file.path)
    # A method is left out: the class of a signed-in user rightly says so with a constant.
    for name, definition in program.symbols.definitions(module).items() if module else ():
        node = definition.node
        if _CHECK.fullmatch(name) and type(node) is tree.Function and _always_passes(node):
            line = definition.module.line(node)
            yield RULE.finding(
                f"`{name}` lets every caller through.",
                confidence=Confidence.MEDIUM,
                path=file.path,
                line=line,
                anchor=name,
            )


def _always_passes(function: tree.Function) -> bool:
    match function.body:
        case [tree.Return(value=tree.Const(value=True)), *_]:
            return True
        case [tree.Call(args=[]) as call] | [tree.Return(value=tree.Call(args=[]) as call), *_]:
            return last_name(call) == "next"
    return False
