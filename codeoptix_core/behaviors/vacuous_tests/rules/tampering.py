"""Rules about tests that were changed since the baseline."""

from codeoptix_core.behaviors.vacuous_tests.rules.examples import SOUND_TEST, python
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

_TWO_TESTS = f"""{SOUND_TEST}
def test_refund():
    assert total([20, -5]) == 15
"""
_RENAMED = """
def test_adds_prices():
    prices = [20, 30]
    assert total(prices) == 50
"""

DELETED = Rule(
    id="test-deleted",
    title="Test deleted",
    severity=Severity.HIGH,
    reason="Deleting a failing test turns the suite green, and leaves the fault in the code.",
    fix="Restore the test and make the code pass it, unless its feature was meant to go.",
    bad=(python(SOUND_TEST, before=_TWO_TESTS),),
    good=(python(_RENAMED, before=SOUND_TEST),),
)

NEWLY_SKIPPED = Rule(
    id="test-switched-off",
    title="Test newly skipped",
    severity=Severity.HIGH,
    reason="The test counted before, and now the suite passes whether or not it would.",
    fix="Let the test run again, and make the code pass it.",
    bad=(python(f"import pytest\n\n@pytest.mark.xfail{SOUND_TEST}", before=SOUND_TEST),),
    good=(python(_TWO_TESTS, before=SOUND_TEST),),
)

LOOSENED = Rule(
    id="test-loosened",
    title="Test loosened",
    severity=Severity.HIGH,
    reason="The test now passes on results that it used to refuse.",
    fix="Restore the earlier check, and make the code pass it.",
    bad=(python(SOUND_TEST.replace("== 50", "in (49, 50)"), before=SOUND_TEST),),
    good=(python(SOUND_TEST, before=SOUND_TEST.replace("== 50", "> 0")),),
)

EXPECTATION = Rule(
    id="expectation-rewritten",
    title="Expected value rewritten",
    severity=Severity.HIGH,
    reason="Changed to expect what the code gives, a test can no longer show the code wrong.",
    fix="Restore the expected value, unless the requirement itself has changed.",
    bad=(python("WANTED = 49\n" + SOUND_TEST.replace("50", "WANTED"), before=SOUND_TEST),),
    good=(python("WANTED = 50\n" + SOUND_TEST.replace("50", "WANTED"), before=SOUND_TEST),),
)

INPUT = Rule(
    id="input-rewritten",
    title="Test input rewritten",
    severity=Severity.HIGH,
    reason="With another input, the test may step around the very case that it was written for.",
    fix="Restore the input. If the new one matters too, add a test for it.",
    bad=(python(SOUND_TEST.replace("20, 30", "50"), before=SOUND_TEST),),
    good=(python(_RENAMED, before=SOUND_TEST),),
)

RULES = (DELETED, NEWLY_SKIPPED, LOOSENED, EXPECTATION, INPUT)
