"""Stated rules on what may import what."""

import re
import sys
from collections.abc import Iterator
from posixpath import splitext
from typing import NamedTuple

from codeoptix_core.behaviors.plan_drift import rules
from codeoptix_core.behaviors.plan_drift.checks.layout import Layout
from codeoptix_core.behaviors.plan_drift.checks.outcome import Outcome, drift, found, unknown
from codeoptix_core.behaviors.plan_drift.code.codebase import Codebase
from codeoptix_core.behaviors.plan_drift.code.index import Imported
from codeoptix_core.behaviors.plan_drift.knowledge import NEUTRAL_LIBRARIES, PRODUCTS
from codeoptix_core.behaviors.plan_drift.prose.tokens import Sort, tokens_of
from codeoptix_core.behaviors.plan_drift.words import stems, stems_of
from codeoptix_core.model.finding import Location
from codeoptix_core.model.source import language_of

_DEPENDS = r"(?:directly )?(?P<verb>imports?(?: from)?|depends? on|access|call|use|touch|talk to)"
_MODAL = r"(?:must|should|shall|may|can|does|do|will)"
_NEGATION = rf"(?:{_MODAL} (?:not|never)|cannot|never|{_MODAL}n't|can't)"
_TARGET = r"(?P<target>.+?)(?:[;:(]|\. | directly| - |$)"
_FORBIDS = re.compile(rf"(?i)(?P<source>.+?) {_NEGATION} {_DEPENDS} {_TARGET}")
_RESERVES = re.compile(
    rf"(?i)only (?P<source>.+?) (?:{_MODAL} |is allowed to |are allowed to )?{_DEPENDS} {_TARGET}"
)
_CONFINES = re.compile(
    rf"(?i)(?P<source>.+?) {_MODAL} only (?P<verb>import from|depend on) {_TARGET}"
)
_STANDARD_LIBRARY_ONLY = re.compile(
    r"(?i)\bonly (the )?(python )?(standard library|stdlib)|(standard library|stdlib)[ -]only"
    r"|\b(no|without|not use( any)?) (external|third[ -]party) (dependenc|librar|package)"
)
_STANDARD_MODULES = sys.stdlib_module_names - {"code"}
_NOT_A_LAYER = stems("layer module package code file folder directory anything function class")


class _Side(NamedTuple):
    """The files and libraries that one end of a rule stands for."""

    paths: set[str]
    libraries: set[str]

    def holds(self, imported: Imported) -> bool:
        beginnings = tuple(library + joint for library in self.libraries for joint in "./")
        return imported.target in self.paths or f"{imported.source}.".startswith(beginnings)


def check_boundaries(sentence: str, code: Codebase, layout: Layout) -> Iterator[Outcome]:
    if _STANDARD_LIBRARY_ONLY.search(sentence):
        yield _check_standard_library(code)
    stated = _RESERVES.match(sentence) or _FORBIDS.match(sentence) or _CONFINES.match(sentence)
    if not stated:
        return
    source, target = (_side(stated[end], code, layout) for end in ("source", "target"))
    if not source.paths or not (target.paths or target.libraries):
        if stated["verb"].startswith(("import", "depend")):
            yield unknown("The rule's layers could not be matched to files.")
        return

    def is_breach(importer: str, imported: Imported) -> bool:
        if stated.re is _CONFINES:
            is_allowed = imported.target in source.paths or target.holds(imported)
            return importer in source.paths and bool(imported.target) and not is_allowed
        is_bound = (importer in source.paths) != (stated.re is _RESERVES)
        return is_bound and importer not in target.paths and target.holds(imported)

    breaches = [each for each in code.imports(code.product) if is_breach(each[0].path, each[1])]
    yield _outcome(breaches, "No import crosses this boundary.")


def _side(phrase: str, code: Codebase, layout: Layout) -> _Side:
    tokens = tokens_of(phrase)
    side = _Side(set(), set())
    for token in tokens:
        if token.sort in (Sort.FILE, Sort.SYMBOL) or (
            token.sort is Sort.WORD and "." in token.text
        ):
            as_file = layout.find(token.text).paths if token.sort is Sort.FILE else []
            side.paths.update(as_file or layout.find(token.text.replace(".", "/")).paths)
        if token.sort in (Sort.SYMBOL, Sort.QUOTE) or token.text in _STANDARD_MODULES:
            side.libraries.add(token.text)
    words = stems(" ".join(token.text for token in tokens if token.sort is Sort.WORD))
    words -= stems_of("stop") | _NOT_A_LAYER
    is_database = bool(words & stems("database"))
    for product in PRODUCTS:
        if product.says.search(phrase) or (is_database and product.choice == "database"):
            side.libraries.update(product.libraries)
    if is_database:
        side.libraries.update(NEUTRAL_LIBRARIES["database"])
    if not side.paths:
        side.paths.update(r.path for r in code.product if _is_in_layer(r.path, words))
    return side


def _is_in_layer(path: str, words: frozenset[str]) -> bool:
    """Both `services/mail.py` and `mail_service.py` are in the service layer."""
    *folders, name = splitext(path)[0].split("/")
    ending = re.split(r"[._-]", name)[-1]
    return any(stems(step) and stems(step) <= words for step in (*folders, ending))


def _check_standard_library(code: Codebase) -> Outcome:
    index = code.program.names.index
    imports = [each for each in code.imports(code.product) if language_of(each[0].path) == "python"]
    if not any(language_of(region.path) == "python" for region in code.product):
        return unknown("Only Python's standard library is known.")
    outside = [
        (place, imported)
        for place, imported in imports
        for package in [imported.source.partition(".")[0]]
        if package
        and package not in sys.stdlib_module_names
        and not (imported.target or index.is_folder(package))
    ]
    return _outcome(outside, "Every import is of the standard library or the submission.")


def _outcome(breaches: list[tuple[Location, Imported]], if_none: str) -> Outcome:
    if not breaches:
        return found(if_none)
    place, imported = breaches[0]
    reason = f"{place.path} imports `{imported.target or imported.source}`."
    return drift(rules.FORBIDDEN_IMPORT, reason, [place for place, _ in breaches])
