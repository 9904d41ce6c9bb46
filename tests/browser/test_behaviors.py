import re
from dataclasses import replace

from playwright.sync_api import expect

from codeoptix_core.engine import Settings
from codeoptix_core.model.severity import Severity
from codeoptix_core.store import settings, submissions
from tests.browser.actions import choose, press, settle, upload, visit
from tests.store.builders import finding, scored

FLOW = """\
behaviors:
  privacy:
    custom_rules:
      - id: logged
        flow: {sources: [reqest], sinks: [print]}
        message: It is logged.
"""
OPERATORS = """\
exclude: [vendor/]
behaviors:
  theirs:
    custom_rules: [{id: no-x, text: x, message: No x.}]
"""


def saved(store):
    return settings.load(store).data["behaviors"]


def store_work(store):
    """Store one submission that the default settings scored."""
    submission, evaluation = scored("bot", [finding("a", Severity.MEDIUM)], code="print(1)\n")
    submissions.save(store, submission, replace(evaluation, settings=Settings().to_data()))


def test_a_typed_threshold_is_previewed_and_outlasts_a_rules_switch(server, page, store):
    store_work(store)
    visit(page, server.url("behaviors"))
    cells = page.locator(".st-key-outcomes")
    expect(cells).to_contain_text("✓")
    threshold = page.get_by_role("spinbutton", name="Threshold")
    threshold.fill("0.95")
    page.get_by_text("Use this rule").click()
    expect(page.get_by_text("come from other settings")).to_be_visible()
    expect(cells).to_contain_text("✕")
    expect(cells).not_to_contain_text("✓")
    page.get_by_role("button", name="command-injection").click()
    expect(page).to_have_url(re.compile("rule=command-injection"))
    settle(page)
    expect(threshold).to_have_value("0.95")
    press(page, "Save")
    expect(page.get_by_text("Not saved yet")).to_have_count(0)
    assert saved(store) == {"insecure-code": {"rules": {"sql-injection": False}, "threshold": 0.95}}

    press(page, "Settings file")
    upload(page, "empty.yaml", b"")
    expect(page.get_by_text("holds no settings")).to_be_visible()
    expect(page.get_by_role("button", name="Replace the settings")).to_have_count(0)


def test_the_editor_loses_nobodys_work(server, page, new_page, store):
    store_work(store)
    visit(page, server.url("behaviors", view="write"))
    editor = page.get_by_role("textbox", name="Definition")
    editor.fill(FLOW)
    with page.expect_download() as download:  # With no pause before the click.
        press(page, "Download")
    assert download.value.path().read_text() == FLOW
    expect(page.get_by_text("None of this code names")).to_contain_text("reqest")

    other = new_page()
    visit(other, server.url("behaviors", view="write"))
    other.get_by_role("textbox", name="Definition").fill(FLOW.replace("It is", "Theirs is"))
    press(other, "Save")
    expect(other.get_by_role("spinbutton", name="Threshold")).to_be_visible()
    press(page, "Save")
    expect(page.get_by_text("there is already a behavior named privacy")).to_be_visible()
    expect(editor).to_have_value(FLOW)

    choose(page, "Start from", "Edit privacy")
    expect(editor).to_have_value(re.compile("Theirs is"))
    editor.fill(editor.input_value().replace("reqest", "request"))
    other.get_by_text("Strict mode").click()
    press(other, "Save")
    expect(other.get_by_text("Not saved yet")).to_have_count(0)
    settle(other)
    press(page, "Save")
    expect(page.get_by_role("spinbutton", name="Threshold")).to_be_visible()
    assert saved(store)["privacy"]["strict_mode"] is True
    assert saved(store)["privacy"]["custom_rules"][0]["flow"]["sources"] == ["request"]

    visit(page, server.url("behaviors", view="write", start="edit-privacy"))
    press(page, "Delete")
    press(page, "Delete for good")
    expect(page.get_by_role("button", name="insecure-code")).to_be_visible()
    assert saved(store) == {}


def test_what_the_operator_sets_is_shown_and_is_not_promised_to_be_deleted(
    server, page, store, tmp_path
):
    config = tmp_path / "review.yaml"
    config.write_text(OPERATORS)
    server.environment["CODEOPTIX_CONFIG"] = str(config)
    server.restart()
    visit(page, server.url("behaviors", view="write", start="edit-theirs"))
    expect(page.get_by_text("leaves these paths unread")).to_contain_text("vendor/")
    editor = page.get_by_role("textbox", name="Definition")
    editor.fill(editor.input_value().replace("No x.", "Mine."))
    press(page, "Save")
    press(page, "Edit")
    expect(editor).to_have_value(re.compile("Mine"))
    press(page, "Reset")
    expect(page.get_by_role("button", name="Delete")).to_have_count(0)
    press(page, "Drop the changes")
    expect(page.get_by_role("spinbutton", name="Threshold")).to_be_visible()
    assert saved(store) == {}

    config.write_text("behaviors: {clear: {rubric: Be clear.}}\n")
    submission, evaluation = scored()
    data = Settings({"clear": {"rubric": "Be clear."}}).to_data()
    submissions.save(store, submission, replace(evaluation, settings=data))
    visit(page, server.url("behaviors"))
    expect(page.get_by_role("button", name="Score again")).to_have_count(0)
    config.write_text(f"{config.read_text()}llm: {{base_url: '{server.url()}', model: m}}\n")
    visit(page, server.url("behaviors"))
    expect(page.get_by_role("button", name="Score again")).to_be_visible()
