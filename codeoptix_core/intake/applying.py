"""Applies a patch to a whole project, so that the change is read with all that surrounds it."""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from itertools import groupby

from codeoptix_core.intake.diffs import FileDiff, parse_patch
from codeoptix_core.intake.entries import folders_above, skipped_folders
from codeoptix_core.intake.hunks import Hunk
from codeoptix_core.intake.loading import skipped, source_file
from codeoptix_core.intake.notebooks import is_notebook
from codeoptix_core.intake.patches import joined, reason_to_skip, unread
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.source import FileStatus, SourceFile, language_of
from codeoptix_core.model.submission import Submission

_NOT_APPLIED = "the patch changes it, but could not be applied to it"


class _Misfit(Exception):
    """Says which file or hunk does not fit."""


@dataclass(slots=True)
class _Tree:
    """A project's files as a patch changes them, and how well the patch has fitted."""

    files: dict[str, SourceFile]
    is_exact: bool = True
    matched_lines: int = 0

    def apply(self, diffs: Sequence[FileDiff]) -> None:
        for _, group in groupby(diffs, key=lambda diff: diff.commit):
            commit = list(group)
            # A commit's renames and copies all start from the files as they were before it.
            sources = {diff.source: self.files.get(diff.source) for diff in commit}
            for diff in commit:
                if diff.source != diff.path and not diff.is_copy:
                    self.files.pop(diff.source, None)
            for diff in commit:
                is_moved = diff.source != diff.path
                self._change(diff, sources[diff.source] if is_moved else self.files.get(diff.path))

    def _change(self, diff: FileDiff, earlier: SourceFile | None) -> None:
        if diff.is_new and earlier:
            raise _Misfit(f"it adds {diff.path}, which is already there")
        if not (earlier or diff.is_new or diff.gap):
            raise _Misfit(f"it changes {diff.source}, which is not there")
        reason = reason_to_skip(diff)
        # The project no longer holds the text of these.
        if earlier and (earlier.status is FileStatus.SKIPPED or is_notebook(earlier.path)):
            reason = reason or earlier.reason or _NOT_APPLIED
        text = "" if reason or diff.gap else self._patched(diff, earlier.text if earlier else "")
        if diff.is_deleted:
            if text.strip() and diff.hunks:
                raise _Misfit(f"it deletes {diff.path}, which holds other lines")
            self.files.pop(diff.path, None)
            return
        if earlier and not (diff.hunks or diff.is_binary or diff.fault) and reason:
            file = replace(earlier, path=diff.path, role=skipped(diff.path, reason).role)
        elif reason:
            file = skipped(diff.path, reason)
            file = unread(file, reason) if language_of(diff.path) else file
        else:
            file = source_file(diff.path, text)
        if earlier and not diff.is_copy:
            origin = earlier.old_path or earlier.path
            file = replace(file, old_path=None if origin == diff.path else origin)
            if earlier.path == diff.path:  # The project as a whole decided its role.
                file = replace(file, role=earlier.role)
        self.files[diff.path] = unread(file, diff.fault) if diff.fault else file

    def _patched(self, diff: FileDiff, text: str) -> str:
        if not diff.hunks:
            return text
        lines = text.removesuffix("\n").split("\n") if text else []
        result: list[str] = []
        position = drift = 0
        for number, hunk in enumerate(diff.hunks, 1):
            start = _place(hunk, lines, position, max(position, hunk.old_start + drift))
            if start is None:
                raise _Misfit(
                    f"hunk {number} of {diff.source}, at line {hunk.old_start + 1}, does not match"
                )
            drift = start - hunk.old_start
            self.is_exact &= not drift
            self.matched_lines += len(hunk.old)
            result += lines[position:start] + hunk.new
            position = start + len(hunk.old)
        return joined(result + lines[position:])


