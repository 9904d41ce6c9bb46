"""A temporary file whose name another user can guess or take first."""

from codeoptix_core.behaviors.insecure_code.examples import python
from codeoptix_core.dataflow.taint.events import CallEvent, on_call, on_sink
from codeoptix_core.dataflow.taint.library_terms import SinkKind
from codeoptix_core.dataflow.taint.values import CLEAN, HOLE, TaintValue
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="insecure-temporary-file",
    title="Insecure temporary file",
    severity=Severity.MEDIUM,
    cwe=(377,),
    reason=(
        "Another user of the machine can put a link at that name, and so read the data or have "
        "some other file overwritten."
    ),
    fix="Create the file with `tempfile.NamedTemporaryFile`, `tempfile.mkstemp` or `fs.mkdtemp`.",
    bad=(python("path = tempfile.mktemp()"), python('open("/tmp/report.csv", "w")')),
    good=(python("handle, path = tempfile.mkstemp()"),),
)


@on_call("{tempfile.,}mktemp", "os.{tempnam,tmpnam}")
def named(call: CallEvent) -> None:
    call.report(RULE, "The name is chosen before the file is created.")


@on_sink(SinkKind.PATH)
def written(call: CallEvent, path: TaintValue) -> None:
    mode = (call.argument(1, "mode") or CLEAN).spelling
    is_written = call.method.startswith(("write", "append")) or (
        call.method == "open" and mode[:1] in ("w", "a")
    )
    if (
        is_written
        and path.spelling.startswith(("/tmp/", "/var/tmp/"))
        and HOLE not in path.spelling
    ):
        message = "A file is written at a fixed name in a folder that every user shares."
        call.report(RULE, message, severity=Severity.LOW, confidence=Confidence.MEDIUM)
