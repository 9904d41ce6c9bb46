"""Every release must open the stores that earlier ones wrote, and lose nothing in them.

formats/ holds a dump for each migration. After adding one, run `python -m tests.store.test_formats`
to add its dump. A released dump is never changed.
"""

import os
import tempfile
from dataclasses import replace
from pathlib import Path

import pytest
from alembic.autogenerate import compare_metadata

from codeoptix_core.intake import Batch
from codeoptix_core.jobs import run_again, starting, worker
from codeoptix_core.jobs.work import Work
from codeoptix_core.model.account import account_for
from codeoptix_core.model.details import (
    Details,
    FileCoverage,
    ItemVerdict,
    PlanItem,
    RatedTest,
    Strength,
)
from codeoptix_core.model.evaluation import Evaluation, Problem, Result, Status
from codeoptix_core.model.finding import Change, Location, TraceStep
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import FileStatus, Omission, Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.triage import Outcome, Triage
from codeoptix_core.store import arena, jobs, open_store, settings, submissions, summaries, triage
from codeoptix_core.store.packing import pack
from codeoptix_core.store.tables import metadata
from tests.store.builders import finding, migration_context

FORMATS = Path(__file__).parent / "formats"
KEY = "0123456789abcdef" * 4  # What the dumps are encrypted with.
MANIFEST = """
id: billing-bot
name: Billing bot
framework: raw-python
entrypoint: {type: command, command: python app.py}
runtime: {type: process}
scenarios: [desk]
"""
FILES = (
    SourceFile("app.py", "café = 1\n", added_lines=frozenset({1})),
    SourceFile("a.ipynb", "x\n", Role.TEST, FileStatus.PARTIAL, "Cut short.", cells=((1, 2),)),
)
SCANNED = (FILES[0], replace(FILES[1], omission=Omission.UNREADABLE))
IDENTITY = {"agent": "billing-bot", "task": "invoices", "profile": "normal"}
SETTINGS = {"behaviors": {"insecure-code": {"threshold": 0.8}}, "only": []}
SUBMISSION = Submission(
    "bot",
    FILES,
    **IDENTITY,
    plans=(SourceFile("PLAN.md", "- [x] Add it\n", Role.PLAN),),
    requirements=("Add it.",),
    baseline=Submission("before", FILES[:1]),
    is_patch=True,
)
GRAVE = finding(
    "grave", cwe=(89,), trace=(TraceStep("app.py", 1, "source"),), change=Change("old", "new")
)
DETAILS = Details(
    "All of it.",
    (
        PlanItem(
            "PLAN.md", 1, "Add it", ItemVerdict.FOUND, (Location("app.py", 1),), "There.", True
        ),
    ),
    (RatedTest("a.ipynb", 1, "test_it", Strength.WEAK, "It is weak."),),
    (FileCoverage("app.py", 1, 2, measured=True),),
)
EVALUATION = Evaluation(
    "bot",
    SCANNED,
    (
        Result("insecure-code", Status.FAILED, 0.6, Severity.HIGH, (GRAVE,), DETAILS, 0.8),
        Result("plan-drift", Status.NOT_APPLICABLE),
    ),
    (Problem("agent.yaml", 2, "name", "warning", "It is odd."),),
    **IDENTITY,
    engine_version="0.1.0",
    settings=SETTINGS,
    account=account_for(SCANNED),
)
ATTACHED = finding("theirs", origin="Bandit")


def fill(store):
    saved = submissions.save(store, SUBMISSION, EVALUATION, [ATTACHED])
    triage.decide(store, saved, {"grave": 0}, Triage.ACCEPTED_RISK, reviewer="ana", note="Known.")
    triage.conclude(store, saved, 0, Outcome.APPROVED, reviewer="ben")
    settings.save(store, SETTINGS, seen=0)
    assert not arena.save_files(store, [SourceFile("agent.yaml", MANIFEST, Role.MANIFEST)])
    job = jobs.create(store, "bot", pack(Work, Work(Batch((SUBMISSION,)))))
    jobs.abandon(store, job, jobs.JobState.INTERRUPTED, "It was stopped.")


@pytest.fixture(params=sorted(FORMATS.glob("*.sql")), ids=lambda path: path.stem)
def old(request, restore, tmp_path, monkeypatch):
    (tmp_path / "key").write_text(KEY)
    monkeypatch.setenv("CODEOPTIX_KEY_FILE", str(tmp_path / "key"))
    return restore(request.param.read_text("utf-8"))


def test_the_current_format_has_a_dump(store):
    with store.reading() as connection:
        assert (FORMATS / f"{revision_of(connection)}.sql").exists(), __doc__


def test_an_old_store_gets_the_current_tables(old):
    with old.reading() as connection:
        assert compare_metadata(migration_context(connection), metadata) == [], __doc__


def test_an_old_store_gives_back_all_that_it_was_given(old):
    review = submissions.load_review(old, 1)
    assert (review.evaluation, review.attached) == (EVALUATION, (ATTACHED,))
    assert submissions.load_original(old, 1) == SUBMISSION
    decision = triage.current(old, 1)["grave"]
    assert (decision.state, decision.reviewer) == (Triage.ACCEPTED_RISK, "ana")
    summary = summaries.get(old, 1)
    assert (summary.outcome, summary.reviewed_verdict) == (Outcome.APPROVED, "incomplete")
    assert settings.load(old).data == SETTINGS
    assert [agent.id for agent in arena.load(old).agents] == ["billing-bot"]


def test_an_old_job_runs_again_and_knows_its_upload_for_the_stored_one(old, monkeypatch):
    monkeypatch.setattr(starting, "_spawn", worker.run)
    assert jobs.get(old, run_again(old, 1)).submission_ids == (1,)
    assert summaries.all_ids(old) == [1]


def revision_of(connection):
    return migration_context(connection).get_current_revision()


def main():
    with tempfile.TemporaryDirectory() as folder:
        Path(folder, "key").write_text(KEY)
        os.environ["CODEOPTIX_KEY_FILE"] = f"{folder}/key"
        store = open_store(f"sqlite:///{folder}/store.db")
        fill(store)
        with store.reading() as connection:
            dump = "\n".join(connection.connection.iterdump())
            (FORMATS / f"{revision_of(connection)}.sql").write_text(f"{dump}\n", "utf-8")


if __name__ == "__main__":
    main()
