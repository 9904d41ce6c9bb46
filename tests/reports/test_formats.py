import csv
import io
import json
import re
from dataclasses import replace

import pytest

from codeoptix_core.intake import Unread
from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.severity import Severity
from codeoptix_core.model.source import SourceFile
from codeoptix_core.reports.formats import FORMATS
from codeoptix_core.review.triage import Decision, Triage
from tests.reports.examples import INJECTION, finding, render, review

EVERY_FORMAT = ["text", *FORMATS]
ACCEPTED = {"f1": Decision(Triage.ACCEPTED_RISK, "Internal tool", "ada@example.com")}


def plain(*reviews, **options):
    return re.sub(r"\x1b\[\d+m", "", render("text", *reviews, **options))


def sarif_runs(*reviews, **options):
    return json.loads(render("sarif", *reviews, **options))["runs"]


def place_of(location):
    physical = location["physicalLocation"]
    return physical["artifactLocation"]["uri"], physical["region"]["startLine"]


@pytest.mark.parametrize("name", EVERY_FORMAT)
def test_every_format_shows_decisions_attached_findings_and_unread_input(name):
    attached = (finding("b1", rule="B608", origin="Bandit"),)
    unread = [Unread("row 2", "Row 2 is not JSON.")]
    report = render(
        name, review(triage=ACCEPTED, attached=attached), unread=unread, with_dismissed=True
    )
    for expected in ("sql-injection", "Internal tool", "B608", "Bandit", "Row 2 is not JSON."):
        assert expected in report


@pytest.mark.parametrize("name", ["text", "markdown", "sarif"])
def test_advice_is_listed_on_request(name):
    assert "A hunch." not in render(name, review())
    assert "A hunch." in render(name, review(), with_advice=True)


def test_json_holds_the_documented_fields():
    data = json.loads(render("json", review(triage=ACCEPTED)))
    (submission,) = data["submissions"]
    insecure, drift = submission["results"]
    assert (data["schema_version"], submission["passed"], submission["profile"]) == (1, False, None)
    assert submission["files"] == [
        {
            "path": "app.py",
            "role": "code",
            "status": "complete",
            "reason": None,
            "disposition": "analysed",
        }
    ]
    assert (insecure["status"], insecure["score"], insecure["reviewed_score"]) == (
        "failed",
        0.445,
        1,
    )
    assert (drift["status"], drift["score"], drift["plan_items"]) == ("not-applicable", None, [])
    expected = {
        "rule": "sql-injection",
        "severity": "critical",
        "confidence": "high",
        "cwe": [89],
        "path": "app.py",
        "line": 3,
        "end_line": 3,
        "fingerprint": "f1",
        "trace": [
            {"path": "app.py", "line": 1, "note": "request value"},
            {"path": "app.py", "line": 3, "note": "query"},
        ],
    }
    assert {key: insecure["findings"][0][key] for key in expected} == expected
    assert [each["counted"] for each in insecure["findings"]] == [True, False]


def test_text_shows_the_code_the_flow_and_the_verdict():
    report = plain(review())
    assert "◆ critical  app.py:3  sql-injection  CWE-89" in report
    assert "3 │ cursor.execute(query)" in report
    assert "1. app.py:1  request value" in report
    assert "FAILED bot\n  ✕ insecure-code fails at 0.44" in report


def test_text_ends_a_batch_with_a_summary():
    report = plain(review(), review((), name="tidy"))
    assert re.search(r"PASSED +1\.00 +n/a  tidy\n\n1 of 2 submissions passed.\n$", report)


def test_a_notebook_line_is_named_within_its_cell():
    notebook = SourceFile("a.ipynb", "x\ny\nz\n", cells=((1, 1), (2, 4)))
    report = plain(review([finding("f", path="a.ipynb", line=3)], files=(notebook,)))
    assert "a.ipynb, cell 4, line 2" in report


def test_csv_has_a_row_for_each_finding_and_for_a_result_with_none():
    text = render("csv", review(triage=ACCEPTED))
    rows = csv.DictReader(io.StringIO(text.encode().decode("utf-8-sig")))
    assert [(row["submission"], row["behavior"], row["rule"], row["decision"]) for row in rows] == [
        ("bot", "insecure-code", "sql-injection", "accepted-risk"),
        ("bot", "insecure-code", "weak-hash", ""),
        ("bot", "plan-drift", "", ""),
    ]


def test_markdown_fits_a_comment_and_keeps_the_worst():
    many = [finding(f"f{n}", Severity.LOW, message="é" * 5000) for n in range(2000)]
    comment = render("markdown", review([*many, INJECTION]))
    assert len(comment.encode()) <= 65_536
    assert "◆ critical" in comment
    assert "1,951 more findings" in comment


