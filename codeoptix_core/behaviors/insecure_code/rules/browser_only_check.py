"""A right that the browser grants to itself."""

import re
from collections.abc import Iterator

from codeoptix_core.behaviors.insecure_code.examples import script
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import dotted_name, walk
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.constants import literal
from codeoptix_core.semantic.program import Program

RULE = Rule(
    id="browser-only-check",
    title="Access check made in the browser",
    severity=Severity.MEDIUM,
    cwe=(602, 807),
    reason="A visitor can edit the browser's storage, and read what is built into the page.",
    fix="Check the password or the role on the server, for each request.",
    bad=(
        script('if (localStorage.getItem("isAdmin") === "true") showAdminPanel();'),
        script("if (password === import.meta.env.VITE_ADMIN_PASSWORD) showAdminPanel();"),
    ),
    good=(script('if (localStorage.getItem("theme") === "dark") dim();'),),
)
_HINTS = ("Storage.getItem", "VITE_", "NEXT_PUBLIC_", "REACT_APP_")
_RIGHT = re.compile(r"(?i)(is_?admin|admin[_-]?(auth\w*|logged_?in|access|session))")
_PUBLIC_PASSWORD = re.compile(r"(VITE|NEXT_PUBLIC|REACT_APP)_\w*(PASSWORD|PASSCODE|PIN)")


def check_file(program: Program, file: SourceFile) -> Iterator[Finding]:
    if file.role is not Role.CODE or not any(hint in file.text for hint in _HINTS):
        return
    if not (module := program.module(file.path)):
        return
    for node in walk(module.body):
        if type(node) is not tree.Compare or {"", None} & {
            n.value for n in node.operands if type(n) is tree.Const
        }:
            continue
        for operand in node.operands:
            if type(operand) is tree.Name:
                binding = program.symbols.scopes(module).binding(operand)
                operand = (binding and binding.value) or operand
            if message := _trusted(operand):
                yield RULE.finding(
                    message, confidence=Confidence.MEDIUM, path=file.path, line=module.line(node)
                )


def _trusted(node: tree.Node) -> str:
    if type(node) is tree.Attribute and _PUBLIC_PASSWORD.fullmatch(node.attr):
        return f"`{node.attr}` is built into the page, and the password is compared there."
    is_stored = type(node) is tree.Call and (dotted_name(node.func) or "").endswith(
        "Storage.getItem"
    )
    if (
        type(node) is tree.Call
        and is_stored
        and node.args
        and _RIGHT.fullmatch(key := str(literal(node.args[0])))
    ):
        return f"`{key}` in the browser's storage decides who is an administrator."
    return ""
