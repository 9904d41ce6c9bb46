"""Splits the text of a patch into what it does to each file."""

import re
from dataclasses import dataclass, field
from posixpath import basename

from codeoptix_core.intake.diff_names import (
    NO_FILE,
    labelled,
    split_names,
    unquoted,
    without_prefixes,
)
from codeoptix_core.intake.entries import contained_path
from codeoptix_core.intake.hunks import MALFORMED, Hunk, context_hunk, unified_hunk
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.limits import Limit

NOT_SHOWN = "the patch names it, but does not show its change"
SUBMODULE = "a submodule, whose code the patch does not show"

_COLOUR = re.compile(r"\x1b\[[\d;]*m")
_COLOURED_HEADER = re.compile(r"^(\x1b\[[\d;]*m)+(diff |--- |@@ )", re.MULTILINE)
_LOGGED_COMMIT = re.compile(
    r"^(?:commit [0-9a-f]{7,64}\b.*\n(?:Author|Merge):|[0-9a-f]{7,64} .*\ndiff --git )",
    re.MULTILINE,
)
_COMMIT = re.compile(r"(From|commit) [0-9a-f]{7,64}\b|# HG changeset patch")
_STARS = "*" * 15
_HEADER = re.compile(
    r"@@|\*{15}|diff |Index: |Only in .+: |Property changes on: |Submodule .+ [0-9a-f]+\.\."
    r"|(Binary files|Files|Symbolic links) .+ differ\s*$|File .+ is a .+ while file "
    r"|\* Unmerged path "
)
_GIT_FIELD = re.compile(
    r"(old mode|new mode|deleted file mode|new file mode|mode|index|(?:dis)?similarity index"
    r"|(?:rename|copy) (?:from|to)|Binary files|GIT binary patch|---|\+\+\+)(?: (.*)|$)"
)


@dataclass(slots=True)
class FileDiff:
    """`source` differs from `path` for a rename or a copy."""

    source: str
    path: str
    hunks: list[Hunk] = field(default_factory=list)
    commit: int = 0
    is_new: bool = False
    is_deleted: bool = False
    is_copy: bool = False
    is_binary: bool = False
    is_link: bool = False
    # Why the patch does not tell what became of the file.
    gap: str | None = None
    escapes: bool = field(init=False)

    def __post_init__(self) -> None:
        path, self.escapes = contained_path(self.path)
        self.path = path or "unnamed"
        self.source = contained_path(self.source)[0] or self.path

    @property
    def fault(self) -> str | None:
        return self.gap or next((hunk.fault for hunk in self.hunks if hunk.fault), None)


def parse_patch(name: str, text: str, *, first_line: int = 0) -> list[FileDiff]:
    """`first_line` is the index at which a block of a chat answer begins."""
    if _COLOURED_HEADER.search(text):
        text = _COLOUR.sub("", text)
    if len(_LOGGED_COMMIT.findall(text)) > 1:
        raise InputError(
            f"{name} is a log of several commits, whose order is not known. "
            "Write it with `git format-patch --stdout` or `git diff`."
        )
    diffs = _Parser(name, text.removesuffix("\n").split("\n"), first_line).parse()
    if not diffs and text.strip():
        raise InputError(f"{name} is not a readable unified diff, as `git diff` writes.")
    return diffs


