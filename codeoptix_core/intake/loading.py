"""Turns a listing into source files, within the limits."""

from codeoptix_core.intake import skipping
from codeoptix_core.intake.entries import Entry
from codeoptix_core.intake.notebooks import read_notebook
from codeoptix_core.intake.roles import role_of
from codeoptix_core.intake.text import text_of
from codeoptix_core.model.limits import MEGABYTE, Limit
from codeoptix_core.model.source import FileStatus, Role, SourceFile


def load(name: str, entries: list[Entry]) -> list[SourceFile]:
    """Give one file for each entry. Sizes are checked before anything is read."""
    Limit.FILES.check(len(entries), name)
    reasons = {entry.path: _reason_not_to_read(entry) for entry in entries}
    size = sum(entry.size for entry in entries if not reasons[entry.path])
    Limit.UNPACKED_MB.check(size / MEGABYTE, name)
    files = [
        skipped(entry.path, reason) if (reason := reasons[entry.path]) else _read(entry)
        for entry in entries
    ]
    return sorted(files, key=lambda file: file.path)


def skipped(path: str, reason: str) -> SourceFile:
    """Code keeps its role when skipped, so that it counts as unchecked rather than absent."""
    is_work = not path.endswith("/") and reason not in (skipping.MINIFIED, skipping.METADATA)
    role = role_of(path, "") if is_work else Role.OTHER
    omission = skipping.omission_of(path, reason)
    return SourceFile(path, "", role, FileStatus.SKIPPED, reason, omission=omission)


def source_file(path: str, text: str) -> SourceFile:
    if skipping.is_minified(path, text):
        return skipped(path, skipping.MINIFIED)
    file = SourceFile(path, text, role_of(path, text))
    return read_notebook(file) if path.lower().endswith(".ipynb") else file


def _reason_not_to_read(entry: Entry) -> str | None:
    too_large = entry.size > Limit.FILE_MB.maximum * MEGABYTE
    return (
        entry.skip_reason
        or skipping.file_reason(entry.path)
        or (Limit.FILE_MB.excess if too_large else None)
    )


def _read(entry: Entry) -> SourceFile:
    try:
        text = text_of(entry.read())
    except OSError as error:
        return skipped(entry.path, f"cannot be read: {error.strerror}")
    return skipped(entry.path, skipping.BINARY) if text is None else source_file(entry.path, text)
