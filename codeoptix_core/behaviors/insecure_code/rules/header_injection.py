"""A response header written from a request value."""

from codeoptix_core.behaviors.insecure_code.examples import express, python
from codeoptix_core.behaviors.insecure_code.flows import REMOTE, find_taint, report_flow
from codeoptix_core.dataflow.taint.events import CallEvent, StoreEvent, on_sink, on_store
from codeoptix_core.dataflow.taint.hazards import Hazard
from codeoptix_core.dataflow.taint.library_terms import SinkKind
from codeoptix_core.dataflow.taint.values import TaintValue
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Severity

RULE = Rule(
    id="header-injection",
    title="Header injection",
    severity=Severity.MEDIUM,
    cwe=(113,),
    reason=(
        "`http.server` does not refuse line breaks, so the value can add headers, such as "
        "cookies, or a body of its own. In any framework, a chosen header name can switch off "
        "protections."
    ),
    fix="Remove line breaks or percent-encode the value, and keep header names fixed.",
    bad=(
        python(
            "class Handler(http.server.BaseHTTPRequestHandler):",
            "    def do_GET(self):",
            '        self.send_header("X-File", unquote(self.path))',
        ),
        express('res.setHeader(req.query.name, "1");'),
    ),
    good=(
        python(
            "class Handler(http.server.BaseHTTPRequestHandler):",
            "    def do_GET(self):",
            '        self.send_header("X-File", urllib.parse.quote(self.path))',
        ),
    ),
)


@on_sink(SinkKind.HEADER)
def sent(call: CallEvent, value: TaintValue) -> None:
    taint = find_taint(value, REMOTE, Hazard.HEADER)
    # A header or a path that was never decoded cannot hold a line break.
    is_one_line = taint and taint.root.endswith(("headers", "path")) and not taint.calls
    if (
        not is_one_line
        and not value.shape
        and (call.method == "send_header" or value is call.args[0])
    ):
        report_flow(call, RULE, value, Hazard.HEADER, REMOTE, "is written into a response header")


@on_store(r"^(headers|response)\.")
def set_by_key(store: StoreEvent) -> None:
    if store.key and store.frame.module.text(store.node).startswith(("res", "reply")):
        report_flow(store, RULE, store.key, Hazard.HEADER, REMOTE, "names a response header")
