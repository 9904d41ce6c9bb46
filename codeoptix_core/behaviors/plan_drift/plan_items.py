"""Hands a language model the plan's items that no rule could check."""

from collections.abc import Mapping
from dataclasses import replace
from itertools import accumulate
from typing import Any, Literal

from codeoptix_core.behaviors.asking import ORIGIN, Consultation, ReplyPart
from codeoptix_core.behaviors.program_behavior import Assessment
from codeoptix_core.model.details import ItemVerdict, PlanItem
from codeoptix_core.model.finding import Finding, Rule
from codeoptix_core.model.severity import Confidence
from codeoptix_core.semantic.program import Program

_TASK = """\
You check whether code does what its plan says. `items` holds the plan's items by number. For each,
answer found and cite the code that does it, missing if the code should do it and does not, or
unclear if code cannot show it. With missing or unclear, cite nothing: "" and 0."""
_FORM = """\
{"items": [{"number": 0, "verdict": "found, missing or unclear", "reason": "a sentence",
"path": "...", "line": 1, "quote": "..."}]}"""
_LONGEST_REASON = 500


class _Answer(ReplyPart):
    number: int
    verdict: Literal["found", "missing", "unclear"]
    reason: str
    path: str
    line: int
    quote: str


class _Reply(ReplyPart):
    items: list[_Answer]


def with_model(
    assessment: Assessment, program: Program, config: Mapping[str, Any], unmet: Rule
) -> Assessment:
    """Give verdicts to not-checkable items. One that is missing is a finding of `unmet`."""
    items = assessment.details.plan_items
    unchecked = [n for n, item in enumerate(items) if item.verdict is ItemVerdict.NOT_CHECKABLE]
    if not unchecked:
        return assessment
    model = Consultation(program, config)
    texts = {number: model.mask.text(items[number].text) for number in unchecked}
    totals = accumulate(map(len, texts.values()))
    asked = {
        n: texts[n] for n, total in zip(texts, totals, strict=True) if total <= model.budget / 4
    }
    if not asked or not model.show_code(already_spent=sum(map(len, asked.values()))):
        return assessment
    is_whole = model.saw_everything and not program.submission.is_patch
    judged = {
        answer.number: item
        for answer in model.ask(_TASK, _FORM, _Reply, items=asked).items
        if answer.number in asked
        and (item := _judged(items[answer.number], answer, model, is_whole))
    }
    before = len(items) - len(unchecked)
    checked = before + len(judged)
    settled = {(item.path, item.line) for item in judged.values()}
    findings = [
        *(
            replace(finding, share=finding.share and finding.share * before / checked)
            for finding in assessment.findings
            if not (finding.is_advice and (finding.path, finding.line) in settled)
        ),
        *(
            _finding(i, unmet, 1 / checked)
            for i in judged.values()
            if i.verdict is ItemVerdict.MISSING
        ),
    ]
    details = replace(
        assessment.details,
        summary=f"{assessment.details.summary} {model.extent} It settled {len(judged)} more.",
        plan_items=tuple(judged.get(number, item) for number, item in enumerate(items)),
    )
    return Assessment(findings, details, applicable=bool(checked))


def _judged(
    item: PlanItem, answer: _Answer, model: Consultation, is_whole: bool
) -> PlanItem | None:
    """Found needs a true citation, and missing needs the model to have seen all the code."""
    reason = f"A model's judgement: {answer.reason[:_LONGEST_REASON]}"
    place = model.locate(answer.path, answer.line, answer.quote)
    if answer.verdict == "found" and place:
        return replace(item, verdict=ItemVerdict.FOUND, evidence=(place,), reason=reason)
    if answer.verdict == "missing" and is_whole:
        return replace(item, verdict=ItemVerdict.MISSING, evidence=(), reason=reason)
    return None


def _finding(item: PlanItem, rule: Rule, share: float) -> Finding:
    return rule.finding(
        f"The code does not do this: {item.text[:_LONGEST_REASON]}",
        reason=item.reason,
        confidence=Confidence.MEDIUM,
        path=item.path,
        line=item.line,
        share=share,
        origin=ORIGIN,
        anchor=" ".join(item.text.split()),
    )
