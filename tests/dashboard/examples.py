"""A stored review with one of everything that the pages show, whatever the rules find."""

from dataclasses import replace

from codeoptix_core.model.account import account_for
from codeoptix_core.model.details import (
    Details,
    FileCoverage,
    ItemVerdict,
    PlanItem,
    RatedTest,
    Strength,
)
from codeoptix_core.model.evaluation import Evaluation, Problem
from codeoptix_core.model.finding import Change, Location, TraceStep
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import submissions
from tests.store.builders import finding, result

WEB = """\
from flask import request
from db import find

def search():
    return find(request.args["name"])
"""
DB = """\
def find(name):
    query = f"SELECT * FROM users WHERE name = '{name}'"
    return connection.execute(query)
"""
TESTS = """\
def test_find():
    assert find("ann") == []

def test_search():
    assert True
"""


def save_full(store, name="helpdesk", words=""):
    """`words` are put in every text that a user can choose."""
    web, db, tests, plan, notes = (
        f"{words}{path}" for path in ("web.py", "db.py", "test_db.py", "plan.md", "notes.ipynb")
    )
    files = (
        SourceFile(web, WEB),
        SourceFile(db, DB),
        SourceFile(tests, TESTS, Role.TEST),
        SourceFile(plan, f"- [x] Add find {words}\n- [x] Add export\n", Role.PLAN),
        SourceFile(notes, "import os\nx = 1\ny = 2\nos.system(x)\n", cells=((1, 1), (3, 4))),
        SourceFile(f"{words}logo.png", "", Role.OTHER, FileStatus.SKIPPED, f"Binary. {words}"),
    )
    injection = finding(
        "sql",
        Severity.CRITICAL,
        message=f"A request value reaches a query. {words}",
        path=db,
        line=3,
        cwe=(89,),
        reason=f"A visitor can rewrite the query. {words}",
        fix=f"Bind the value. {words}",
        trace=(TraceStep(web, 5, f"request value {words}"), TraceStep(db, 2, "put in a string")),
    )
    judged = finding(
        "shell", rule=f"shell{words}", message="Runs a shell.", path=notes, line=4, origin="model"
    )
    advice = finding(
        "hint", Severity.LOW, message="Only a hint.", path=web, confidence=Confidence.LOW
    )
    tampered = finding(
        "bent",
        rule="rewritten-test",
        message="The expected value was rewritten.",
        path=tests,
        line=2,
        change=Change('assert find("ann") == ["ann"]', 'assert find("ann") == []'),
    )
    test_details = Details(
        f"1 of 2 tests can fail. {words}",
        tests=(
            RatedTest(tests, 1, "test_find", Strength.EFFECTIVE, "It checks find."),
            RatedTest(tests, 4, f"test_search{words}", Strength.VACUOUS, f"Always true. {words}"),
        ),
        coverage=(FileCoverage(db, 1, 1, False), FileCoverage(web, 0, 1, False)),
    )
    plan_details = Details(
        "Both items were checkable.",
        plan_items=(
            PlanItem(
                plan, 1, f"Add find {words}", ItemVerdict.FOUND, (Location(db, 1),), ticked=True
            ),
            PlanItem(plan, 2, "Add export", ItemVerdict.MISSING, reason=f"No export. {words}"),
        ),
    )
    results = (
        result([injection, judged, advice]),
        replace(result([tampered], "vacuous-tests"), details=test_details),
        replace(result([], "plan-drift"), details=plan_details),
    )
    problems = (Problem(f"{words}agent.yaml", 2, f"id{words}", "warning", f"Odd id. {words}"),)
    identity = {"agent": f"bot{words}", "task": f"search{words}", "profile": f"normal{words}"}
    evaluation = Evaluation(
        name, files, results, problems, engine_version="1", account=account_for(files), **identity
    )
    return submissions.save(store, Submission(name, files, **identity), evaluation)
