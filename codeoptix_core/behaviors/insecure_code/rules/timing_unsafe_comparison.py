"""A secret or a signature checked with `==`."""

import re

from codeoptix_core.behaviors.insecure_code.examples import flask, python
from codeoptix_core.behaviors.insecure_code.flows import REMOTE, find_taint, report_flow
from codeoptix_core.dataflow.taint.events import CompareEvent, on_compare
from codeoptix_core.dataflow.taint.taints import Origin
from codeoptix_core.languages.folding import UNKNOWN
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="timing-unsafe-comparison",
    title="Comparison that leaks timing",
    severity=Severity.MEDIUM,
    cwe=(208,),
    reason=(
        "Equality stops at the first difference, so the time that it takes tells a patient "
        "caller how much of a guess was right."
    ),
    fix="Use `hmac.compare_digest` or `crypto.timingSafeEqual`.",
    bad=(
        flask('if request.headers["X-Key"] != os.environ["ADMIN_API_KEY"]:', "    abort(403)"),
        python(
            "def is_signed(body, signature):",
            '    return hmac.new(KEY, body, "sha256").hexdigest() == signature',
        ),
    ),
    good=(
        flask(
            'if not hmac.compare_digest(request.headers["X-Key"], os.environ["ADMIN_API_KEY"]):',
            "    abort(403)",
        ),
    ),
)
_SIGNATURE = re.compile(r"^hmac\.(new\(\)\.(hex)?)?digest|createHmac\(\).*digest")


@on_compare
def compared(event: CompareEvent) -> None:
    for expected, offered in ((event.left, event.right), (event.right, event.left)):
        if _SIGNATURE.search(expected.name) and offered.const is UNKNOWN:
            event.report(RULE, "A signature is checked with `==`.")
        elif find_taint(offered, REMOTE) and not find_taint(expected, REMOTE):
            report_flow(
                event,
                RULE,
                expected,
                None,
                {Origin.SECRET: Confidence.MEDIUM},
                "is checked against a request with `==`",
            )
