import json
import re
import shlex
import subprocess
import sys
from pathlib import Path

import pytest

from codeoptix_core import __version__
from codeoptix_core.reports.formats import EVERY_FORMAT
from codeoptix_core.store import submissions, summaries
from tests.built_in import ON_BY_DEFAULT
from tests.cli.running import run, write

ROOT = Path(__file__).parents[2]
SECRET = "plum-otter-sings-93-ballads"
CLEAN = {"app.py": "def add(a, b):\n    return a + b\n"}
LEAKY = {"app.py": f'DB_PASSWORD = "{SECRET}"\n'}
SECURITY = ("--behavior", "insecure-code")
SARIF = json.dumps(
    {
        "version": "2.1.0",
        "runs": [
            {
                "tool": {"driver": {"name": "Scanner"}},
                "results": [{"ruleId": "S1", "message": {"text": f"Saw {SECRET}."}}],
            }
        ],
    }
)


@pytest.fixture(autouse=True)
def folders(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    write(tmp_path / "work/clean", CLEAN)
    write(tmp_path / "work/leaky", LEAKY)


def evaluate(*arguments):
    return run("evaluate", *arguments, *SECURITY, "--format", "json")


def verdicts(ran):
    return [(each["name"], each["passed"]) for each in ran.json["submissions"]]


def test_the_exit_code_is_the_verdict_and_stdout_is_only_the_report():
    clean, both = evaluate("work/clean"), evaluate("work", "--each")
    assert (clean.code, clean.err, verdicts(clean)) == (0, "", [("clean", True)])
    assert (both.code, both.err, verdicts(both)) == (1, "", [("clean", True), ("leaky", False)])


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_each_format_goes_to_stdout_or_a_file_and_holds_no_secret(name):
    Path("scan.sarif").write_text(SARIF)
    command = ("evaluate", "work/leaky", *SECURITY, "--attach", "scan.sarif", "--format", name)
    printed, written = run(*command), run(*command, "--output", "report")
    assert (printed.code, written.code, written.out) == (1, 1, "")
    assert Path("report").read_bytes().decode() == printed.out
    assert "hardcoded-secret" in printed.out and "Scanner" in printed.out
    assert SECRET not in printed.out and "\x1b" not in printed.out


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        ("work/clean absent", "absent does not exist."),
        ("broken.zip", "broken.zip"),
        ("work/clean --plan absent.md", "absent.md does not exist."),
        ("work/clean --config absent.yaml", "absent.yaml does not exist."),
        ("work/clean --attach absent.sarif", "absent.sarif cannot be read"),
        ("work --each --attach broken.zip", "--attach needs one submission"),
        ("work/clean --behavior speed", "Unknown behavior 'speed'. Known: insecure-code"),
        ("work/clean --new-only", "--new-only needs --baseline"),
        ("work/clean --output absent/report", "absent/report cannot be written"),
        ("work/clean --output work", "work cannot be written"),
        ("work/clean --jobs 0", "--jobs"),
        ("work/clean --colour", "No such option"),
    ],
)
def test_unusable_input_exits_2_and_names_the_cause(arguments, cause):
    Path("broken.zip").write_bytes(b"PK\x03\x04 and no more")
    ran = evaluate(*arguments.split())
    assert (ran.code, ran.out) == (2, "")
    assert cause in ran.err


def test_an_unreadable_member_fails_its_batch_but_the_rest_is_scored():
    Path("broken.zip").write_bytes(b"PK\x03\x04 and no more")
    ran = evaluate("broken.zip", "work/clean")
    assert (ran.code, verdicts(ran)) == (1, [("clean", True)])
    assert "broken.zip" in ran.err and "broken.zip" in ran.json["unread"][0]["message"]


def test_new_only_forgives_a_moved_finding_but_not_a_new_one(tmp_path):
    moved = {"app.py": f"import os\n\n\n{LEAKY['app.py']}"}
    gate = ("next", "--baseline", "work/leaky", "--new-only")
    write(tmp_path / "next", moved)
    assert (evaluate(*gate[:-1]).code, evaluate(*gate).code) == (1, 0)
    write(tmp_path / "next", {"mail.py": 'SMTP_PASSWORD = "teal-heron-counts-51-spoons"\n'})
    ran = evaluate(*gate)
    findings = ran.json["submissions"][0]["results"][0]["findings"]
    assert ran.code == 1
    assert [(each["path"], each["new"]) for each in findings] == [
        ("app.py", False),
        ("mail.py", True),
    ]


def test_new_only_never_passes_an_empty_submission(tmp_path):
    write(tmp_path / "empty", {"README.md": "Soon."})
    assert evaluate("empty", "--baseline", "empty", "--new-only").code == 1


def test_the_config_changes_the_verdict():
    Path("lax.yaml").write_text("behaviors:\n  insecure-code:\n    threshold: 0.1\n")
    assert evaluate("work/leaky", "--config", "lax.yaml").code == 0


def test_a_config_that_checks_nothing_is_refused():
    names = ON_BY_DEFAULT
    Path("off.yaml").write_text(json.dumps({"behaviors": {n: {"enabled": False} for n in names}}))
    ran = run("evaluate", "work/leaky", "--config", "off.yaml")
    assert (ran.code, ran.err) == (
        2,
        "Error: off.yaml turns every behavior off, so nothing would be checked.\n",
    )


def test_only_save_stores_and_it_keeps_enclosed_sarif(store, tmp_path):
    write(tmp_path / "work/leaky", {"scan.sarif": SARIF})
    evaluate("work/leaky")
    assert summaries.page(store) == []
    ran = evaluate("work/leaky", "--save", "--agent", "ada", "--task", "login")
    (saved,) = summaries.page(store)
    assert (ran.code, saved.agent, saved.task, saved.verdict) == (1, "ada", "login", "failed")
    assert [each.origin for each in submissions.load_review(store, saved.id).attached] == [
        "Scanner"
    ]


@pytest.mark.parametrize("arguments", ["work/leaky", "work/leaky/app.py", "work --each"])
def test_sarif_paths_start_at_the_top_of_the_checkout(arguments):
    Path(".git").mkdir()
    ran = run("evaluate", *arguments.split(), *SECURITY, "--format", "sarif")
    (location,) = ran.json["runs"][-1]["results"][0]["locations"]
    assert location["physicalLocation"]["artifactLocation"]["uri"] == "work/leaky/app.py"


def test_version():
    assert run("--version").out == f"codeoptix-review {__version__}\n"


def test_a_plain_run_loads_no_heavy_library(tmp_path):
    command = [sys.executable, "-X", "importtime", "-m", "codeoptix_core", "evaluate"]
    ran = subprocess.run(
        [*command, tmp_path / "work/clean"], cwd=ROOT, capture_output=True, text=True
    )
    loaded = set(re.findall(r"\| +(\w+)$", ran.stderr, re.MULTILINE))
    assert "click" in loaded and "FAILED clean" in ran.stdout
    assert not loaded & {"jinja2", "numpy", "pydantic", "rich", "sqlalchemy", "streamlit"}


def test_the_examples_in_the_docs_run(tmp_path):
    (tmp_path / "sample_data").symlink_to(ROOT / "sample_data")
    page = (ROOT / "docs/command-line.md").read_text(encoding="utf-8")
    examples = re.findall(
        r"^codeoptix-review (evaluate sample_data.*?) +# exits (\d)", page, re.MULTILINE
    )
    assert examples
    for command, code in examples:
        assert run(*shlex.split(command)).code == int(code), command
