"""An example of a behavior in Python: it resolves the names that a file calls."""

import re
from collections.abc import Iterator, Mapping

from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import dotted_name, last_name, walk
from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Example, Finding, Rule
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

_BLOCKING = re.compile(
    r"time\.sleep|(requests|httpx)\.(get|post|put|patch|delete|request)|urllib\.request\.urlopen"
    r"|subprocess\.(run|call|check_call|check_output)|(fs|child_process)\.\w+Sync"
)
# No user waits for such code.
_RUN_BY_HAND = re.compile(r"(^|/)(bin|scripts|migrations|management/commands)/")
_SELECT = re.compile(r"""\(\s*f?["'`]+\s*SELECT\b""", re.IGNORECASE)
_ORM_QUERY = re.compile(r"\.objects\.(get|filter)$|\.query(\.get|\.filter_by)$|\.find(ById|One)$")

QUERY_IN_LOOP = Rule(
    id="query-in-loop",
    title="A query for each item",
    severity=Severity.MEDIUM,
    reason="A thousand items make a thousand round trips to the database, where one would do.",
    fix="Fetch all the rows before the loop, with a join or with IN.",
    bad=(
        Example({"app.py": 'for id in ids:\n    db.execute("SELECT * FROM t WHERE id=?", [id])\n'}),
        Example({"app.js": "for (const id of ids) {\n  await User.findById(id);\n}\n"}),
    ),
    good=(
        Example({"app.py": 'for row in db.execute("SELECT * FROM t"):\n    show(row)\n'}),
        Example({"migrations/fill.py": "for name in names:\n    User.objects.get(name=name)\n"}),
    ),
)
BLOCKING_CALL = Rule(
    id="blocking-call",
    title="Blocking call in an async function",
    severity=Severity.MEDIUM,
    reason="While it waits, the event loop serves no other request.",
    fix="Await the call's async twin, or run it in a thread.",
    bad=(Example({"app.py": "from time import sleep\n\nasync def poll():\n    sleep(1)\n"}),),
    good=(
        Example({"app.py": "import asyncio\n\nasync def poll():\n    await asyncio.sleep(1)\n"}),
    ),
)
INDEX_LOOP = Rule(
    id="index-loop",
    title="Loop over indexes",
    severity=Severity.LOW,
    reason="Looking each item up by its index is slower, and harder to read, than taking it.",
    fix="Loop over the items, with enumerate() if the index is needed.",
    bad=(Example({"app.py": "for i in range(len(rows)):\n    show(rows[i])\n"}),),
    good=(Example({"app.py": "for row in rows:\n    show(row)\n"}),),
)


class PerformanceBehavior(ProgramBehavior[list[Finding]]):
    """Finds queries in loops, calls that block an event loop, and loops over indexes."""

    enabled_by_default = False

    def get_rules(self) -> tuple[Rule, ...]:
        return QUERY_IN_LOOP, BLOCKING_CALL, INDEX_LOOP

    def scan(self, program: Program, file: SourceFile) -> list[Finding] | None:
        is_served = file.role is Role.CODE and not _RUN_BY_HAND.search(file.path)
        module = program.module(file.path) if is_served else None
        if module is None:
            return None
        found = {
            node: rule.finding(message, path=file.path, line=module.line(node))
            for node, rule, message in _faults(program, module)
        }
        return list(found.values())  # Once each, though nested loops meet a call twice.

    def conclude(self, program: Program, scans: Mapping[str, list[Finding]]) -> Assessment:
        findings = [finding for found in scans.values() for finding in found]
        return Assessment(findings, Details(f"Files read: {len(scans)}."), applicable=bool(scans))


def _faults(program: Program, module: tree.Module) -> Iterator[tuple[tree.Node, Rule, str]]:
    for node in walk(module.body):
        if isinstance(node, tree.For):
            if _is_over_indexes(node):
                yield node, INDEX_LOOP, "The loop counts through a list's indexes."
            for call in _calls(node.body):
                if _is_query(module, call):
                    yield call, QUERY_IN_LOOP, "The database is queried on each round of a loop."
        elif isinstance(node, tree.Function) and node.is_async:
            for call in _calls(node.body):
                name = program.symbols.resolve(module, call.func)
                if isinstance(name, str) and _BLOCKING.fullmatch(name):
                    yield call, BLOCKING_CALL, f"`{name}` blocks the event loop."


def _calls(body: list[tree.Node]) -> Iterator[tree.Call]:
    return (node for node in walk(body, into_definitions=False) if isinstance(node, tree.Call))


def _is_query(module: tree.Module, call: tree.Call) -> bool:
    if last_name(call) in ("execute", "query", "prepare"):
        return bool(_SELECT.match(module.text(tree.Node(call.func.end, call.end))))
    return bool(_ORM_QUERY.search(dotted_name(call.func) or ""))


def _is_over_indexes(loop: tree.For) -> bool:
    match loop.iterable:
        case tree.Call(func=tree.Name(id="range"), args=[tree.Call(func=tree.Name(id="len"))]):
            return True
    return False
