"""An error's stack trace, or the text of an unforeseen error, in a response."""

import re

from codeoptix_core.analysis.taint.sites import CallSite, ReturnSite, Site, on_return, on_sink
from codeoptix_core.analysis.taint.taints import Origin
from codeoptix_core.analysis.taint.values import Value
from codeoptix_core.behaviors.insecure_code.examples import express, flask
from codeoptix_core.behaviors.insecure_code.flows import certain, find_taint, report_flow
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="stack-trace-exposure",
    title="Stack trace or error sent to a client",
    severity=Severity.MEDIUM,
    cwe=(209,),
    reason=(
        "A trace shows paths, queries, library versions and often data, all of which help an "
        "attacker."
    ),
    fix="Log the trace, and send the client a general message.",
    bad=(
        flask("return traceback.format_exc(), 500"),
        flask("try:", "    save()", "except Exception as error:", "    return str(error), 500"),
        express("try { await save(); } catch (err) { res.status(500).send(err.stack); }"),
    ),
    good=(
        flask("try:", "    save()", "except InvalidNote as error:", "    return str(error), 400"),
        flask("logging.error(traceback.format_exc())", 'return "Something went wrong", 500'),
    ),
)
_OUTCOME = "is sent to the client"
_ONLY_IN_DEVELOPMENT = re.compile(
    r"NODE_ENV|['\"](development|production)['\"]|\.debug\b(?!\()|DEBUG"
)
_ERROR_TEXT = {"message", "args", "orig", "__dict__", 0, "(str", "(repr"}


def _report(site: Site, reply: Value) -> None:
    if not find_taint(reply, [Origin.STACK_TRACE, Origin.ERROR]):
        return
    frame = site.frame
    around = frame.module.text(frame.routine.function if frame.routine else site.node)
    if _ONLY_IN_DEVELOPMENT.search(around):
        report_flow(site, RULE, reply, "", {Origin.STACK_TRACE: Confidence.LOW}, _OUTCOME)
    elif not report_flow(site, RULE, reply, "", certain(Origin.STACK_TRACE), _OUTCOME):
        # JavaScript catches every error, so only the status tells that this one was unforeseen.
        is_unforeseen = frame.is_python or "500" in frame.module.text(site.node)
        texts = tuple(t for t in reply.all_taints() if _ERROR_TEXT.issuperset(t.path))
        origins = {Origin.ERROR: Confidence.MEDIUM if is_unforeseen else Confidence.LOW}
        report_flow(site, RULE, Value(texts), "", origins, _OUTCOME, severity=Severity.LOW)


@on_sink("reply", "page", "response")
def sent(call: CallSite, reply: Value) -> None:
    _report(call, reply)


@on_return
def returned(site: ReturnSite) -> None:
    decorators = site.frame.routine and site.frame.routine.is_decorated(
        "errorhandler", "exception_handler"
    )
    if site.frame.route or decorators:
        _report(site, site.value)
