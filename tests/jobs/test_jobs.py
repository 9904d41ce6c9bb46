"""What jobs do. They run here in the test's own process; test_faults.py has the real ones."""

import json
from dataclasses import replace

import pytest

from codeoptix_core import __version__, engine
from codeoptix_core.intake import Batch, Unread, read_uploads
from codeoptix_core.jobs import run_again, start_rescoring, start_samples, start_scoring, starting
from codeoptix_core.jobs.worker import run
from codeoptix_core.review.verdict import verdict_of
from codeoptix_core.store import NotFound, arena, jobs, settings, submissions, summaries
from codeoptix_core.store.jobs import JobState
from tests.dashboard.app import open_page, words
from tests.store.builders import scored

PASSWORD = "n0t-a-real-Passw0rd"
LEAKY = read_uploads([("bot/db.py", f'DB_PASSWORD = "{PASSWORD}"\n'.encode())])


@pytest.fixture(autouse=True)
def in_process(monkeypatch):
    monkeypatch.setattr(starting, "_spawn", run)


def test_an_upload_is_scored_and_stored_with_what_scored_it(store):
    job = jobs.get(store, start_scoring(store, LEAKY))

    assert (job.label, job.state) == ("bot", JobState.DONE)
    stored = submissions.load(store, *job.submission_ids)
    assert stored == engine.evaluate(*LEAKY.submissions)
    assert (verdict_of(stored), stored.engine_version) == ("failed", __version__)
    assert PASSWORD not in stored.files[0].text
    with pytest.raises(NotFound):
        jobs.work_of(store, job.id)


def test_what_could_not_be_read_is_reported_with_the_rest(store):
    batch = replace(LEAKY, unread=(Unread("row 2", "Row 2 is not JSON."),))
    job = jobs.get(store, start_scoring(store, batch))
    assert (job.message, len(job.submission_ids)) == ("Row 2 is not JSON.", 1)


def test_another_tools_log_in_the_upload_is_attached(store):
    result = {"ruleId": "B101", "message": {"text": "Use of assert."}}
    bandit = {"tool": {"driver": {"name": "Bandit"}}, "results": [result]}
    log = json.dumps({"version": "2.1.0", "runs": [bandit]}).encode()
    batch = read_uploads([("app.py", b"assert 1"), ("bandit.sarif", log), ("bad.sarif", b"{")])

    job = jobs.get(store, start_scoring(store, batch))
    [attached] = submissions.load_review(store, *job.submission_ids).attached
    assert (attached.origin, attached.rule) == ("Bandit", "B101")
    assert "bad.sarif" in job.message


def test_loading_the_samples_twice_stores_them_once(store):
    first, second = (jobs.get(store, start_samples(store)) for _ in range(2))
    assert first.submission_ids == second.submission_ids
    listed = summaries.page(store)
    assert len(listed) == len(first.submission_ids) >= 5
    assert {summary.verdict for summary in listed} == {"passed", "failed"}
    assert first.message == ""
    assert arena.load(store).matches


@pytest.mark.parametrize("everything", [False, True])
def test_scoring_again_uses_the_original_text_and_the_new_settings(store, everything):
    [saved] = jobs.get(store, start_scoring(store, LEAKY)).submission_ids
    before = submissions.load(store, saved).results[0]
    submissions.rename(store, saved, "renamed")
    lenient = engine.Settings(
        {"insecure-code": {"threshold": 0.1}, "vacuous-tests": {"enabled": False}}
    )
    settings.save(store, lenient.to_data(), seen=0)

    start_rescoring(store, None if everything else [saved])

    after = submissions.load(store, saved)
    assert (after.name, verdict_of(after), after.settings) == (
        "renamed",
        "passed",
        lenient.to_data(),
    )
    assert after.results[0].findings == before.findings != ()


def test_scoring_again_passes_over_a_deleted_submission(store):
    [saved] = jobs.get(store, start_scoring(store, LEAKY)).submission_ids
    assert jobs.get(store, start_rescoring(store, [saved + 1, saved])).submission_ids == (saved,)


def test_a_job_that_failed_says_why_and_can_be_run_again(store, tmp_path, monkeypatch):
    monkeypatch.setenv("CODEOPTIX_CONFIG", str(tmp_path / "review.yaml"))
    failed = jobs.get(store, start_scoring(store, LEAKY))
    assert failed.state is JobState.FAILED
    assert "review.yaml" in failed.message

    (tmp_path / "review.yaml").write_text("behaviors: {}")
    again = run_again(store, failed.id)
    assert [(job.id, job.state) for job in jobs.recent(store)] == [(again, JobState.DONE)]


def test_a_fault_of_our_own_repeats_no_text_of_the_upload(store, monkeypatch, capsys):
    def fail(*_, **__):
        raise KeyError(PASSWORD)

    monkeypatch.setattr(engine, "evaluate_batch", fail)
    job = jobs.get(store, start_scoring(store, LEAKY))
    assert job.state is JobState.FAILED
    assert "KeyError" in job.message
    assert PASSWORD not in job.message + capsys.readouterr().err


def test_an_upload_with_no_submission_is_done_at_once(store):
    job = jobs.get(store, start_scoring(store, Batch()))
    assert (job.state, job.submission_ids) == (JobState.DONE, ())


def test_a_stopped_batch_says_how_much_it_stored_and_resumes_with_the_rest(store, monkeypatch):
    [one] = LEAKY.submissions
    asked = []

    def stop_at_the_third(batch, *_, **__):
        for submission in batch:
            asked.append(submission.name)
            if len(asked) == 3:
                jobs.stop(store, jobs.recent(store)[0].id)
            yield scored(submission.name)[1]

    monkeypatch.setattr(engine, "evaluate_batch", stop_at_the_third)
    job = jobs.get(store, start_scoring(store, Batch(tuple(replace(one, name=n) for n in "abcd"))))
    assert (job.state, job.stored, job.size) == (JobState.STOPPED, 2, 4)
    assert len(summaries.all_ids(store)) == 2
    assert not jobs.report(store, job.id, 0, 0)

    page = open_page("overview")
    assert "It stored **2 of 4 submissions**" in words(page)
    assert "Resume" in [button.label for button in page.button]
    run_again(store, job.id)
    assert asked == list("abccd")
    assert list(jobs.recent(store)[0].submission_ids) == summaries.all_ids(store) == [1, 2, 3, 4]
