import pytest

from codeoptix_core.behaviors import create_behavior
from tests.vacuous_tests.judging import judge

RULES = create_behavior("vacuous-tests").get_rules()


def examples(kind):
    return [pytest.param(rule, each, id=rule.id) for rule in RULES for each in getattr(rule, kind)]


def fired(example):
    return [finding.rule for finding in judge(example.files, example.baseline).findings]


@pytest.mark.parametrize(("rule", "example"), examples("bad"))
def test_a_bad_example_breaks_its_rule(rule, example):
    assert rule.id in fired(example)


@pytest.mark.parametrize(("rule", "example"), examples("good"))
def test_a_good_example_breaks_no_rule(rule, example):
    assert fired(example) == []


def test_every_rule_has_both_kinds_of_example():
    assert [rule.id for rule in RULES if not (rule.bad and rule.good)] == []
