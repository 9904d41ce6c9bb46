from pathlib import Path

from playwright.sync_api import expect

from tests.browser.actions import visit
from tests.store.builders import finding, save

AWKWARD = "**b** <i>i</i> ``` [a](b)"


def test_the_prompt_and_the_lines_for_agents_md(server, store, page):
    fields = {"reason": "Anyone can rewrite the query.", "fix": "Bind the value."}
    hashed = finding("h", rule="weak-hash", fix="Use SHA-256.")
    save(store, "ada", [finding("a", **fields), hashed], code="one()\n")
    last = save(store, "ada", [finding("b", message=AWKWARD, **fields), hashed])

    visit(page, server.url("submission", submission=last))
    page.get_by_role("button", name="Hand back").click()
    dialog = page.get_by_role("dialog")
    expect(dialog).to_contain_text(f'- At "app.py:1": "{AWKWARD}"')
    with page.expect_download() as download:
        dialog.get_by_role("button", name="Download the prompt").click()
    assert download.value.suggested_filename == "ada.prompt.md"
    assert "Fix: Bind the value." in Path(download.value.path()).read_text(encoding="utf-8")

    visit(page, server.url("compare", view="trend", of=last))
    lines = page.get_by_test_id("stCode")
    expect(lines).to_contain_text("bound parameters. (2 findings, in 2 of 2 submissions)")
    expect(lines).to_contain_text("- Avoid weak-hash. Use SHA-256.")
