"""Checks that search the text of the submitted code, and run none of it."""

import re
from collections import defaultdict
from posixpath import basename

from codeoptix_core.dataflow.assertions import libraries, ops
from codeoptix_core.dataflow.assertions.values import (
    COLLECTIONS,
    SymbolicValue,
    name_of,
    subterms,
)
from codeoptix_core.model.source import Role
from codeoptix_core.semantic.program import Program

_READERS = libraries.words_in("readFileSync readFile readTextFile read_text read_bytes open")
_NO_PART_OF_A_PATH = re.compile(r"\.*|r[bt]?|utf-?8|ascii|encoding", re.I)
_TEMPORARY = re.compile(r"te?mp", re.I)


def rests_on_source_text(program: Program, condition: SymbolicValue) -> bool:
    """Whether a condition is made of nothing but the code's text and the test's own values."""
    pending, seen, has_source = [condition], set(), False
    while pending:
        value = pending.pop()
        if value in seen or value.op in (ops.CONSTANT, ops.PARAMETER):
            continue
        seen.add(value)
        if value.op == ops.CALL and _reads_source(program, value):
            has_source = True
        elif value.op == ops.NAME:
            if type(value.label) is not str or value.label.partition(".")[0] not in libraries.PURE:
                return False
        elif parts := [part for part in value.parts if part.op != ops.SELF]:
            pending += parts
        elif value.op not in COLLECTIONS:
            return False
    return has_source


def _reads_source(program: Program, call: SymbolicValue) -> bool:
    name = name_of(call.parts[0])
    if name == "inspect.getsource":
        return True
    if name.rpartition(".")[2] not in _READERS:
        return False
    steps = set()
    for value in subterms([call]):
        if value.op == ops.CONSTANT and type(value.label) is str:
            steps.update(re.split(r"[/\\]", value.label))
        elif value.op in (ops.NAME, ops.OUTER, ops.UNKNOWN) and not value.parts:
            # A folder that is made for the test holds what the code wrote, whatever its name.
            is_library = value.op == ops.NAME and type(value.label) is str
            if not is_library or _TEMPORARY.search(value.label):
                return False
    steps = {step for step in steps if not _NO_PART_OF_A_PATH.fullmatch(step)}
    paths = program.shared(_code_paths_by_name)
    return any(steps.issubset(path.split("/")) for step in steps for path in paths.get(step, ()))


def _code_paths_by_name(program: Program) -> dict[str, list[str]]:
    found = defaultdict(list)
    for file in program.files.values():
        if file.role is Role.CODE:
            found[basename(file.path)].append(file.path)
    return dict(found)
