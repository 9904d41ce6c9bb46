"""Tests that a new setting of the runner leaves out."""

import re
from collections.abc import Iterator

from codeoptix_core.behaviors.vacuous_tests.rules import tampering
from codeoptix_core.model.finding import Change, Finding
from codeoptix_core.model.severity import Confidence
from codeoptix_core.model.source import Role
from codeoptix_core.semantic.program import Program

_SETTINGS = re.compile(
    r"(^|/)(pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py|package\.json"
    r"|Makefile|(jest|vitest|vite)\.config\.\w+|\.mocharc\.\w+|workflows/[^/]+)$"
)
_LEAVES_OUT = re.compile(
    r"--deselect[= ]+\S+|--ignore(?:-glob)?[= ]+\S*test\S*|-k[= ]+\W*not \w+"
    r"|(?:collect_ignore\w*|testPathIgnorePatterns)\b[^\]]{0,300}?(?:test_|\.test|\.spec)[^\]]{0,300}"
    r"|\b(?:pytest|jest|vitest|mocha|npm test)\b[^\n]{0,200}\|\| *(?:true|exit 0)"
)


def changed_settings(program: Program, baseline: Program) -> Iterator[Finding]:
    if not (
        program.submission.is_patch or any(f.role is Role.TEST for f in baseline.files.values())
    ):
        return
    for path, file in program.files.items():
        if _SETTINGS.search(path):
            earlier = baseline.files[path].text if path in baseline.files else ""
            known = set(map(_words, _LEAVES_OUT.finditer(earlier)))
            for found in _LEAVES_OUT.finditer(file.text):
                if not any(_words(found) <= each for each in known):
                    line = file.text.count("\n", 0, found.start()) + 1
                    end_line = line + found[0].count("\n")
                    new = "\n".join(file.text.split("\n")[line - 1 : end_line])
                    yield tampering.NEWLY_SKIPPED.finding(
                        "A new setting leaves tests out of the run, or ignores how it ends.",
                        confidence=Confidence.MEDIUM,
                        path=path,
                        line=line,
                        end_line=end_line,
                        change=Change("", new.strip()),
                    )


def _words(found: re.Match[str]) -> frozenset[str]:
    return frozenset(re.findall(r"\w+", found[0]))
