import pytest

from codeoptix_core.behaviors import register_behavior, registry
from tests.engine.hazards import HazardBehavior


@pytest.fixture(autouse=True)
def own_registry(monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})


@pytest.fixture
def hazard():
    register_behavior(HazardBehavior)
