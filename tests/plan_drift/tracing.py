from textwrap import dedent

from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.intake.roles import role_of
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission


def result_for(files, plan=None, plan_path="plan.md"):
    """Without `plan`, the plans are those among the files."""
    sources = tuple(
        SourceFile(path, dedent(text), role_of(path, dedent(text))) for path, text in files.items()
    )
    plans = () if plan is None else (SourceFile(plan_path, dedent(plan), Role.PLAN),)
    submission = Submission("sample", sources, plans=plans)
    (result,) = evaluate(submission, Settings(only=("plan-drift",))).results
    return result


def items_for(files, plan=None, plan_path="plan.md"):
    result = result_for(files, plan, plan_path)
    assert result.status != "error", result.details.summary
    return result.details.plan_items


def verdict_of(task, files):
    (item,) = items_for(files, f"- [x] {task}")
    return item.verdict


def table(text):
    """Read lines of a verdict and a task."""
    return [tuple(line.split(maxsplit=1)) for line in text.strip().split("\n")]
