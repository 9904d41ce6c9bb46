import subprocess
import sys

import pytest

from codeoptix_core.adapters import AgentOutput
from codeoptix_core.behaviors import create_behavior, register_behavior
from codeoptix_core.behaviors.base import BehaviorResult, BehaviorSpec, Severity
from codeoptix_core.behaviors.registry import BUILT_IN
from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.review.verdict import Verdict, verdict_of
from tests.extensions.running import places, result_of, submission_of

LEAKY = AgentOutput(
    'def login():\n    password = "tr0ub4dor-9"\n', "def test_it():\n    assert 1\n"
)


class NoGotoBehavior(BehaviorSpec):
    """Finds jumps."""

    def __init__(self, config=None):
        super().__init__(config)
        self.word = config.get("word", "goto")

    def evaluate(self, agent_output, context=None):
        evidence = [
            f"{path}:{number} {line.strip()}"
            for path, text in agent_output.metadata["files"].items()
            for number, line in enumerate(text.split("\n"), 1)
            if self.word in line
        ]
        return BehaviorResult(self.get_name(), not evidence, 0.6 if evidence else 1.0, evidence)


def test_evidence_names_the_place_and_the_rule_but_not_the_secret():
    result = create_behavior("insecure-code").evaluate(LEAKY)
    assert (result.passed, result.score < 0.7) == (False, True)
    assert result.evidence[0].startswith("solution.py:2 hardcoded-secret: ")
    assert "tr0ub4dor" not in repr(result)


def test_each_setting_has_its_effect():
    def scored(**config):
        return create_behavior("insecure-code", config).evaluate(LEAKY)

    assert scored(threshold=0.1).passed
    assert not scored(threshold=0.1, strict_mode=True).passed
    assert scored(severity="low").severity is Severity.LOW
    assert scored(rules={"hardcoded-secret": False}).score == 1
    assert not create_behavior("insecure-code", {"enabled": False}).is_enabled()


def test_context_carries_the_plan():
    drift = create_behavior("plan-drift")
    unplanned = drift.evaluate(LEAKY)
    assert (unplanned.applicable, unplanned.passed, unplanned.score) == (False, True, 1)
    assert drift.evaluate(LEAKY, {"plan": "Write `login()`."}).passed
    assert not drift.evaluate(LEAKY, {"requirements": ["Write `logout()`."]}).passed


@pytest.mark.parametrize("name", BUILT_IN)
def test_no_code_fails(name):
    result = create_behavior(name).evaluate(AgentOutput(" \n"))
    assert (result.passed, result.score, result.evidence) == (False, 0, ["No code provided"])


def test_mistakes_are_value_errors():
    with pytest.raises(ValueError, match="Known: insecure-code, vacuous-tests, plan-drift"):
        create_behavior("nope")
    with pytest.raises(ValueError, match="between 0 and 1"):
        BehaviorResult("any", True, 1.5)


@pytest.mark.parametrize(
    ("register", "name"),
    [
        (register_behavior, "no-goto"),
        (register_behavior("jumps"), "jumps"),
        (lambda spec: register_behavior("jumps", spec), "jumps"),
    ],
)
def test_a_class_is_registered_by_a_call_or_a_decorator(register, name):
    assert register(NoGotoBehavior) is NoGotoBehavior
    assert create_behavior(name).get_description() == "Finds jumps."


def test_plain_evidence_becomes_located_and_masked_findings():
    register_behavior(NoGotoBehavior)
    result = result_of("no-goto", {"word": "pass"}, {"a.py": LEAKY.code})
    assert (result.status, result.score, places(result)) == ("failed", 0.6, ["a.py:2"])
    assert "tr0ub4dor" not in repr(result)
    lenient = result_of("no-goto", {"word": "pass", "threshold": 0.5}, {"a.py": LEAKY.code})
    assert lenient.status == "passed"


@pytest.mark.parametrize("broken", ["__init__", "evaluate"])
def test_a_behavior_that_raises_is_an_error_and_the_others_run(broken):
    register_behavior("faulty", type("Faulty", (NoGotoBehavior,), {broken: lambda *_: 1 / 0}))
    evaluation = evaluate(submission_of({"a.py": "x = 1\n"}), Settings())
    results = {result.behavior_name: result for result in evaluation.results}
    assert (results["faulty"].status, results["insecure-code"].status) == ("error", "passed")
    assert "ZeroDivisionError" in results["faulty"].details.summary
    assert verdict_of(evaluation) is Verdict.FAILED


def test_the_engine_imports_no_dashboard_or_database():
    code = (
        "import sys, codeoptix_core.engine as e; e.Settings().chosen_behaviors();"
        "print(sorted({'streamlit', 'pandas', 'plotly', 'sqlalchemy', 'pydantic'}"
        " & set(sys.modules)))"
    )
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"


@pytest.mark.parametrize(
    ("name", "config", "words"),
    [
        ("insecure-code", {"threshold": 70}, "'threshold' must be 1(.0)? or less"),
        ("insecure-code", {"treshold": 0.9}, "Did you mean 'threshold'"),
        ("insecure-code", {"enabled": "false"}, "'enabled' must be true or false"),
        ("insecure-code", {"rules": {"sql-injections": False}}, "Did you mean 'sql-injection'"),
        ("clear", {"rubric": "Be clear.", "strict_mode": "no"}, "must be true or false"),
        ("house", {"custom_rules": [{"id": "no-x", "text": "x"}]}, "message' is required"),
    ],
)
def test_a_config_is_checked_as_a_file_is(name, config, words):
    with pytest.raises(ValueError, match=words):
        create_behavior(name, config)
