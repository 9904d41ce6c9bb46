"""SARIF 2.1.0, with what GitHub code scanning needs beyond the schema."""

import re
from collections.abc import Iterator, Sequence
from hashlib import sha256
from posixpath import join, normpath
from urllib.parse import quote

from codeoptix_core import __version__
from codeoptix_core.model.evaluation import Problem, Status
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import FileStatus, Role
from codeoptix_core.reports.json_report import Json, dump
from codeoptix_core.reports.outline import Outline, clipped
from codeoptix_core.reports.report import Report
from codeoptix_core.review.review import Entry, Review
from codeoptix_core.review.verdict import Verdict, charged, how_much_was_read

TOOL_NAME = "CodeOptiX Review"
_SCHEMA = (
    "https://docs.oasis-open.org/sarif/sarif/v2.1.0/errata01/os/schemas/sarif-schema-2.1.0.json"
)
_LEVELS = {
    Severity.LOW: "note",
    Severity.MEDIUM: "warning",
    Severity.HIGH: "error",
    Severity.CRITICAL: "error",
}
# Each is within the range that GitHub shows under the same word.
_SECURITY_SEVERITIES = {
    Severity.LOW: "2.0",
    Severity.MEDIUM: "5.5",
    Severity.HIGH: "8.0",
    Severity.CRITICAL: "9.5",
}
_LONGEST_DESCRIPTION = 1024


def render(report: Report) -> str:
    runs = [run for review in report.reviews for run in _runs(review, report)]
    if report.unread:
        invocation = _invocation(errors=[each.message for each in report.unread])
        runs.append(
            {"tool": {"driver": {"name": TOOL_NAME}}, "invocations": [invocation], "results": []}
        )
    if len(runs) > 1:
        # GitHub refuses two runs of one tool, unless their categories differ.
        for run, category in zip(runs, _categories(runs), strict=True):
            run["automationDetails"] = {"id": f"{category}/"}
    return dump({"$schema": _SCHEMA, "version": "2.1.0", "runs": runs})


def _categories(runs: Sequence[Json]) -> Iterator[str]:
    seen: dict[tuple[str, str], int] = {}
    for run in runs:
        name = run.get("properties", {}).get("submission", "unread")
        key = run["tool"]["driver"]["name"], name
        seen[key] = seen.get(key, 0) + 1
        yield name if seen[key] == 1 else f"{name} ({seen[key]})"


def _runs(review: Review, report: Report) -> Iterator[Json]:
    """One run for our findings, and one for each attached tool's."""
    evaluation = review.evaluation
    own = [
        entry
        for result in evaluation.results
        for entry in review.entries_of(result)
        if report.with_advice or not entry.is_advice
    ]
    own += [Entry(_as_finding(problem), True, None) for problem in evaluation.problems]
    run = _run(
        review, {"name": TOOL_NAME, "version": evaluation.engine_version or __version__}, own
    )
    run["invocations"] = [_outcome(review)]
    run["properties"] |= {
        "verdict": review.verdict,
        "passed": review.verdict is Verdict.PASSED,
        "read": how_much_was_read(evaluation.account),
        "scores": {result.behavior_name: result.score for result in evaluation.results},
    }
    if evaluation.diff:
        changed = map(charged, evaluation.results)
        run["properties"]["changeScores"] = {each.behavior_name: each.score for each in changed}
    if decisions := Outline(review, report.with_advice).decisions:
        run["properties"]["review"] = decisions
    yield run
    attached = review.attached_entries()
    for tool in dict.fromkeys(entry.finding.origin for entry in attached):
        yield _run(review, {"name": tool}, [e for e in attached if e.finding.origin == tool])


def _run(review: Review, driver: Json, entries: Sequence[Entry]) -> Json:
    # A rule is described by its worst finding, which sorts last.
    by_severity = sorted((entry.finding for entry in entries), key=lambda each: each.severity.rank)
    worst = {finding.rule: finding for finding in by_severity}
    return {
        "tool": {"driver": driver | {"rules": [_rule(worst[rule]) for rule in sorted(worst)]}},
        "results": [_result(review, entry) for entry in entries],
        "properties": {"submission": review.evaluation.name},
    }


