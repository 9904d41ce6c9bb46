"""What a user does on any page."""

from playwright.sync_api import expect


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
    """Click the bar or heatmap cell that shows `text`. Plotly takes clicks on an overlay."""
    label = chart(page, key).locator(".bartext", has_text=text).first
    label.scroll_into_view_if_needed()
    label.hover(force=True)
    expect(chart(page, key).locator(".hovertext")).to_be_visible()
    label.click(force=True)


def choose(page, label, option):
    """Pick an option of a selectbox or multiselect."""
    page.get_by_role("combobox", name=label).click()
    page.get_by_role("option", name=option).first.click()


def press(page, label):
    page.get_by_role("button", name=label).click()


def upload(page, name, content):
    """Give a file to the page's first uploader."""
    file = {"name": name, "mimeType": "application/octet-stream", "buffer": content}
    page.get_by_test_id("stFileUploaderDropzoneInput").first.set_input_files(file)


def marked_line(page):
    """The first marked line in the source viewer."""
    return page.locator(".line.marked").first
