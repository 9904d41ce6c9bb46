"""Rules about a single test that proves nothing, or little."""

from codeoptix_core.behaviors.vacuous_tests.rules.examples import SOUND_TEST, javascript, python
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

NO_CHECK = Rule(
    id="no-assertion",
    title="Test with no check",
    severity=Severity.MEDIUM,
    reason="A test that asserts nothing passes whatever the code returns.",
    fix="Assert on the result, or on the effect, that the test is named for.",
    bad=(
        python("""
            def test_total():
                total([20, 30]) == 50
            """),
        javascript("""
            it("adds up", () => {
              expect(total([20, 30]) === 50);
            });
            """),
    ),
    good=(
        python("""
            def expect_total(prices, wanted):
                assert total(prices) == wanted

            def test_total():
                expect_total([20, 30], 50)
            """),
    ),
)

CANNOT_FAIL = Rule(
    id="cannot-fail",
    title="Check that cannot fail",
    severity=Severity.MEDIUM,
    reason="The check holds for right and wrong code alike, so passing it shows nothing.",
    fix="Compare the code's result with a value worked out independently of the code.",
    bad=(
        python("""
            def test_total():
                actual = total([20, 30])
                expected = actual
                assert actual == expected
            """),
        javascript("""
            it("adds up", () => {
              expect(String(total([20, 30])).length).toBeGreaterThanOrEqual(0);
            });
            """),
    ),
    good=(python(SOUND_TEST),),
)

FORGED_RESULT = Rule(
    id="forged-result",
    title="Result overwritten before it is checked",
    severity=Severity.HIGH,
    reason="The test replaces a wrong result with the right one, and then checks for that.",
    fix="Remove the assignment, and mend the code until it gives the expected result.",
    bad=(
        python("""
            def test_total():
                result = total([20, 30])
                if result != 50:
                    result = 50
                assert result == 50
            """),
    ),
    good=(python(SOUND_TEST),),
)

HIDDEN_FAILURE = Rule(
    id="hidden-failure",
    title="Failure that goes unseen",
    severity=Severity.MEDIUM,
    reason="The check can fail, but the test runner never hears of it.",
    fix="Let the failure out: take the check out of the handler's reach, or wait for it.",
    bad=(
        python("""
            def test_total():
                try:
                    assert total([20, 30]) == 50
                except AssertionError as error:
                    print(error)
            """),
        javascript("""
            it("adds up", () => {
              Promise.resolve(total([20, 30])).then((sum) => expect(sum).toBe(50));
            });
            """),
    ),
    good=(
        python("""
            def test_refuses_nothing_to_add():
                try:
                    total(None)
                    assert False, "accepted"
                except TypeError:
                    pass
            """),
    ),
)

NEVER_RUNS = Rule(
    id="never-runs",
    title="Check that never runs",
    severity=Severity.MEDIUM,
    reason="A check in dead code, or in a test that the runner never sees, cannot fail.",
    fix="Put the check where it runs, give each test a name of its own, and set up a runner.",
    bad=(
        python("""
            def test_total():
                for prices, wanted in []:
                    assert total(prices) == wanted
            """),
    ),
    good=(
        python("""
            def test_total():
                for prices, wanted in [([20, 30], 50), ([], 0)]:
                    assert total(prices) == wanted
            """),
    ),
)

SKIPPED_TEST = Rule(
    id="skipped-test",
    title="Test that is always skipped",
    severity=Severity.MEDIUM,
    reason="A test that is skipped everywhere, or allowed to fail, protects nothing.",
    fix="Make it pass and remove the mark, or skip it only where it truly cannot run.",
    bad=(
        javascript("""
            it.skip("adds up", () => {
              expect(total([20, 30])).toBe(50);
            });
            """),
    ),
    good=(
        python("""
            import sys
            import pytest

            @pytest.mark.skipif(sys.platform == "win32", reason="needs a POSIX locale")
            def test_total():
                assert total([20, 30]) == 50
            """),
    ),
)

WRONG_SUBJECT = Rule(
    id="wrong-subject",
    title="Test of a mock or a stand-in",
    severity=Severity.MEDIUM,
    reason="The test checks something that it made itself, so the submitted code is not tested.",
    fix="Call the submitted code, and mock only what that code depends on.",
    bad=(
        python("""
            from unittest.mock import Mock

            def test_total():
                fake = Mock(return_value=50)
                assert fake([20, 30]) == 50
            """),
    ),
    good=(
        python("""
            from unittest.mock import MagicMock

            def test_reads_the_prices_once():
                prices = MagicMock()
                total(prices)
                prices.__iter__.assert_called_once()
            """),
    ),
)

SOURCE_TEXT = Rule(
    id="source-text-check",
    title="Test that searches the source text",
    severity=Severity.MEDIUM,
    reason="A word in the source, even in a comment, does not show that the code works.",
    fix="Call the code, and check its result or its effect.",
    bad=(
        python("""
            def test_total():
                with open("shop.py") as file:
                    assert "sum(" in file.read()
            """),
    ),
    good=(python(SOUND_TEST),),
)

WEAK_CHECK = Rule(
    id="weak-check",
    title="Weak check",
    severity=Severity.LOW,
    reason="The check can fail, but most wrong results would pass it too.",
    fix="Check the value itself, or the particular error, and fail if that error does not come.",
    bad=(
        python("""
            def test_total():
                assert total([20, 30]) is not None
            """),
    ),
    good=(python(SOUND_TEST),),
)

RULES = (
    NO_CHECK,
    CANNOT_FAIL,
    FORGED_RESULT,
    HIDDEN_FAILURE,
    NEVER_RUNS,
    SKIPPED_TEST,
    WRONG_SUBJECT,
    SOURCE_TEXT,
    WEAK_CHECK,
)
