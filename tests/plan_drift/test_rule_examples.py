import pytest

from codeoptix_core.behaviors import create_behavior
from tests.plan_drift.tracing import result_for

pytestmark = pytest.mark.parametrize(
    "rule", create_behavior("plan-drift").get_rules(), ids=lambda rule: rule.id
)


def test_bad_example_is_reported_once(rule):
    (example,) = rule.bad
    findings = result_for(example.files, example.plan).counted_findings
    assert [finding.rule for finding in findings] == [rule.id]


def test_good_example_scores_full_marks(rule):
    (example,) = rule.good
    assert result_for(example.files, example.plan).score == 1
