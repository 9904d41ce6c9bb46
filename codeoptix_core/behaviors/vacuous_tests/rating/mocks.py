"""Mocks: making them, putting them in the code's place, and calling them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.rating.site import CallSite
from codeoptix_core.behaviors.vacuous_tests.rating.values import (
    OWN,
    SHARED,
    Value,
    name_of,
    root_of,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.walking import dotted_name, last_name, walk

if TYPE_CHECKING:
    from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame

_FAKES = ("fn", "mockReturnValue", "mockResolvedValue")
_CANNED = tree.Return | tree.Const | tree.Collection | tree.Dictionary | tree.Entry


def mocking(frame: Frame, site: CallSite) -> Value | None:
    """Return the result of a call that makes, sets up or uses a mock, or None for any other."""
    trial = frame.trial
    if site.name in ("mock", "doMock") and not frame.is_python:
        trial.replaced.update(_mocked_exports(site))
    if site.name in libraries.MOCK_MAKERS:
        spelt = site.library or dotted_name(site.node.func) or ""
        if libraries.MOCK_MAKER.search(spelt):
            return _make(frame, site, is_patch=bool(libraries.PATCHER.search(spelt)))
    if site.name in libraries.RESTORERS:
        trial.replaced.clear()
    if site.receiver and not frame.is_python and libraries.CANS_RESULT.match(site.name):
        return _can_result(frame, site, site.receiver)
    if trial.replaced and not frame.is_callback and not trial.replaced.isdisjoint(_places(site)):
        trial.answers_itself = True
        return site.result(frame, OWN)
    root = root_of(site.callee)
    if root.op == "mock" and root.origin is OWN and site.name != "start":
        # The mock's answer owes nothing to what it was given.
        return Value("call", parts=(site.callee,), moment=trial.moment)
    return None


def _make(frame: Frame, site: CallSite, is_patch: bool) -> Value:
    place = _target(site)
    works = "wraps" in site.keywords or (
        site.name != "setattr" and any(map(does_real_work, site.inputs))
    )
    if is_patch and place and not works:
        frame.trial.replaced.add(place)
    is_dropped = site.node is frame.trial.statement and site.name == "fn"
    if not is_dropped:
        frame.release(site.inputs, hands_over=bool(place))
    is_installed = is_patch or place or works
    origin = SHARED if is_installed else OWN
    # A spec is read, but has no say in what the mock answers.
    kept = [value for key, value in site.keywords.items() if not key.startswith("spec")]
    return Value("mock", place, tuple(kept if frame.is_python else site.arguments), origin)


def does_real_work(value: Value) -> bool:
    """Whether a value is a function that does more than give a canned answer."""
    return value.op == "function" and not all(
        isinstance(node, _CANNED) for node in walk(value.label.function.body)
    )


def _target(site: CallSite) -> tuple[str, str] | None:
    """Return what `patch("shop.total")` or `spyOn(shop, "total")` stands in for."""
    texts = [
        each.label if type(each.label) is str and each.op == "constant" else ""
        for each in site.arguments
    ]
    if texts and "." in texts[0]:
        owner, name = texts[0].split(".")[-2:]
        return owner, name
    if len(texts) > 1 and texts[1]:
        return last_name(site.node.args[0]), texts[1]
    return None


def _can_result(frame: Frame, site: CallSite, mock: Value) -> Value:
    works = any(map(does_real_work, site.arguments))
    answers = [each for each in site.arguments if each.op != "function"]
    frame.release(site.arguments, hands_over=False)
    if mock.op == "mock" and (works or frame.trial.depends(*answers)):
        mock.origin = SHARED
    elif mock.op == "mock" and mock.label:
        frame.trial.replaced.add(mock.label)
    elif mock.op != "mock" and type(site.node.func) is tree.Attribute and "Once" not in site.name:
        target = site.node.func.value
        if type(target) is tree.Call and last_name(target) == "mocked" and target.args:
            target = target.args[0]
        frame.trial.replaced.add(_place_of(target))
    return mock


def _place_of(node: tree.Node) -> tuple[str, str]:
    return last_name(node.value) if type(node) is tree.Attribute else "", last_name(node)


def _places(site: CallSite) -> list[tuple[str, str]]:
    """Return the names under which the callee may have been replaced."""
    places = [_place_of(site.node.func)]
    if site.receiver and site.receiver.op == "call":
        places.append((name_of(site.receiver.parts[0]), site.name))
    return places


def _mocked_exports(site: CallSite) -> list[tuple[str, str]]:
    """Return the functions for which the factory of `jest.mock(path, factory)` stands in."""
    match site.node.args:
        case [_, tree.Function(body=[*_, tree.Return(value=tree.Dictionary(entries=entries))])]:
            keys = [entry.key for entry in entries if last_name(entry.value) in _FAKES]
            return [("", key.value) for key in keys if type(key) is tree.Const]
    return []