def _rule(finding: Finding) -> Json:
    title = finding.rule.replace("-", " ").capitalize()
    reason = finding.reason or title
    properties: Json = {"precision": finding.confidence}
    if finding.cwe:
        properties |= {
            "tags": [
                "security",
                *(f"external/cwe/cwe-{number:03}" for number in sorted(set(finding.cwe))),
            ],
            "security-severity": _SECURITY_SEVERITIES[finding.severity],
        }
    return {
        "id": finding.rule,
        "shortDescription": {"text": clipped(title, _LONGEST_DESCRIPTION)},
        "fullDescription": {"text": clipped(reason, _LONGEST_DESCRIPTION)},
        "help": {"text": finding.fix or reason},
        "defaultConfiguration": {"level": _LEVELS[finding.severity]},
        "properties": properties,
    }


def _result(review: Review, entry: Entry) -> Json:
    finding = entry.finding
    label = "A model's judgement: " if finding.origin == "model" else ""
    result: Json = {
        "ruleId": finding.rule,
        "level": _LEVELS[finding.severity],
        "message": _message(label + (finding.message or finding.rule)),
        "locations": [_location(review, finding.path, finding.line, finding.end_line)],
        # GitHub reads only the first. Its upload action keeps a value that is already there.
        "partialFingerprints": {
            "primaryLocationLineHash": finding.fingerprint,
            "codeoptix/v1": finding.fingerprint,
        },
        "properties": {"severity": finding.severity, "confidence": finding.confidence},
    }
    if finding.trace:
        steps = [
            {"location": _location(review, step.path, step.line) | {"message": _message(step.note)}}
            for step in finding.trace
        ]
        result["codeFlows"] = [{"threadFlows": [{"locations": steps}]}]
    if finding.is_new is not None:
        result["baselineState"] = "new" if finding.is_new else "unchanged"
    if decision := entry.decision:
        result["properties"]["decision"] = decision.state
        if decision.state.dismisses:
            why = ": ".join(filter(None, (decision.state.label, decision.note)))
            result["suppressions"] = [
                {"kind": "external", "status": "accepted", "justification": why}
            ]
    return result


def _location(review: Review, path: str | None, line: int | None, end: int | None = None) -> Json:
    """GitHub rejects a result with no place, so that one goes to the top of the first code."""
    code = (file.path for file in review.evaluation.files if file.role is Role.CODE)
    path = path or next(code, ".")
    if path.endswith(".ipynb"):
        line = end = None  # Our lines count a notebook's code, not the JSON that holds it.
    start = line or 1
    return {
        "physicalLocation": {
            "artifactLocation": {
                "uri": quote(normpath(join(review.folder, path)), errors="replace")
            },
            "region": {"startLine": start, "endLine": max(start, end or start)},
        }
    }


def _message(text: str) -> Json:
    """In a message, square brackets make links and braces make placeholders."""
    if "](" in text:
        text = re.sub(r"[\[\]]", r"\\\g<0>", text)
    return {"text": re.sub(r"\{(\d+)\}", r"{{\1}}", text)}


def _as_finding(problem: Problem) -> Finding:
    identity = repr((problem.path, problem.field, problem.message))
    return Finding(
        rule=f"manifest-{problem.level}",
        severity=Severity.HIGH if problem.level == "error" else Severity.LOW,
        message=problem.message,
        path=problem.path,
        line=problem.line,
        fingerprint=sha256(identity.encode()).hexdigest()[:16],
    )


def _outcome(review: Review) -> Json:
    evaluation = review.evaluation
    errors = [
        f"{result.behavior_name}: {result.details.summary}"
        for result in evaluation.results
        if result.status is Status.ERROR
    ]
    if review.verdict is Verdict.INCOMPLETE:
        errors.append(f"The review is incomplete. {how_much_was_read(evaluation.account)}")
    warnings = [
        f"{file.path} ({file.status}): {file.reason}"
        for file in evaluation.files
        if file.status is not FileStatus.COMPLETE
    ]
    return _invocation(errors, warnings)


def _invocation(errors: Sequence[str], warnings: Sequence[str] = ()) -> Json:
    return {
        "executionSuccessful": not errors,
        "toolExecutionNotifications": [
            {"level": level, "message": _message(text)}
            for level, texts in (("error", errors), ("warning", warnings))
            for text in texts
        ],
    }
