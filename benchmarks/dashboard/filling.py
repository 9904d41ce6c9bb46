"""A seeded store of 20 agents on 250 tasks, twice each, with 20 findings a submission."""

import random
from hashlib import sha256

from codeoptix_core.model.account import account_for
from codeoptix_core.model.evaluation import Evaluation, Result, Status
from codeoptix_core.model.finding import Finding, TraceStep
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD, counted, score_of, worst_severity
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import Store, submissions, summaries

AGENTS = 20
TASKS = 250
_FINDINGS = {"insecure-code": 8, "vacuous-tests": 8, "plan-drift": 4}
_RULES_EACH = 15
_FILES = 4
_LINES = 100


def fill(store: Store, count: int) -> None:
    """Add submissions until there are `count`, so that a store can be used again."""
    for number in range(summaries.totals(store).submissions, count):
        submissions.save(store, *_scored(number))


def _scored(number: int) -> tuple[Submission, Evaluation]:
    chance = random.Random(number)
    agent, task = f"agent-{number % AGENTS}", f"task-{number // AGENTS % TASKS}"
    code = "".join(f"value_{line} = compute({line}, {number})\n" for line in range(_LINES))
    files = tuple(SourceFile(f"{task}/module_{index}.py", code) for index in range(_FILES))
    results = tuple(
        _result(behavior, [_finding(behavior, files, chance) for _ in range(count)])
        for behavior, count in _FINDINGS.items()
    )
    name = f"{agent} {task}"
    return (
        Submission(name, files, agent, task),
        Evaluation(name, files, results, agent=agent, task=task, account=account_for(files)),
    )


def _result(behavior: str, findings: list[Finding]) -> Result:
    score = score_of(counted(findings))
    status = Status.PASSED if score >= DEFAULT_THRESHOLD else Status.FAILED
    return Result(behavior, status, score, worst_severity(counted(findings)), tuple(findings))


def _finding(behavior: str, files: tuple[SourceFile, ...], chance: random.Random) -> Finding:
    path, line = chance.choice(files).path, chance.randint(1, _LINES)
    return Finding(
        f"{behavior}-rule-{chance.randrange(_RULES_EACH)}",
        chance.choices(list(Severity), weights=(70, 24, 5, 1))[0],
        f"value_{line - 1} comes from the request and reaches compute() unchecked.",
        chance.choices(list(Confidence), weights=(1, 3, 6))[0],
        path,
        line,
        line,
        reason="A sentence on why this matters, as long as a real rule's. " * 3,
        fix="A sentence on how to fix it, as long as a real rule's. " * 2,
        trace=(TraceStep(path, 1, "request value"), TraceStep(path, line, "reaches the call")),
        fingerprint=sha256(chance.randbytes(16)).hexdigest()[:32],
    )
