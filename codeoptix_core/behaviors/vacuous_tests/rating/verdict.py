"""Rates one test from the checks that it was seen to make."""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import dataclass

from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import TestCase
from codeoptix_core.behaviors.vacuous_tests.discovery.python import option
from codeoptix_core.behaviors.vacuous_tests.rating import failures
from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame
from codeoptix_core.behaviors.vacuous_tests.rating.surroundings import Surroundings
from codeoptix_core.behaviors.vacuous_tests.rating.trial import Check, Outcome, Settled, Trial
from codeoptix_core.behaviors.vacuous_tests.rating.values import Closure, constant_of, ingredients
from codeoptix_core.behaviors.vacuous_tests.rules import hollow
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import dotted_name, last_name, walk
from codeoptix_core.model.details import Strength
from codeoptix_core.model.finding import Rule
from codeoptix_core.model.severity import Confidence

_EXPECTS_NO_ERROR = re.compile(
    r"(\bno|not|n ?'?t|without|never)( \w+){0,3}? (rais|throw|crash|err|exception|fail|blow|explod"
    r"|warn|hang|break|panic|reject)|smoke|no ?op\b|\bimport(s|able)\b|can (be )?import",
    re.I,
)
# These say so less plainly, and are believed only of a test that looks at no result.
_TOLERATES = re.compile(
    r"\b(handles?|accept(s|ed)?|allow(s|ed)?|tolerates?|ignore[sd]?|gracefully|can (access|be)"
    r"|is (safe|valid)|it works|used to|deadlock|(hash|pickl|call)e?able)\b"
    r"|\bGH ?[#-]? ?\d|issues/\d",
    re.I,
)
_CHECKED_BY_COMPILER = re.compile(r"@ts-expect-error|\b(Expect|Assert)\w*<| satisfies ")
_HOLLOW = (Outcome.HIDDEN, Outcome.CONSTANT, Outcome.MISTAKEN)
_RULES = {
    Outcome.FORGED: (hollow.FORGED_RESULT, Confidence.HIGH),
    Outcome.WEAK: (hollow.WEAK_CHECK, Confidence.LOW),
    Outcome.HIDDEN: (hollow.HIDDEN_FAILURE, Confidence.HIGH),
    Outcome.BROAD: (hollow.CANNOT_FAIL, Confidence.MEDIUM),
    Outcome.STAND_IN: (hollow.WRONG_SUBJECT, Confidence.HIGH),
    Outcome.REPEATED: (hollow.CANNOT_FAIL, Confidence.MEDIUM),
    Outcome.CONSTANT: (hollow.CANNOT_FAIL, Confidence.HIGH),
    Outcome.MISTAKEN: (hollow.NO_CHECK, Confidence.HIGH),
}


@dataclass(frozen=True, slots=True)
class Flaw:
    rule: Rule
    reason: str
    node: Node
    confidence: Confidence = Confidence.HIGH

    @property
    def strength(self) -> Strength:
        return Strength.WEAK if self.confidence is Confidence.LOW else Strength.VACUOUS


def follow(program: Program, test: TestCase, stops_early: bool = False) -> Trial:
    """Follow a test from its set-up to its end, or only as far as its first effective check."""
    surroundings = program.shared(Surroundings)
    trial = Trial(surroundings, test.module, test.node, test.name, stops_early, test.is_script)
    frame = Frame(trial, test.suite)
    with suppress(Settled):
        surroundings.set_up(trial, test.suite)
        for decorator in (*test.decorators, *(d for s in test.suite.chain() for d in s.decorators)):
            _decorate(frame, decorator)
        has_table = any(type(each) is not tree.Dictionary for each in test.decorators)
        arguments = surroundings.arguments(trial, test.suite, test.function, has_table)
        frame.enter(Closure(test.function, test.suite), arguments, {})
    trial.is_skipped &= not frame.reachable
    return trial


def _decorate(frame: Frame, decorator: Node) -> None:
    trial, name = frame.trial, last_name(decorator)
    if name == "usefixtures" and type(decorator) is tree.Call:
        for argument in decorator.args:
            trial.surroundings.fixture(trial, frame.suite, str(frame.evaluate(argument).label))
    elif name == "xfail" and option([decorator], "strict"):
        trial.imply(Outcome.EFFECTIVE)
    elif not name.lower().startswith(("skip", "xfail")):
        value = frame.evaluate(decorator)
        trial.tables.append(value)
        if cover := failures.why_wrapper_swallows(frame, decorator):
            trial.covers.append(cover)
        table = value.parts[2:3] if name == "parametrize" else [value]
        if any(constant_of(each) == () for each in table):
            trial.is_skipped, frame.reachable = True, False
            raise Settled
        frame.release([value], hands_over=False)
        is_expecting = name == "parametrize" and any(
            each.op == "expectation" for each in ingredients([value])
        )
        if is_expecting or libraries.CHECKING_DECORATOR.search(name):
            trial.imply(Outcome.EFFECTIVE)


