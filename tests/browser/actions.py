"""What a user does on any page."""

from contextlib import suppress

from playwright.sync_api import Error, expect


def settle(page):
    """Wait until the page's script has run and its elements have loaded, with no exception."""
    expect(page.get_by_role("heading").first).to_be_visible()
    expect(page.get_by_test_id("stApp")).to_have_attribute("data-test-script-state", "notRunning")
    expect(page.get_by_test_id("stSkeleton")).to_have_count(0)
    assert page.get_by_test_id("stException").all_inner_texts() == []


def visit(page, url):
    page.goto(url)
    settle(page)


def chart(page, key):
    return page.locator(f".st-key-{key}")


def click_chart(page, key, text):
    """Click the bar or heatmap cell that shows `text`."""
    _click(page, key, chart(page, key).locator(".bartext", has_text=text).first)


def click_point(page, key, index=0):
    _click(page, key, chart(page, key).locator(".scatterlayer .point").nth(index))


def _click(page, key, target):
    """Plotly clicks what it is hovering on, and draws afresh whenever the page's layout shifts."""
    settle(page)
    expect(target).to_be_attached()
    for _ in range(60):
        with suppress(AssertionError, Error):
            page.mouse.move(0, 0)
            target.hover(force=True)
            expect(chart(page, key).locator(".hovertext")).to_be_visible(timeout=1500)
            return target.click(force=True)
    raise AssertionError(f"Nothing in the chart {key} answers to the mouse.")


def choose(page, label, option):
    """Pick an option of a selectbox or multiselect."""
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()
    if page.get_by_role("listbox").count():  # A multiselect's list stays open.
        page.keyboard.press("Escape")


def press(page, label):
    page.get_by_role("button", name=label).click()


def upload(page, name, content):
    """Give a file to the page's first uploader."""
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_test_id("stFileUploaderDropzoneInput").first.set_input_files(file)


def marked_line(page):
    """The first marked line in the source viewer."""
    return page.locator(".line.marked").first


def score_upload(page, server, name, content):
    """Upload work as it is, and wait on the Overview until it is scored."""
    visit(page, server.url("upload"))
    upload(page, name, content)
    page.get_by_role("button", name="Score").click()
    wait_for_scores(page)


def wait_for_scores(page):
    expect(chart(page, "scores").locator(".bartext").first).to_be_visible()
    expect(page.get_by_test_id("stProgress")).to_have_count(0)
    settle(page)