def apply_patch(project: Submission, name: str, text: str) -> Submission:
    """Give the whole project after the patch, with the project before it as the baseline.

    The project may be either version. Raises InputError if the patch fits neither.
    """
    files = {file.path: replace(file, old_path=None) for file in project.files}
    diffs = _within(files, parse_patch(name, text))
    if not diffs:
        raise InputError(f"{name} is empty.")
    folders = skipped_folders({path for diff in diffs for path in (diff.source, diff.path)})
    folders |= {path: file.reason or "" for path, file in files.items() if path.endswith("/")}
    diffs = [kept for diff in diffs if (kept := _outside(folders, diff))]
    forward, backward = _Tree(dict(files)), _Tree(dict(files))
    misfit = _misfit(forward, diffs)
    is_applied = not _misfit(backward, [_reversed(diff) for diff in reversed(diffs)])
    if misfit and not is_applied:
        raise InputError(f"{name} does not fit {project.name}: {misfit}.")
    if is_applied and not misfit:
        # A hunk that only adds lines may fit again where it has been applied.
        fits = [(tree.is_exact, tree.matched_lines) for tree in (forward, backward)]
        is_applied = fits[1] > fits[0]
    if is_applied:
        before = [replace(file, old_path=None) for file in backward.files.values()]
        baseline = replace(project, files=_sorted(before), baseline=None)
        head = _as_head(files, backward.files, diffs)
    else:
        baseline, head = project, forward.files
    head |= {path: skipped(path, why) for path, why in folders.items() if path not in head}
    return replace(project, files=_sorted(list(head.values())), baseline=baseline, is_change=True)


def _misfit(tree: _Tree, diffs: Sequence[FileDiff]) -> str | None:
    try:
        tree.apply(diffs)
    except _Misfit as misfit:
        return str(misfit)
    return None


def _as_head(
    files: dict[str, SourceFile], before: dict[str, SourceFile], diffs: Sequence[FileDiff]
) -> dict[str, SourceFile]:
    """Give a project that is already patched its renames, and the faults of its patch."""
    head = dict(files)
    for path, file in before.items():
        if file.old_path in head:
            head[file.old_path] = replace(head[file.old_path], old_path=path)
    for diff in diffs:
        if diff.fault and not diff.is_deleted:
            head[diff.path] = unread(
                head.get(diff.path) or skipped(diff.path, diff.fault), diff.fault
            )
    return head


def _within(files: dict[str, SourceFile], diffs: list[FileDiff]) -> list[FileDiff]:
    """Drop the patch's top folder if it is the one that wrapped the project."""
    paths = {path for diff in diffs for path in (diff.source, diff.path)}
    tops = {path.partition("/")[0] for path in paths}
    inner = {path: path.partition("/")[2] for path in paths}
    edited = (path for diff in diffs if not diff.is_new for path in (diff.source, diff.path))
    is_wrapped = len(tops) == 1 and paths.isdisjoint(files) and all(inner.values())
    if is_wrapped and any(inner[path] in files for path in edited):
        for diff in diffs:
            diff.source, diff.path = inner[diff.source], inner[diff.path]
    return diffs


def _outside(folders: dict[str, str], diff: FileDiff) -> FileDiff | None:
    """Give what a change does to the files outside the skipped folders."""
    had, has = (folders.keys().isdisjoint(folders_above(p)) for p in (diff.source, diff.path))
    if had and has:
        return diff
    if has:
        gap = f"it comes from {diff.source}, which is not read"
        return FileDiff(diff.path, diff.path, commit=diff.commit, gap=gap)
    if had and not diff.is_copy:
        return FileDiff(diff.source, diff.source, commit=diff.commit, is_deleted=True)
    return None


def _reversed(diff: FileDiff) -> FileDiff:
    if diff.is_copy:
        return FileDiff(diff.path, diff.path, commit=diff.commit, is_deleted=True)
    return replace(
        diff,
        source=diff.path,
        path=diff.source,
        hunks=[hunk.reversed() for hunk in diff.hunks],
        is_new=diff.is_deleted,
        is_deleted=diff.is_new,
    )


def _place(hunk: Hunk, lines: list[str], first: int, expected: int) -> int | None:
    """Find the hunk's old lines, from `first` on, as near as may be to where they should be."""
    old = hunk.old
    if lines[expected : expected + len(old)] == old:
        return min(expected, len(lines))
    text, wanted = f"\n{joined(lines[first:])}", f"\n{joined(old)}"
    middle = len(joined(lines[first:expected]))
    found = (text.find(wanted, middle), text.rfind(wanted, 0, middle + len(wanted)))
    starts = [first + text.count("\n", 0, offset) for offset in found if offset >= 0]
    return min(starts, key=lambda start: abs(start - expected), default=None)


def _sorted(files: list[SourceFile]) -> tuple[SourceFile, ...]:
    return tuple(sorted(files, key=lambda file: file.path))
