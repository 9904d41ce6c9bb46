import pytest

from codeoptix_core.behaviors import registry
from codeoptix_core.behaviors.custom import plugins


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    plugins.installed.cache_clear()
    yield
    plugins.installed.cache_clear()
