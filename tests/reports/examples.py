"""Reviews made by hand, so that the reports' tests depend on no rule."""

from codeoptix_core.model.account import Account, Gap, account_for
from codeoptix_core.model.details import Details, ItemVerdict, PlanItem
from codeoptix_core.model.diff import Diff
from codeoptix_core.model.evaluation import Evaluation, Problem, Result, Status
from codeoptix_core.model.finding import Change, TraceStep
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import FileStatus, Omission, SourceFile
from codeoptix_core.reports.formats import EVERY_FORMAT
from codeoptix_core.review.review import Review
from codeoptix_core.review.triage import Approval, Decision, Outcome, Triage
from tests.store.builders import finding, result

CODE = "def find(name):\n    query = 'SELECT ' + name\n    cursor.execute(query)\n"
INJECTION = finding(
    "f1",
    Severity.CRITICAL,
    line=3,
    end_line=3,
    cwe=(89,),
    reason="Anyone can rewrite the query.",
    fix="Bind the value.",
    trace=(TraceStep("app.py", 1, "request value"), TraceStep("app.py", 3, "query")),
)
ADVICE = finding(
    "f2", Severity.LOW, rule="weak-hash", confidence=Confidence.LOW, message="A hunch."
)
NO_PLAN = Result("plan-drift", Status.NOT_APPLICABLE, details=Details("There is no plan."))


def review(findings=(INJECTION, ADVICE), name="bot", files=None, problems=(), **additions):
    files = files or (SourceFile("app.py", CODE),)
    results = (result(findings), NO_PLAN)
    evaluation = Evaluation(name, files, results, problems, account=account_for(files))
    return Review(evaluation, **additions)


def saturated(text):
    """A review with `text` in every place that a submission, a tool or a reviewer can fill."""
    words = {"rule": text, "message": text, "path": text, "reason": text, "fix": text}
    own = finding("f1", **words, trace=(TraceStep(text, 1, text),))
    changed = finding("f2", **words, change=Change(text, text))
    details = Details(text, (PlanItem(text, 1, text, ItemVerdict.MISSING, reason=text),))
    evaluation = Evaluation(
        text,
        (SourceFile(text, text, status=FileStatus.PARTIAL, reason=text),),
        (result([own, changed], text), Result(f"{text}2", Status.ERROR, details=details)),
        (Problem(text, 1, text, "error", text),),
        agent=f"{text}a",
        task=f"{text}t",
        profile=f"{text}p",
        account=Account(gaps=(Gap(text, Omission.UNREADABLE, text),), excluded=(text,)),
        diff=Diff(f"{text}b", f"{text}h", ()),
    )
    triage = {"f1": Decision(Triage.FALSE_POSITIVE, text, text)}
    return Review(
        evaluation,
        (finding("f3", **words, origin=text),),
        triage,
        Approval(Outcome.APPROVED, text, text, unread=text),
    )


def render(name, *reviews, **options):
    return EVERY_FORMAT[name].render(reviews, **options)
