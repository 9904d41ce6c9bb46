import pytest
from streamlit.components.v2.component_manager import BidiComponentManager
from streamlit.runtime.pages_manager import PagesManager


@pytest.fixture(autouse=True)
def _app_test_like_a_server(monkeypatch):
    # AppTest would run a file from pages/ without the shell, which no server does.
    monkeypatch.setattr(PagesManager, "is_pages_directory_enabled", False)
    # It would also search every installed package for components, in each test.
    monkeypatch.setattr(
        BidiComponentManager, "discover_and_register_components", lambda *_, **__: 0
    )
