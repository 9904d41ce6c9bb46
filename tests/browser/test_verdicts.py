"""The Submission and Evidence pages, over work that the engine really scored."""

import json

from playwright.sync_api import expect

from codeoptix_core.model.masking import HIDDEN
from codeoptix_core.review.triage import Outcome, Triage
from codeoptix_core.store import findings, submissions, summaries, triage
from codeoptix_core.store.findings import FindingFilter
from tests.browser.actions import click_chart, marked_line, press, settle, upload, visit
from tests.browser.test_review import manage
from tests.cli.running import run, write
from tests.dashboard.examples import save_full
from tests.reports.test_attached_secrets import BANDIT, CODE, SECRET
from tests.store.builders import finding, save

PRICES = "def total(count):\n    return count * 3\n\n\ndef refund(count):\n    return -count\n"
TEST = "from prices import total\n\n\ndef test_total():\n    assert total(2) == 6\n"
HELPERS = "".join(f"def helper_{n}(value):\n    return value + {n}\n\n\n" for n in range(6))
SHELL = "import os\n\n\ndef clean():\n    os.system(input())\n"
LCOV = "SF:prices.py\nDA:1,1\nDA:2,1\nDA:5,1\nDA:6,0\nend_of_record\n"
PATCH = """\
--- a/jobs.py
+++ b/jobs.py
@@ -40,2 +40,3 @@
 def clean():
-    pass
+    import os
+    os.system(input())
"""


def download(page, label):
    with page.expect_download() as started:
        press(page, label)
    return started.value.path().read_text("utf-8")


def test_a_change_a_patch_and_unread_work(server, page, store, tmp_path):
    old = {"prices.py": PRICES, "test_prices.py": TEST, "util.py": HELPERS}
    new = {
        "prices.py": PRICES.replace("* 3", "* 4"),
        "test_prices.py": TEST.replace("6", "8"),
        "helpers.py": HELPERS.replace("+ 5", "- 5"),
        "jobs.py": SHELL,
        "lcov.info": LCOV,
    }
    baseline = write(tmp_path / "old", old)
    run("evaluate", write(tmp_path / "shop", new), "--baseline", baseline, "--new-only", "--save")
    run("evaluate", write(tmp_path, {"fix.patch": PATCH}) / "fix.patch", "--save")
    unread = write(tmp_path / "mixed", {"prices.py": PRICES, "main.rs": "fn main() {}\n" * 40})
    run("evaluate", unread, "--behavior", "insecure-code", "--save")

    visit(page, server.url("submission", submission=1))
    expect(page.get_by_role("heading", name="Fails")).to_be_visible()
    expect(page.locator(".viewer .note").filter(has_text="command-injection")).to_be_visible()
    press(page, "helpers.py")
    expect(page.get_by_role("region", name="helpers.py (was util.py)")).to_be_visible()
    expect(page.locator(".line.removed")).to_have_text(["return value + 5"])
    expect(page.locator(".line.added")).to_have_text(["return value - 5"])

    visit(page, server.url("submission", submission=1, tab="coverage"))
    click_chart(page, "lines", "✕ 1")
    expect(page.locator(".line.marked")).to_have_text(["return -count"])

    edited = FindingFilter([1], paths=["test_prices.py"], advice=True)
    (bent,) = (each.finding for each in findings.page(store, edited) if each.finding.change)
    visit(page, server.url("evidence", submission=1, finding=bent.fingerprint, advice=1))
    expect(page.get_by_test_id("stCode")).to_contain_text(["total(2) == 6", "total(2) == 8"])
    expect(page.locator(".line.added")).to_have_text(["return count * 4"])

    visit(page, server.url("submission", submission=2))
    expect(page.locator(".line.removed")).to_have_text("pass")

    visit(page, server.url("submission", submission=3))
    expect(page.get_by_role("heading", name="Incomplete")).to_be_visible()
    page.get_by_role("button", name="Approve").dblclick(delay=150)
    expect(page.get_by_text("When it was approved:")).to_contain_text("main.rs")
    settle(page)
    assert [each.state for each in triage.approval_history(store, 3)] == [Outcome.APPROVED]


def test_decisions_reach_the_page_and_every_download(server, page, store):
    own = save(
        store, findings=[finding(key, message="Calls `run(<b>x</b>)` here.") for key in "ab"]
    )
    visit(page, server.url("evidence", submission=own))
    expect(page.locator(".st-key-finding code").last).to_have_text("run(<b>x</b>)")
    expect(page.locator(".row .title code").first).to_have_text("run(<b>x</b>)")
    page.get_by_role("button", name="False positive", exact=False).first.dblclick(delay=150)
    expect(page.get_by_text("2 of 2")).to_be_visible()
    settle(page)
    expect(page.get_by_text("Nothing was saved")).to_have_count(0)
    assert list(triage.current(store, own)) == ["a"]

    visit(page, server.url("submission", submission=own))
    expect(page.get_by_role("heading", name="Fails")).to_be_visible()
    expect(page.get_by_text("Before triage")).to_have_count(0)
    triage.decide(store, own, {"b": 0}, Triage.ACCEPTED_RISK, reviewer="ann")
    page.get_by_placeholder("Add a note").fill("Fit to ship.")
    press(page, "Approve")
    expect(page.get_by_role("heading", name="Passes after triage")).to_be_visible()
    expect(page.get_by_text("insecure-code passes")).to_be_visible()
    settle(page)
    press(page, "Download")
    for label in ("HTML report", "Markdown comment", "JSON", "CSV", "SARIF"):
        report = download(page, label)
        assert all(words in report for words in ("Fit to ship.", "pproved", "passed")), label
    assert json.loads(report)["runs"][0]["results"] == []
    assert len(json.loads(download(page, "with those too"))["runs"][0]["results"]) == 2

    advised = save_full(store)
    visit(page, server.url("evidence", submission=advised, finding="hint", advice=1))
    expect(page.get_by_text("Advice, not scored")).to_be_visible()
    press(page, "Confirm")
    expect(page.get_by_text("Marked as confirmed")).to_be_visible()
    visit(page, server.url("evidence", submission=advised, decision="confirmed"))
    expect(page.locator(".st-key-finding")).to_contain_text("Only a hint.")
    expect(page.get_by_text("not scored")).to_have_count(0)


def test_attaching_a_report_and_then_a_clean_one(server, page, store, tmp_path):
    run("evaluate", write(tmp_path / "bot", {"app.py": CODE}), "--save")
    own = summaries.totals(store).submissions
    log = json.loads(BANDIT)
    log["runs"][0]["results"][0]["properties"] = {"issue_confidence": "LOW"}
    visit(page, server.url("submission", submission=own))
    manage(page, "Attach SARIF")
    upload(page, "scan.txt", b"Issue: a: b")
    expect(page.get_by_text("scan.txt is not SARIF")).to_be_visible()
    upload(page, "scan.sarif", json.dumps(log).encode())
    press(page, "Attach 1 finding")
    expect(page.get_by_text("1 of 1")).to_be_visible()
    expect(marked_line(page)).to_contain_text(f'greeting = "{HIDDEN}"')

    log["runs"][0]["results"] = []
    visit(page, server.url("submission", submission=own))
    manage(page, "Attach SARIF")
    upload(page, "clean.sarif", json.dumps(log).encode())
    press(page, "Attach this clean report")
    expect(page.get_by_text("Bandit reports")).to_have_count(0)
    assert findings.attached_counts(store) == {}
    assert SECRET not in submissions.load_file(store, own, "app.py").text
