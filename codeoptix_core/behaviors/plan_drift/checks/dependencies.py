"""Packages that a task says to add to a project's dependencies."""

import re
from collections.abc import Iterator

from codeoptix_core.behaviors.plan_drift import rules
from codeoptix_core.behaviors.plan_drift.checks.claim import Claim
from codeoptix_core.behaviors.plan_drift.checks.outcome import Outcome, drift, found
from codeoptix_core.behaviors.plan_drift.prose.clauses import Part
from codeoptix_core.behaviors.plan_drift.prose.tokens import Sort
from codeoptix_core.behaviors.plan_drift.words import stems, stems_of
from codeoptix_core.model.severity import Confidence

_MANIFEST = re.compile(r"requirements[\w/-]*\.(txt|in)$|(pyproject\.toml|package\.json|Pipfile)$")
_ADDS_PACKAGES = re.compile(r"(?i)\b(dependenc(y|ies)|packages?|librar(y|ies)|install)\b")
_PACKAGE = re.compile(r"@?[a-z][\w./-]*")


def is_about_dependencies(claim: Claim) -> bool:
    paths = [place.path for place in claim.own_files]
    if not paths or not all(map(_MANIFEST.search, paths)):
        return False
    return "requirements" in paths[0] or bool(_ADDS_PACKAGES.search(claim.clause.text()))


def check_dependencies(claim: Claim) -> Iterator[Outcome]:
    """A name in backticks must be listed. Of bare words, which may be prose, most must be."""
    clause = claim.clause
    quoted = _packages(
        token.text for token in clause.tokens(Sort.QUOTE) + clause.tokens(Sort.SYMBOL)
    )
    words = _packages(token.text for token in clause.tokens(Sort.WORD)[1:])
    ordinary = stems_of("stop", "generic", "create", "change", "use")
    # Words after "for" say what the packages are for.
    purpose = {token.text for token in clause.tokens(Sort.WORD, Part.MENTIONED)}
    names = quoted or [word for word in words if stems(word) - ordinary and word not in purpose]
    lines = {
        name: [place for _, place in claim.code.texts_like(_spelling(name), claim.own_files)]
        for name in names
    }
    absent = [name for name in names if not lines[name]]
    if absent and (quoted or 2 * len(absent) > len(names)):
        reason = f"{claim.own_files[0].path} does not list `{absent[0]}`."
        yield drift(rules.UNMET_REQUIREMENT, reason, confidence=Confidence.MEDIUM)
    else:
        yield from (found(f"`{name}` is listed.", lines[name]) for name in names if lines[name])


def _packages(texts: Iterator[str]) -> list[str]:
    return [name[0] for text in texts if " " not in text and (name := _PACKAGE.match(text))]


def _spelling(package: str) -> str:
    return "(?i)" + "[-_.]".join(map(re.escape, re.split(r"[-_.]", package)))
