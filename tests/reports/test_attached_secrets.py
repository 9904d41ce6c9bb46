"""A secret that only another tool found is hidden like one of our own."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.intake import read_paths
from codeoptix_core.jobs.work import Work
from codeoptix_core.model.masking import HIDDEN
from codeoptix_core.model.source import SourceFile
from codeoptix_core.reports.attachment import hidden_in
from codeoptix_core.store import attachments, submissions
from codeoptix_core.store.errors import KeyUnavailable
from tests.cli.running import run, write

SECRET = "gravel lantern"
CODE = f'import os\ngreeting = "{SECRET}"; os.system(input())\nprint("say {SECRET}")\n'
LINE = CODE.split("\n")[1]


def log(tool, rule, text, uri="app.py", **region):
    place = {"artifactLocation": {"uri": uri}, "region": {"startLine": 2} | region}
    result = {"ruleId": rule, "message": {"text": text}, "locations": [{"physicalLocation": place}]}
    runs = [{"tool": {"driver": {"name": tool}}, "results": [result]}]
    return json.dumps({"version": "2.1.0", "runs": runs})


BANDIT = log("Bandit", "B105", f"Possible hardcoded password: '{SECRET}'", snippet={"text": LINE})
LOGS = {
    "bandit": BANDIT,
    "gitleaks": log("gitleaks", "slack-webhook", "Detected.", snippet={"text": SECRET}),
    "redacted": log("gitleaks", "generic-api-key", "Detected.", snippet={"text": "REDACTED"}),
    "ruff": log("ruff", "S105", 'Possible hardcoded password assigned to: "greeting"'),
    "semgrep": log("Semgrep", "generic.secrets.detected", "Seen.", startColumn=13, endColumn=27),
}


@pytest.fixture
def work(tmp_path):
    return write(tmp_path / "bot", {"app.py": CODE})


def stored(store):
    return repr(submissions.load_review(store, 1)) + "".join(
        file.text for file in submissions.load(store, 1).files
    )


@pytest.mark.parametrize("tool", LOGS)
@pytest.mark.parametrize("is_enclosed", [False, True])
def test_it_is_hidden_in_the_report_and_the_store(work, store, tool, is_enclosed):
    assert SECRET in run("evaluate", work, "--format", "html").out
    folder = write(work if is_enclosed else work.parent, {"scan.sarif": LOGS[tool]})
    options = () if is_enclosed else ("--attach", folder / "scan.sarif")
    report = run("evaluate", work, "--format", "html", "--save", *options).out
    assert f"greeting = &#34;{HIDDEN}&#34;; os.system" in report
    assert SECRET not in report + stored(store)


def test_an_everyday_word_is_hidden_in_the_logs_own_text(work, store):
    files = {"app.py": CODE.replace("say", "a"), "scan.sarif": BANDIT}
    write(work, {path: text.replace(SECRET, "tiger") for path, text in files.items()})
    run("evaluate", work, "--save")
    assert "tiger" not in submissions.load_file(store, 1, "scan.sarif").text
    assert f'greeting = "{HIDDEN}"' in submissions.load_file(store, 1, "app.py").text


def test_a_log_about_other_code_still_has_its_secret_hidden(work, store):
    write(work, {"scan.sarif": BANDIT.replace("app.py", "gone.py")})
    assert "about other code" in run("evaluate", work, "--save").err
    assert SECRET not in stored(store)


def test_a_finding_about_something_else_hides_nothing(work):
    write(work, {"scan.sarif": log("Bandit", "B608", f"Possible SQL: '{SECRET}'")})
    assert HIDDEN not in run("evaluate", work, "--format", "html").out


@pytest.mark.parametrize("has_key", [True, False])
def test_attaching_later_hides_it_in_what_is_stored(work, store, monkeypatch, has_key):
    def refuse(*_):
        raise KeyUnavailable("There is no key.")

    write(work, {"lint.sarif": log("Lint", "L1", f"Long line: {LINE}")})
    run("evaluate", work, "--save")
    assert SECRET in stored(store)
    if not has_key:
        monkeypatch.setattr(submissions, "load_original", refuse)
    attachments.attach(store, 1, attachments.read(store, 1, BANDIT.encode(), "scan.sarif"))
    assert SECRET not in stored(store)
    assert {each.origin for each in submissions.load_review(store, 1).attached} == {
        "Bandit",
        "Lint",
    }


def test_it_stays_hidden_when_the_work_is_scored_again(work, store):
    scan = write(work.parent, {"scan.sarif": BANDIT}) / "scan.sarif"
    run("evaluate", work, "--attach", scan, "--save")
    for options in ((), ("--exclude", "app.py"), ()):
        run("evaluate", work, "--save", *options)
        assert SECRET not in stored(store)
    assert "os.system" in stored(store)


def test_a_job_hides_what_an_enclosed_log_found(work, store):
    write(work, {"scan.sarif": BANDIT})
    for job in (Work(read_paths([work])), Work(stored_ids=(1,))):
        assert job.do(store, lambda *_: None) == ([1], [])
        assert SECRET not in stored(store)


@given(st.lists(st.tuples(st.text("ab =", min_size=1), st.text("xyz", min_size=1)), min_size=1))
def test_what_one_copy_hides_is_found_in_the_other(pairs):
    plain = "".join(code + value for code, value in pairs)
    masked = "".join(code + HIDDEN for code, _ in pairs)
    found = hidden_in([SourceFile("a", masked)], [SourceFile("a", plain)])
    assert {secret.value for secret in found} == {value for _, value in pairs}
