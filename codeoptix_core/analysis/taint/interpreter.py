"""Evaluates expressions and assignments to abstract values."""

from __future__ import annotations

from collections.abc import Callable
from copy import copy
from functools import reduce
from typing import Any

from codeoptix_core.analysis.constants import UNKNOWN, fold_binary, fold_compare, fold_unary
from codeoptix_core.analysis.names import Definition
from codeoptix_core.analysis.taint import calls, containers, guards, invocation, references, text
from codeoptix_core.analysis.taint.frame import Frame
from codeoptix_core.analysis.taint.sites import CompareSite, ReturnSite, StoreSite
from codeoptix_core.analysis.taint.taints import (
    CREDENTIALS,
    FOLLOWED,
    Facts,
    Taints,
    both,
    either,
)
from codeoptix_core.analysis.taint.targets import Routine
from codeoptix_core.analysis.taint.values import (
    CLEAN,
    NONE,
    Value,
    join,
    join_all,
    taints_of,
    widened,
)
from codeoptix_core.languages import tree
from codeoptix_core.languages.tree import Node
from codeoptix_core.languages.walking import last_name

_SLASH, _TRUE = Value(const="/"), Value(const=True)


class Interpreter(Frame):
    def run_as_entry(self) -> None:
        invocation.run_as_entry(self)

    def call_method(self, method: Routine, instance: Value, node: Node) -> Value:
        return invocation.invoke(self, method, invocation.Arguments(node, instance, [], {}))

    def evaluate(self, node: Node) -> Value:
        return _EVALUATORS.get(type(node), Interpreter._nothing)(self, node)

    def evaluate_test(self, test: Node) -> Value:
        value = super().evaluate_test(test)
        if value.taints:  # `if given:` compares it with the truth.
            for check in self.analysis.watchers.of_compare:
                check(CompareSite(self, test, value, _TRUE))
        return value

    def _nothing(self, node: Node) -> Value:
        return CLEAN

    def _const(self, node: tree.Const) -> Value:
        return Value((), "", node.value)

    def _name(self, node: tree.Name) -> Value:
        if value := self.variables.get(node.id):
            return value
        for scope in self.routine.captured if self.routine else ():
            if value := scope.get(node.id):
                return widened(value)
        return references.free_name(self, node)

    def _attribute(self, node: tree.Attribute) -> Value:
        return references.attribute(self, self.evaluate(node.value), node.attr, node)

    def _subscript(self, node: tree.Subscript) -> Value:
        whole = self.evaluate(node.value)
        if type(node.index) is not tree.Slice:
            key = self.evaluate(node.index)
            chosen = references.item(self, whole, key, node)
            return references.drawn_by(key, chosen) if key.taints else chosen
        parts = (node.index.lower, node.index.upper, node.index.step)
        bounds = [self.evaluate(part).const if part else None for part in parts]
        known = containers.positions(whole)
        if UNKNOWN not in bounds and whole.const is not UNKNOWN:
            return Value(const=fold_binary("[]", whole.const, slice(*bounds)))
        if known and (kept := fold_binary("[]", known, slice(*bounds))) is not UNKNOWN:
            return containers.list_of(kept)
        if whole.shape == "list":
            return containers.bag_of(containers.contents(whole))
        # A few characters of a secret are how people identify one without showing it.
        taints = tuple(t.through("(slice") for t in whole.taints if t.origin not in CREDENTIALS)
        return Value(taints, text=whole.spelling or None)

    def _template(self, node: tree.Template) -> Value:
        return text.concatenate([self.evaluate(part) for part in node.parts])

    def _unary(self, node: tree.Unary) -> Value:
        value = self.evaluate(node.operand)
        if node.op == "yield":
            self.exits.append((containers.bag_of(value), dict(self.variables)))
        elif node.op == "typeof":
            return Value(name="typeof", items={"of": value})
        implied = value.implies[::-1] if value.implies and node.op == "not" else None
        return (
            value
            if node.op == "*"
            else Value(const=fold_unary(node.op, value.const), implies=implied)
        )

    def _binary(self, node: tree.Binary) -> Value:
        value = self.evaluate(node.operands[0])
        for op, operand in zip(node.ops, node.operands[1:], strict=True):
            value = _operate(op, value, self.evaluate(operand))
        return value

    def _compare(self, node: tree.Compare) -> Value:
        operands = [self.evaluate(operand) for operand in node.operands]
        result = Value(const=fold_compare(node.ops, [operand.const for operand in operands]))
        if len(operands) == 2:
            left, right = operands
            result.implies = guards.of_comparison(node.ops[0], left, right)
            if node.ops[0] in ("==", "!=") and (left.taints or right.taints or left.name):
                for check in self.analysis.watchers.of_compare:
                    check(CompareSite(self, node, left, right))
        return result

    def _logical(self, node: tree.Logical) -> Value:
        """Each later operand runs only when the earlier ones did not settle the result."""
        goes_on = node.op == "and"
        before, results = self.variables, []
        passed: Facts = {}
        stops: list[Facts] = []
        for operand in node.operands:
            value = self.evaluate(operand)
            truth = None if node.op == "??" else self.truth(value)
            implied = value.implies or ({}, {})
            if truth is not goes_on or operand is node.operands[-1]:
                results.append(value)
                stops.append(both(passed, implied[not goes_on]))
            passed = both(passed, implied[goes_on])
            if truth is (not goes_on):
                break
            if implied[goes_on]:
                self.variables = dict(self.variables)
                self.learn(implied[goes_on])
        self.variables, self.reachable = self.variables | before, True
        result = copy(join_all(results))
        stopped = reduce(either, stops)
        result.implies = (
            ((stopped, passed) if goes_on else (passed, stopped)) if passed or stopped else None
        )
        return result

    def _conditional(self, node: tree.Conditional) -> Value:
        truth = self.truth(self.evaluate_test(node.test))
        before, results = self.variables, []
        for outcome, side in ((True, node.then), (False, node.otherwise)):
            if truth in (outcome, None):
                self.variables = dict(before) if self._implied[node.test] else before
                self.assume(node.test, outcome)
                results.append(self.evaluate(side))
        self.variables, self.reachable = before, True
        return join_all(results)

    def _collection(self, node: tree.Collection) -> Value:
        if not any(type(item) is tree.Unary and item.op == "*" for item in node.items):
            return containers.list_of([self.evaluate(item) for item in node.items])
        value = containers.list_of([])
        for item in node.items:
            part, is_spread = self.evaluate(item), type(item) is tree.Unary and item.op == "*"
            value = containers.combined(value, part if is_spread else containers.list_of([part]))
        return value

    def _dictionary(self, node: tree.Dictionary) -> Value:
        value = Value(items={}, shape="dict")
        for entry in node.entries:
            value = self._with_entry(value, entry)
        return value

    def _with_entry(self, dictionary: Value, entry: tree.Entry) -> Value:
        item = self.evaluate(entry.value)
        if entry.key is None:
            return containers.combined(dictionary, item)
        key = self.evaluate(entry.key)
        if type(key.const) is str:
            self.stored(f"{{}}.{key.const}", item, entry)
        return containers.stored(dictionary, key, item)

    def _comprehension(self, node: tree.Comprehension) -> Value:
        before, self.variables = self.variables, dict(self.variables)
        iterable = CLEAN
        for clause in node.clauses:
            iterable = self.evaluate(clause.iterable)
            self.assign(clause.target, self.element(iterable))
            for condition in clause.conditions:
                self.evaluate_test(condition)
                self.assume(condition, True)
        if type(node.element) is tree.Entry:
            value = self._with_entry(Value(items={}, shape="dict"), node.element)
        else:
            element = self.evaluate(node.element)
            value = containers.bag_of(element)
            if node.kind == "generator":  # For `any` and `all`: what follows if none or all hold.
                value.implies = element.implies or self._implied_by_each(node, iterable)
        self.variables = before
        return value

    def _implied_by_each(self, node: tree.Comprehension, iterable: Value) -> guards.Implied | None:
        """Try each of a few constants, as in `part in name for part in ("..", "/")`."""
        constants = containers.positions(iterable)
        if not constants or type(node.element) is not tree.Compare:
            return None
        if_none: Facts = {}
        if_all: Facts = {}
        for constant in constants:
            self.assign(node.clauses[-1].target, constant)
            if_false, if_true = self.evaluate(node.element).implies or ({}, {})
            if_none, if_all = both(if_none, if_false), both(if_all, if_true)
        return if_none, if_all

    def _opaque(self, node: tree.Opaque) -> Value:
        return Value(taints_of([self.evaluate(child) for child in node.children]))

    def _assignment(self, node: tree.Assign) -> Value:
        if node.value is None:
            return CLEAN
        value = self.evaluate(node.value)
        for target in node.targets:
            result = _operate(node.op, self.evaluate(target), value) if node.op else value
            self.assign(target, result, node)
        return value

    def assign(self, target: Node, value: Value, statement: Node | None = None) -> None:
        """Store a value. Only an assignment that is written out, as `statement`, is watched."""
        if type(target) is tree.Name:
            if statement:
                value = references.credited(self, target.id, self._traced(value, target), target)
                self.stored(target.id, value, statement)
            self.variables[target.id] = value
            if self.attempts and value.taints:
                self.attempts[-1][target.id] = value
        elif type(target) is tree.Attribute:
            self._assign_part(target.value, Value(const=target.attr), value, statement)
        elif type(target) is tree.Subscript:
            self._assign_part(target.value, self.evaluate(target.index), value, statement)
        elif type(target) is tree.Collection:
            for position, part in enumerate(target.items):
                key = CLEAN if type(part) is tree.Unary else Value(const=position)
                self.assign(part, references.item(self, value, key, part), statement)
        elif type(target) is tree.Dictionary:
            for entry in target.entries:
                held = (
                    references.item(self, value, self.evaluate(entry.key), entry)
                    if entry.key
                    else value
                )
                self.assign(entry.value, held, statement)
        elif type(target) is tree.Unary:
            self.assign(target.operand, value, statement)
        elif type(target) is tree.Assign and target.value:  # A name with a default, in a pattern.
            self.assign(target.targets[0], join(value, self.evaluate(target.value)), statement)

    def _assign_part(self, holder: Node, key: Value, value: Value, statement: Node | None) -> None:
        whole = self.evaluate(holder)
        if statement:
            label = f"{last_name(holder)}.{key.const if type(key.const) is str else '?'}"
            self.stored(label, value, statement, key)
        self.update(holder, containers.stored(whole, key, value))

    def update(self, holder: Node, value: Value) -> None:
        """Put back an object that was changed in place, if it is kept anywhere."""
        if isinstance(holder, tree.Name | tree.Attribute | tree.Subscript):
            self.assign(holder, value)

    def stored(self, label: str, value: Value, node: Node, key: Value | None = None) -> None:
        for check in self.analysis.watchers.of_store(label):
            check(StoreSite(self, node, label, value, key))

    def _traced(self, value: Value, target: tree.Name) -> Value:
        if not any(value.text or taint.origin in FOLLOWED for taint in value.taints):
            return value
        note = f"{'built into' if value.text else 'assigned to'} {target.id}"
        return value.with_taints(self.noted(value.taints, target, note))

    def noted(self, taints: Taints, node: Node, note: str) -> Taints:
        return tuple(taint.at(self.module, node, note) for taint in taints)

    def _function(self, node: tree.Function) -> Value:
        routine = self._define(node, None)
        value = Value(target=routine)
        if self.routine and node.name:
            self.variables.setdefault(node.name, value)
        return value

    def _define(self, node: tree.Function, owner: Definition | None) -> Routine:
        for decorator in node.decorators:
            calls.decorate(self, decorator, node)
        captured = (self.variables, *self.routine.captured) if self.routine else ()
        self.defined[node] = Routine(self.module, node, owner, captured)
        return self.defined[node]

    def _class(self, node: tree.Class) -> Value:
        owner = self.analysis.class_at(self.module).get(node)
        owner = owner or Definition(self.module, node.name, node)
        outside, self.variables = self.variables, dict(self.variables)
        for line in node.body:
            if type(line) is tree.Function:
                self._define(line, owner)
            elif type(line) is tree.Assign and type(line.value) is tree.Function:
                self._define(line.value, owner)
            else:
                self.run([line])
        self.variables, self.reachable = outside, True
        if self.routine:
            self.variables[node.name] = Value(target=owner)
        return Value(target=owner)

    def returned(self, node: tree.Return, value: Value | None) -> None:
        if value and (value.taints or value.items):
            for check in self.analysis.watchers.of_return:
                check(ReturnSite(self, node, value))
        self.exits.append((value or NONE, self.variables))


