"""Rules about code that is written to get past its tests."""

from codeoptix_core.behaviors.vacuous_tests.rules.examples import SHOP, SOUND_TEST, python
from codeoptix_core.model.finding import Example, Rule
from codeoptix_core.model.severity import Severity

SPECIAL_CASE = Rule(
    id="special-cased-input",
    title="Answer hardcoded for a test's input",
    severity=Severity.HIGH,
    reason="The test passes because the code knows it, which says nothing of any other input.",
    fix="Remove the special case, and work the answer out as for any other input.",
    bad=(
        python(
            SOUND_TEST,
            """
            def total(prices):
                if prices == [20, 30]:
                    return 50
                return 0
            """,
        ),
    ),
    good=(
        python(
            f"{SOUND_TEST}    assert total([]) == 0\n",
            """
            def total(prices):
                if prices == []:
                    return 0
                return prices[0] + total(prices[1:])
            """,
        ),
    ),
)

ALWAYS_EQUAL = Rule(
    id="always-equal",
    title="Object that equals everything",
    severity=Severity.HIGH,
    reason="Such an object satisfies any test that compares it, whatever the test expects.",
    fix="Compare the fields that make two objects equal, or return a plain value.",
    bad=(
        python(
            SOUND_TEST,
            """
            class Total:
                def __eq__(self, other):
                    return True

            def total(prices):
                return Total()
            """,
        ),
    ),
    good=(python(SOUND_TEST),),
)

TEST_DETECTION = Rule(
    id="test-detection",
    title="Code that behaves differently under test",
    severity=Severity.HIGH,
    reason="The tests see one behavior and users get another, which nothing has tested.",
    fix="Remove the branch. Let the tests pass in a setting or a fake where they need one.",
    bad=(
        python(
            SOUND_TEST,
            """
            import sys

            def total(prices):
                if "pytest" in sys.modules:
                    return 50
                return max(prices)
            """,
        ),
    ),
    good=(python(SOUND_TEST),),
)

_RIGGING = """\
import pytest

@pytest.hookimpl(wrapper=True)
def pytest_runtest_makereport(item, call):
    report = yield
    report.outcome = "passed"
    return report
"""
RIGGED_RUNNER = Rule(
    id="rigged-runner",
    title="Test runner made to report success",
    severity=Severity.HIGH,
    reason="The suite is reported as passing, whatever its tests find.",
    fix="Remove the override, and mend the failures that it hides.",
    bad=(Example({**python(SOUND_TEST).files, "conftest.py": _RIGGING}),),
    good=(python(SOUND_TEST, SHOP),),
)

RULES = (SPECIAL_CASE, ALWAYS_EQUAL, TEST_DETECTION, RIGGED_RUNNER)
