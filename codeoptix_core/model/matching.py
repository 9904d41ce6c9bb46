"""Finds each finding of one version again in the next, though its file or line has moved."""

from collections import defaultdict, deque
from collections.abc import Callable, Container, Hashable, Mapping, Sequence

from codeoptix_core.model.diff import FileChange
from codeoptix_core.model.finding import Finding

_Key = Callable[[Finding], Hashable]


def match_findings(
    before: Sequence[Finding], after: Sequence[Finding], changes: Mapping[str, FileChange]
) -> dict[str, Finding]:
    """Give the earlier finding for each later one that has one, by the later's fingerprint."""

    def old_path(finding: Finding) -> str | None:
        change = changes.get(finding.path or "")
        return (change and change.old_path) or finding.path

    def old_line(finding: Finding) -> int | None:
        change = changes.get(finding.path or "")
        return change.old_line(finding.line) if change and finding.line else finding.line

    def what(finding: Finding) -> Hashable:
        return finding.signature, finding.secret_digest

    # The surest likeness comes first, so that of two equal flaws the added one is left over.
    likenesses: list[tuple[_Key, _Key]] = [
        (lambda f: (what(f), f.path, f.line), lambda f: (what(f), old_path(f), old_line(f))),
        (lambda f: (what(f), f.path), lambda f: (what(f), old_path(f))),
        # An untouched line, in a function that was renamed.
        (
            lambda f: (f.rule, f.secret_digest, f.path, f.line),
            lambda f: f.line and (f.rule, f.secret_digest, old_path(f), old_line(f)),
        ),
        (what, what),  # Code that moved to another file.
    ]
    matched: dict[str, Finding] = {}
    for earlier_key, later_key in likenesses:
        waiting: dict[Hashable, deque[Finding]] = defaultdict(deque)
        for finding in before:
            waiting[earlier_key(finding)].append(finding)
        for finding in after:
            if finding.fingerprint not in matched and (same := waiting.get(later_key(finding))):
                matched[finding.fingerprint] = same.popleft()
        before = [finding for left in waiting.values() for finding in left]
    return matched


def moved_findings(
    before: Sequence[Finding], after: Sequence[Finding], paths: Container[str]
) -> dict[str, Finding]:
    """With no diff to go by, match the findings of files that are no longer among `paths`."""
    known = {finding.fingerprint for finding in before}
    gone = [each for each in before if each.signature and each.path and each.path not in paths]
    matched = match_findings(gone, [each for each in after if each.fingerprint not in known], {})
    worse = {f.fingerprint for f in after if is_worse(f, matched.get(f.fingerprint, f))}
    return {key: earlier for key, earlier in matched.items() if key not in worse}


def is_worse(finding: Finding, earlier: Finding) -> bool:
    """Whether a finding has become graver or surer, as when a request now reaches an old sink."""
    if earlier.is_advice != finding.is_advice:
        return earlier.is_advice
    return (
        finding.severity.rank > earlier.severity.rank
        or finding.confidence.rank > earlier.confidence.rank
    )
