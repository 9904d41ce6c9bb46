"""A report is written whole or not at all."""

import json
import os
import resource
import subprocess
import sys
from pathlib import Path

import pytest

from codeoptix_core.store import summaries
from tests.cli.running import run, write

AGENTS = Path(__file__).parents[2] / "sample_data/agents"
AGENT = AGENTS / "steady-builder"
VALIDATE = ("validate", AGENT, "--format", "json")
needs_dev_full = pytest.mark.skipif(not Path("/dev/full").exists(), reason="There is no /dev/full.")


def launch(*arguments, **options):
    command = [sys.executable, "-m", "codeoptix_core", *map(str, arguments)]
    done = subprocess.run(command, stderr=subprocess.PIPE, text=True, check=False, **options)
    return done.returncode, done.stderr


def small_disk():
    resource.setrlimit(resource.RLIMIT_FSIZE, (20, 20))


@pytest.fixture
def evaluate(tmp_path):
    return "evaluate", write(tmp_path / "bot", {"app.py": "x = 1\n"}), "--format", "json"


@needs_dev_full
@pytest.mark.parametrize("command", ["evaluate", "validate", "profiles"])
def test_a_full_disk_is_one_sentence(command):
    with Path("/dev/full").open("w") as full:
        ending = launch(command, AGENT, stdout=full)
    assert ending == (
        2,
        "Error: The report cannot be written to stdout: No space left on device.\n",
    )


def test_a_closed_stdout_and_a_reader_that_left():
    assert launch(*VALIDATE, preexec_fn=lambda: os.close(1))[0] == 2
    reading, writing = os.pipe()
    os.close(reading)
    ending = launch(*VALIDATE, stdout=writing)
    os.close(writing)
    assert ending == (2, "Error: The report cannot be written to stdout: Broken pipe.\n")


def test_stdout_that_is_cut_short_leaves_no_fragment(tmp_path):
    log = tmp_path / "log"
    log.write_text("earlier\n")
    with log.open("a") as stream:
        assert launch(*VALIDATE, stdout=stream, preexec_fn=small_disk)[0] == 2
    assert log.read_text() == "earlier\n"


@pytest.mark.parametrize("has_two_names", [False, True])
def test_a_failed_output_keeps_the_old_file(tmp_path, evaluate, has_two_names):
    old = write(tmp_path / "out", {"report": "old"}) / "report"
    if has_two_names:
        (tmp_path / "twin").hardlink_to(old)
    ending = launch(*evaluate, "--output", old, preexec_fn=small_disk)
    assert ending == (2, f"Error: {old} cannot be written: File too large.\n")
    assert [file.read_text() for file in old.parent.iterdir()] == ["old"]


@pytest.mark.parametrize("link", [Path.symlink_to, Path.hardlink_to])
def test_output_follows_a_link_and_keeps_the_mode(tmp_path, evaluate, link):
    target = write(tmp_path, {"target": "old" * 9000}) / "target"
    target.chmod(0o640)
    link(tmp_path / "link", target)
    run(*evaluate, "--output", tmp_path / "link")
    assert json.loads(target.read_text())["submissions"][0]["name"] == "bot"
    assert target.stat().st_mode & 0o777 == 0o640


def test_output_to_dev_stdout_adds_to_what_the_shell_opened(tmp_path, evaluate):
    log = write(tmp_path, {"log": "earlier\n"}) / "log"
    with log.open("a") as stream:
        launch(*evaluate, "--output", "/dev/stdout", stdout=stream)
    assert json.loads(log.read_text().removeprefix("earlier\n"))["verdict"] == "failed"


@needs_dev_full
def test_the_result_is_saved_though_the_report_is_not(evaluate, store):
    assert run(*evaluate, "--output", "/dev/full", "--save").code == 2
    assert [each.name for each in summaries.page(store)] == ["bot"]


@pytest.mark.parametrize("given", ["agents", "agents/bot"])
def test_sarif_paths_of_a_profiles_output_start_at_the_checkout(tmp_path, given):
    files = {
        "agent.yaml": (AGENTS / "triage-bot/agent.yaml").read_text(),
        "PLAN.md": "- [x] Add `export_all()`\n",
        "outputs/normal/app.py": "import os\nos.system(input())\n",
    }
    write(tmp_path / "agents/bot", files)

    def uris():
        runs = run("evaluate", tmp_path / given, "--format", "sarif").json["runs"]
        places = (result["locations"][0] for each in runs for result in each["results"])
        return {place["physicalLocation"]["artifactLocation"]["uri"] for place in places}

    assert {"outputs/normal/app.py", "PLAN.md"} <= uris() <= set(files)
    (tmp_path / ".git").mkdir()
    assert {"agents/bot/outputs/normal/app.py", "agents/bot/PLAN.md"} <= uris()
