from textwrap import dedent

from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission


def result_for(files):
    sources = tuple(
        SourceFile(path, dedent(text), Role.TEST if "test" in path else Role.CODE)
        for path, text in files.items()
    )
    evaluation = evaluate(Submission("sample", sources), Settings(only=("insecure-code",)))
    (result,) = evaluation.results
    assert result.status is not Status.ERROR, result.details.summary
    assert {file.status for file in evaluation.files} == {FileStatus.COMPLETE}
    return result


def counted(files):
    return result_for(files).counted_findings
