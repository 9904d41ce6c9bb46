"""The Overview, Submission and Evidence pages, over a review that is already stored."""

import json

from playwright.sync_api import expect

from codeoptix_core.review.triage import Triage
from codeoptix_core.store import summaries, triage
from tests.browser.actions import choose, click_chart, marked_line, press, settle, upload, visit
from tests.dashboard.examples import save_full
from tests.store.builders import finding, save


def test_evidence_steps_through_a_trace_and_the_findings(server, page, store):
    save_full(store)
    visit(page, server.url())
    click_chart(page, "scores", "◆ 1")
    expect(marked_line(page)).to_contain_text("connection.execute(query)")

    press(page, "request value web.py")
    expect(marked_line(page)).to_contain_text('request.args["name"]')
    page.reload()
    expect(marked_line(page)).to_contain_text('request.args["name"]')

    choose(page, "Severity", "High")
    expect(page.get_by_role("region", name="notes.ipynb, cell 4, line 2")).to_be_visible()
    page.get_by_role("button", name="Runs a shell.").press("ArrowDown")
    expect(page.get_by_text("In the baseline")).to_be_visible()
    expect(marked_line(page)).to_contain_text('assert find("ann") == []')
    page.go_back()
    expect(marked_line(page)).to_have_text("os.system(x)")


def test_the_marked_line_of_a_long_file_is_in_view(server, page, store):
    code = "".join(f"value_{n} = {n}\n" for n in range(1, 5001))
    save(store, findings=[finding("deep", line=4321)], code=code)
    visit(page, server.url("evidence", submission=1))
    expect(marked_line(page)).to_have_text("value_4321 = 4321")
    expect(marked_line(page)).to_be_in_viewport()
    page.get_by_text("Show all 5,000 lines").click()
    expect(page.get_by_text("value_1 = 1", exact=True)).to_be_attached()
    expect(marked_line(page)).to_be_in_viewport()


def test_the_plan_and_tests_open_their_code(server, page, store):
    save_full(store)
    visit(page, server.url())
    click_chart(page, "scores", "Fails")
    press(page, "Add find")
    expect(marked_line(page)).to_have_text("def find(name):")

    page.get_by_role("tab", name="Tests").click()
    expect(marked_line(page)).to_have_text("def test_search():")
    click_chart(page, "states", "✓ 1")
    expect(marked_line(page)).to_have_text("def test_find():")
    expect(page.get_by_text("Always true.")).to_have_count(0)

    page.get_by_role("tab", name="Coverage").click()
    expect(page.get_by_text("An estimate")).to_be_visible()


def test_bulk_triage_does_not_overwrite_another_reviewer(server, page, store):
    save(store, findings=[finding("a"), finding("b"), finding("c", rule="xss")])
    visit(page, server.url("evidence", submission=1, rule="sql-injection"))
    press(page, "Mark all 2")
    panel = page.get_by_test_id("stPopoverBody")
    panel.get_by_placeholder("Add a note").fill("Constant input.")
    triage.decide(store, 1, {"b": 0}, Triage.CONFIRMED, reviewer="ann")
    press(panel, "False positive")
    expect(page.get_by_text("Nothing was saved: ann chose")).to_be_visible()
    assert list(triage.current(store, 1)) == ["b"]

    expect(panel.get_by_text("This replaces 1 earlier decision.")).to_be_visible()
    press(panel, "False positive")
    expect(page.get_by_text("0.64 after triage")).to_be_visible()
    decided = {key: (each.state, each.note) for key, each in triage.current(store, 1).items()}
    assert decided == dict.fromkeys("ab", (Triage.FALSE_POSITIVE, "Constant input."))


def manage(page, action):
    settle(page)
    press(page, "Manage")
    page.get_by_role("menuitem", name=action).click()


def test_a_submission_is_renamed_handed_over_and_deleted(server, page, store):
    save_full(store)
    visit(page, server.url("submission", submission=1))
    manage(page, "Rename")
    page.get_by_role("textbox", name="Name").fill("Help desk")
    press(page, "Save")
    expect(page.get_by_role("heading", name="Help desk")).to_be_visible()

    manage(page, "Attach SARIF")
    place = {"artifactLocation": {"uri": "web.py"}, "region": {"startLine": 4}}
    result = {
        "ruleId": "B1",
        "level": "error",
        "message": {"text": "Seen by the other tool."},
        "locations": [{"physicalLocation": place}],
    }
    log = {
        "version": "2.1.0",
        "runs": [{"tool": {"driver": {"name": "Lint"}}, "results": [result]}],
    }
    upload(page, "broken.sarif", b"{")
    expect(page.get_by_text("The report was not read")).to_be_visible()
    upload(page, "lint.sarif", json.dumps(log).encode())
    press(page, "Attach 1 finding")
    press(page, "Seen by the other tool.")
    expect(marked_line(page)).to_have_text("def search():")

    expect(page.get_by_text("1 of 1")).to_be_visible()

    page.get_by_role("link", name="Verdict").click()
    expect(page.get_by_text("Lint reports 1 finding")).to_be_visible()
    press(page, "Download")
    for label in ("HTML report", "Markdown comment", "SARIF", "JSON", "CSV"):
        with page.expect_download() as download:
            press(page, label)
        assert download.value.suggested_filename.startswith("Help-desk.")
        assert "A request value reaches a query" in download.value.path().read_text("utf-8")

    page.keyboard.press("Escape")
    manage(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_text("Nothing to review yet")).to_be_visible()
    assert summaries.totals(store).submissions == 0


def test_what_the_filters_match_is_downloaded_and_deleted_together(server, page, store):
    for name in ("old-1", "old-2", "new"):
        save(store, name)
    visit(page, server.url(search="old"))
    press(page, "Download")
    with page.expect_download() as download:
        press(page, "JSON")
    report = json.loads(download.value.path().read_text())
    assert [each["name"] for each in report["submissions"]] == ["old-1", "old-2"]

    page.keyboard.press("Escape")
    manage(page, "Delete these")
    press(page, "Delete 2 submissions for good")
    expect(page.get_by_text("No submission matches")).to_be_visible()
    assert [each.name for each in summaries.page(store)] == ["new"]
