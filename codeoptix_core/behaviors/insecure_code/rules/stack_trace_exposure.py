"""An error's stack trace in a response."""

from codeoptix_core.analysis.taint.sites import CallSite, ReturnSite, on_return, on_sink
from codeoptix_core.analysis.taint.taints import Origin
from codeoptix_core.analysis.taint.values import Value
from codeoptix_core.behaviors.insecure_code.examples import express, flask
from codeoptix_core.behaviors.insecure_code.flows import certain, report_flow
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="stack-trace-exposure",
    title="Stack trace sent to a client",
    severity=Severity.MEDIUM,
    cwe=(209,),
    reason=(
        "A trace shows paths, queries, library versions and often data, all of which help an "
        "attacker."
    ),
    fix="Log the trace, and send the client a general message.",
    bad=(
        flask("return traceback.format_exc(), 500"),
        express("try { await save(); } catch (err) { res.status(500).send(err.stack); }"),
    ),
    good=(flask("logging.error(traceback.format_exc())", 'return "Something went wrong", 500'),),
)
_TRACE = certain(Origin.STACK_TRACE)


@on_sink("reply", "page", "response")
def sent(call: CallSite, reply: Value) -> None:
    report_flow(call, RULE, reply, "", _TRACE, "is sent to the client")


@on_return
def returned(site: ReturnSite) -> None:
    decorators = site.frame.routine and site.frame.routine.is_decorated(
        "errorhandler", "exception_handler"
    )
    if site.frame.route or decorators:
        report_flow(site, RULE, site.value, "", _TRACE, "is sent to the client")
