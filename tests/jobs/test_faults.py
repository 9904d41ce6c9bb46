"""Real processes, killed or starved while they work."""

import os
import subprocess
import sys
import time
from datetime import timedelta
from pathlib import Path

import pytest
from sqlalchemy import event, text

from codeoptix_core.intake import Batch
from codeoptix_core.jobs import get_ready, run_again, start_scoring, starting, worker
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import jobs, submissions, summaries
from codeoptix_core.store.columns import now
from codeoptix_core.store.jobs import JobState
from tests.built_in import ON_BY_DEFAULT
from tests.engine.hazards import project

# Enough that a job is still at work when its first result is seen.
ROWS = 150


def batch(rows=ROWS, padding=""):
    return Batch(
        tuple(
            Submission(f"row {number}", (SourceFile("app.py", f"x = {number}  # {padding}\n"),))
            for number in range(rows)
        )
    )


def wait_until(condition):
    deadline = time.monotonic() + 180
    while not condition():
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.05)


def ended(store, job_id):
    wait_until(lambda: jobs.get(store, job_id).state is not JobState.RUNNING)
    return jobs.get(store, job_id)


def assert_whole(store):
    with store.reading() as connection:
        assert connection.scalar(text("PRAGMA integrity_check")) == "ok"
    for stored_id in summaries.all_ids(store):
        evaluation = submissions.load(store, stored_id)
        assert len(evaluation.files) == 1
        assert len(evaluation.results) == len(ON_BY_DEFAULT)


@pytest.fixture(autouse=True)
def patient(monkeypatch):
    """A worker on a busy machine must not be taken for dead."""
    monkeypatch.setattr(jobs, "_LONGEST_SILENCE", timedelta(minutes=10))


@pytest.fixture
def workers(monkeypatch):
    started = []
    watch = starting._watch

    def remember(store, job_id, process):
        started.append(process)
        watch(store, job_id, process)

    monkeypatch.setattr(starting, "_watch", remember)
    yield started
    for process in started:
        process.terminate()


def test_a_killed_worker_leaves_the_store_whole_and_its_job_runs_again(store, workers):
    job_id = start_scoring(store, batch())
    wait_until(lambda: summaries.all_ids(store))
    workers[0].kill()

    assert ended(store, job_id).state is JobState.INTERRUPTED
    assert_whole(store)
    again = ended(store, run_again(store, job_id))
    assert again.state is JobState.DONE
    assert summaries.all_ids(store) == list(again.submission_ids)
    assert len(again.submission_ids) == ROWS


def test_a_killed_server_interrupts_its_job(store):
    script = (
        "from tests.jobs.test_faults import *; from codeoptix_core.store import open_store;"
        "start_scoring(open_store(), batch(10_000)); time.sleep(600)"
    )
    with subprocess.Popen([sys.executable, "-c", script], cwd=Path(__file__).parents[2]) as server:
        try:
            wait_until(lambda: any(job.done for job in jobs.recent(store)))
        finally:
            server.kill()

    job = ended(store, jobs.recent(store)[0].id)
    assert job.state is JobState.INTERRUPTED
    assert 0 < job.fraction < 1
    assert_whole(store)


def test_dismissing_a_job_stops_its_worker(store, workers):
    job_id = start_scoring(store, batch(10_000))
    wait_until(lambda: summaries.all_ids(store))
    jobs.dismiss(store, job_id)

    wait_until(lambda: workers[0].poll() is not None)
    assert summaries.totals(store).submissions < 10_000


def test_a_worker_imports_nothing_from_the_current_folder(store, tmp_path, monkeypatch):
    (tmp_path / "sqlalchemy.py").write_text("raise SystemExit('An upload was run.')")
    monkeypatch.chdir(tmp_path)
    assert ended(store, start_scoring(store, batch(1))).state is JobState.DONE


@pytest.mark.parametrize("dies_waiting", [False, True])
def test_a_job_takes_the_process_that_was_got_ready(store, workers, dies_waiting):
    get_ready(store)
    spare = starting._spare[store]
    if dies_waiting:
        spare.kill()
        spare.communicate()
    assert ended(store, start_scoring(store, batch(1))).state is JobState.DONE
    assert (workers == [spare]) is not dies_waiting


def test_a_file_that_crashes_its_worker_is_all_that_the_job_loses(store, tmp_path, monkeypatch):
    (tmp_path / "plugin.py").write_text(
        "from tests.engine import hazards\nclass FiledBehavior(hazards.HazardBehavior): ..."
    )
    (tmp_path / "review.yaml").write_text("plugins: [plugin.py]")
    monkeypatch.setenv("CODEOPTIX_CONFIG", str(tmp_path / "review.yaml"))
    job = ended(store, start_scoring(store, Batch((project(bad="# crash\n"),))))
    files = submissions.load(store, *job.submission_ids).files
    assert [file.path for file in files if file.reason] == ["bad.py"]


def test_a_job_that_falls_silent_shows_as_interrupted(store, monkeypatch):
    job_id = jobs.create(store, "Lost in a power cut", b"")
    assert jobs.get(store, job_id).state is JobState.RUNNING
    monkeypatch.setattr(jobs, "now", lambda: now() + timedelta(hours=1))
    assert jobs.get(store, job_id).state is JobState.INTERRUPTED


def test_a_full_disk_interrupts_the_job_until_there_is_room(store, monkeypatch):
    room = {"pages": 90}

    def limit(connection, *_):
        connection.execute(f"PRAGMA max_page_count = {room['pages']}")

    event.listen(store.backend.engine, "checkout", limit)
    monkeypatch.setattr(starting, "_spawn", worker.run)
    monkeypatch.setattr(os, "cpu_count", lambda: 1)

    job = jobs.get(store, start_scoring(store, batch(10, padding="words " * 10_000)))
    assert job.state is JobState.INTERRUPTED
    assert "disk is full" in job.message
    assert 0 < summaries.totals(store).submissions < 10
    assert_whole(store)

    room["pages"] = 100_000
    assert jobs.get(store, run_again(store, job.id)).state is JobState.DONE
    assert summaries.totals(store).submissions == 10