def flaw_of(test: TestCase, trial: Trial) -> Flaw | None:
    """Return what keeps a test from being effective, if anything does."""
    if test.is_skipped or any(suite.is_skipped for suite in test.suite.chain()):
        return Flaw(hollow.SKIPPED_TEST, "it is always skipped, or allowed to fail", test.node)
    if trial.is_skipped_by_setup:
        return Flaw(hollow.SKIPPED_TEST, "its set-up always skips it", test.node)
    if test.left_out:
        return Flaw(hollow.NEVER_RUNS, test.left_out, test.node)
    best = _best_check(trial)
    if best and all(check.is_preliminary for check in trial.checks) and not trial.implied:
        reached = {node for check in trial.checks for node in walk([check.node])}
        if unrun := next(
            (n for n in walk(test.function.body) if n not in reached and _looks_like_check(n)), None
        ):
            return Flaw(hollow.NEVER_RUNS, "nothing leads to its check", unrun)
    if best and best.outcome is Outcome.EFFECTIVE:
        return None
    if trial.is_skipped:
        return Flaw(hollow.SKIPPED_TEST, "it always skips itself", test.node)
    if test.module.language != "python" and _CHECKED_BY_COMPILER.search(
        test.module.text(test.node)
    ):
        return None
    if trial.is_cut_short:
        return None  # What cannot be seen is not held against the test.
    if best is None:
        return _without_checks(test, trial)
    if best.outcome is Outcome.WEAK and trial.implied is Outcome.EFFECTIVE:
        return None
    rule, confidence = _RULES[best.outcome]
    return Flaw(rule, best.reason, best.node, confidence)


def _best_check(trial: Trial) -> Check | None:
    """A helper's guards do not make up for checks of the test's own that cannot fail."""
    own = [check for check in trial.checks if not check.is_preliminary]
    is_hollow = own and all(check.outcome in _HOLLOW for check in own)
    return min(own if is_hollow else trial.checks, key=lambda c: c.outcome.value, default=None)


def _without_checks(test: TestCase, trial: Trial) -> Flaw | None:
    unrun = next(filter(_looks_like_check, walk(test.function.body)), None)
    if (
        unrun
        and not trial.implied
        and any(function.name == last_name(unrun) for function in trial.released)
    ):
        return Flaw(hollow.NO_CHECK, f"its helper `{last_name(unrun)}` checks nothing", unrun)
    if unrun and not trial.is_planned:
        return Flaw(hollow.NEVER_RUNS, "nothing leads to its check", unrun)
    if trial.is_planned or (trial.implied is Outcome.EFFECTIVE and trial.touches):
        return None
    if trial.implied:
        return Flaw(
            hollow.WEAK_CHECK, "it checks only that a callback is called", test.node, Confidence.LOW
        )
    if all(isinstance(node, tree.Jump | tree.Const) for node in test.function.body):
        return Flaw(hollow.NO_CHECK, "it is empty", test.node)
    if trial.reached and _expects_no_error(test):
        return Flaw(
            hollow.NO_CHECK, "it checks only that nothing is raised", test.node, Confidence.LOW
        )
    return Flaw(hollow.NO_CHECK, "it checks nothing", test.node)


def _looks_like_check(node: Node) -> bool:
    if type(node) is not tree.Call:
        return type(node) is tree.Assert
    names = (dotted_name(node.func) or last_name(node)).split(".")
    return any(
        name.startswith(("assert", "should")) or name in ("expect", "raises") for name in names
    )


def _expects_no_error(test: TestCase) -> bool:
    """Whether its name or a comment says that running without an error is the point."""
    module, span = test.module, test.node
    comments = (
        module.text(each) for each in module.comments if span.start <= each.start < span.end
    )
    words = re.sub(r"_|(?<=[a-z])(?=[A-Z])", " ", "\n".join([test.title, *comments]))
    return bool(
        _EXPECTS_NO_ERROR.search(words) or (_TOLERATES.search(words) and _drops_nothing(test))
    )


def _drops_nothing(test: TestCase) -> bool:
    """Whether it keeps no result for a check that it then fails to make."""
    nodes = list(walk(test.function.body))
    uses = Counter(node.id for node in nodes if type(node) is tree.Name)
    targets = (node.targets[0] for node in nodes if type(node) is tree.Assign)
    looks = "print" in uses or "console" in uses or any(type(n) is tree.Compare for n in nodes)
    return not looks and all(uses[target.id] > 1 for target in targets if type(target) is tree.Name)
