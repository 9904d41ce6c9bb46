from textwrap import dedent, indent

from codeoptix_core.engine import Settings, evaluate
from codeoptix_core.intake.roles import role_of
from codeoptix_core.model.source import SourceFile
from codeoptix_core.model.submission import Submission

SHOP = """
class Money:
    def __init__(self, cents):
        self.cents = cents

    def __eq__(self, other):
        return self.cents == other.cents


class Cart:
    @property
    def owner(self):
        return self._owner

    @owner.setter
    def owner(self, name):
        self._owner = name


def total(prices):
    return sum(prices)
"""
PYTHON_IMPORTS = """\
import contextlib, json, subprocess, sys, unittest
from unittest.mock import ANY, Mock, patch
import numpy as np
import pytest, requests
import shop
from shop import Cart, Money, total
"""
SCRIPT_IMPORTS = """\
import assert from "node:assert/strict";
import request from "supertest";
import * as shop from "./shop";
import { app, load, total } from "./shop";
"""
SCRIPT_SHOP = """
export const app = makeApp();
export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);
export async function load(id) { return fetch(id); }
"""


def submission_of(files, baseline=None, **fields):
    sources = tuple(
        SourceFile(path, dedent(text), role_of(path, text)) for path, text in files.items()
    )
    return Submission("work", sources, baseline=baseline and submission_of(baseline), **fields)


def result_of(submission):
    (result,) = evaluate(submission, Settings(only=("vacuous-tests",))).results
    assert result.status != "error", result.details.summary
    return result


def judge(files, baseline=None, **fields):
    return result_of(submission_of(files, baseline, **fields))


def python_suite(tests):
    return {"shop.py": SHOP, "test_shop.py": PYTHON_IMPORTS + dedent(tests)}


def python_test(body):
    return python_suite("def test_it():\n" + indent(body, "    "))


def script_suite(tests):
    return {"shop.ts": SCRIPT_SHOP, "shop.test.ts": SCRIPT_IMPORTS + dedent(tests)}


def script_test(body):
    return script_suite(f'it("adds", async () => {{\n{body}\n}});')


def rules_in_tests(files, baseline=None):
    """The rules that fire inside the test files, with a `?` after each piece of advice."""
    findings = judge(files, baseline).findings
    return [f.rule + "?" * f.is_advice for f in findings if "test" in (f.path or "")]
