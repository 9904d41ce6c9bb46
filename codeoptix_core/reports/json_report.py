"""The JSON that scripts rely on. Each field is spelt out, so the model can change beneath it."""

import json
from collections.abc import Mapping
from typing import Any

from codeoptix_core.model.details import PlanItem
from codeoptix_core.model.evaluation import Problem, Result
from codeoptix_core.reports.report import Report
from codeoptix_core.review.review import Entry, Review

SCHEMA_VERSION = 1
Json = dict[str, Any]


def dump(data: Mapping[str, object]) -> str:
    # Escaping all but ASCII keeps control characters from a terminal, and the text intact.
    return json.dumps(data, indent=2) + "\n"


def render(report: Report) -> str:
    return dump(
        {
            "schema_version": SCHEMA_VERSION,
            "passed": report.passed,
            "submissions": [_submission_data(review) for review in report.reviews],
            "unread": [{"name": each.name, "message": each.message} for each in report.unread],
        }
    )


def problem_data(problem: Problem) -> Json:
    return {
        "path": problem.path,
        "line": problem.line,
        "field": problem.field,
        "level": problem.level,
        "message": problem.message,
    }


def _submission_data(review: Review) -> Json:
    evaluation = review.evaluation
    return {
        "name": evaluation.name,
        "agent": evaluation.agent,
        "task": evaluation.task,
        "profile": evaluation.profile,
        "passed": review.passed,
        "reasons": [reason.text for reason in review.reasons],
        "engine_version": evaluation.engine_version,
        "problems": [problem_data(problem) for problem in evaluation.problems],
        "files": [
            {"path": file.path, "role": file.role, "status": file.status, "reason": file.reason}
            for file in evaluation.files
        ],
        "results": [_result_data(review, result) for result in evaluation.results],
        "attached": [_finding_data(review, entry) for entry in review.attached_entries()],
    }


def _result_data(review: Review, result: Result) -> Json:
    details = result.details
    return {
        "behavior_name": result.behavior_name,
        "status": result.status,
        "score": result.score,
        "reviewed_score": review.reviewed_score(result),
        "threshold": result.threshold,
        "severity": result.severity,
        "summary": details.summary,
        "findings": [_finding_data(review, entry) for entry in review.entries_of(result)],
        "plan_items": [_plan_item_data(item) for item in details.plan_items],
        "tests": [
            {
                "path": test.path,
                "line": test.line,
                "name": test.name,
                "strength": test.strength,
                "reason": test.reason,
            }
            for test in details.tests
        ],
        "coverage": [
            {
                "path": file.path,
                "covered": file.covered,
                "total": file.total,
                "measured": file.measured,
            }
            for file in details.coverage
        ],
    }


def _finding_data(review: Review, entry: Entry) -> Json:
    finding, change, decision = entry.finding, entry.finding.change, entry.decision
    return {
        "rule": finding.rule,
        "severity": finding.severity,
        "confidence": finding.confidence,
        "cwe": finding.cwe,
        "path": finding.path,
        "line": finding.line,
        "end_line": finding.end_line,
        **review.cell_of(finding),
        "message": finding.message,
        "reason": finding.reason,
        "fix": finding.fix,
        "fingerprint": finding.fingerprint,
        "origin": finding.origin,
        "trace": [
            {"path": step.path, "line": step.line, "note": step.note} for step in finding.trace
        ],
        "change": change and {"old": change.old, "new": change.new},
        "counted": entry.counted,
        "new": entry.is_new,
        "decision": decision
        and {"state": decision.state, "note": decision.note, "reviewer": decision.reviewer},
    }


def _plan_item_data(item: PlanItem) -> Json:
    return {
        "path": item.path,
        "line": item.line,
        "text": item.text,
        "verdict": item.verdict,
        "reason": item.reason,
        "ticked": item.ticked,
        "evidence": [{"path": place.path, "line": place.line} for place in item.evidence],
    }
