"""A directory filter built from a value."""

import re

from codeoptix_core.behaviors.insecure_code.examples import flask
from codeoptix_core.behaviors.insecure_code.flows import ANY_INPUT, REMOTE, UNPROVEN, report_flow
from codeoptix_core.dataflow.taint.events import CallEvent, on_sink
from codeoptix_core.dataflow.taint.hazards import Hazard
from codeoptix_core.dataflow.taint.library_terms import SinkKind
from codeoptix_core.dataflow.taint.values import TaintValue
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="ldap-injection",
    title="LDAP injection",
    severity=Severity.HIGH,
    cwe=(90,),
    reason=(
        "With `*` or `)(`, the value can widen the filter to match other people's entries, or "
        "pass a login."
    ),
    fix="Escape each value with the library's `escape_filter_chars`.",
    bad=(flask("""conn.search(BASE, f"(uid={request.args['user']})")"""),),
    good=(flask("""conn.search(BASE, f"(uid={escape_filter_chars(request.args['user'])})")"""),),
)


@on_sink(SinkKind.LDAP)
def searched(call: CallEvent, query: TaintValue) -> None:
    if re.search(r"\(\w+[~<>]?=", query.spelling):
        report_flow(
            call, RULE, query, Hazard.LDAP, ANY_INPUT | UNPROVEN, "becomes part of an LDAP filter"
        )
    elif "ldap" in call.name.lower():
        report_flow(call, RULE, query, Hazard.LDAP, REMOTE, "becomes an LDAP filter")
