import re

from playwright.sync_api import expect

from codeoptix_core.review.triage import Triage
from codeoptix_core.store import triage
from tests.browser.actions import chart, click_chart, visit
from tests.dashboard.examples import save_full
from tests.dashboard.standings import save_incomplete, save_invalid
from tests.store.builders import finding, save

# A chart's texts that are cut off at its side, or shrunk to fit.
UNREADABLE = """chart => {
  const frame = chart.getBoundingClientRect();
  const texts = [...chart.querySelectorAll("svg text")].filter((text) => text.textContent);
  return texts.filter((text) => {
    const box = text.getBoundingClientRect();
    const isCut = box.left < frame.left - 1 || box.right > frame.right + 1;
    return isCut || box.width < 0.8 * text.getBBox().width;
  }).map((text) => text.textContent);
}"""


def test_the_board_and_the_ranking_say_what_scores_do_not(server, store, page):
    save_invalid(store)
    save_incomplete(store)
    for letter in "ab":
        save(store, f"{'long-' * 8}{letter}{'-name' * 8}")
    cleared = save(store, "cleared", [finding("f")])
    triage.decide(store, cleared, {"f": 0}, Triage.FALSE_POSITIVE, reviewer="Ann")

    visit(page, server.url())
    board = chart(page, "scores")
    expect(board.locator(".bartext", has_text="? 1.00")).to_have_count(1)
    assert len(set(board.locator(".ytick").all_text_contents())) == 5
    expect(chart(page, "scores-reasons").get_by_text("agent.yaml is invalid.")).to_be_visible()
    expect(chart(page, "scores-reasons").get_by_text("Unread: main.rb.")).to_be_visible()

    visit(page, server.url(verdict="failed"))
    expect(board.locator(".ytick")).to_have_text(["invalid"])

    visit(page, server.url("compare"))
    for words in ("agent.yaml is invalid.", "for the part that was read", "Passes after triage"):
        expect(chart(page, "ranking").get_by_text(words)).to_be_visible()


def test_charts_can_be_read_and_clicked_on_a_phone(server, store, page):
    save(store, "tidy")
    rash = save_full(store)
    page.set_viewport_size({"width": 390, "height": 844})
    for name, key in {"compare": "bars", "": "scores"}.items():
        visit(page, server.url(name))
        named_cell = chart(page, key).locator(".bartext", has_text="insecure-code")
        expect(named_cell).to_have_count(2)
        assert chart(page, key).evaluate(UNREADABLE) == []
    click_chart(page, "scores", "0.32")
    expect(page).to_have_url(re.compile(f"/evidence.*submission={rash}.*behavior=insecure-code"))
