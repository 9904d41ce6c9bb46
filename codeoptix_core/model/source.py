"""One file of a submission."""

from dataclasses import dataclass, field
from enum import StrEnum
from functools import lru_cache
from posixpath import splitext

_LANGUAGES = {
    suffix: language
    for language, suffixes in {
        "python": ".py .pyw .ipynb",
        "javascript": ".js .jsx .mjs .cjs",
        "typescript": ".ts .tsx .mts .cts",
        "C": ".c .h",
        "C++": ".cc .cpp .cxx .hpp",
        "C#": ".cs",
        "Dart": ".dart",
        "Elixir": ".ex .exs",
        "Go": ".go",
        "Java": ".java",
        "Kotlin": ".kt .kts",
        "Lua": ".lua",
        "Perl": ".pl .pm",
        "PHP": ".php",
        "PowerShell": ".ps1",
        "R": ".r",
        "Ruby": ".rb",
        "Rust": ".rs",
        "Scala": ".scala",
        "Shell": ".sh .bash .zsh",
        "Svelte": ".svelte",
        "Swift": ".swift",
        "Vue": ".vue",
    }.items()
    for suffix in suffixes.split()
}
ANALYSED_LANGUAGES = frozenset({"python", "javascript", "typescript"})


@lru_cache(maxsize=4096)
def language_of(path: str) -> str | None:
    """Name a file's programming language, analysed or not. Data and prose have none."""
    return _LANGUAGES.get(splitext(path)[1].lower())


def suffix_of(language: str) -> str | None:
    """Return the usual suffix of a language, named in any case or by a suffix such as `js`."""
    name = language.lower()
    if f".{name}" in _LANGUAGES:
        return f".{name}"
    return next((suffix for suffix, each in _LANGUAGES.items() if each.lower() == name), None)


class Role(StrEnum):
    CODE = "code"
    TEST = "test"  # Tests with their helpers, fixtures and data.
    PLAN = "plan"
    MANIFEST = "manifest"
    SCENARIO = "scenario"  # A scenario or one of its trials.
    MATCH_REPORT = "match-report"
    COVERAGE = "coverage"
    SARIF = "sarif"
    OTHER = "other"


class FileStatus(StrEnum):
    COMPLETE = "complete"
    PARTIAL = "partial"
    SKIPPED = "skipped"


class Omission(StrEnum):
    """Why a file, or a part of it, was not analysed. A picture is not code, so needs no cause."""

    NOT_WORK = "not-work"  # Version-control data, installed dependencies and caches.
    EXCLUDED = "excluded"  # By the reviewer's own settings.
    LANGUAGE = "language"  # Code in a language that is not analysed.
    SYNTAX = "syntax"  # Some lines could not be parsed.
    # Code, or a thing that may hold code, that could not be read: too large, a link, a bad hunk.
    UNREADABLE = "unreadable"


@dataclass(frozen=True, slots=True)
class SourceFile:
    """Text with LF line ends, at a POSIX path relative to the submission's root.

    A file that intake skipped has no text, and gives the reason. A file rebuilt from a patch has
    blank lines where the patch shows nothing, so that its line numbers are the new file's.
    """

    path: str
    text: str = field(repr=False)
    role: Role = Role.CODE
    status: FileStatus = FileStatus.COMPLETE
    reason: str | None = None
    # From a patch: the lines that the agent added. None means that the whole file is its work.
    added_lines: frozenset[int] | None = None
    # From a notebook: (first line in `text`, cell number from 1) of each code cell.
    cells: tuple[tuple[int, int], ...] = ()
    # The kind of cause that `reason` puts in words.
    omission: Omission | None = None
    # (first, last) of each run of unread lines, where the rest of the file was analysed.
    unread_lines: tuple[tuple[int, int], ...] = ()
    # From a patch or from git: where the file was before it was renamed.
    old_path: str | None = None

    @property
    def language(self) -> str | None:
        return language_of(self.path)

    @property
    def is_analysed(self) -> bool:
        """Whether this is code or a test in a language that is lowered to the shared tree."""
        return (
            self.role in (Role.CODE, Role.TEST)
            and self.status is not FileStatus.SKIPPED
            and self.language in ANALYSED_LANGUAGES
        )
