"""An XPath expression built from a value."""

import re

from codeoptix_core.behaviors.insecure_code.examples import flask
from codeoptix_core.behaviors.insecure_code.flows import REMOTE, report_flow
from codeoptix_core.dataflow.taint.events import CallEvent, on_sink
from codeoptix_core.dataflow.taint.hazards import Hazard
from codeoptix_core.dataflow.taint.library_terms import SinkKind
from codeoptix_core.dataflow.taint.taints import Origin
from codeoptix_core.dataflow.taint.values import TaintValue
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="xpath-injection",
    title="XPath injection",
    severity=Severity.HIGH,
    cwe=(643,),
    reason=(
        "A quote in the value ends the string, and what follows can select any part of the "
        "document."
    ),
    fix="Pass the value as an XPath variable.",
    bad=(flask("""tree.xpath(f"//user[@name='{request.args[KEY]}']")"""),),
    good=(flask('tree.xpath("//user[@name=$name]", name=request.args["name"])'),),
)


@on_sink(SinkKind.XPATH)
def selected(call: CallEvent, query: TaintValue) -> None:
    is_in_a_condition = re.search(r"\[[^\]]*=\s*['\"]\0", query.spelling)
    origins = REMOTE | {Origin.PARAMETER: Confidence.MEDIUM} if is_in_a_condition else REMOTE
    report_flow(call, RULE, query, Hazard.XPATH, origins, "becomes part of an XPath expression")
