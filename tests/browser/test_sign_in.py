"""Sign-in against a real OpenID Connect provider on this machine."""

import re
from urllib.parse import parse_qs, urlsplit

import pytest
from playwright.sync_api import expect

from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.store import open_store, sign_outs, triage
from tests.browser.actions import press, settle, visit
from tests.browser.server import Server
from tests.browser.signing_in import guarded, open_provider, sign_in
from tests.store.builders import finding, save

NAME = "confidential-bot"


@pytest.fixture
def server(provider, browser, tmp_path, database_url):
    """A fresh server that asks for sign-in, with one submission in its store."""
    save(open_store(), NAME, [finding("grave")])
    with guarded(Server(tmp_path, database_url), provider) as running:
        yield running


def test_no_cold_deep_link_opens_without_signing_in(server, page):
    received = []
    page.on("websocket", lambda socket: socket.on("framereceived", lambda f: received.append(f)))
    for target in reversed(Page):
        visit(page, server.url(target.name.lower(), submission=1))
        expect(page.get_by_role("button", name="Sign in")).to_be_visible()
        expect(page.get_by_role("dialog")).to_have_count(0)
    assert b"Sign in" in b"".join(received)
    assert NAME.encode() not in b"".join(received)


def test_only_a_member_reaches_the_pages_and_their_downloads(server, new_page):
    member, outsider, stranger = new_page(), new_page(), new_page()
    sign_in(outsider, server, "eve@example.org")
    visit(outsider, server.url("submission", submission=1))
    expect(outsider.get_by_text("eve@example.org is not allowed here")).to_be_visible()
    assert NAME not in outsider.content()

    # The member comes last, since any other session's run clears a finished download away.
    sign_in(member, server, "ana@example.com")
    expect(member.get_by_text(NAME).first).to_be_visible()
    visit(member, server.url("submission", submission=1))
    member.get_by_role("button", name="Download").click()
    with member.expect_download() as started:
        member.get_by_role("button", name="JSON").click()
    download = started.value.url

    statuses = [each.request.get(download).status for each in (outsider, stranger, member)]
    assert statuses == [403, 403, 200]


def test_a_decision_records_who_was_signed_in(server, page):
    sign_in(page, server, "guest@example.org")
    visit(page, server.url("evidence", submission=1))
    page.get_by_role("button", name="False positive").click()
    expect(page.get_by_text("guest@example.org")).to_be_visible()
    assert triage.current(open_store(), 1)["grave"].reviewer == "guest@example.org"

    page.get_by_role("link", name="Sign out").click()
    page.get_by_role("button", name="Sign out").click()
    page.wait_for_url(re.compile("end_session"))
    visit(page, server.url("evidence", submission=1))
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()


def test_a_failed_sign_in_is_explained_and_the_link_survives_it(server, page):
    link = server.url("evidence", submission=1, decision="open")
    open_provider(page, link)
    press(page, "Deny")
    expect(page.get_by_text("You or your provider declined it")).to_be_visible()
    assert page.url == link

    press(page, "Sign in")
    page.wait_for_url(re.compile("authorize"))
    state = parse_qs(urlsplit(page.url).query)["state"][0]
    visit(page, server.url("oauth2callback", state=state, code="spent"))
    expect(page.get_by_text("did not accept this dashboard's request")).to_be_visible()
    visit(page, server.url("oauth2callback", state="stale", code="spent"))
    expect(page.get_by_text("It took too long")).to_be_visible()

    sign_in(page, server, "ana@example.com", link)
    expect(page.get_by_role("button", name="False positive")).to_be_visible()


def test_signing_out_ends_other_tabs_and_a_kept_cookie_on_every_server(server, new_page):
    page, elsewhere = new_page(), new_page()
    sign_in(page, server, "ana@example.com")
    kept = page.context.cookies()
    idle = page.context.new_page()
    visit(idle, server.url("submission", submission=1))
    # This tab does not hear of it at first, so its click reaches the server.
    elsewhere.route("**/auth/check", lambda route: route.abort())
    sign_in(elsewhere, server, "ana@example.com", server.url("evidence", submission=1))

    page.get_by_role("link", name="Sign out").click()
    press(page, "Sign out")
    page.wait_for_url(re.compile("end_session"))
    with elsewhere.expect_websocket():  # The server cuts the tab off, and it connects afresh.
        press(elsewhere, "False positive")
    elsewhere.unroute("**/auth/check")
    for tab in (elsewhere, idle):
        expect(tab.get_by_role("button", name="Sign in")).to_be_visible()
        settle(tab)  # The old page stays until the run has finished.
        assert NAME not in tab.content()
    assert triage.current(open_store(), 1) == {}

    # Another server at the same address knows only what the store tells it.
    server.restart()
    page.context.add_cookies(kept)
    visit(page, server.url())
    expect(page.get_by_role("button", name="Sign in")).to_be_visible()
    assert page.request.get(server.url("media/report.json")).status == 403
    sign_in(page, server, "ana@example.com")
    expect(page.get_by_text(NAME).first).to_be_visible()


def test_nobody_is_let_in_while_the_store_cannot_say_who_signed_out(server, page):
    sign_in(page, server, "ana@example.com")
    with open_store().writing() as connection:
        sign_outs.sign_ins.drop(connection)
    visit(page, server.url())
    expect(page.get_by_text("The store cannot be reached")).to_be_visible()
    assert page.request.get(server.url("media/report.json")).status == 503
