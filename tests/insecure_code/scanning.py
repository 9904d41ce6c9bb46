import re
from textwrap import dedent

from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.languages import find_language
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission


def role_of(path):
    if "test" in path:
        return Role.TEST
    return Role.CODE if find_language(path) or path.endswith((".sql", ".sh")) else Role.OTHER


def result_for(files, baseline=None):
    sources = tuple(SourceFile(path, dedent(text), role_of(path)) for path, text in files.items())
    old = tuple(SourceFile(p, dedent(text), role_of(p)) for p, text in (baseline or {}).items())
    submission = Submission("sample", sources, baseline=Submission("old", old) if old else None)
    evaluation = evaluate(submission, Settings(only=("insecure-code",)))
    (result,) = evaluation.results
    assert result.status is not Status.ERROR, result.details.summary
    assert {file.status for file in evaluation.files} == {FileStatus.COMPLETE}
    return result


def counted(files, baseline=None):
    return result_for(files, baseline).counted_findings


def assert_as_marked(files):
    """Exactly the lines that end in a comment `! rule` carry a counted finding, of that rule."""
    expected = {
        (path, number, rule)
        for path, text in files.items()
        for number, line in enumerate(text.split("\n"), 1)
        for mark in re.findall(r"(?:#|//|--) ! ([a-z -]+)$", line)
        for rule in mark.split()
    }
    found = {(finding.path, finding.line, finding.rule) for finding in counted(files)}
    assert found == expected, f"extra: {found - expected}, missed: {expected - found}"
