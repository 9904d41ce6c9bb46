import multiprocessing
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import psutil
import pytest

from codeoptix_core.engine import Settings, analyzer, evaluate, evaluate_batch, preparing
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.source import FileStatus
from codeoptix_core.review.verdict import verdict_of
from codeoptix_core.semantic import program
from tests.cli.running import run, write
from tests.engine.hazards import SECRET, VIEW, die, file_of, project, rules_of, spin

forks = pytest.mark.skipif(sys.platform != "linux", reason="Workers must inherit the set-up.")


def in_a_thread(function, *arguments, **options):
    with ThreadPoolExecutor() as threads:
        return threads.submit(function, *arguments, **options).result()


def test_one_submission_scores_the_same_among_workers():
    large, steps = project(padding=15_000), []
    shared = evaluate(large, jobs=3, progress=lambda *step: steps.append(step))
    assert shared == evaluate(large)
    assert {"command-injection", "hardcoded-secret"} <= rules_of(shared)
    assert len(steps) > 2 and steps[-1] == (10, 10)


def test_a_batch_keeps_its_order_among_workers():
    batch, steps = [project(f"agent {n}", views=n % 5, padding=9_000) for n in range(30)], []
    shared = list(evaluate_batch(batch, jobs=2, progress=lambda *step: steps.append(step)))
    assert shared == list(evaluate_batch(batch))
    assert steps == [(done, 30) for done in range(1, 31)]


def test_fresh_interpreters_score_the_same_and_import_nothing_from_the_current_folder(
    tmp_path, monkeypatch
):
    (tmp_path / "multiprocessing.py").write_text("raise SystemExit('An upload was run.')")
    monkeypatch.chdir(tmp_path)
    monkeypatch.setenv("PYTHONSAFEPATH", "")
    assert in_a_thread(evaluate, project(), jobs=2) == evaluate(project())


def test_fresh_interpreters_run_plugins_and_registered_behaviors(hazard, tmp_path):
    plugin = tmp_path / "plugin.py"
    plugin.write_text(
        "from tests.engine import hazards\nclass FiledBehavior(hazards.HazardBehavior): ..."
    )
    settings = Settings(plugins=(str(plugin),), only=("hazard", "filed"))
    batch = [project(odd="# raise\n"), project()]
    scored = in_a_thread(list, evaluate_batch(batch, settings, jobs=2))
    assert scored == list(evaluate_batch(batch, settings))


def test_bad_settings_are_refused_before_any_worker_starts():
    with pytest.raises(InputError, match="Unknown behavior 'nope'"):
        list(evaluate_batch([project(), project()], Settings(only=("nope",)), jobs=2))


def test_a_behavior_that_raises_is_an_error_and_the_others_run(hazard):
    evaluation = evaluate(project(odd="# raise\n"))
    *others, broken = evaluation.results
    assert (broken.status, broken.details.summary) == (Status.ERROR, "odd.py: KeyError: 'lost'")
    assert [each.behavior_name for each in others if each.score is None] == ["agent-conduct"]
    assert verdict_of(evaluation) == "failed"


@forks
def test_a_crash_costs_only_its_file(hazard):
    evaluation = evaluate(project(bad=f"key = '{SECRET}'  # crash\n", worse="# crash\n"), jobs=2)
    lost = [file for file in evaluation.files if file.status is not FileStatus.COMPLETE]
    assert [(file.path, file.text) for file in lost] == [("bad.py", ""), ("worse.py", "")]
    assert "crashed" in lost[0].reason
    assert rules_of(evaluation) == rules_of(evaluate(project()))


@forks
def test_a_file_that_kills_the_parser_spares_those_that_import_it(monkeypatch):
    lower = program.lower
    monkeypatch.setattr(
        program, "lower", lambda path, *a, **k: die() if path == "db.py" else lower(path, *a, **k)
    )
    evaluation = evaluate(project(), jobs=2)
    assert [file.path for file in evaluation.files if file.reason] == ["db.py"]


@forks
def test_a_crash_spares_the_rest_of_its_batch(hazard):
    batch = [project(f"agent {n}", padding=2_000) for n in range(40)]
    expected = list(evaluate_batch(batch))
    batch[3], batch[30] = project(bad="# crash\n"), project(bad="# late crash\n")
    scored = list(evaluate_batch(batch, jobs=2))

    doomed, wounded = scored.pop(30), scored.pop(3)
    assert scored == expected[:3] + expected[4:30] + expected[31:]
    assert file_of(wounded, "bad.py").status is FileStatus.SKIPPED
    assert "command-injection" in rules_of(wounded)
    assert {result.status for result in doomed.results} == {Status.ERROR}
    assert SECRET not in "".join(file.text for file in doomed.files)


