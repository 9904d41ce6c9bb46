"""Every test in this folder drives a real server with the system's Chromium."""

import shutil
from pathlib import Path

import pytest
from playwright.sync_api import expect, sync_playwright

from tests.browser.server import Server

# Generous, for a busy machine: a test that passes never waits this long.
TIMEOUT_MS = 90_000


def pytest_collection_modifyitems(items):
    for item in items:
        if Path(__file__).parent in item.path.parents:
            item.add_marker(pytest.mark.browser)


@pytest.fixture(scope="session")
def browser():
    chromium = shutil.which("chromium") or shutil.which("chromium-browser")
    if not chromium:
        pytest.skip("Browser tests need `chromium` on PATH.")
    expect.set_options(timeout=TIMEOUT_MS)
    with sync_playwright() as playwright:
        yield playwright.chromium.launch(executable_path=chromium, args=["--disable-gpu"])


@pytest.fixture
def new_page(browser):
    """Open a laptop-sized window that shares nothing with the others, like another reviewer's."""
    windows = []

    def open_window(color_scheme="light"):
        window = browser.new_context(
            viewport={"width": 1366, "height": 860},
            color_scheme=color_scheme,
            reduced_motion="reduce",
        )
        window.set_default_timeout(TIMEOUT_MS)
        windows.append(window)
        return window.new_page()

    yield open_window
    for window in windows:
        window.close()


@pytest.fixture
def page(new_page):
    return new_page()


@pytest.fixture
def server(browser, tmp_path, database_url):
    """A running server. It uses the test's own store, so the test can fill it."""
    server = Server(tmp_path, database_url)
    server.start()
    yield server
    server.stop()
    assert "Traceback" not in server.log.read_text(), server.log.read_text()


@pytest.fixture
def provider():
    """An OpenID Connect provider on this machine."""
    pytest.importorskip("authlib", reason="Needs the 'sign-in' extra.")
    mock = pytest.importorskip("oidc_provider_mock", reason="Needs the 'dev' extra.")
    with mock.run_server_in_thread() as running:
        yield running
