"""Tells which of a change's new files are old ones under another name."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import replace
from posixpath import basename

from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission

_LEAST_LIKENESS = 0.5  # As in git.
_MOST_HOLDERS = 50  # A line that more files hold, such as `import os`, tells none of them apart.


def with_renames(submission: Submission) -> Submission:
    """Set `old_path` on each file that is mostly one that its baseline no longer has."""
    if submission.baseline is None or submission.is_patch:
        return submission
    earlier = {file.path for file in submission.baseline.files}
    taken = {path for file in submission.files for path in (file.path, file.old_path)}
    gone = [file for file in submission.baseline.files if file.path not in taken]
    fresh = [file for file in submission.files if file.path not in earlier and not file.old_path]
    old_paths: dict[str, str] = {}
    for *_, path, old_path in sorted(_likenesses(gone, fresh), reverse=True):
        if path not in old_paths and old_path not in taken:
            old_paths[path] = old_path
            taken.add(old_path)
    files = (
        replace(file, old_path=old_paths[file.path]) if file.path in old_paths else file
        for file in submission.files
    )
    return replace(submission, files=tuple(files))


def _likenesses(
    gone: Sequence[SourceFile], fresh: Sequence[SourceFile]
) -> Iterator[tuple[float, bool, str, str]]:
    lines = {file.path: _distinct_lines(file) for file in gone}
    holders: dict[str, list[str]] = defaultdict(list)
    for path, own in lines.items():
        for line in own:
            holders[line].append(path)
    for file in fresh if gone else ():
        own = _distinct_lines(file)
        rare = (paths for line in own if len(paths := holders.get(line, [])) <= _MOST_HOLDERS)
        for path, _ in Counter(path for paths in rare for path in paths).most_common(_MOST_HOLDERS):
            likeness = len(own & lines[path]) / max(len(own), len(lines[path]))
            if likeness >= _LEAST_LIKENESS:
                yield likeness, basename(path) == basename(file.path), file.path, path


def _distinct_lines(file: SourceFile) -> set[str]:
    return set(map(str.strip, file.text.split("\n"))) - {""}
