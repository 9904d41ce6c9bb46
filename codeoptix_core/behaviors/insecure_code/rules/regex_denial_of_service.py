"""A regular expression that a request writes, or that backtracks without end."""

from codeoptix_core.behaviors.insecure_code.examples import express, flask
from codeoptix_core.behaviors.insecure_code.flows import REMOTE, UNPROVEN, report_flow
from codeoptix_core.dataflow.taint import regexes
from codeoptix_core.dataflow.taint.events import CallEvent, on_call, on_sink
from codeoptix_core.dataflow.taint.hazards import Hazard
from codeoptix_core.dataflow.taint.library_terms import SinkKind
from codeoptix_core.dataflow.taint.values import TaintValue
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="regex-denial-of-service",
    title="Regular expression that can hang",
    severity=Severity.MEDIUM,
    cwe=(1333, 400),
    reason="A short crafted text can keep one core busy for hours, and so stop the service.",
    fix="Escape values that go into a pattern, and do not repeat a group that is itself a repeat.",
    bad=(
        flask('re.search(request.args["q"], CATALOGUE)'),
        flask('re.fullmatch(r"(\\w+\\s?)*", request.args["name"])'),
        express("new RegExp(req.query.q);"),
    ),
    good=(
        flask('re.search(re.escape(request.args["q"]), CATALOGUE)'),
        flask('re.fullmatch(r"\\w+(\\s\\w+)*", request.args["name"])'),
    ),
)
_UNCHECKED = REMOTE | dict.fromkeys(UNPROVEN, Confidence.LOW)


@on_sink(SinkKind.REGEX)
def compiled(call: CallEvent, pattern: TaintValue) -> None:
    report_flow(
        call,
        RULE,
        pattern,
        Hazard.REGEX,
        REMOTE,
        "is used as a regular expression",
        cwe=(*RULE.cwe, 730),
    )


@on_call(
    "{re,re.compile()}.{match,fullmatch,search,findall,finditer,split,sub,subn}",
    "RegExp().{test,exec}",
)
def matched(call: CallEvent) -> None:
    pattern = call.argument(0) if call.receiver.name == "re" else call.receiver
    if pattern and call.args and regexes.backtracks_badly(pattern.spelling):
        outcome = "is matched by a pattern that repeats a repeat"
        report_flow(call, RULE, call.args[-1], Hazard.REGEX, _UNCHECKED, outcome)