class _Parser:
    def __init__(self, name: str, lines: list[str], first_line: int) -> None:
        self.name, self.lines, self.first_line = name, lines, first_line
        self.at = 0
        self.commit = 0
        self.diffs: list[FileDiff] = []
        self.current: FileDiff | None = None
        self.is_git = False
        # The two folders that `diff -r` compared, and what it found in only one of them.
        self.roots = ("", "")
        self.lone: list[str] = []

    def parse(self) -> list[FileDiff]:
        while self.at < len(self.lines):
            if self._is_label_pair(self.at):
                self._labelled_file()
            else:
                self.at += 1
                self._read(self.lines[self.at - 1].rstrip())
        old, new = self.roots
        for path in self.lone:
            if old and path.startswith(old) and not (new.startswith(old) and path.startswith(new)):
                path = path.removeprefix(old)
                self._add(FileDiff(path, path, is_deleted=True))
            else:
                path = path.removeprefix(new)
                self._add(FileDiff(path, path, is_new=True, gap=f"{NOT_SHOWN}; use `diff -ruN`"))
        return self.diffs

    def _line(self, index: int) -> str:
        return self.lines[index] if index < len(self.lines) else ""

    def _add(self, diff: FileDiff) -> None:
        diff.commit = self.commit
        self.diffs.append(diff)
        self.current = diff
        Limit.FILES.check(len(self.diffs), self.name)

    def _not_shown(self, path: str, reason: str = NOT_SHOWN) -> None:
        self._add(FileDiff(path, path, gap=reason))

    def _read(self, line: str) -> None:
        if _COMMIT.match(line):
            self.commit += 1
            self.current, self.is_git = None, False
        elif line.startswith(("diff --git ", "diff --cc ", "diff --combined ")):
            self._git_file(*line.split(" ", 2)[1:])
        elif line.startswith(("@@", _STARS)):
            self._hunk(line)
        elif _HEADER.match(line):
            self.current, self.is_git = None, False
            self._notice(line)

    def _notice(self, line: str) -> None:
        """Read a line by which diff or Subversion names a file without showing it."""
        if found := re.match(r"Only in (.+?)/?: (.+)", line):
            self.lone.append(f"{found[1]}/{found[2]}")
        elif found := re.match(r"Submodule (.+) [0-9a-f]+\.\.", line):
            self._not_shown(found[1], SUBMODULE)
        elif found := re.match(r"(Binary files|Files|Symbolic links) (.+) differ$", line):
            paths = without_prefixes(*split_names(found[2], " and "))
            is_binary = found[1] == "Binary files"
            self._add(FileDiff(*paths, is_binary=is_binary, gap=None if is_binary else NOT_SHOWN))
        elif found := re.match(r"\* Unmerged path (.+)|File (.+?) is a ", line):
            self._not_shown(found[1] or found[2])
        elif line.startswith("diff ") and re.match(r"[\d,]+[acd][\d,]+$", self._line(self.at)):
            paths = without_prefixes(*split_names(re.sub(r"^diff( -\S+)*", "", line)))
            self._not_shown(paths[1], "the patch is not a unified diff; use `diff -u`")
        elif line.startswith("Index: ") and self._line(self.at).startswith("==="):
            path, following = line.removeprefix("Index: "), self._line(self.at + 1)
            if following.startswith("Cannot display"):
                self._add(FileDiff(path, path, is_binary=True))
            elif path.endswith(" (deleted)"):
                path = path.removesuffix(" (deleted)")
                self._add(FileDiff(path, path, is_deleted=True))
            elif not following.startswith(("--- ", "*** ", "diff ", "RCS file")):
                self._not_shown(path.removesuffix(" (added)"))

    def _is_label_pair(self, index: int) -> bool:
        first = self.lines[index]
        if first.startswith("*** "):
            return self._line(index + 1).startswith("--- ") and _STARS in self._line(index + 2)
        second = self._line(index + 1)
        if not (first.startswith("--- ") and second.startswith("+++ ")):
            return False
        # A removed `-- x` above an added `++ y` looks the same, but names no one file.
        old, new = labelled(first)[0], labelled(second)[0]
        is_one_file = NO_FILE in (old, new) or basename(old) == basename(new)
        return is_one_file or (not self.is_git and self._line(index + 2).startswith("@@"))

    def _labelled_file(self) -> None:
        (old, is_new), (new, is_deleted) = map(labelled, self.lines[self.at : self.at + 2])
        self.at += 2
        source, path = without_prefixes(old, new)
        if NO_FILE not in (old, new) and old != new and old.endswith(path):
            self.roots = old.removesuffix(path), new.removesuffix(path)
        # Some builds date every file at 1970, so the hunk must agree that the file is absent.
        ranges = self._line(self.at)
        if is_new and is_deleted:
            is_new, is_deleted = " -0,0 " in ranges, " +0,0 " in ranges
        self._add(FileDiff(source, path, is_new=is_new, is_deleted=is_deleted))
        self.is_git = False
        self._expect_hunk()

    def _git_file(self, kind: str, names: str) -> None:
        fields: dict[str, str] = {}
        while "+++" not in fields and (found := _GIT_FIELD.match(self._line(self.at).rstrip())):
            fields[found[1]] = found[2] or ""
            self.at += 1
        old, new = (labelled(f"{mark} {fields.get(mark, '')}")[0] for mark in ("---", "+++"))
        move = "copy" if "copy to" in fields else "rename"
        if f"{move} from" in fields and f"{move} to" in fields:
            source, path = unquoted(fields[f"{move} from"]), unquoted(fields[f"{move} to"])
        elif kind != "--git":
            source = path = unquoted(names)
        else:
            pair = (old, new) if {old, new}.isdisjoint(("", NO_FILE)) else split_names(names)
            source, path = without_prefixes(*pair, is_git=True)
        mode = next(
            (fields[key] for key in ("new file mode", "new mode", "index") if key in fields), ""
        )
        diff = FileDiff(
            source,
            path,
            is_new="new file mode" in fields or old == NO_FILE,
            is_deleted="deleted file mode" in fields or new == NO_FILE,
            is_copy=move == "copy",
            is_binary="Binary files" in fields or "GIT binary patch" in fields,
            is_link=mode.split(" ")[-1] == "120000",
            gap=SUBMODULE if mode.split(" ")[-1] == "160000" else None,
        )
        self._add(diff)
        self.is_git = True
        # Git's name for the empty file begins with e69de29.
        has_content = "index" in fields and "..e69de29" not in fields["index"]
        if (not fields or has_content or "+++" in fields) and not diff.is_binary:
            self._expect_hunk()

    def _expect_hunk(self) -> None:
        while self.at < len(self.lines) and not self.lines[self.at].strip():
            self.at += 1
        diff, line = self.diffs[-1], self._line(self.at)
        if diff.is_deleted or line.startswith(("@@", _STARS, "Property changes on: ")):
            return
        if line.startswith(("+", "-", " ")) and not self._is_label_pair(self.at):
            self._hunk("@@")
        else:
            diff.gap = diff.gap or MALFORMED

    def _hunk(self, header: str) -> None:
        start = self.at
        if self.current is None:
            if header.startswith("@@ -"):
                raise InputError(f"{self.name} has a hunk that names no file, at line {start}.")
            return
        while self.at < len(self.lines) and not self._ends_hunk(self.at):
            self.at += 1
        body = self.lines[start : self.at]
        # A block ends at its fence, but a file may have been cut short.
        is_last = not self.first_line and self.at == len(self.lines)
        self.current.hunks.append(
            context_hunk(body)
            if header.startswith(_STARS)
            else unified_hunk(header, body, self.first_line + start, is_last=is_last)
        )

    def _ends_hunk(self, index: int) -> bool:
        line = self.lines[index]
        return bool(_HEADER.match(line) or _COMMIT.match(line)) or self._is_label_pair(index)
