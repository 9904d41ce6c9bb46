"""A shell script counts as analysed as far as it could be parsed."""

import pytest

from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.review.verdict import verdict_of


@pytest.mark.parametrize(
    ("path", "text", "verdict"),
    [
        ("run.sh", "cd app && make\n", "passed"),
        ("run.sh", " && ".join(["true"] * 2000) + "\n", "passed"),
        ("run.sh", 'if [ (( then "\n', "incomplete"),
        ("run.fish", "cd app; and make\n", "incomplete"),
    ],
    ids=["plain", "a long chain", "broken", "another shell"],
)
def test_the_verdict_on_a_script(path, text, verdict):
    submission = Submission("scripts", (SourceFile(path, text),))
    assert verdict_of(evaluate(submission, Settings(only=("insecure-code",)))) == verdict
