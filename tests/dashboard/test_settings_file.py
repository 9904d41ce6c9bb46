import pytest

from codeoptix_core.behaviors import registry
from codeoptix_core.dashboard.behaviors.drafts import Draft
from codeoptix_core.dashboard.behaviors.settings_file import edits_in, exported
from codeoptix_core.dashboard.behaviors.shared_settings import SharedSettings
from codeoptix_core.engine.config_file import read_settings
from codeoptix_core.jobs.settings import CONFIG_VARIABLE
from codeoptix_core.model.errors import InputError
from tests.extensions.test_plugins import PLUGIN

LLM = "llm: {base_url: 'http://ann:tiger@model.invalid/v1', model: m}\n"
RUBRIC = {"rubric": "Be clear."}
RULES = {"custom_rules": [{"id": "no-x", "text": "x", "message": "No x."}]}


@pytest.fixture
def sharing(store, tmp_path, monkeypatch):
    monkeypatch.setattr(registry, "_registered", {})
    monkeypatch.setenv(CONFIG_VARIABLE, str(tmp_path / "operator.yaml"))
    (tmp_path / "mine.py").write_text(PLUGIN)

    def share(operators, edits):
        (tmp_path / "operator.yaml").write_text(operators)
        SharedSettings.load(store).save(edits)
        return SharedSettings.load(store)

    return share


def on_the_command_line(tmp_path, text):
    registry._registered.clear()
    (tmp_path / "downloaded.yaml").write_text(text)
    return read_settings(tmp_path / "downloaded.yaml")


@pytest.mark.parametrize("llm", [LLM, ""])
def test_a_download_runs_what_the_dashboard_runs(sharing, tmp_path, llm):
    edits = {"clear": RUBRIC, "house": RULES, "brevity": {"most": 5}}
    shared = sharing(f"{llm}plugins: [mine.py]\nexclude: [vendor/]\n", edits)
    text, running = exported(shared), set(shared.in_force.chosen_behaviors())
    assert "tiger" not in text
    assert edits_in(shared, "a.yaml", text.encode())["brevity"] == {"most": 5}
    settings = on_the_command_line(tmp_path, text)
    assert set(settings.chosen_behaviors()) == running
    assert ("clear" in running) == bool(llm)
    assert settings.behaviors["brevity"] == {"enabled": True, "most": 5}
    assert settings.exclude == ("vendor/",)


def test_a_download_is_refused_where_its_plugin_is_missing(sharing, tmp_path):
    text = exported(sharing("plugins: [mine.py]\n", {}))
    (tmp_path / "mine.py").unlink()
    with pytest.raises(InputError, match=r"mine\.py is not a file"):
        on_the_command_line(tmp_path, text)


@pytest.mark.parametrize("behavior", ["clear: {rubric: Be clear.}", "plan-drift: {use_llm: true}"])
def test_the_command_line_refuses_to_drop_a_models_judgement(sharing, tmp_path, behavior):
    with pytest.raises(InputError, match=r"line 2: .* needs a model"):
        on_the_command_line(tmp_path, f"behaviors:\n  {behavior}\n")
    idle = sharing(f"behaviors:\n  {behavior}\n", {})
    assert on_the_command_line(tmp_path, exported(idle)).llm_client is None


@pytest.mark.parametrize("text", ["", "# None.\n", "behaviors: {}\n", "behaviors:\n  plan-drift:"])
def test_an_empty_upload_replaces_nothing(sharing, text):
    with pytest.raises(InputError, match="holds no settings"):
        edits_in(sharing("", {"house": RULES}), "a.yaml", text.encode())


def test_an_upload_cannot_change_the_operators_keys(sharing):
    shared = sharing("exclude: [vendor/]\n", {})
    assert edits_in(shared, "a.yaml", exported(shared).encode()) == {}
    with pytest.raises(InputError, match="Only the file given"):
        edits_in(shared, "a.yaml", exported(shared).replace("vendor/", "src/").encode())


def test_the_switch_of_a_rule_that_is_gone_is_idle(sharing):
    shared = sharing("", {"house": RULES | {"rules": {"gone": False, "no-x": False}}})
    assert shared.in_force.create("house").config["rules"] == {"no-x": False}


def test_a_draft_is_refused_if_it_changes_what_somebody_else_changed(sharing):
    draft = Draft("", "", "clear", {"clear": RUBRIC})
    shared = sharing("", {"clear": {"rubric": "Be brief."}})
    with pytest.raises(InputError, match="'rubric' of clear has changed"):
        draft.applied({"clear": {"rubric": "Be kind."}}, shared)
    edits = draft.applied({"clear": RUBRIC | {"threshold": 1}}, shared)
    assert edits == {"clear": {"rubric": "Be brief.", "threshold": 1}}
