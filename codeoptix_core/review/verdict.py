"""Why a submission passes or fails, in sentences."""

from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from enum import StrEnum

from codeoptix_core.model.evaluation import Evaluation, Problem, Result, Status
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.review.wording import listed, plural, score_text, severity_counts, tally

_RULES_NAMED = 3


class Weight(StrEnum):
    BLOCKS = "blocks"
    CAUTION = "caution"  # It does not fail the submission, but a reviewer should know.
    CLEAR = "clear"


WEIGHT_MARKS = {Weight.BLOCKS: "✗", Weight.CAUTION: "!", Weight.CLEAR: "✓"}


@dataclass(frozen=True, slots=True)
class Reason:
    """One sentence of plain text, which may hold users' words."""

    weight: Weight
    text: str
    behavior_name: str | None = None


def reasons(evaluation: Evaluation) -> list[Reason]:
    """Explain the verdict, with what blocks it first."""
    found = [
        *map(_result_reason, evaluation.results),
        *_problem_reasons(evaluation.problems),
        *_file_reasons(evaluation.files),
    ]
    return sorted(found, key=lambda reason: list(Weight).index(reason.weight))


def _result_reason(result: Result) -> Reason:
    caveat = result.details.caveat
    if result.blocks:
        weight = Weight.BLOCKS
    elif result.status is Status.NOT_APPLICABLE or result.counted_findings or caveat:
        weight = Weight.CAUTION
    else:
        weight = Weight.CLEAR
    text = f"{result.behavior_name} {_outcome(result)} {caveat}".rstrip()
    return Reason(weight, text, result.behavior_name)


def _outcome(result: Result) -> str:
    summary = result.details.summary
    if result.score is None:
        state = "could not run" if result.status is Status.ERROR else "was not checked"
        return f"{state}. {summary}".rstrip()
    score = score_text(result.score)
    if result.status is Status.PASSED:
        return f"passes at {score}, with {_findings_text(result)}."
    if result.score < result.threshold:
        cause = f"under its threshold of {score_text(result.threshold)}"
    else:
        cause = "in strict mode" if result.strict_mode else "by its own rule"
    if not result.counted_findings:
        return f"fails at {score}, {cause}. {summary}".rstrip()
    return f"fails at {score}, {cause}, with {_findings_text(result)}."


def _findings_text(result: Result) -> str:
    """Count the findings, and name the rules behind the worst of them."""
    findings = sorted(result.counted_findings, key=lambda finding: -finding.severity.rank)
    rules = list(dict.fromkeys(finding.rule for finding in findings))
    if len(rules) > _RULES_NAMED + 1:
        rules[_RULES_NAMED:] = [plural(len(rules) - _RULES_NAMED, "other rule")]
    counts = tally(severity_counts(findings))
    return f"{counts} ({listed(rules)})" if rules else counts


def _problem_reasons(problems: Sequence[Problem]) -> Iterator[Reason]:
    for (level, path), count in Counter((each.level, each.path) for each in problems).items():
        if level == "error":
            yield Reason(Weight.BLOCKS, f"{path} is invalid, with {plural(count, level)}.")
        else:
            yield Reason(Weight.CAUTION, f"{path} has {plural(count, level)}.")


def _file_reasons(files: Sequence[SourceFile]) -> Iterator[Reason]:
    statuses = Counter(file.status for file in files if file.role in (Role.CODE, Role.TEST))
    for status, fate in (
        (FileStatus.PARTIAL, "analysed only in part"),
        (FileStatus.SKIPPED, "skipped"),
    ):
        if count := statuses[status]:
            verb = "was" if count == 1 else "were"
            yield Reason(Weight.CAUTION, f"{plural(count, 'code file')} {verb} {fate}.")
