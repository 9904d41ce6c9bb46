import pytest

from codeoptix_core.behaviors import plugins, registry


@pytest.fixture(autouse=True)
def _own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    plugins.installed.cache_clear()
    yield
    plugins.installed.cache_clear()