@pytest.mark.parametrize("score", [evaluate, lambda work: in_a_thread(evaluate, work)])
def test_a_slow_file_is_only_searched_for_secrets(hazard, monkeypatch, score):
    evaluate(project())  # So that no import is timed.
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_SECONDS", "2")
    evaluation = score(project(slow='API_TOKEN = "quiet-heron-88-marbles"  # spin\n'))
    slow = file_of(evaluation, "slow.py")
    assert slow.status is FileStatus.PARTIAL
    assert "2 seconds" in slow.reason and "CODEOPTIX_MAX_FILE_SECONDS" in slow.reason
    assert "API_TOKEN" in slow.text and "heron" not in slow.text
    assert "slow.py" in {finding.path for finding in evaluation.results[0].findings}
    assert "command-injection" in rules_of(evaluation)


@forks
def test_a_file_too_slow_even_as_text_is_not_shown(hazard, monkeypatch):
    evaluate(project())
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_SECONDS", "1")
    slow = file_of(evaluate(project(slow="# backtrack\n"), jobs=2), "slow.py")
    assert (slow.status, slow.text) == (FileStatus.SKIPPED, "")


@forks
def test_a_file_stuck_in_native_code_is_stopped_among_workers(hazard, monkeypatch):
    evaluate(project())
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_SECONDS", "1")
    evaluation = evaluate(project(padding=5_000, stuck="# native\n"), jobs=2)
    (lost,) = [file for file in evaluation.files if file.reason]
    assert (lost.path, lost.status) == ("stuck.py", FileStatus.SKIPPED)
    assert "CODEOPTIX_MAX_FILE_SECONDS" in lost.reason
    assert "command-injection" in rules_of(evaluation)


def test_a_file_that_is_slow_to_parse_spares_those_that_import_it(monkeypatch):
    work, lower = project(views=0, app=VIEW.format(number=1)), program.lower
    evaluate(work)
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_SECONDS", "1")
    monkeypatch.setattr(
        program, "lower", lambda path, *a, **k: spin() if path == "db.py" else lower(path, *a, **k)
    )
    assert [file.path for file in evaluate(work).files if file.reason] == ["db.py"]


@pytest.mark.parametrize("text", ["# slow fact\n", "# late spin\n"])
def test_a_slow_step_over_the_whole_is_its_behaviors_error_and_no_files(hazard, monkeypatch, text):
    evaluate(project())
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_SECONDS", "1")
    evaluation = evaluate(project(one=text, two=text))
    *others, slow = evaluation.results
    assert slow.status is Status.ERROR and "whole submission" in slow.details.summary
    assert [each.behavior_name for each in others if each.score is None] == ["agent-conduct"]
    assert not any(file.reason for file in evaluation.files)


@pytest.mark.parametrize("jobs, fault", [(1, spin), pytest.param(2, die, marks=forks)])
def test_preparing_is_no_way_round_the_limits(monkeypatch, jobs, fault):
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_SECONDS", "1")
    monkeypatch.setattr(preparing, "settled", lambda submission: fault())
    evaluation = evaluate(project(padding=5_000), jobs=jobs)
    assert {result.status for result in evaluation.results} == {Status.ERROR}
    assert SECRET not in "".join(file.text for file in evaluation.files)


def test_letting_go_of_trees_changes_no_result(monkeypatch):
    expected, trees, lower = evaluate(project()), [], program.lower
    monkeypatch.setattr(analyzer, "_MOST_SOURCE_HELD", 200)
    monkeypatch.setattr(program, "lower", lambda *a, **k: trees.append(a[0]) or lower(*a, **k))
    assert evaluate(project()) == expected
    assert trees.count("db.py") > 1


@forks
def test_workers_stop_when_their_results_are_no_longer_wanted(hazard, monkeypatch):
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_SECONDS", "3600")
    batch = [project(padding=9_000), *[project(padding=9_000, slow="# spin\n")] * 4]
    scored = evaluate_batch(batch, jobs=2)
    next(scored)
    assert multiprocessing.active_children()
    scored.close()
    assert not multiprocessing.active_children()


def test_workers_do_not_outlive_a_killed_parent():
    script = (
        "from codeoptix_core.engine import evaluate_batch; from tests.engine.hazards import *;"
        "scored = evaluate_batch([project(padding=9_000)] * 4, jobs=2);"
        "next(scored); print(flush=True); input()"
    )
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen(
        [sys.executable, "-c", script], cwd=Path(__file__).parents[2], **pipes
    ) as parent:
        parent.stdout.readline()
        assert len(psutil.Process(parent.pid).children()) >= 2
        parent.kill()
        parent.communicate(timeout=120)  # Its output ends when the last of them has.


def test_a_patch_that_only_deletes_files_is_not_empty(tmp_path):
    patch = "diff --git a/old.py b/old.py\ndeleted file mode 100644\n--- a/old.py\n+++ /dev/null\n"
    write(tmp_path, {"change.patch": patch + "@@ -1,2 +0,0 @@\n-def old():\n-    return 1\n"})
    outcome = run("evaluate", tmp_path / "change.patch")
    assert "No code provided" not in outcome.out and outcome.code == 0
