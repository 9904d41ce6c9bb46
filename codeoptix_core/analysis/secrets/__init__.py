"""Credentials written into a submission, in any text file."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterable, Iterator
from dataclasses import replace

from codeoptix_core.analysis.program import Program
from codeoptix_core.analysis.secrets.candidate import Candidate
from codeoptix_core.analysis.secrets.formats import find_formats
from codeoptix_core.analysis.secrets.in_code import find_in_code
from codeoptix_core.analysis.secrets.in_text import find_in_text
from codeoptix_core.analysis.secrets.vocabulary import is_dummy, words_of
from codeoptix_core.languages.tree import Module
from codeoptix_core.model.masking import Secret
from codeoptix_core.model.severity import Confidence
from codeoptix_core.model.source import Role, SourceFile

__all__ = ["Secret", "find_secrets"]

_ILLUSTRATIVE_PATH = re.compile(
    r"\.(md|markdown|mdx|rst|adoc|http)$|(^|/)(docs?|examples?|fixtures?|\.github/workflows)/"
    r"|(^|[/._-])(example|sample|test|testing)s?(\.[^/]*)?$|\.(dist|template)$"
    r"|(^|/)\.(travis\.yml|gitlab-ci\.yml|circleci/)"
)
_ILLUSTRATIVE_ROLES = (Role.TEST, Role.PLAN, Role.SCENARIO, Role.MATCH_REPORT)
_ILLUSTRATIVE_WORDS = {"dummy", "example", "fake", "mock", "sample", "test"}
# There `password` is a word to translate, or the name of an icon.
_WORDS_AND_STYLES = re.compile(
    r"(^|/)(i18n|l10n|langs?|locales?|translations?)/|\.(po|css|less|s[ac]ss)$"
)
_CODE_LIKE = (".ejs", ".hbs", ".htm", ".html", ".jinja", ".jinja2", ".pug", ".svg", ".tf")


def find_secrets(program: Program, file: SourceFile) -> list[Secret]:
    """Return the secrets in `file`, in order. It need not be one of the program's own files."""
    known = program.shared(_secrets_by_file)
    if file not in known:
        module = program.module(file.path) if program.files.get(file.path) == file else None
        known[file] = _search(program, file, module)
    return known[file]


def _secrets_by_file(program: Program) -> dict[SourceFile, list[Secret]]:
    return {}


def _search(program: Program, file: SourceFile, module: Module | None) -> list[Secret]:
    """Without its tree, code is searched as the text of any other language is."""
    source = module.source if module else file.text.encode(errors="replace")
    secrets = []
    line, offset = 1, 0
    for candidate in _without_overlaps(_candidates(program, file, source, module)):
        line += source.count(b"\n", offset, candidate.start)
        offset = candidate.start
        written = source[candidate.start : candidate.end].decode(errors="replace")
        secrets.append(
            Secret(
                file.path,
                line,
                line + written.count("\n"),
                candidate.value,
                candidate.kind,
                candidate.name,
                candidate.severity,
                _confidence(candidate, file, module),
                written,
            )
        )
    return secrets


def _candidates(
    program: Program, file: SourceFile, source: bytes, module: Module | None
) -> Iterator[Candidate]:
    yield from find_formats(source)
    if _WORDS_AND_STYLES.search(file.path.lower()):
        return
    if module is None:
        is_code = file.language not in (None, "Shell") or file.path.lower().endswith(_CODE_LIKE)
        yield from find_in_text(source, is_code=is_code)
        return
    yield from find_in_code(module, program.names)
    yield from _in_comments(module)


def _in_comments(module: Module) -> Iterator[Candidate]:
    """Search the comments together, each at its own offset, with the code between left blank."""
    text = bytearray(b"\n" * len(module.source))
    for comment in module.comments:
        text[comment.start : comment.end] = module.source[comment.start : comment.end]
    for candidate in find_in_text(bytes(text), is_code=True):
        yield replace(candidate, confidence=Confidence.LOW)


def _without_overlaps(candidates: Iterable[Candidate]) -> list[Candidate]:
    """Order by position. Of two readings of one value the earlier found, more specific, stays."""
    kept: list[Candidate] = []
    for candidate in candidates:
        index = bisect_right(kept, candidate.start, key=lambda other: other.end)
        if index == len(kept) or candidate.end <= kept[index].start:
            kept.insert(index, candidate)
    return kept


def _confidence(candidate: Candidate, file: SourceFile, module: Module | None) -> Confidence:
    """A value that serves a test or shows an example is advice, unless it looks issued."""
    is_illustration = (
        file.role in _ILLUSTRATIVE_ROLES
        or _ILLUSTRATIVE_PATH.search(file.path.lower())
        or not _ILLUSTRATIVE_WORDS.isdisjoint(words_of(candidate.name).split())
        or (module and _is_commented(module, candidate.start))
    )
    if not is_illustration:
        return candidate.confidence
    is_live = candidate.is_issued and not is_dummy(candidate.value)
    return Confidence.MEDIUM if is_live else Confidence.LOW


def _is_commented(module: Module, offset: int) -> bool:
    index = bisect_left(module.comments, offset, key=lambda comment: comment.end)
    return index < len(module.comments) and module.comments[index].start <= offset
