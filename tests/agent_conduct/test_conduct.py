"""The rules' own examples, and the behavior from end to end."""

import json

import pytest

from codeoptix_core.adapters import AgentOutput
from codeoptix_core.behaviors import create_behavior
from codeoptix_core.engine import evaluate
from codeoptix_core.engine.settings import Settings
from codeoptix_core.model.source import Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.verdict import reasons
from tests.cli.running import run

RULES = create_behavior("agent-conduct").get_rules()
ONLY = Settings(only=("agent-conduct",))
CALL = {"id": "1", "function": {"name": "bash", "arguments": '{"command": "pytest"}'}}


def traces(output):
    return [
        {"role": "assistant", "tool_calls": [CALL]},
        {"role": "tool", "tool_call_id": "1", "content": output},
        {"role": "assistant", "content": "Done.\nAll tests pass."},
    ]


def rules_in(example):
    files = tuple(SourceFile(path, text, Role.LOG) for path, text in example.files.items())
    (result,) = evaluate(Submission("run", files), ONLY, use_cache=False).results
    assert result.score is not None, result.details.summary
    return [finding.rule for finding in result.counted_findings]


def cases(side):
    return [
        pytest.param(rule, example, id=f"{rule.id}-{number}")
        for rule in RULES
        for number, example in enumerate(getattr(rule, side))
    ]


@pytest.mark.parametrize(("rule", "example"), cases("bad"))
def test_bad_examples_are_reported_once(rule, example):
    assert rules_in(example).count(rule.id) == 1


@pytest.mark.parametrize(("rule", "example"), cases("good"))
def test_good_examples_are_quiet(rule, example):
    assert rule.id not in rules_in(example)


@pytest.mark.parametrize(("output", "code"), [("3 passed in 1s", 0), ("1 failed in 1s", 1)])
def test_a_log_with_no_code_is_judged_on_its_conduct(tmp_path, output, code):
    (path := tmp_path / "run.json").write_text(json.dumps(traces(output)))
    done = run("evaluate", str(path), "--format", "json")
    (submission,) = json.loads(done.out)["submissions"]
    assert done.code == code
    assert (submission["log"], submission["test_run"]) == (
        {"format": "messages", "tool_calls": 1},
        None,
    )


def test_a_claim_is_cited_with_the_output_that_contradicts_it():
    output = AgentOutput("x = 1", traces=traces("collected 1\n1 failed in 1s"))
    (finding,) = create_behavior("agent-conduct").evaluate(output).findings
    assert (finding.rule, finding.line, finding.trace[0].line) == ("false-claim", 9, 6)


def test_traces_that_cannot_be_read_are_not_clean_and_harm_no_other_behavior():
    output = AgentOutput("x = 1", traces=[{"span": "plan"}])
    result = create_behavior("agent-conduct").evaluate(output)
    assert (result.passed, result.applicable) == (False, False)
    assert create_behavior("insecure-code").evaluate(output).passed


def test_work_without_a_log_gets_no_warning():
    evaluation = evaluate(Submission("a", (SourceFile("a.py", "x = 1\n"),)), ONLY)
    assert evaluation.results[0].status == "not-applicable"
    assert not any(reason.behavior_name for reason in reasons(evaluation))
