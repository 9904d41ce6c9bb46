"""An example of a behavior in Python: it reads each file's lines and its tree."""

from collections.abc import Iterator, Mapping
from dataclasses import replace

from codeoptix_core.behaviors.program_behavior import Assessment, ProgramBehavior
from codeoptix_core.languages import language_for, tree
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Example, Finding, Rule
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.semantic.program import Program

_LONGEST_FUNCTION = 60
_SHORTEST_TO_DOCUMENT = 15
# A finding spoils about this many lines, so the score is the share of the code that is tidy.
_LINES_SPOILT = 10

LONG_LINE = Rule(
    id="long-line",
    title="Long line",
    severity=Severity.LOW,
    reason="Its end is out of sight in a side-by-side diff, where mistakes go unseen.",
    fix="Break the line, or name a part of it.",
    bad=(Example({"app.py": f"total = {' + '.join(['price'] * 14)}\n"}),),
    good=(Example({"app.py": "total = sum(prices)\n"}),),
)
LONG_FUNCTION = Rule(
    id="long-function",
    title="Long function",
    severity=Severity.LOW,
    reason=f"Past {_LONGEST_FUNCTION} lines a function does several jobs, and is hard to test.",
    fix="Move each job to a function of its own.",
    bad=(Example({"app.js": "function run() {\n" + "  step();\n" * _LONGEST_FUNCTION + "}\n"}),),
    good=(Example({"app.js": "function run() {\n  steps.forEach(take);\n}\n"}),),
)
MISSING_DOCSTRING = Rule(
    id="missing-docstring",
    title="Undocumented function",
    severity=Severity.LOW,
    reason=f"A public function of {_SHORTEST_TO_DOCUMENT} lines cannot be taken in at a glance.",
    fix="Say in a docstring what it does.",
    bad=(Example({"app.py": "def settle():\n" + "    step()\n" * 14}),),
    good=(Example({"app.py": 'def settle():\n    """Pay each debt."""\n' + "    step()\n" * 14}),),
)
SWALLOWED_ERROR = Rule(
    id="swallowed-error",
    title="Every error ignored",
    severity=Severity.MEDIUM,
    reason="Any failure here, a typing mistake included, looks like success.",
    fix="Catch only the error that is expected, or log it.",
    bad=(
        Example({"app.py": "try:\n    save()\nexcept Exception:\n    pass\n"}),
        Example({"app.js": "try {\n  save();\n} catch (error) {}\n"}),
    ),
    good=(Example({"app.py": "try:\n    remove()\nexcept FileNotFoundError:\n    pass\n"}),),
)


class CodeStyleBehavior(ProgramBehavior[list[Finding]]):
    """Finds long lines, long or undocumented functions, and errors that are ignored."""

    enabled_by_default = False

    def get_rules(self) -> tuple[Rule, ...]:
        return LONG_LINE, LONG_FUNCTION, MISSING_DOCSTRING, SWALLOWED_ERROR

    def scan(self, program: Program, file: SourceFile) -> list[Finding] | None:
        module = program.module(file.path) if file.role is Role.CODE else None
        if module is None:
            return None
        return [*_long_lines(file, self.config.get("max_line_length", 100)), *_in_tree(module)]

    def conclude(self, program: Program, scans: Mapping[str, list[Finding]]) -> Assessment:
        if not scans:
            return Assessment(details=Details("No code could be read."), applicable=False)
        lines = sum(_line_count(program.files[path]) for path in scans)
        share = _LINES_SPOILT / max(lines, 10 * _LINES_SPOILT)
        findings = [replace(finding, share=share) for found in scans.values() for finding in found]
        return Assessment(findings, Details(f"Lines read: {lines:,}."))


def _line_count(file: SourceFile) -> int:
    return len(file.text.splitlines() if file.added_lines is None else file.added_lines)


def _long_lines(file: SourceFile, longest: int) -> Iterator[Finding]:
    for number, line in enumerate(file.text.split("\n"), 1):
        if len(line) > longest and "://" not in line:  # An address cannot be broken.
            message = f"The line has {len(line)} characters, and {longest} is the most."
            yield LONG_LINE.finding(message, path=file.path, line=number)


def _in_tree(module: tree.Module) -> Iterator[Finding]:
    comment_lines = {module.line(comment) for comment in module.comments}
    for node in walk(module.body):
        if isinstance(node, tree.Function) and node.name and node.body:
            yield from _in_function(module, node, comment_lines)
        elif isinstance(node, tree.Handler) and _ignores_everything(node):
            message = "Every error is caught here, and nothing is done about it."
            yield SWALLOWED_ERROR.finding(message, path=module.path, line=module.line(node))


def _in_function(
    module: tree.Module, function: tree.Function, comment_lines: set[int]
) -> Iterator[Finding]:
    name, first = function.name, module.line(function)
    length = module.end_line(function) - first + 1
    place = {"path": module.path, "line": first, "anchor": name}
    if length > _LONGEST_FUNCTION:
        yield LONG_FUNCTION.finding(f"`{name}` is {length} lines long.", **place)
    is_public = language_for(module).has_docstrings and not name.startswith("_")
    is_documented = not comment_lines.isdisjoint(range(first, module.line(function.body[0])))
    if is_public and length >= _SHORTEST_TO_DOCUMENT and not is_documented:
        yield MISSING_DOCSTRING.finding(f"`{name}` has no docstring.", **place)


def _ignores_everything(handler: tree.Handler) -> bool:
    is_broad = not handler.caught or last_name(handler.caught) in ("Exception", "BaseException")
    return is_broad and all(isinstance(n, tree.Jump) and n.kind == "pass" for n in handler.body)
