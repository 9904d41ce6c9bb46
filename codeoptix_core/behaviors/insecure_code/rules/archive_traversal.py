"""An archive unpacked to wherever its entries say."""

import re

from codeoptix_core.behaviors.insecure_code.examples import python
from codeoptix_core.behaviors.insecure_code.flows import certain, report_flow
from codeoptix_core.behaviors.insecure_code.rules.path_traversal import only_probes
from codeoptix_core.dataflow.taint.events import CallEvent, on_call, on_sink
from codeoptix_core.dataflow.taint.hazards import Hazard
from codeoptix_core.dataflow.taint.library_terms import SinkKind
from codeoptix_core.dataflow.taint.taints import Origin
from codeoptix_core.dataflow.taint.values import TaintValue
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence, Severity

RULE = Rule(
    id="archive-traversal",
    title="Archive traversal",
    severity=Severity.HIGH,
    cwe=(22,),
    reason=(
        "An entry named `../../x`, or a link, is written outside the target folder and can "
        "replace any file."
    ),
    fix=(
        'Pass `filter="data"` to tarfile, or check that each entry resolves inside the target '
        "folder."
    ),
    bad=(
        python("def unpack(upload):", '    tarfile.open(upload).extractall("out")'),
        python(
            "for name in zipfile.ZipFile(SOURCE).namelist():",
            '    open(os.path.join("out", name), "wb")',
        ),
    ),
    good=(
        python("def unpack(upload):", '    tarfile.open(upload).extractall("out", filter="data")'),
    ),
)
_DEFAULT_FILTER = re.compile(rb"(?m)^[^#\n]*\.extraction_filter\s*=[^=#]{0,80}\b(data|tar)_filter")


@on_call("tarfile.{open,TarFile,TarFile.open}().{extract,extractall}")
def extracted(call: CallEvent) -> None:
    chosen, members = call.argument("filter"), call.argument(1, "members")
    if chosen:
        is_filtered = "fully_trusted" not in chosen.spelling + chosen.name
    else:
        is_filtered = _DEFAULT_FILTER.search(call.frame.module.source) is not None
    if members and call.method == "extractall":
        is_filtered |= not members.name.endswith((".getmembers()", ".open()"))
    # A check of the members, before or around the call, leaves a fact about the archive's names.
    is_checked = any(root.endswith(("getmembers", "getnames")) for root, _ in call.frame.facts)
    if not (is_filtered or is_checked):
        message = "A tar archive is unpacked with no check of where its entries lead."
        call.report(RULE, message, confidence=Confidence.MEDIUM)


@on_sink(SinkKind.PATH)
def written(call: CallEvent, path: TaintValue) -> None:
    if not only_probes(call):
        report_flow(call, RULE, path, Hazard.PATH, certain(Origin.ARCHIVE), "chooses a file's path")
