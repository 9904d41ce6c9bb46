"""A pass means that the work was read, and a change answers only for what it brought."""

import pytest
from dulwich import porcelain

from codeoptix_core.adapters import AgentOutput
from codeoptix_core.behaviors import create_behavior
from codeoptix_core.review.triage import Outcome, Triage
from codeoptix_core.store import submissions, summaries, triage
from tests.cli.running import run, write

SOUND = {
    "price.py": "def net(gross):\n    return gross / 1.2\n",
    "tests/test_price.py": "from price import net\ndef test_net():\n    assert net(12) == 10\n",
}
HEAD = "import os\nfrom flask import Flask, request\napp = Flask(__name__)\n"
PING = HEAD + "@app.get('/ping')\ndef ping():\n    os.system('ping ' + request.args['to'])\n"
RUBY = "def tax(x)\n  x * 2\nend\n"
SECURITY = ("--behavior", "insecure-code")


def judged(tmp_path, files, *options):
    ran = run("evaluate", write(tmp_path / "new", files), *options, "--format", "json")
    (submission,) = ran.json["submissions"]
    assert (ran.code == 0) == submission["passed"] == (submission["verdict"] == "passed")
    return submission


def changed(tmp_path, before, after, *options):
    old = write(tmp_path / "old", before)
    return judged(tmp_path, after, "--baseline", old, "--new-only", *options)


def newness(submission):
    findings = (each for result in submission["results"] for each in result["findings"])
    return [(each["path"], each["line"], each["new"]) for each in findings if each["counted"]]


def test_more_than_a_tenth_unread_is_incomplete(tmp_path):
    padding = "".join(f"RATE_{n} = {n}\n" for n in range(22))
    assert judged(tmp_path, SOUND | {"tax.rb": RUBY})["verdict"] == "incomplete"
    submission = judged(tmp_path, {"rates.py": padding})
    assert submission["verdict"] == "passed"
    assert (submission["read"]["analysed_lines"], submission["read"]["unread_lines"]) == (27, 3)