def test_markdown_of_a_huge_batch_is_cut_with_failures_first():
    reviews = [review((), name=f"agent-{number}") for number in range(1500)]
    comment = render("markdown", *reviews, review(name="culprit"))
    assert len(comment.encode()) <= 65_536
    assert "`culprit` | ❌ failed" in comment
    assert "Cut here" in comment


def test_html_has_charts_and_loads_nothing():
    page = render("html", review(), review((), name="tidy"))
    assert '<rect y="3" width="44.5%"' in page
    assert re.findall(r'(?:src|href)="[^#]|<script|url\(|@import', page) == []


def test_sarif_has_what_code_scanning_needs():
    (run,) = sarif_runs(review(folder="services/my api"))
    (rule,), (result,) = run["tool"]["driver"]["rules"], run["results"]
    assert rule["id"] == result["ruleId"] == "sql-injection"
    assert rule["properties"]["security-severity"] == "9.5"
    assert "external/cwe/cwe-089" in rule["properties"]["tags"]
    assert rule["help"]["text"] == "Bind the value."
    assert result["partialFingerprints"] == {"codeoptix/v1": "f1"}
    assert place_of(result["locations"][0]) == ("services/my%20api/app.py", 3)
    steps = result["codeFlows"][0]["threadFlows"][0]["locations"]
    assert [place_of(step["location"])[1] for step in steps] == [1, 3]


def test_sarif_gives_every_result_a_place_and_every_run_its_own_category():
    placeless = replace(INJECTION, path=None, line=None, end_line=None)
    invalid = (Problem("agent.yaml", 4, "id", "error", "'id' is required."),)
    first, second = sarif_runs(review([placeless], problems=invalid), review())
    places = [place_of(result["locations"][0]) for result in first["results"]]
    assert places == [("app.py", 1), ("agent.yaml", 4)]
    assert first["automationDetails"] != second["automationDetails"]


def test_sarif_lists_dismissed_findings_only_on_request():
    triaged = review([replace(INJECTION, is_new=False)], triage=ACCEPTED)
    assert sarif_runs(triaged)[0]["results"] == []
    (run,) = sarif_runs(triaged, with_dismissed=True)
    (result,) = run["results"]
    assert result["suppressions"][0]["justification"] == "accepted risk: Internal tool"
    assert result["baselineState"] == "unchanged"


def test_sarif_of_a_large_batch_fits_in_twenty_runs():
    reviews = [
        review(name=f"bot-{n}", attached=(finding("b", origin=f"Tool {n}"),)) for n in range(25)
    ]
    runs = sarif_runs(*reviews, unread=[Unread("row 2", "Row 2 is not JSON.")])
    assert len({run["tool"]["driver"]["name"] for run in runs}) == len(runs) == 20
    assert sum(len(run["results"]) for run in runs) == 50
    assert runs[0]["results"][24]["message"]["text"] == "bot-24: Built from a value."
    assert runs[0]["properties"]["submissions"][24]["verdict"] == "failed"
    assert not runs[0]["invocations"][0]["executionSuccessful"]


def test_sarif_keeps_within_githubs_other_limits(monkeypatch):
    monkeypatch.setattr("codeoptix_core.reports.sarif_report._MOST_RESULTS", 2)
    huge = replace(INJECTION, cwe=tuple(range(30)), trace=INJECTION.trace * 600)
    (run,) = sarif_runs(review([*(finding(n, Severity.LOW) for n in "abc"), huge]))
    assert [result["level"] for result in run["results"]] == ["error", "note"]
    assert "2 mildest results are left out" in str(run["invocations"])
    assert len(run["tool"]["driver"]["rules"][0]["properties"]["tags"]) == 10
    assert len(run["results"][0]["codeFlows"][0]["threadFlows"][0]["locations"]) == 1000


def test_html_shows_what_a_message_marks_as_code():
    page = render("html", review([finding("f", message="Calls `<b>()` on a ` mark.")]))
    assert "Calls <code>&lt;b&gt;()</code> on a ` mark." in page


def test_a_finding_in_a_notebook_has_its_cell():
    notebook = SourceFile("n.ipynb", "a\nb\nc\n", cells=((1, 1), (2, 4)))
    one = review([finding("f", path="n.ipynb", line=3)], files=(notebook,))
    (data,) = json.loads(render("json", one))["submissions"][0]["results"][0]["findings"]
    assert (data["line"], data["cell"], data["cell_line"]) == (3, 4, 2)
    assert ',"4","2",' in render("csv", one).splitlines()[1]


@pytest.mark.parametrize("name", ["text", "json", "sarif", "markdown", "html", "csv"])
def test_a_models_finding_is_labelled(name):
    assert "model" not in render(name, review([finding("f")]))
    assert "model" in render(name, review([finding("f", origin="model")]))
