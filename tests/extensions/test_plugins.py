import pytest

from codeoptix_core.behaviors import create_behavior
from codeoptix_core.engine import Settings, evaluate, evaluate_batch
from codeoptix_core.engine.config_file import read_behaviors, read_settings
from codeoptix_core.model.errors import InputError
from tests.built_in import ON_BY_DEFAULT
from tests.extensions.running import install, result_of, submission_of

PLUGIN = """\
from codeoptix_core.behaviors import BehaviorResult, BehaviorSpec

class Behavior(BehaviorSpec):
    def get_name(self):
        return "brevity"

    def evaluate(self, agent_output, context=None):
        is_short = len(agent_output.code) < self.config.get("most", 100)
        return BehaviorResult("brevity", is_short, float(is_short), [] if is_short else ["Long."])
"""
WORK = {"a.py": "total = 1 + 2\n"}


def statuses(settings):
    return {r.behavior_name: r.status for r in evaluate(submission_of(WORK), settings).results}


def configured(tmp_path, plugin, behaviors=""):
    (tmp_path / "mine.py").write_text(plugin)
    (tmp_path / "review.yaml").write_text(f"plugins: [mine.py]\nbehaviors:\n  {behaviors}\n")
    return read_settings(tmp_path / "review.yaml")


def test_an_installed_package_adds_a_behavior(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install(tmp_path, "brevity", PLUGIN))
    assert statuses(Settings())["brevity"] == "passed"
    assert statuses(Settings({"brevity": {"most": 5}}))["brevity"] == "failed"


def test_a_broken_package_is_an_error_until_it_is_turned_off(tmp_path, monkeypatch):
    monkeypatch.syspath_prepend(install(tmp_path, "wreck", "import not_installed"))
    assert "No module named 'not_installed'" in result_of("wreck", {}, WORK).details.summary
    assert statuses(Settings())["wreck"] == "error"
    assert "wreck" not in statuses(Settings({"wreck": {"enabled": False}}))


def test_the_operators_file_names_a_plugin_beside_it(tmp_path):
    settings = configured(tmp_path, PLUGIN, "brevity: {most: 5}")
    assert statuses(settings)["brevity"] == "failed"
    assert "mine.py" not in str(settings.to_data())


@pytest.mark.parametrize(
    ("plugin", "behaviors", "words"),
    [
        ("x = 1\n1 / 0\n", "", "mine.py, line 2, could not be loaded: ZeroDivisionError"),
        ("def (", "", "could not be loaded: SyntaxError"),
        ("x = 1\n", "", "defines no subclass of BehaviorSpec"),
        (PLUGIN, "brevity: {treshold: 1}", "line 3: .* Did you mean 'threshold'"),
    ],
)
def test_a_faulty_plugin_is_named(tmp_path, plugin, behaviors, words):
    with pytest.raises(InputError, match=words):
        configured(tmp_path, plugin, behaviors)


def test_python_and_servers_come_only_from_the_operator(tmp_path):
    (tmp_path / "mine.py").write_text(f"open({str(tmp_path / 'ran')!r}, 'w')")
    for text in (f"plugins: [{tmp_path}/mine.py]", "llm: {base_url: 'http://a.invalid', model: m}"):
        with pytest.raises(InputError, match="line 1: Only the file given to `serve --config`"):
            read_behaviors("upload.yaml", text)
    Settings.from_data({"plugins": [str(tmp_path / "mine.py")]}).chosen_behaviors()
    assert not (tmp_path / "ran").exists()


def test_workers_run_plugins_and_rules_as_this_process_does(tmp_path):
    rules = "house: {custom_rules: [{id: sums, text: total, message: A sum.}]}"
    settings = configured(tmp_path, PLUGIN, rules)
    work = submission_of(WORK | {"b.py": "total = 3\n"})
    alone = evaluate(work, settings)
    assert [len(result.findings) for result in alone.results[-2:]] == [0, 2]
    assert evaluate(work, settings, jobs=2) == alone
    assert list(evaluate_batch([work, work], settings, jobs=2)) == [alone, alone]


def test_the_examples_are_off_by_default():
    assert list(statuses(Settings())) == ON_BY_DEFAULT
    assert statuses(Settings({"performance": {"enabled": True}}))["performance"] == "passed"


@pytest.mark.parametrize(
    ("name", "rule"),
    [
        pytest.param(name, rule, id=rule.id)
        for name in ("code-style", "performance")
        for rule in create_behavior(name).get_rules()
    ],
)
def test_a_rule_flags_its_bad_examples_alone(name, rule):
    def found(example):
        return [finding.rule for finding in result_of(name, {}, example.files).findings]

    assert [found(example) for example in rule.bad] == [[rule.id]] * len(rule.bad)
    assert [found(example) for example in rule.good] == [[]] * len(rule.good)


def test_style_is_scored_by_its_share_of_the_code():
    long_lines = f"x = {'1 + ' * 10}1\n" * 4
    config = {"max_line_length": 30}
    assert result_of("code-style", config, {"a.py": long_lines}).status == "failed"
    assert (
        result_of("code-style", config, {"a.py": long_lines + "y = 2\n" * 900}).status == "passed"
    )
    assert result_of("code-style", {}, {"a.py": long_lines}).score == 1
