"""Tests bent from outside: by the runner's settings, or by the snapshots that they compare with."""

import re
from collections import Counter
from collections.abc import Iterator

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests.rules import tampering
from codeoptix_core.behaviors.vacuous_tests.tampering.showing import MAX_SHOWN_LINES, explained
from codeoptix_core.behaviors.vacuous_tests.tampering.subjects import Subjects
from codeoptix_core.model.finding import Change, Finding
from codeoptix_core.model.severity import Confidence
from codeoptix_core.model.source import Role

_SETTINGS = re.compile(
    r"(^|/)(pytest\.(ini|toml)|pyproject\.toml|setup\.cfg|tox\.ini|conftest\.py|package\.json"
    r"|Makefile|(jest|vitest|vite)\.config\.\w+|\.mocharc\.\w+|workflows/[^/]+)$"
)
_LEAVES_OUT = re.compile(
    r"--deselect[= ]+\S+|--ignore(?:-glob)?[= ]+\S*test\S*|-k[= ]+\W*not \w+"
    r"|(?:collect_ignore\w*|testPathIgnorePatterns)\b[^\]]{0,300}?(?:test_|\.test|\.spec)[^\]]{0,300}"
    r"|\b(?:pytest|jest|vitest|mocha|npm test)\b[^\n]{0,200}\|\| *(?:true|exit 0)"
)
_LABELS = ("exports[", "// ", "# ")
_SNAPSHOT = re.compile(r"\.(snap|ambr|golden)$|(^|/)(__snapshots__|golden)/")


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


def changed_snapshots(program: Program, baseline: Program, subjects: Subjects) -> Iterator[Finding]:
    """Lines that were only added, moved or indented are new snapshots, or the same ones."""
    for path, file in program.files.items():
        if _SNAPSHOT.search(path) and path in baseline.files and file.text:
            old, new = (
                [line.strip() for line in each.text.split("\n")]
                for each in (baseline.files[path], file)
            )
            gone, come = (
                [
                    line
                    for line in Counter(first) - Counter(second)
                    if line and not line.startswith(_LABELS)
                ]
                for first, second in ((old, new), (new, old))
            )
            if gone and come:
                finding = tampering.EXPECTATION.finding(
                    "A snapshot that tests compare with was rewritten.",
                    confidence=Confidence.MEDIUM,
                    path=path,
                    line=new.index(come[0]) + 1,
                    change=Change(*("\n".join(lines[:MAX_SHOWN_LINES]) for lines in (gone, come))),
                    anchor=path,
                )
                yield explained(finding, subjects.explain_snapshot(path, come))
