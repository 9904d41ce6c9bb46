"""Sign-in against a real OpenID Connect provider on this machine."""

import re

import pytest
from playwright.sync_api import expect

from codeoptix_core.dashboard.navigation import Page
from codeoptix_core.store import open_store, triage
from tests.browser.actions import settle, visit
from tests.store.builders import finding, save

NAME = "confidential-bot"
SECRETS = """
[auth]
redirect_uri = "{dashboard}oauth2callback"
cookie_secret = "made-up-made-up-made-up-made-up-made-up"
client_id = "review"
client_secret = "made-up"
server_metadata_url = "http://127.0.0.1:{port}/.well-known/openid-configuration"

[access]
allowed = ["example.com", "guest@example.org"]
"""


@pytest.fixture
def provider():
    pytest.importorskip("authlib", reason="Needs the 'sign-in' extra.")
    mock = pytest.importorskip("oidc_provider_mock", reason="Needs the 'dev' extra.")
    with mock.run_server_in_thread() as running:
        yield running


@pytest.fixture
def server(provider, server, tmp_path):
    """A fresh server that asks for sign-in, with one submission in its store."""
    secrets = tmp_path / "secrets.toml"
    secrets.write_text(SECRETS.format(dashboard=server.url(), port=provider.server_port))
    server.options = [f"--secrets.files={secrets}"]
    server.restart()
    save(open_store(), NAME, [finding("grave")])
    return server


def sign_in(page, server, address):
    # The provider's form asks a public host for its stylesheet.
    page.route(re.compile(r"^https://"), lambda route: route.abort())
    visit(page, server.url())
    page.get_by_role("button", name="Sign in").click()
    page.get_by_placeholder("sub").fill(address)
    page.get_by_role("button", name="Authorize").click()
    page.wait_for_url(server.url())
    settle(page)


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
