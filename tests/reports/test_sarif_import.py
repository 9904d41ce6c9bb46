import json
from dataclasses import replace

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.model.errors import InputError
from codeoptix_core.model.finding import TraceStep
from codeoptix_core.model.masking import HIDDEN
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.reports.sarif_import import read_enclosed, read_sarif
from tests.reports.examples import render, review

SECRET = "plum-otter-sings-93-ballads"
CODE = f'API_SECRET = "{SECRET}"\nrun(query)\n'
SUBMISSION = Submission("bot", (SourceFile("src/my app.py", CODE),))


def at(uri="src/my%20app.py", line=2):
    return {"physicalLocation": {"artifactLocation": {"uri": uri}, "region": {"startLine": line}}}


def result(text="Found.", **fields):
    return {"ruleId": "R1", "message": {"text": text}, "locations": [at()]} | fields


def log(*results, **tool):
    run = {"tool": {"driver": {"name": "Scanner"}} | tool, "results": list(results)}
    return json.dumps({"version": "2.1.0", "runs": [run]})


def read(text, submission=SUBMISSION, encoding="utf-8"):
    return read_sarif(text.encode(encoding), "scan.sarif", submission).findings


def test_a_rule_in_an_extension_with_a_flow_as_codeql_writes_it():
    properties = {
        "security-severity": "9.8",
        "precision": "medium",
        "tags": ["external/cwe/cwe-089"],
    }
    rule = {"id": "R1", "fullDescription": {"text": "Why."}, "properties": properties}
    steps = [at(line=1) | {"message": {"text": "source"}}, at("file:///usr/lib/db.py")]
    flows = [{"threadFlows": [{"locations": [{"location": step} for step in steps]}]}]
    text = log(
        result("Depends on a [user value](1).", codeFlows=flows),
        extensions=[{"name": "queries", "rules": [rule]}],
    )
    (found,) = read(text)
    assert (found.origin, found.severity, found.confidence) == ("Scanner", "critical", "medium")
    assert (found.message, found.reason, found.cwe) == ("Depends on a user value.", "Why.", (89,))
    assert found.trace == (TraceStep("src/my app.py", 1, "source"),)


@pytest.mark.parametrize(
    ("fields", "severity"),
    [
        ({}, "medium"),
        ({"level": "error"}, "medium"),
        ({"level": "note"}, "low"),
        ({"level": "error", "properties": {"issue_severity": "HIGH"}}, "high"),
        ({"level": "note", "properties": {"security-severity": "7.5"}}, "high"),
    ],
)
def test_only_a_security_severity_makes_a_finding_high(fields, severity):
    assert read(log(result(**fields)))[0].severity == severity


@pytest.mark.parametrize(
    "uri",
    ["./src/my app.py", "file:///home/ci/src/my%20app.py", r"C:\ci\src\my app.py", "my app.py"],
)
def test_paths_are_matched_wherever_the_tool_ran(uri):
    assert read(log(result(locations=[at(uri)])))[0].path == "src/my app.py"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_log_saved_on_windows_reads_the_same(encoding):
    assert read(log(result()), encoding=encoding) == read(log(result()))


def test_secrets_are_masked_whether_or_not_we_found_them():
    ours = result(f"The value {SECRET} is used.")
    theirs = result("Possible password: 'it's-odd'", ruleId="hardcoded_password_string")
    messages = {each.message for each in read(log(ours, theirs))}
    assert messages == {f"The value {HIDDEN} is used.", f"Possible password: '{HIDDEN}'"}


def test_the_author_cannot_silence_a_finding_but_a_pass_is_none():
    silenced = result("Silenced.", suppressions=[{"kind": "inSource"}])
    assert [each.message for each in read(log(silenced, result(kind="pass")))] == ["Silenced."]


def test_a_fingerprint_survives_moved_lines():
    moved = Submission("bot", (SourceFile("src/my app.py", f"\n\n{CODE}"),))
    (before,), (after,) = read(log(result())), read(log(result(locations=[at(line=4)])), moved)
    assert before.fingerprint == after.fingerprint != ""


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("{", "line 1: This is not valid JSON"),
        ("Run started: today\n>> Issue: a: b", "is not SARIF, which is JSON"),
        ('{"results": []}', "is not SARIF"),
        ('{"version": "1.0.0", "runs": []}', "version 1.0.0"),
        (log(result(level="grave")), "level' must be"),
        (log(result(locations=[at("other.py")])), "bot has no other.py"),
    ],
)
def test_a_bad_log_is_refused_with_its_cause(text, cause):
    with pytest.raises(InputError, match=f"scan.sarif.*{cause}"):
        read(text)


def test_enclosed_logs_are_read_but_not_our_own_and_a_bad_one_sinks_nothing():
    logs = {"a.sarif": log(result()), "b.sarif": "{", "ours.sarif": render("sarif", review())}
    files = [SourceFile(path, text, Role.SARIF) for path, text in logs.items()]
    submission = replace(SUBMISSION, files=(*SUBMISSION.files, SourceFile("app.py", ""), *files))
    attachment, faults = read_enclosed(submission)
    assert [each.origin for each in attachment.findings] == ["Scanner"]
    assert [fault.partition(",")[0] for fault in faults] == ["b.sarif"]


KEYS = "ruleId ruleIndex rule level message text id arguments locations physicalLocation region"
KEYS += " startLine artifactLocation uri index properties tags security-severity codeFlows"
values = st.recursive(
    st.none() | st.integers() | st.text(max_size=4),
    lambda inner: (
        st.lists(inner, max_size=2)
        | st.dictionaries(st.sampled_from(KEYS.split()), inner, max_size=3)
    ),
    max_leaves=6,
)


@given(st.sampled_from(KEYS.split()), values)
def test_any_result_is_read_or_refused(key, value):
    try:
        findings = read(log(result(**{key: value})))
    except InputError as error:
        assert "scan.sarif" in str(error)
    else:
        assert [each.origin for each in findings] == ["Scanner"]
