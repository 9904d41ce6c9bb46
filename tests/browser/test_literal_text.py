"""Markdown, HTML and formulas in names and messages appear as they were typed."""

from playwright.sync_api import expect

from codeoptix_core.engine import Settings
from codeoptix_core.review.triage import Outcome, Triage
from codeoptix_core.store import settings, submissions, triage
from tests.browser.actions import settle, upload, visit
from tests.dashboard.examples import save_full
from tests.intake.samples import manifest, zipped
from tests.store.builders import save

# Whatever interprets any part of this leaves an element whose whole text is "q9".
MARKUP = "=*q9* <b>q9</b> $q9$ [q9](x)"
RULES = {
    "description": MARKUP,
    "custom_rules": [{"id": "mine", "text": "name", "message": MARKUP, "fix": MARKUP}],
}
VIEWS = [
    "",
    *(f"submission?submission=1&tab={tab}" for tab in ("plan", "tests", "coverage", "files")),
    "submission?submission=1&tab=manifest",
    "evidence",
    "evidence?submission=1&finding=sql",
    "compare",
    "compare?view=versions&before=1&after=3",
    "compare?view=trend",
    "compare?view=agents",
    "profiles?view=scores",
    "behaviors?behavior=house",
    "behaviors?view=write&start=edit-house",
]


def assert_literal(page):
    start = MARKUP[:12]
    shown = page.get_by_text(start).or_(page.locator(f'input[value*="{start}"]'))
    expect(shown.locator("visible=true").first).to_be_visible()
    settle(page)
    for figure in page.get_by_test_id("stPlotlyChart").all():
        expect(figure.locator(".main-svg").first).to_be_attached()
    interpreted = page.get_by_text("q9", exact=True)
    coloured_source = interpreted.and_(page.locator(".line span"))
    assert (interpreted.count() - coloured_source.count(), page.url) == (0, page.url)
    expect(page.locator(".katex")).to_have_count(0)


def test_users_text_stays_text_on_every_page(server, page, store):
    save_full(store, MARKUP, words=MARKUP)
    save_full(store, f"{MARKUP} 2", words=MARKUP)
    task = submissions.load(store, 1).task
    save(store, f"{MARKUP} 3", agent=MARKUP, task=task)
    triage.decide(store, 1, {"sql": 0}, Triage.CONFIRMED, reviewer=MARKUP, note=MARKUP)
    triage.conclude(store, 1, 0, Outcome.SENT_BACK, reviewer=MARKUP, note=MARKUP)
    settings.save(store, Settings({"house": RULES}).to_data(), seen=0)
    for view in VIEWS:
        visit(page, server.url(view))
        assert_literal(page)

    visit(page, server.url("upload"))
    name = MARKUP.replace("</b>", "")
    upload(
        page,
        "work.zip",
        zipped({f"{name}/agent.yaml": "framework: [", "b/agent.yaml": manifest("b")}),
    )
    expect(page.get_by_text("This is not valid YAML").first).to_contain_text(name)
    expect(page.get_by_text("q9", exact=True)).to_have_count(0)
