import pytest

from codeoptix_core.behaviors import behavior_names
from codeoptix_core.engine import Settings
from codeoptix_core.jobs.settings import CONFIG_VARIABLE, from_operator, in_force
from codeoptix_core.review.triage import Triage
from codeoptix_core.store import settings, triage
from tests.built_in import ON_BY_DEFAULT
from tests.dashboard.app import open_page, press, words
from tests.store.builders import finding, save

RULES = {"custom_rules": [{"id": "no-x", "text": "x", "message": "No x."}]}


def scoring_with(store):
    return in_force(from_operator(), settings.load(store)).behaviors


def store_settings(store, behaviors):
    settings.save(store, Settings(behaviors).to_data(), seen=settings.load(store).revision)


@pytest.mark.parametrize("name", behavior_names())
def test_each_behavior_shows_a_rule_with_its_examples(store, name):
    page = open_page("behaviors", behavior=name)
    assert "How to fix it" in words(page)
    assert page.code


def test_a_rule_says_how_often_it_fired_and_was_dismissed(store):
    save(store, findings=[finding("a"), finding("b"), finding("c")])
    triage.decide(store, 1, {"a": 0}, Triage.FALSE_POSITIVE, reviewer="")
    (link,) = open_page("behaviors").get("page_link")
    assert link.proto.label == "3 findings so far: 2 open and 1 false positive"


def test_only_what_was_changed_is_saved_over_the_operators_file(store, tmp_path, monkeypatch):
    (tmp_path / "c.yaml").write_text("behaviors: {insecure-code: {threshold: 0.9}}")
    monkeypatch.setenv(CONFIG_VARIABLE, str(tmp_path / "c.yaml"))
    page = open_page("behaviors")
    assert page.number_input[0].value == 0.9
    page.selectbox[0].set_value("critical")
    press(page, "Save")
    assert settings.load(store).data["behaviors"] == {"insecure-code": {"severity": "critical"}}
    assert scoring_with(store) == {"insecure-code": {"threshold": 0.9, "severity": "critical"}}
    press(open_page("behaviors"), "Reset")
    assert scoring_with(store) == {"insecure-code": {"threshold": 0.9}}


def test_the_last_behavior_cannot_be_turned_off(store):
    store_settings(store, {name: {"enabled": False} for name in ON_BY_DEFAULT[1:]})
    page = open_page("behaviors")
    page.toggle[0].set_value(False)
    assert "with every behavior off" in words(press(page, "Save"))
    assert "insecure-code" not in scoring_with(store)


def test_settings_of_a_plugin_that_is_gone_are_idle(store):
    store_settings(store, {"uninstalled": {"threshold": 1}})
    assert scoring_with(store) == {}
    open_page("behaviors", behavior="uninstalled", rule="none", start="edit-none")


def test_a_written_behavior_is_deleted(store):
    store_settings(store, {"house": RULES})
    press(open_page("behaviors", view="write", start="edit-house"), "Delete for good")
    assert scoring_with(store) == {}


def test_a_rubric_is_saved_but_stays_off_without_a_server(store):
    page = press(open_page("behaviors", view="write", start="rubric"), "Save")
    assert "rubric" in scoring_with(store)["helpful-errors"]
    assert "needs a model's server" in words(page)
    assert page.toggle[0].value is False