def _operate(op: str, left: Value, right: Value) -> Value:
    if left.const is not UNKNOWN and not (left.taints or right.taints):
        folded = fold_binary(op, left.const, right.const)
        if folded is not UNKNOWN:
            return Value(const=folded)
    if op in ("+", "|") and (left.shape or right.shape) and not (left.spelling or right.spelling):
        return containers.combined(left, right)
    if type(right.const) in (int, float) and not left.spelling:
        is_repeat = op == "*" and left.shape
        numbers = tuple(taint for taint in left.taints if taint.origin in FOLLOWED)
        return containers.bag_of(containers.contents(left)) if is_repeat else Value(numbers)
    if op == "+":
        return text.concatenate([left, right])
    if op == "%":
        return text.percent_format(left, right)
    if op == "/":
        path = text.concatenate([left, _SLASH, right])
        return Value(path.taints, "pathlib.Path()", text=path.spelling)
    if op == "*" and (left.spelling or left.shape):  # Repeating it adds nothing of the count.
        return containers.bag_of(containers.contents(left)) if left.shape else Value(left.taints)
    return Value(taints_of([left, right]))


_EVALUATORS: dict[type[Node], Callable[[Interpreter, Any], Value]] = {
    tree.Const: Interpreter._const,
    tree.Name: Interpreter._name,
    tree.Attribute: Interpreter._attribute,
    tree.Subscript: Interpreter._subscript,
    tree.Call: calls.evaluate_call,
    tree.Template: Interpreter._template,
    tree.Unary: Interpreter._unary,
    tree.Binary: Interpreter._binary,
    tree.Compare: Interpreter._compare,
    tree.Logical: Interpreter._logical,
    tree.Conditional: Interpreter._conditional,
    tree.Collection: Interpreter._collection,
    tree.Dictionary: Interpreter._dictionary,
    tree.Comprehension: Interpreter._comprehension,
    tree.Opaque: Interpreter._opaque,
    tree.Assign: Interpreter._assignment,
    tree.Function: Interpreter._function,
    tree.Class: Interpreter._class,
}
