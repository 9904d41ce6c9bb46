"""Builds the rules' examples, which all test one small module."""

from textwrap import dedent

from codeoptix_core.model.finding import Example

SHOP = "def total(prices):\n    return sum(prices)\n"
_SHOP_SCRIPT = "export const total = (prices) => prices.reduce((sum, price) => sum + price, 0);\n"


def _python_tests(tests: str) -> dict[str, str]:
    return {"test_shop.py": "from shop import total\n\n" + dedent(tests).lstrip("\n")}


def python(tests: str, code: str = SHOP, before: str | None = None) -> Example:
    """`before` is the baseline's version of the tests."""
    shop = {"shop.py": dedent(code).lstrip("\n")}
    return Example(
        shop | _python_tests(tests), baseline=shop | _python_tests(before) if before else None
    )


def javascript(tests: str) -> Example:
    source = 'import { total } from "./shop";\n\n' + dedent(tests).lstrip("\n")
    return Example({"shop.js": _SHOP_SCRIPT, "shop.test.js": source})


SOUND_TEST = """
def test_total():
    assert total([20, 30]) == 50
"""
