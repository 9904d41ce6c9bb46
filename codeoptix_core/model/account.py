"""Accounts for every file of a submission: it was analysed, is not code, or went unread."""

from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import StrEnum

from codeoptix_core.model.components import without_markup
from codeoptix_core.model.diff import ChangeKind, Diff, FileChange, lines_in, split_lines
from codeoptix_core.model.source import FileStatus, Omission, Role, SourceFile

# The share of the lines of code that may go unread, in other languages or around bad syntax.
MOST_UNREAD = 0.1


class Disposition(StrEnum):
    UNREAD = "unread"  # Wholly or in part.
    EXCLUDED = "excluded"
    ANALYSED = "analysed"
    NOT_CODE = "not-code"
    SKIPPED = "skipped"  # Version-control data, installed dependencies and caches.


def disposition_of(file: SourceFile) -> Disposition:
    if file.omission is Omission.NOT_WORK:
        return Disposition.SKIPPED
    if file.omission is Omission.EXCLUDED:
        return Disposition.EXCLUDED
    if file.omission:
        return Disposition.UNREAD
    return _disposition_if_read(file)


def _disposition_if_read(file: SourceFile) -> Disposition:
    is_read = file.is_analysed or file.is_sql or file.is_script
    return Disposition.ANALYSED if is_read else Disposition.NOT_CODE


@dataclass(frozen=True, slots=True)
class Gap:
    """Code that was not analysed. `lines` is 0 if nobody can tell how many there are."""

    path: str
    omission: Omission
    reason: str
    lines: int = 0


@dataclass(frozen=True, slots=True)
class LogSummary:
    """Of a submission's logs together."""

    format: str
    tool_calls: int
    stands_alone: bool = False  # There is no code, and the conduct was scored.


@dataclass(frozen=True, slots=True)
class Account:
    """Blank lines and markup are not counted. A change accounts only for what it touches."""

    analysed_files: int = 0
    analysed_lines: int = 0
    gaps: tuple[Gap, ...] = ()
    excluded: tuple[str, ...] = ()
    not_code: int = 0
    skipped: int = 0
    is_change: bool = False
    log: LogSummary | None = None

    @property
    def unread_lines(self) -> int:
        return sum(gap.lines for gap in self.gaps)

    @property
    def lines(self) -> int:
        return self.analysed_lines + self.unread_lines

    @property
    def unreadable(self) -> list[Gap]:
        return [gap for gap in self.gaps if gap.omission is Omission.UNREADABLE]

    @property
    def lacks_code(self) -> bool:
        """Whether no code was analysed, which only a change or a lone log may do without."""
        return not (self.analysed_lines or self.is_change or (self.log and self.log.stands_alone))

    @property
    def is_complete(self) -> bool:
        """Whether enough was read for a pass to mean something."""
        too_many = self.unread_lines > MOST_UNREAD * self.lines
        return not (self.lacks_code or self.unreadable or too_many)


def account_for(
    files: Sequence[SourceFile], diff: Diff | None = None, deleted: Iterable[SourceFile] = ()
) -> Account:
    """`deleted` are the files that a change removed, as its baseline had them."""
    changes = {change.path: change for change in diff.files} if diff else {}
    touched = [
        file
        for file in (*files, *deleted)
        if diff is None or file.path in changes or file.role is Role.LOG
    ]
    counts: Counter[Disposition] = Counter()
    analysed_lines, gaps, excluded = 0, [], []
    for file in touched:
        disposition = disposition_of(file)
        if disposition in (Disposition.ANALYSED, Disposition.UNREAD):
            read, unread = _line_counts(file, changes.get(file.path))
            analysed_lines += read
            if file.omission and (unread or file.omission is Omission.UNREADABLE):
                gaps.append(Gap(file.path, file.omission, file.reason or "", unread))
            else:
                disposition = _disposition_if_read(file)
        elif disposition is Disposition.EXCLUDED:
            excluded.append(file.path)
        counts[disposition] += 1
    gaps.sort(key=lambda gap: (gap.omission is not Omission.UNREADABLE, -gap.lines, gap.path))
    return Account(
        counts[Disposition.ANALYSED],
        analysed_lines,
        tuple(gaps),
        tuple(excluded),
        counts[Disposition.NOT_CODE],
        counts[Disposition.SKIPPED],
        is_change=diff is not None,
    )


def _line_counts(file: SourceFile, change: FileChange | None) -> tuple[int, int]:
    """Count the lines that were analysed, and those that were not."""
    if file.role is Role.LOG:
        return 0, 0
    code = without_markup(file.path, file.text, is_fragment=file.added_lines is not None)
    lines = {number for number, line in enumerate(split_lines(code), 1) if line.strip()}
    removed = 0
    if change and change.kind is not ChangeKind.DELETED:
        lines &= change.added_lines
        # Taking a line out can do as much harm as putting one in.
        removed = sum(bool(line.text.strip()) for line in change.removed)
    if file.omission and not file.unread_lines:
        return 0, len(lines) + removed
    unread = len(lines & lines_in(file.unread_lines))
    return len(lines) - unread + removed, unread


def unanalysed_cause(file: SourceFile) -> tuple[Omission, str] | None:
    """Say why a file that intake read is code and yet is not given to the behaviors."""
    if file.omission or file.status is FileStatus.SKIPPED:
        return None
    if _disposition_if_read(file) is Disposition.ANALYSED:
        return None
    if file.role is Role.CODE or (file.role is Role.TEST and file.language):
        language = file.language or "Its language"
        return Omission.LANGUAGE, f"{language} is not analysed, only searched for secrets."
    if file.language:
        return Omission.EXCLUDED, f"The reviewer gave it the role `{file.role}`."
    return None
