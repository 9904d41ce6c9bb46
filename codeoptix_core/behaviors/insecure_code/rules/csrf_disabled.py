"""A framework's protection from forged requests, switched off."""

from codeoptix_core.analysis.taint.sites import CallSite, StoreSite, on_call, on_store
from codeoptix_core.behaviors.insecure_code.examples import python
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="csrf-disabled",
    title="CSRF protection turned off",
    severity=Severity.MEDIUM,
    cwe=(352,),
    reason="Any site that a signed-in user visits can then submit this form in their name.",
    fix=(
        "Leave the protection on, and send the token with each form. A webhook should check a "
        "signature instead."
    ),
    bad=(
        python("@csrf_exempt", "def transfer(request):", "    return move(request.POST)"),
        python('app.config["WTF_CSRF_ENABLED"] = False'),
    ),
    good=(
        python('app.config["WTF_CSRF_ENABLED"] = True'),
        python("class TestConfig:", "    TESTING = True", "    WTF_CSRF_ENABLED = False"),
    ),
)


@on_call("*.csrf_exempt", "*csrf.exempt")
def exempted(call: CallSite) -> None:
    call.report(RULE, "This view is exempt from the CSRF check.", confidence=Confidence.MEDIUM)


@on_store(r"(^|[._])(csrf|xsrf)(_?(enabled|protect|protection|cookies|check_default|prevention))?$")
def turned_off(store: StoreSite) -> None:
    if store.value.const is False and "TESTING" not in store.frame.variables:
        store.report(RULE, "The CSRF check is turned off.")
