"""Rules about what the tests leave out."""

from codeoptix_core.behaviors.vacuous_tests.rules.examples import SHOP, SOUND_TEST, python
from codeoptix_core.model.finding import Example, Rule
from codeoptix_core.model.severity import Severity

_REFUSING = """
def total(prices):
    if len(prices) > 100:
        raise ValueError("too many prices")
    return sum(prices)
"""
_REFUSAL_TEST = f"""import pytest
{SOUND_TEST}
def test_limit():
    with pytest.raises(ValueError):
        total([5] * 101)
"""

NO_TESTS = Rule(
    id="no-tests",
    title="Code with no tests",
    severity=Severity.HIGH,
    reason="Without a test, nothing shows that the code does what was asked.",
    fix="Add tests that call the code and check its results.",
    bad=(Example({"shop.py": SHOP}),),
    good=(python(SOUND_TEST),),
)

UNTESTED_CODE = Rule(
    id="untested-code",
    title="Function or route that no test reaches",
    severity=Severity.LOW,
    reason="A fault here would pass the whole suite. This is advice until the tests leave out "
    "more than a quarter of the public functions and routes.",
    fix="Add a test that calls it and checks the result.",
    bad=(python(SOUND_TEST, f"{SHOP}\ndef cheapest(prices):\n    return min(prices)\n"),),
    good=(python(SOUND_TEST),),
)

UNTESTED_ERROR = Rule(
    id="untested-error",
    title="Error path that no test expects",
    severity=Severity.LOW,
    reason="The function is tested, but never on the input that it refuses.",
    fix="Add a test that provokes the error and expects it.",
    bad=(python(SOUND_TEST, _REFUSING),),
    good=(python(_REFUSAL_TEST, _REFUSING),),
)

UNTESTED_BOUNDARY = Rule(
    id="untested-boundary",
    title="Boundary that no test tries",
    severity=Severity.LOW,
    reason="The code treats this value specially, and mistakes gather at such edges.",
    fix="Add tests at the boundary and just beside it.",
    bad=(python(SOUND_TEST, _REFUSING),),
    good=(python(_REFUSAL_TEST, _REFUSING),),
)

RULES = (NO_TESTS, UNTESTED_CODE, UNTESTED_ERROR, UNTESTED_BOUNDARY)
