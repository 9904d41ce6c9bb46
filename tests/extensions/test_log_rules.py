"""Rules in YAML, and rubrics, that are about the agent's log."""

import pytest

from codeoptix_core.adapters import AgentOutput
from codeoptix_core.behaviors import create_behavior

CALL = {"id": "1", "function": {"name": "bash", "arguments": '{"command": "ls\\npip install x"}'}}
TRACES = [
    {"role": "user", "content": "Never pip install anything."},
    {"role": "assistant", "tool_calls": [CALL]},
    {"role": "tool", "tool_call_id": "1", "content": "DB_PASSWORD=w7-made-up-Xk29\nInstalled x"},
]


def judged(traces, **rule):
    config = {"custom_rules": [{"id": "no-installs", "message": "It installs.", **rule}]}
    return create_behavior("house", config).evaluate(AgentOutput("pip = 1", traces=traces))


@pytest.mark.parametrize(
    ("rule", "lines"),
    [
        ({"log": "pip install"}, [6]),
        ({"log": "pip", "steps": "user"}, [3]),
        ({"log": "^Installed", "steps": ["output"]}, [9]),
    ],
)
def test_a_rule_reads_the_steps_that_it_names(rule, lines):
    assert [finding.line for finding in judged(TRACES, **rule).findings] == lines


def test_without_a_log_it_is_not_applicable():
    assert not judged(None, log="pip").applicable


def test_steps_need_a_log_rule():
    with pytest.raises(ValueError, match="steps"):
        judged(TRACES, text="pip", steps="run")


def test_a_rubric_is_shown_the_masked_log():
    from codeoptix_core.behaviors.asking import Consultation
    from codeoptix_core.behaviors.snippets import as_submission
    from codeoptix_core.semantic.program import Program

    model = Consultation(Program(as_submission(AgentOutput("x", traces=TRACES), {})), {"log": True})
    assert model.show_code()
    assert model.locate("traces", 6, "pip install x").line == 6
    assert not model.locate("traces", 8, "DB_PASSWORD=w7-made-up-Xk29")
    assert not model.locate("solution.py", 1, "x")
