"""What a test finds around it: the file's names, its class, its fixtures and its hooks."""

from __future__ import annotations

import posixpath
import re
from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cache

from codeoptix_core.analysis.names import Definition, Symbol
from codeoptix_core.analysis.program import Program
from codeoptix_core.behaviors.vacuous_tests import libraries
from codeoptix_core.behaviors.vacuous_tests.discovery.cases import Suite, function_of
from codeoptix_core.behaviors.vacuous_tests.discovery.python import hooks_among, is_fixture
from codeoptix_core.behaviors.vacuous_tests.environment import FIXED_NAMES
from codeoptix_core.behaviors.vacuous_tests.rating import failures
from codeoptix_core.behaviors.vacuous_tests.rating.frame import Frame
from codeoptix_core.behaviors.vacuous_tests.rating.trial import Outcome, Trial
from codeoptix_core.behaviors.vacuous_tests.rating.values import (
    CODE,
    COLLECTIONS,
    OWN,
    SHARED,
    Closure,
    Value,
    literal,
    root_of,
    unknown,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Module, Node
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.model.source import Role

_LOOPED = re.compile(r"\b(?:in|of) (\w+)|\b(\w+)\.forEach|(?:each\(|parametrize\(.*, *)(\w+)")
# Apart, because each starts with plain text, which is quick to search for.
_INTERCEPTORS = [
    re.compile(pattern)
    for pattern in (
        r"@(\w+)\.setter",
        r" set (\w+)\(",
        r"def (__set(?:attr|item)__)",
        r"new (Proxy)\(",
        r"\n    (\w+)(?:: [^=\n]+)? = [\w.\[\]]+\(",
    )
]


@dataclass(frozen=True, slots=True)
class Setup:
    """What running a hook, a fixture or a shared definition comes to."""

    value: Value
    reached: bool
    implied: Outcome | None
    prepared: Mapping[str, Value]
    skips: bool = False
    mocked: frozenset[tuple[str, str]] = frozenset()  # The imports that `jest.mock` replaces.

    def apply(self, trial: Trial) -> None:
        if self.reached:
            trial.reach()
        if self.implied:
            trial.imply(self.implied)
        trial.prepared.update(self.prepared)
        trial.replaced |= self.mocked
        trial.is_skipped_by_setup |= self.skips


class Surroundings:
    """One for each program, so that what tests share is followed once."""

    def __init__(self, program: Program) -> None:
        self.program = program
        self.names = program.names
        self.is_patch = program.submission.is_patch
        self._has_code = any(file.role is Role.CODE for file in program.files.values())
        self._setups: dict[Node, Setup] = {}
        self._suite = cache(Suite)
        self._symbol = cache(self.names.lookup)
        self._member = cache(self.names.member)
        self._reassigned = cache(_reassigned_names)
        self._followable = cache(_followable)
        self._looped = cache(_only_looped_over)
        self.shows = cache(_shows)
        self._hooks = cache(self._find_hooks)

    def set_up(self, trial: Trial, suite: Suite) -> None:
        """Credit a test with whatever runs around it."""
        if self.is_patch:
            trial.reach()  # Its set-up cannot be seen.
        for hook, home in self._hooks(suite):
            self._setup(hook, home).apply(trial)

    def _find_hooks(self, suite: Suite) -> list[tuple[Node, Suite]]:
        hooks = [(hook, each) for each in suite.chain() for hook in (*each.hooks, *each.statements)]
        if suite.module.language == "python":
            for home, definitions in self._scopes(suite):
                hooks += [(hook.node, home) for hook in hooks_among(definitions.values())]
        return hooks

    def _scopes(self, suite: Suite) -> Iterator[tuple[Suite, dict[str, Definition]]]:
        """Yield where pytest looks for fixtures, nearest first."""
        for each in suite.chain():
            for owner in self.names.lineage(each.owner) if each.owner else ():
                if isinstance(owner, Definition):
                    yield Suite(owner.module, owner=each.owner), owner.members
        yield self._suite(suite.module), self.names.definitions(suite.module)
        folders = suite.module.path.split("/")[:-1]
        for depth in range(len(folders), -1, -1):
            if conftest := self.program.module(posixpath.join(*folders[:depth], "conftest.py")):
                yield self._suite(conftest), self.names.definitions(conftest)

    def fixture(self, trial: Trial, suite: Suite, name: str) -> Value | None:
        """Credit a test with a fixture, and return what it gives, if there is one by that name."""
        for home, definitions in self._scopes(suite):
            if name in definitions and is_fixture(definitions[name].node):
                setup = self._setup(definitions[name].node, home)
                setup.apply(trial)
                return setup.value
        return None

    def arguments(
        self, trial: Trial, suite: Suite, function: tree.Function, has_table: bool = False
    ) -> list[Value]:
        """Return what the runner passes to a test, a hook or a fixture."""
        values = []
        is_supplied = any(last_name(each) != "fixture" for each in function.decorators)
        for position, parameter in enumerate(function.parameters):
            name = parameter.name
            value = Value("outer", name, origin=SHARED)
            if suite.module.language != "python":
                if name in libraries.TEST_CONTEXTS:
                    value = Value("context")
                elif name in libraries.DONE_CALLBACKS:
                    value = Value("signal", name)
                elif not has_table:
                    trial.reach()
            elif position == 0 and suite.owner and name in ("self", "cls"):
                value = Value("self", suite.owner)
            elif given := self.fixture(trial, suite, name):
                value.parts = (given,)
            elif _is_plain_column(function, name):
                value = Value("parameter", name)
            elif name not in libraries.NEUTRAL_FIXTURES and not (
                is_supplied and _is_mentioned(suite.module, function, name)
            ):
                trial.reach()
            values.append(value)
        return values

    def _setup(self, node: Node, suite: Suite) -> Setup:
        if node in self._setups:
            return self._setups[node]
        self._setups[node] = Setup(unknown(), False, None, {})  # For cycles.
        trial = Trial(self, suite.module, node)
        frame = Frame(trial, suite)
        if type(node) is tree.Function:
            frame.release(map(frame.evaluate, node.decorators))
            value = frame.enter(Closure(node, suite), self.arguments(trial, suite, node), {})
        else:
            value = frame.enter(
                Closure(function_of([tree.Return(node.start, node.end, node)], node), suite), (), {}
            )
        frame.release([value], hands_over=False)
        trial.reached |= trial.is_cut_short
        own = (check for check in trial.checks if not check.is_preliminary)
        if any(check.outcome in (Outcome.EFFECTIVE, Outcome.WEAK) for check in own):
            trial.imply(Outcome.EFFECTIVE)
        skips = trial.is_skipped and (not frame.reachable or failures.is_skip(node))
        mocked = frozenset(trial.replaced if last_name(node) == "mock" else ())
        implied = trial.implied if trial.implied is Outcome.EFFECTIVE else None
        self._setups[node] = Setup(value, trial.reached, implied, trial.prepared, skips, mocked)
        return self._setups[node]

    def look_up(self, frame: Frame, name: str) -> Value:
        """Return the value of a name that no function being followed has bound."""
        suite: Suite | None = frame.suite
        if name == "this":
            return Value("context")
        while suite:
            if name in suite.bindings:
                return self._defined(frame, suite, name, suite.bindings[name])
            suite = suite.parent
        symbol = self._symbol(frame.suite.module, name)
        return self._symbolised(frame, symbol or name)

    def _symbolised(self, frame: Frame, symbol: Symbol) -> Value:
        if isinstance(symbol, str):
            package = symbol.partition(".")[0].removesuffix("/strict")
            if symbol in FIXED_NAMES:
                return literal(FIXED_NAMES[symbol])
            if package in libraries.PURE:
                return Value("name", symbol)
            neutral = (
                libraries.NEUTRAL_IN_PYTHON if frame.is_python else libraries.NEUTRAL_IN_SCRIPTS
            )
            if package in neutral:
                return Value("name", symbol, origin=SHARED, moment=frame.trial.moment)
        elif isinstance(symbol, Definition) and self._is_test_support(symbol, frame):
            return self._defined(frame, self._suite(symbol.module), symbol.name, symbol.node)
        elif isinstance(symbol, Module) and self.is_test_file(symbol):
            return Value("name", symbol, origin=SHARED)
        frame.trial.reach()
        return Value("name", symbol, origin=CODE, moment=frame.trial.moment)

    def is_test_file(self, module: Module) -> bool:
        return self.program.files[module.path].role is Role.TEST

    def _is_test_support(self, definition: Definition, frame: Frame) -> bool:
        if not self.is_test_file(definition.module):
            # Beside the code, only its name tells a helper from what is tested.
            is_named_so = libraries.CHECKING_NAME.match(definition.name)
            is_near = definition.module is frame.suite.module
            return bool(is_near and is_named_so) and self._asserts(definition)
        if not self._has_code and isinstance(definition.node, tree.Function | tree.Class):
            frame.trial.reach()  # With no other code, what the file defines is what it tests.
        return True

    def _asserts(self, definition: Definition) -> bool:
        return bool(re.search("assert|expect", definition.module.text(definition.node)))

    def _defined(self, frame: Frame, suite: Suite, name: str, node: Node | None) -> Value:
        trial = frame.trial
        if type(node) is tree.Function:
            if (
                node.decorators
                and not set(map(last_name, node.decorators)) <= libraries.PLAIN_DECORATORS
            ):
                self._setup(node, suite).apply(trial)
                return Value("outer", name, origin=SHARED, moment=trial.moment)
            return Value("function", Closure(node, suite))
        if node is None or (
            type(node) is tree.Assign and (node.value or name not in trial.prepared)
        ):
            trial.reach()
        if node is None or type(node) is tree.Assign:
            prepared = (trial.prepared[name],) if name in trial.prepared else ()
            return Value("outer", name, prepared, SHARED, trial.moment)
        setup = self._setup(node, suite)
        setup.apply(trial)
        if type(node) is tree.Class:
            trial.uses_stand_in = True
            return Value("class", name, origin=SHARED)
        if setup.value.op in ("constant", "name", "function") and name not in self._reassigned(
            suite.module
        ):
            value = setup.value
            return Value(value.op, value.label, (), value.origin, trial.moment, value.written_at)
        is_empty = setup.value.op in COLLECTIONS and not setup.value.parts
        if is_empty and suite.module is frame.suite.module and name in self._looped(suite.module):
            return Value(setup.value.op)
        return Value("outer", name, (setup.value,), SHARED, trial.moment)

    def attribute(self, frame: Frame, owner: Value, name: str) -> Value:
        trial, symbol = frame.trial, owner.label
        if owner.op == "name":
            if member := self._member(symbol, name):
                return self._symbolised(frame, member)
            trial.reach()
        elif owner.op == "self":
            member = self._member(symbol, name)
            if isinstance(member, Definition) and (function := self._followable(member)):
                is_static = function.decorators and "staticmethod" in map(
                    last_name, function.decorators
                )
                return Value(
                    "function",
                    Closure(
                        function, self._suite(member.module), None, None if is_static else owner
                    ),
                )
            if not libraries.ASSERTION.match(name) and name not in libraries.TEST_METHODS:
                held = trial.prepared.get(name)
                if held is None:
                    trial.reach()
                    if isinstance(member, Definition) and type(member.node) is not tree.Function:
                        held = self._setup(member.node, self._suite(member.module)).value
                parts = (owner, held) if held else (owner,)
                return Value("attribute", name, parts, SHARED, trial.moment)
        elif not frame.is_python and (entry := _entry_function(owner, name)):
            return entry
        origin = CODE if owner.origin is CODE else SHARED if owner.op == "context" else OWN
        return Value("attribute", name, (owner,), origin, trial.moment)

    def intercepts(self, owner: Value, name: str) -> bool:
        """Whether the submitted code may have a say in storing and reading back an attribute."""
        maker = owner.parts[0].label if owner.op == "call" else None
        if isinstance(maker, Definition) and type(maker.node) is tree.Class:
            lineage = self.names.lineage(maker)
            if maker.node.decorators or any(isinstance(each, str) for each in lineage):
                return True
            return any(self._member(maker, each) for each in (name, "__setattr__"))
        if root_of(owner).op == "class":
            return True
        intercepted = self.program.shared(_intercepted_names)
        return self.is_patch or not intercepted.isdisjoint((name, "__setattr__", "Proxy"))


def _intercepted_names(program: Program) -> set[str]:
    """Return the attributes that may be properties or descriptors, in any class at all."""
    texts = (file.text for file in program.files.values() if file.role is Role.CODE)
    code = "\n".join(texts)
    return {name for pattern in _INTERCEPTORS for name in pattern.findall(code)}


def _followable(member: Definition) -> tree.Function | None:
    function = member.node
    if type(function) is not tree.Function:
        return None
    # A subclass may well fill in a method that does nothing here, unless it claims to assert.
    is_abstract = any(type(node) is tree.Raise for node in function.body[:1])
    is_empty = all(isinstance(node, tree.Jump | tree.Const) for node in function.body)
    is_left_open = is_abstract or (is_empty and not libraries.ASSERTION.match(function.name))
    is_plain = set(map(last_name, function.decorators)) <= libraries.PLAIN_DECORATORS
    return function if is_plain and not is_left_open else None


def _entry_function(owner: Value, name: str) -> Value | None:
    """Return the function that an object literal holds under a name."""
    holder = owner.parts[0] if owner.op == "outer" and owner.parts else owner
    for entry in holder.parts if holder.op == "dict" else ():
        key, value = entry.parts
        if key.label == name and value.op == "function":
            return Value("function", value.label)
    return None


def _is_mentioned(module: Module, function: tree.Function, name: str) -> bool:
    """Whether a decorator supplies the parameter, as `parametrize`, `given` and `patch` do."""
    return any(
        name in module.text(each) or last_name(each) in ("given", "patch", "object")
        for each in function.decorators
    )


def _is_plain_column(function: tree.Function, name: str) -> bool:
    """Whether `parametrize` gives a parameter nothing but numbers and text."""
    for mark in function.decorators:
        match mark:
            case tree.Call(
                args=[tree.Const(value=str(names)), tree.Collection(items=rows)], keywords=[]
            ):
                columns = re.findall(r"\w+", names)
                if name in columns and last_name(mark) == "parametrize":
                    position = columns.index(name)
                    cells = (
                        row.items[position:][:1]
                        if len(columns) > 1 and type(row) is tree.Collection
                        else [row]
                        for row in rows
                    )
                    return all(type(each) is tree.Const for cell in cells for each in cell)
    return False


def _reassigned_names(module: Module) -> frozenset[str]:
    """Return the shared names whose first value may not last."""
    is_python = module.language == "python"
    if not is_python and not re.search(rb"\b(let|var) ", module.source):
        return frozenset()
    nodes = walk(module.body, into_definitions=not is_python or b"global " in module.source)
    assignments = (node for node in nodes if type(node) is tree.Assign)
    counts = Counter(
        each.id for node in assignments for each in node.targets if type(each) is tree.Name
    )
    return frozenset(name for name, count in counts.items() if count > 1)


def _only_looped_over(module: Module) -> set[str]:
    """Return the names that are only ever looped over, after their one assignment."""
    text = module.source.decode(errors="replace")
    uses = Counter(re.findall(r"\w+", text))
    loops = Counter(name for found in _LOOPED.findall(text) for name in found)
    return {name for name, count in loops.items() if uses[name] == count + 1}


def _shows(module: Module, pattern: bytes) -> bool:
    return bool(re.search(pattern, module.source))
