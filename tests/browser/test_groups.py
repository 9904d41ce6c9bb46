"""Repeats of one cause on the Evidence page."""

from playwright.sync_api import expect

from codeoptix_core.review.triage import Triage
from codeoptix_core.store import triage
from tests.browser.actions import marked_line, press, settle, visit
from tests.store.builders import finding, save


def test_a_group_is_listed_and_decided_once(server, page, store):
    repeats = [finding(f"f{n}", line=n, group="g", message=f"Repeat {n}.") for n in (1, 2, 3)]
    lone = finding("lone", line=4, message='Alone, with "group":"g" in its text.')
    save(store, findings=[*repeats, lone], code="a = 1\nb = 2\nc = 3\nd = 4\n")
    visit(page, server.url("evidence", submission=1))
    expect(page.get_by_text("1 of 2")).to_be_visible()
    page.get_by_role("button", name="Repeat 2.").click()
    expect(marked_line(page)).to_have_text("b = 2")

    page.get_by_text("Decide only this place, not all 3").click()
    settle(page)
    press(page, "Confirm")
    expect(page.get_by_text("This cause is found in 2 places.")).to_be_visible()
    press(page, "False positive")
    expect(marked_line(page)).to_have_text("b = 2")
    states = {key: decision.state for key, decision in triage.current(store, 1).items()}
    dismissed = Triage.FALSE_POSITIVE
    assert states == {"f1": dismissed, "f2": Triage.CONFIRMED, "f3": dismissed}
