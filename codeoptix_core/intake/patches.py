"""Patches: the files as far as the patch shows them, after it and before it."""

import codecs
import re
from collections.abc import Iterator
from dataclasses import dataclass, field, replace

from unidiff.errors import UnidiffParseError
from unidiff.patch import PatchedFile, PatchSet

from codeoptix_core.intake import skipping
from codeoptix_core.intake.entries import contained_path, folders_above, skipped_folders
from codeoptix_core.intake.loading import skipped, source_file
from codeoptix_core.intake.text import text_of
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission

# Each file of each commit is parsed apart, so that a malformed one costs only itself.
_SECTION = re.compile(r"^(?=diff --git |From [0-9a-f]{40} )", re.MULTILINE)
# Mail programs and editors pad lines, and unidiff would take the padding for part of a path.
_HEADER = re.compile(r"^diff --git .*|^--- .*\n\+\+\+ .*(?=\n@@ )", re.MULTILINE)
_GIT_TARGET = re.compile(r'diff --git .* "?b/(.*?)"?$', re.MULTILINE)
_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_LOGGED_COMMIT = re.compile(r"^commit [0-9a-f]{40}\b", re.MULTILINE)
_PREFIX = re.compile(r"^[abciow12]/")
_ESCAPE = re.compile(rb'\\([0-3][0-7]{2}|["\\t])')
_NO_FILE = "/dev/null"
_UNSEEN = -1  # A line that the patch shows in neither version.
# A patch does not give a file's size, so the size limit goes by its last line's number.
_BYTES_PER_LINE = 20


@dataclass(slots=True)
class _File:
    """One file through a series of changes. A line is an index into `old`, or added text."""

    old_path: str | None
    old: list[str] = field(default_factory=list)
    lines: list[int | str] = field(default_factory=list)
    skip_reason: str | None = None
    has_stray_lines: bool = False

    def apply(self, change: PatchedFile) -> None:
        after: list[int | str] = []
        position = 0
        for hunk in change:
            start = max(position, hunk.source_start - bool(hunk.source_length))
            self._extend_to(start + hunk.source_length)
            # The header's own number wins, for patches with a hunk cut out.
            gap = max(0, hunk.target_start - bool(hunk.target_length) - len(after))
            after += self.lines[position:start][:gap]
            after += [_UNSEEN] * (gap - (start - position))
            position = start
            for line in hunk:
                text = line.value.removesuffix("\n")
                if line.is_added:
                    after.append(text)
                elif line.is_context or line.is_removed:
                    known = self.lines[position]
                    position += 1
                    if isinstance(known, int) and known != _UNSEEN:
                        self.old[known] = text
                    if line.is_context:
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
    """Read `git diff`, `git format-patch` (one commit or a series) or `diff -u` output."""
    if _COLOUR.match(text):
        text = _COLOUR.sub("", text)
    if len(_LOGGED_COMMIT.findall(text)) > 1:
        raise InputError(
            f"{name} is a log of several commits, whose order is not known. "
            "Write it with `git format-patch --stdout` or `git diff`."
        )
    files: dict[str, _File] = {}
    size = 0
    for section in _SECTION.split(_HEADER.sub(_unpadded, text)):
        for file in _apply_section(section, files):
            size += (len(file.old) + len(file.lines)) * _BYTES_PER_LINE
            Limit.UNPACKED_MB.check(size / MEGABYTE, name)
            Limit.FILES.check(len(files), name)
    if not files and text.strip():
        raise InputError(f"{name} is not a readable unified diff, as `git diff` writes.")
    folders = skipped_folders(files)
    kept = {path: files[path] for path in files if folders.keys().isdisjoint(folders_above(path))}
    after = [_after(path, file) for path, file in kept.items()]
    after += [skipped(folder, reason) for folder, reason in folders.items()]
    before = {
        file.old_path: _fragment(file.old_path, file.old)
        for file in kept.values()
        if file.old_path and not file.skip_reason
    }
    return Submission(
        name,
        tuple(sorted(after, key=lambda file: file.path)),
        baseline=Submission(name, tuple(before.values()), is_patch=True) if before else None,
        is_patch=True,
    )


def _unpadded(header: re.Match[str]) -> str:
    return "\n".join(line.rstrip(" ") for line in header[0].split("\n"))


def _apply_section(section: str, files: dict[str, _File]) -> Iterator[_File]:
    try:
        changes = PatchSet(section)
    except (UnidiffParseError, ValueError) as error:
        if target := _GIT_TARGET.match(section):
            # The rest of the message quotes the patch, which may hold a secret.
            cause = str(error).partition(":")[0].lower()
            path = contained_path(target[1])[0] or "unnamed"
            files[path] = _File(None, skip_reason=f"its part of the patch is malformed: {cause}")
        return
    has_stray_lines = section.count("\n+") - section.count("\n+++ ") > changes.added
    for change in changes:
        file = _apply_change(change, files)
        file.has_stray_lines |= has_stray_lines
        yield file


def _apply_change(change: PatchedFile, files: dict[str, _File]) -> _File:
    source, target = change.source_file, change.target_file
    path, escapes = _path_of(source if target == _NO_FILE else target)
    is_renamed = "\nrename from " in str(change.patch_info)
    old_path = _path_of(source)[0] if is_renamed else path
    is_new = source == _NO_FILE
    file = files.pop(old_path) if old_path in files else _File(None if is_new else old_path)
    files[path] = file
    file.skip_reason = file.skip_reason or (skipping.OUTSIDE if escapes else _reason(path, change))
    if not file.skip_reason:
        file.apply(change)
    return file


def _path_of(name: str) -> tuple[str, bool]:
    if name.startswith('"'):  # git spells accents as octal escapes.
        name = text_of(_ESCAPE.sub(_unescape, name.strip('"').encode())) or ""
    path, escapes = contained_path(_PREFIX.sub("", name))
    return path or "unnamed", escapes


def _unescape(escape: re.Match[bytes]) -> bytes:
    return codecs.decode(escape[0], "unicode_escape").encode("latin-1")


def _reason(path: str, change: PatchedFile) -> str | None:
    if change.is_binary_file:
        return skipping.BINARY
    if change.is_symlink or change.is_submodule:
        return skipping.LINK
    last_line = max((max(hunk.source_start, hunk.target_start) for hunk in change), default=0)
    size = last_line * _BYTES_PER_LINE + sum(len(line.value) for hunk in change for line in hunk)
    if size > Limit.FILE_MB.maximum * MEGABYTE:
        return Limit.FILE_MB.excess
    return skipping.file_reason(path)


def _after(path: str, file: _File) -> SourceFile:
    if file.skip_reason:
        return skipped(path, file.skip_reason)
    if file.old_path is None:
        result = source_file(path, _join(file.new_lines()))
    else:
        result = _fragment(path, file.new_lines())
    if file.has_stray_lines and result.status is FileStatus.COMPLETE:
        reason = "the patch has added lines beyond what its hunk headers count"
        result = replace(result, status=FileStatus.PARTIAL, reason=reason)
    if result.cells:  # A new notebook, whose lines are no longer the patch's.
        return result
    added = (number for number, line in enumerate(file.lines, 1) if isinstance(line, str))
    return replace(result, added_lines=frozenset(added))


def _fragment(path: str, lines: list[str]) -> SourceFile:
    """Part of a manifest, plan or report is no such thing, and would only fail to parse."""
    file = source_file(path, _join(lines))
    return file if file.role in (Role.CODE, Role.TEST) else replace(file, role=Role.OTHER)


def _join(lines: list[str]) -> str:
    return "\n".join([*lines, ""])
