"""Patches: the files as far as the patch shows them, after it and before it."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from itertools import groupby

from codeoptix_core.intake import skipping
from codeoptix_core.intake.diffs import FileDiff, parse_patch
from codeoptix_core.intake.entries import folders_above, skipped_folders
from codeoptix_core.intake.hunks import ADDED, CONTEXT, Hunk
from codeoptix_core.intake.loading import skipped, source_file
from codeoptix_core.intake.notebooks import is_notebook, unread_notebook
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import (
    ANALYSED_LANGUAGES,
    FileStatus,
    Omission,
    Role,
    SourceFile,
    language_of,
)
from codeoptix_core.model.submission import Submission

_UNSEEN = -1  # A line that the patch shows in neither version.
# A patch does not give a file's size, so the size limit goes by its last line's number.
_BYTES_PER_LINE = 20
# Unlike a Makefile or a LICENSE, a script with no suffix has a name in lower case.
_SCRIPT_NAME = re.compile(r"(^|/)[a-z][^./]*$")
_UNKNOWN_SCRIPT = "it may be a script, but the patch does not show its first line"
_PART_OF_A_NOTEBOOK = "a patch shows only part of a notebook; give the whole notebook"


@dataclass(slots=True)
class _File:
    """One file through a series of changes. A line is an index into `old`, or added text."""

    old_path: str | None
    old: list[str] = field(default_factory=list)
    lines: list[int | str] = field(default_factory=list)
    is_copy: bool = False
    is_deleted: bool = False
    skip_reason: str | None = None
    fault: str | None = None

    def apply(self, hunks: Iterable[Hunk]) -> None:
        after: list[int | str] = []
        position = 0
        for hunk in hunks:
            start = max(position, hunk.old_start)
            self._extend_to(start + len(hunk.old))
            # The header's own number wins, for patches with a hunk cut out.
            gap = max(0, hunk.new_start - len(after))
            after += self.lines[position:start][:gap]
            after += [_UNSEEN] * (gap - (start - position))
            position = start
            for mark, text in hunk.lines:
                if mark == ADDED:
                    after.append(text)
                    continue
                known = self.lines[position]
                position += 1
                if isinstance(known, int) and known != _UNSEEN:
                    self.old[known] = text
                if mark == CONTEXT:
                    after.append(known)
        self.lines = after + self.lines[position:]

    def _extend_to(self, length: int) -> None:
        missing = length - len(self.lines)
        self.lines += range(len(self.old), len(self.old) + missing)
        self.old += [""] * missing

    def new_lines(self) -> list[str]:
        old = [*self.old, ""]  # So that _UNSEEN is a blank line.
        return [line if isinstance(line, str) else old[line] for line in self.lines]


def read_patch(name: str, text: str) -> Submission:
    """Read what `git diff`, `git format-patch` (one commit or a series) or `diff` writes."""
    return read_diffs(name, parse_patch(name, text))


def read_diffs(name: str, diffs: Sequence[FileDiff]) -> Submission:
    """A deleted file is in the baseline only, and a renamed one is there under its old path."""
    files, every = _follow(name, diffs)
    present = {path: file for path, file in files.items() if not file.is_deleted}
    folders = skipped_folders(present)
    left_out = skipped_folders(file.old_path for file in every if file.old_path)
    after = [skipped(folder, reason) for folder, reason in folders.items()]
    for path, file in present.items():
        if folders.keys().isdisjoint(folders_above(path)):
            was_read = left_out.keys().isdisjoint(folders_above(file.old_path or ""))
            after.append(_after(path, file, was_read))
    before = {
        file.old_path: _fragment(file.old_path, file.old)
        for file in every
        if file.old_path
        and not file.is_copy
        and left_out.keys().isdisjoint(folders_above(file.old_path))
    }
    return Submission(
        name,
        tuple(sorted(after, key=lambda file: file.path)),
        baseline=Submission(name, tuple(before.values()), is_patch=True) if before else None,
        is_patch=True,
    )


def _follow(name: str, diffs: Sequence[FileDiff]) -> tuple[dict[str, _File], list[_File]]:
    """Give the file that ends at each path, and every file that the patch touched."""
    files: dict[str, _File] = {}
    every: list[_File] = []
    size = 0
    for _, group in groupby(diffs, key=lambda diff: diff.commit):
        commit = list(group)
        # A commit's renames all start from the files as they were before it.
        renamed = (diff.source for diff in commit if diff.source != diff.path and not diff.is_copy)
        leaving = {path: files.pop(path) for path in renamed if path in files}
        for diff in commit:
            known = files if diff.source == diff.path else leaving
            file = None if diff.is_copy else known.pop(diff.source, None)
            if file is None:
                file = _File(None if diff.is_new else diff.source, is_copy=diff.is_copy)
                every.append(file)
            elif file.is_deleted:
                file.lines, file.skip_reason, file.fault = [], None, None
            files[diff.path] = file
            file.is_deleted = diff.is_deleted
            file.skip_reason = file.skip_reason or reason_to_skip(diff)
            file.fault = file.fault or diff.fault
            if not _is_too_large(diff):
                file.apply(diff.hunks)
            size += (len(file.old) + len(file.lines)) * _BYTES_PER_LINE
            Limit.UNPACKED_MB.check(size / MEGABYTE, name)
    return files, every


def reason_to_skip(diff: FileDiff) -> str | None:
    if diff.escapes:
        return skipping.OUTSIDE
    if diff.is_binary:
        return skipping.BINARY
    if diff.is_link:
        return skipping.LINK
    return Limit.FILE_MB.excess if _is_too_large(diff) else skipping.file_reason(diff.path)


def _is_too_large(diff: FileDiff) -> bool:
    last_line = max((max(hunk.old_start, hunk.new_start) for hunk in diff.hunks), default=0)
    shown = sum(len(text) + 1 for hunk in diff.hunks for _, text in hunk.lines)
    return last_line * _BYTES_PER_LINE + shown > Limit.FILE_MB.maximum * MEGABYTE


def unread(file: SourceFile, reason: str) -> SourceFile:
    """Mark a file as not wholly read. What there is of it is still analysed."""
    status = FileStatus.PARTIAL if file.text.strip() else FileStatus.SKIPPED
    text = file.text if status is FileStatus.PARTIAL else ""
    return replace(file, text=text, status=status, reason=reason, omission=Omission.UNREADABLE)


def _after(path: str, file: _File, was_read: bool) -> SourceFile:
    old_path = None if file.is_copy or file.old_path == path else file.old_path
    if file.skip_reason:
        result = replace(skipped(path, file.skip_reason), old_path=old_path)
        return unread(result, file.skip_reason) if language_of(path) else result
    if file.old_path is None:
        result = source_file(path, joined(file.new_lines()))
    else:
        result = _fragment(path, file.new_lines())
    if not result.cells:  # A new notebook's lines are no longer the patch's.
        added = (number for number, line in enumerate(file.lines, 1) if isinstance(line, str))
        result = replace(result, added_lines=frozenset(added), old_path=old_path)
    fault = file.fault or _unseen_code(result, file, was_read)
    return unread(result, fault) if fault else result


def _unseen_code(result: SourceFile, file: _File, was_read: bool) -> str | None:
    """Say how a file brings code that the patch does not show."""
    path, language = result.path, result.language
    if file.old_path is None:
        return None
    if not language:
        is_unknown = _SCRIPT_NAME.search(path) and not result.text.partition("\n")[0]
        return _UNKNOWN_SCRIPT if is_unknown and (file.lines or file.old_path != path) else None
    if file.is_copy:
        return f"a copy of {file.old_path}, which the patch does not show"
    earlier = language_of(file.old_path, joined(file.old[:1]))
    if not was_read or not (earlier == language or {earlier, language} <= ANALYSED_LANGUAGES):
        return f"renamed from {file.old_path}, which the patch does not show"
    return _PART_OF_A_NOTEBOOK if is_notebook(path) and file.lines else None


def _fragment(path: str, lines: list[str]) -> SourceFile:
    """Part of a manifest, plan or report is no such thing, and would only fail to parse."""
    if is_notebook(path):
        file = SourceFile(path, joined(lines), skipped(path, _PART_OF_A_NOTEBOOK).role)
        return unread_notebook(file, _PART_OF_A_NOTEBOOK) if lines else file
    file = source_file(path, joined(lines))
    return file if file.role in (Role.CODE, Role.TEST) else replace(file, role=Role.OTHER)


def joined(lines: list[str]) -> str:
    return "\n".join([*lines, ""])
