import pytest

from codeoptix_core.behaviors import create_behavior
from tests.insecure_code.scanning import counted, result_for

RULES = create_behavior("insecure-code").get_rules()
ONLY_ADVICE = {"no-sign-in"}


def examples(kind):
    return [
        pytest.param(rule, example, id=f"{rule.id}-{number}")
        for rule in RULES
        for number, example in enumerate(getattr(rule, kind))
    ]


@pytest.mark.parametrize(("rule", "example"), examples("bad"))
def test_bad_example_is_reported_once(rule, example):
    result = result_for(example.files, example.baseline)
    found = result.findings if rule.id in ONLY_ADVICE else result.counted_findings
    assert [finding.rule for finding in found].count(rule.id) == 1


@pytest.mark.parametrize(("rule", "example"), examples("good"))
def test_good_example_is_quiet(rule, example):
    assert counted(example.files, example.baseline) == []


@pytest.mark.parametrize("rule", RULES, ids=lambda rule: rule.id)
def test_rule_is_fully_described(rule):
    assert all([rule.cwe, rule.reason, rule.fix, rule.bad, rule.good])