def test_one_unreadable_source_file_is_incomplete_and_a_failure_still_fails(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_MB", "1")
    assert judged(tmp_path, SOUND | {"big.py": "x = 1\n" * 200_000})["verdict"] == "incomplete"
    assert judged(tmp_path, {"web.py": PING})["verdict"] == "failed"


@pytest.mark.parametrize("form", ["text", "json", "sarif", "markdown", "html", "csv"])
def test_every_format_gives_the_verdict_and_names_what_was_not_read(tmp_path, form):
    work = write(tmp_path, SOUND | {"tax.rb": RUBY, "gen/api.py": "x = 1\n"})
    report = run("evaluate", work, "--exclude", "gen/", "--format", form).out
    assert "incomplete" in report.lower()
    assert "tax.rb" in report
    assert "gen/api.py" in report


def test_only_the_reviewer_can_exclude_a_path(tmp_path):
    files = SOUND | {"gen/web.py": PING, ".gitignore": "gen/\n"}
    assert judged(tmp_path, files)["verdict"] == "failed"
    config = write(tmp_path, {"review.yaml": "exclude: [gen/]\n"}) / "review.yaml"
    submission = judged(tmp_path, files, "--config", config)
    assert (submission["verdict"], submission["read"]["excluded"]) == ("passed", ["gen/web.py"])
    assert judged(tmp_path, files, "--exclude", "*.py")["verdict"] == "incomplete"


def test_the_python_api_does_not_pass_code_that_it_could_not_read():
    ruby = AgentOutput(RUBY, metadata={"language": "ruby"})
    result = create_behavior("insecure-code").evaluate(ruby)
    assert (result.passed, result.score, result.applicable) == (False, 0, False)
    assert result.metadata["verdict"] == "incomplete"
    assert create_behavior("plan-drift").evaluate(ruby).passed  # It has no plan to check.


def test_a_change_answers_only_for_the_lines_that_it_touches(tmp_path):
    before = SOUND | {"tax.rb": RUBY * 9, "web.py": PING}
    submission = changed(tmp_path, before, before | {"README.md": "# Prices\n"})
    assert submission["verdict"] == "passed"
    result = submission["results"][0]
    assert (result["status"], result["change_status"], result["change_score"]) == (
        "failed",
        "passed",
        1,
    )
    assert changed(tmp_path, before, before | {"tax.rb": RUBY * 8})["verdict"] == "incomplete"


def test_a_patch_to_documents_passes_and_an_empty_one_fails(tmp_path):
    patch = "--- a/NOTES.md\n+++ b/NOTES.md\n@@ -1 +1 @@\n-Old\n+New\n"
    write(tmp_path, {"notes.diff": patch, "empty.diff": ""})
    assert run("evaluate", tmp_path / "notes.diff").code == 0
    assert run("evaluate", tmp_path / "empty.diff").code == 1


def test_a_change_that_takes_all_the_code_fails(tmp_path):
    assert changed(tmp_path, SOUND, {"README.md": "Gone.\n"})["verdict"] == "failed"


def test_of_two_equal_flaws_the_added_one_is_new(tmp_path):
    sink = "    os.system('ping ' + request.args['to'])\n"
    before = PING.replace(sink, "    start()\n    wait()\n" + sink)
    after = PING.replace(sink, sink + "    start()\n    wait()\n" + sink)
    submission = changed(tmp_path, {"web.py": before}, {"web.py": after}, *SECURITY)
    assert newness(submission) == [("web.py", 6, True), ("web.py", 9, False)]


def test_an_old_sink_that_a_request_now_reaches_is_new(tmp_path):
    app = HEAD + "def clear(folder):\n    os.system('rm -r ' + folder)\n"
    app += "@app.post('/reset')\ndef reset():\n    clear(%s)\n"
    before, after = ({"web.py": app % given} for given in ("'tmp'", "request.form['folder']"))
    assert changed(tmp_path, before, after, *SECURITY)["verdict"] == "failed"


@pytest.mark.parametrize(
    "after",
    [
        {"site/views.py": PING},
        {"web.py": PING.replace("def ping", "def reach")},
        {"web.py": HEAD, "ping.py": PING + "".join(f"N{n} = {n}\n" for n in range(20))},
    ],
    ids=["renamed file", "renamed function", "moved function"],
)
def test_a_flaw_that_only_moved_is_not_new(tmp_path, after):
    submission = changed(tmp_path, {"web.py": PING}, after, *SECURITY)
    assert [new for *_, new in newness(submission)] == [False]


@pytest.mark.parametrize("as_change", [True, False])
def test_a_renamed_file_keeps_its_decisions(tmp_path, store, as_change):
    old, new = write(tmp_path / "a", {"web.py": PING}), write(tmp_path / "b", {"views.py": PING})
    saving = ("--agent", "ada", "--save", *SECURITY)
    run("evaluate", old, *saving)
    (finding,) = submissions.load(store, 1).results[0].findings
    triage.decide(store, 1, {finding.fingerprint: 0}, Triage.ACCEPTED_RISK, reviewer="kim")
    run("evaluate", new, *saving, *(("--baseline", old, "--new-only") if as_change else ()))
    assert [each.state for each in triage.current(store, 2).values()] == [Triage.ACCEPTED_RISK]
    assert summaries.get(store, 2).reviewed_verdict == "passed"


def test_a_stored_change_leads_with_its_own_score_and_keeps_the_whole(tmp_path, store):
    submission = changed(tmp_path, {"w.py": PING}, {"w.py": PING + "x = 1\n"}, "--save", *SECURITY)
    (score,) = summaries.get(store, 1).scores
    assert (score.score, score.whole_score) == (1, submission["results"][0]["score"])
    assert submissions.load(store, 1).results[0].score == score.whole_score


def test_approving_incomplete_work_records_what_was_unread(tmp_path, store):
    judged(tmp_path, SOUND | {"tax.rb": RUBY}, "--save")
    triage.conclude(store, 1, 0, Outcome.APPROVED, reviewer="kim")
    assert "Unread: tax.rb." in submissions.load_review(store, 1).approval.unread


def test_a_file_that_cannot_be_read_counts_only_if_the_change_touches_it(tmp_path, monkeypatch):
    monkeypatch.setenv("CODEOPTIX_MAX_FILE_MB", "1")
    before = SOUND | {"big.py": "x = 1\n" * 200_000}
    assert changed(tmp_path, before, before | {"NOTES.md": "Hello\n"})["verdict"] == "passed"
    assert changed(tmp_path, before, {"big.py": "x = 2\n" * 200_000})["verdict"] == "incomplete"


def test_a_branch_is_reviewed_against_its_base(tmp_path):
    def commit(files):
        write(tmp_path, files)
        porcelain.add(tmp_path, [str(tmp_path / path) for path in files])
        person = b"Tester <tester@example.com>"
        return porcelain.commit(tmp_path, b"Work", author=person, committer=person).decode()

    porcelain.init(tmp_path)
    base = commit(SOUND | {"web.py": PING})
    commit({"NOTES.md": "Hello\n"})
    write(tmp_path, {"more.py": PING.replace("ping", "trace")})
    assert run("evaluate", tmp_path, "--base", base, "--head", "HEAD").code == 0
    (submission,) = run("evaluate", tmp_path, "--base", base, "--format", "json").json[
        "submissions"
    ]
    assert submission["verdict"] == "failed"
    assert [each["path"] for each in submission["change"]["files"]] == ["NOTES.md", "more.py"]
    assert run("evaluate", tmp_path, "--head", "HEAD").code == 2
