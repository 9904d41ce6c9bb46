"""A token, password or key drawn from a generator that is not meant for secrets."""

import re

from codeoptix_core.analysis.taint.naming import snake_case
from codeoptix_core.analysis.taint.sites import (
    CallSite,
    ReturnSite,
    StoreSite,
    on_call,
    on_return,
    on_store,
)
from codeoptix_core.analysis.taint.taints import Origin
from codeoptix_core.analysis.taint.values import CLEAN
from codeoptix_core.behaviors.insecure_code.examples import python, script
from codeoptix_core.behaviors.insecure_code.flows import certain, find_taint, report_flow
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="weak-randomness",
    title="Guessable token",
    severity=Severity.HIGH,
    cwe=(330, 338),
    reason=(
        "A few outputs of `random` or `Math.random` give away its state, and with it every "
        "later token."
    ),
    fix="Use Python's `secrets`, or `crypto.randomBytes` and `crypto.randomUUID`.",
    bad=(
        python("reset_token = str(random.randint(0, 999_999))"),
        script("function newSessionId() {", "  return Math.random().toString(36).slice(2);", "}"),
    ),
    good=(
        python("reset_token = secrets.token_urlsafe(32)"),
        python("delay = random.uniform(0, 2)"),
    ),
)
_SECURITY_WORDS = (
    r"token(?!s|i[sz])|secret|passw|(?<![a-z])(otp|pin|salt|iv)(?![a-z])|nonce|session|csrf|cookie"
    r"|(api|private|access|encryption|auth)_?key|(reset|verification|confirmation|auth|invite)_?code"
)
_NOT_THE_SECRET = re.compile(
    r"count|index|idx|length|size|time|delay|duration|expir|max|min|num", re.I
)
_PREDICTABLE = certain(Origin.WEAK_RANDOM)


@on_store(_SECURITY_WORDS)
def stored(store: StoreSite) -> None:
    name = store.label.rpartition(".")[2]
    is_named = re.search(_SECURITY_WORDS, name, re.I) or name in ("?", "id", "value")
    if is_named and not store.value.items and not _NOT_THE_SECRET.search(name):
        report_flow(store, RULE, store.value, "", _PREDICTABLE, "is used as a secret")


@on_return
def returned(site: ReturnSite) -> None:
    if site.value.shape or site.frame.route or not find_taint(site.value, _PREDICTABLE):
        return
    name = snake_case(site.frame.function_name)
    if re.search(_SECURITY_WORDS, name) and not _NOT_THE_SECRET.search(name):
        report_flow(site, RULE, site.value, "", _PREDICTABLE, "is used as a secret")


@on_call("*.set_cookie", "response.cookie")
def put_in_a_cookie(call: CallSite) -> None:
    report_flow(
        call, RULE, call.argument(1, "value") or CLEAN, "", _PREDICTABLE, "is a cookie's value"
    )
