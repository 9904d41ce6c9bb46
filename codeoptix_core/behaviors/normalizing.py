"""Makes a behavior's raw findings fit to keep: ordered, masked and fingerprinted."""

import re
from collections import Counter, defaultdict
from collections.abc import Iterable
from dataclasses import replace
from functools import cache
from hashlib import sha256

from codeoptix_core.model.details import Details
from codeoptix_core.model.finding import Change, Finding
from codeoptix_core.model.masking import Mask
from codeoptix_core.semantic.program import Program

_LAYOUT = re.compile(r"""[\s'"`,;()\\]+""")


def _digest(text: str) -> str:
    return sha256(text.encode(errors="replace")).hexdigest()[:32]


def _grouped(findings: list[Finding]) -> tuple[Finding, ...]:
    """A group's id comes from its first finding, because the cause may be a secret."""
    repeats: dict[object, list[str]] = defaultdict(list)
    for each in findings:
        if cause := each.group or each.secret_digest:
            repeats[each.rule, each.severity, each.is_advice, cause].append(each.fingerprint)
    ids = {each: _digest(same[0]) for same in repeats.values() if same[1:] for each in same}
    return tuple(
        replace(each, group=ids.get(each.fingerprint)) if each.group or each.secret_digest else each
        for each in findings
    )


class Normalizer:
    def __init__(self, program: Program, mask: Mask) -> None:
        self.program = program
        self.mask = mask
        self._lines = cache(
            lambda path: mask.for_fingerprints.source(path, program.files[path].text).split("\n")
        )

    def findings(self, behavior_name: str, findings: Iterable[Finding]) -> tuple[Finding, ...]:
        ordered = sorted(
            filter(self._is_agents_work, findings),
            key=lambda each: (each.path or "", each.line or 0, each.rule, each.message),
        )
        seen: Counter[str] = Counter()
        normalized = []
        for finding in map(self._masked, ordered):
            rule, anchor = f"{behavior_name}\0{finding.rule}", self._anchor(finding)
            identity = f"{rule}\0{finding.path}\0{anchor}"
            seen[identity] += 1
            normalized.append(
                replace(
                    finding,
                    end_line=finding.end_line or finding.line,
                    anchor="",
                    fingerprint=_digest(f"{identity}\0{seen[identity]}"),
                    signature=_digest(f"{rule}\0{anchor}"),
                )
            )
        return _grouped(normalized)

    def details(self, details: Details) -> Details:
        if details.routes:
            hide = cache(self.mask.text)
            details = replace(details, routes=tuple(row.masked(hide) for row in details.routes))
        items, tests = details.plan_items, details.tests
        shown = self.mask.texts(
            [details.summary, details.caveat]
            + [text for item in items for text in (item.text, item.reason)]
            + [text for test in tests for text in (test.name, test.reason)]
        )
        if all(text == masked for text, masked in shown.items()):
            return details
        return replace(
            details,
            summary=shown[details.summary],
            caveat=shown[details.caveat],
            plan_items=tuple(
                replace(item, text=shown[item.text], reason=shown[item.reason]) for item in items
            ),
            tests=tuple(
                replace(test, name=shown[test.name], reason=shown[test.reason]) for test in tests
            ),
        )

    def _is_agents_work(self, finding: Finding) -> bool:
        """A patch answers only for a finding that touches a line it adds, or that it removed."""
        file = self.program.files.get(finding.path or "")
        if file is None or file.added_lines is None or finding.line is None or finding.change:
            return True
        marked = range(finding.line, (finding.end_line or finding.line) + 1)
        return not file.added_lines.isdisjoint(marked) or any(
            step.line in (self.program.files[step.path].added_lines or ()) for step in finding.trace
        )

    def _masked(self, finding: Finding) -> Finding:
        hide, change = self.mask.text, finding.change
        return replace(
            finding,
            message=hide(finding.message),
            trace=tuple(replace(step, note=hide(step.note)) for step in finding.trace),
            change=change and Change(hide(change.old), hide(change.new)),
        )

    def _anchor(self, finding: Finding) -> str:
        """Masked, so that a short secret cannot be guessed from its fingerprint."""
        if finding.anchor:
            return self.mask.for_fingerprints.text(finding.anchor)
        if finding.line is None or finding.path not in self.program.files:
            return finding.message
        marked = self._lines(finding.path)[finding.line - 1 : finding.end_line or finding.line]
        return _LAYOUT.sub("", "".join(marked))
