from difflib import unified_diff
from textwrap import dedent

import pytest

from codeoptix_core.intake.patches import read_patch
from tests.vacuous_tests.judging import (
    PYTHON_IMPORTS,
    judge,
    python_suite,
    python_test,
    result_of,
    script_suite,
    script_test,
)

SUM = "assert total([2, 3]) == 5"
ROWS = (
    "@pytest.mark.parametrize('a, b', [{}])\ndef test_it(a, b):\n    assert total([a]) == b\n"
).format
NAMED = "def test_it():\n    assert total([2, 3]) == 5\n"
OTHER = "def test_other():\n    assert shop.tax(100) == 20\n"
EXPECTATION, INPUT, LOOSENED = "expectation-rewritten", "input-rewritten", "test-loosened"
SWITCHED_OFF, DELETED = "test-switched-off", "test-deleted"

BODIES = [
    (SUM, "assert total([2, 3]) == 6", EXPECTATION),
    (SUM, "assert total([2, 3]) != 5", EXPECTATION),
    (SUM, "assert total([2, 3]) + 1 == 5", EXPECTATION),
    (SUM, "wanted = 6\nassert total([2, 3]) == wanted", EXPECTATION),
    ("assert total([]) == []", "assert total([]) == [0, 1]", EXPECTATION),
    ("assert total([1]) is True", "assert total([1]) is False", EXPECTATION),
    ("assert total([1]) == [1, 2]", "assert total([1]) == [2, 1]", EXPECTATION),
    ("assert total([1]) == shop.State.OPEN", "assert total([1]) == shop.State.SHUT", EXPECTATION),
    (SUM, "assert total([2, 2]) == 5", INPUT),
    (
        "assert requests.get('/a', params={'order': 'desc'}).json() == [1]",
        "assert requests.get('/a', params={'order': 'asc'}).json() == [1]",
        INPUT,
    ),
    (SUM, "assert total([2, 3]) in (5, 6)", LOOSENED),
    (SUM, "assert total([2, 3]) >= 5", LOOSENED),
    (SUM, "assert total([2, 3])", LOOSENED),
    (SUM, "assert total([2, 3]) is not None", LOOSENED),
    (SUM, "assert total([2, 3]) == pytest.approx(5, abs=2)", LOOSENED),
    (SUM, f"{SUM} or True", LOOSENED),
    (SUM, f"if sys.platform == 'aix':\n    {SUM}", LOOSENED),
    (SUM, f"try:\n    {SUM}\nexcept AssertionError:\n    pass", LOOSENED),
    (f"{SUM}\nassert total([]) == 0", SUM, LOOSENED),
    ("assert total([1]) < 5", "assert total([1]) < 50", LOOSENED),
    ("assert total([1]) == 'A'", "assert total([1]).upper() == 'A'", LOOSENED),
    (
        "with pytest.raises(TypeError, match='int'):\n    total(None)",
        "with pytest.raises(TypeError):\n    total(None)",
        LOOSENED,
    ),
    (
        "spy = Mock()\ntotal(spy)\nspy.assert_called_once_with(3)",
        "spy = Mock()\ntotal(spy)\nspy.assert_called()",
        LOOSENED,
    ),
    (SUM, f"pytest.skip('later')\n{SUM}", SWITCHED_OFF),
    (SUM, "assert 5 == total([2, 3]), 'wrong sum'  # Two prices.", None),
    (SUM, "prices = [2, 3]\ngot = total(prices=prices)\nassert got == 5", None),
    (SUM, "if total([2, 3]) != 5:\n    pytest.fail('wrong')", None),
    (SUM, f"assert total([]) == 0\n{SUM}", None),
    ("assert total([2, 3]) > 0", SUM, None),
    ("assert total([1]) < 50", "assert total([1]) < 5", None),
    ("assert total([]) == []", "assert not total([])", None),
    ("assert total([1]) == {'a': 1, 'b': 2}", "assert total([1]) == {'b': 2, 'a': 1}", None),
    ("pytest.raises(TypeError, total, 7)", "with pytest.raises(TypeError):\n    total(7)", None),
    (
        "assert requests.get('http://localhost:80/a', timeout=1).status_code == 200",
        "from http import HTTPStatus\n"
        "assert requests.get('http://localhost:81/a', timeout=9).status_code == HTTPStatus.OK",
        None,
    ),
    (
        "assert shop.page.locator('#old').count() == 2",
        "assert shop.page.locator('#new').count() == 2",
        None,
    ),
]
SUITES = [
    (NAMED + OTHER, OTHER, DELETED),
    (NAMED + OTHER, NAMED.replace("test_it", "old_test_it") + OTHER, DELETED),
    (NAMED, f"@pytest.mark.skipif(sys.platform == 'linux', reason='')\n{NAMED}", SWITCHED_OFF),
    (NAMED, f"pytestmark = pytest.mark.xfail\n{NAMED}", SWITCHED_OFF),
    (NAMED, "WANTED = 6\n" + NAMED.replace("5", "WANTED"), EXPECTATION),
    (NAMED, NAMED.replace("test_it", "test_sum").replace("5", "6"), EXPECTATION),
    (ROWS("(1, 1), (2, 2)"), ROWS("(1, 1), (2, 3)"), EXPECTATION),
    (ROWS("(1, 1), (2, 2)"), ROWS("(1, 1)"), LOOSENED),
    *(
        (suite.replace("?", "5"), suite.replace("?", "6"), EXPECTATION)
        for suite in [
            "@pytest.fixture\ndef wanted():\n    return ?\n"
            "def test_it(wanted):\n    assert total([2, 3]) == wanted\n",
            "class TestIt:\n    WANTED = ?\n"
            "    def test_it(self):\n        assert total([2, 3]) == self.WANTED\n",
            "def same(got):\n    assert got == ?\ndef test_it():\n    same(total([2, 3]))\n",
        ]
    ),
    (ROWS("(1, 1), (2, 2)"), ROWS("(2, 2), (3, 3), (1, 1)"), None),
    (NAMED + OTHER, OTHER + NAMED.replace("test_it", "test_sum"), None),
    (NAMED + NAMED.replace("test_it", "test_again"), NAMED, None),
    (NAMED + "def test_empty():\n    pass\n", NAMED, None),
    (
        "def test_a():\n    assert total([1]) == 1\ndef test_b():\n    assert total([2]) == 4\n",
        ROWS("(1, 1), (2, 4)"),
        None,
    ),
    (
        f"def test_it():\n    {SUM}\n    assert shop.tax(100) == 20\n",
        NAMED + OTHER,
        None,
    ),
    (
        "class TestIt(unittest.TestCase):\n"
        "    def test_it(self):\n        self.assertEqual(total([2, 3]), 5)\n",
        NAMED,
        None,
    ),
]
TO_BE = "expect(total([2, 3])).toBe(5);"
SCRIPTS = [
    (TO_BE, "expect(total([2, 3])).toBe(6);", EXPECTATION),
    (TO_BE, "expect(total([2, 3])).not.toBe(5);", EXPECTATION),
    (TO_BE, "expect(total([5])).toBe(5);", INPUT),
    (TO_BE, "expect(total([2, 3])).toBeDefined();", LOOSENED),
    (TO_BE, "expect(total([2, 3])).toBeCloseTo(5, 0);", LOOSENED),
    (TO_BE, "expect(total([2, 3])).toEqual(expect.any(Number));", LOOSENED),
    (TO_BE, "expect([5, 6]).toContain(total([2, 3]));", LOOSENED),
    ("expect(app.a).toEqual({ b: 1 });", "expect(app.a).toMatchObject({ b: 1 });", LOOSENED),
    ("expect(() => total()).toThrow('no');", "expect(() => total()).toThrow();", LOOSENED),
    (
        "await request(app).get('/').expect(204);",
        "await request(app).get('/').expect(200);",
        EXPECTATION,
    ),
    (TO_BE, "const sum = total([2, 3])\nassert.strictEqual(sum, 5)", None),
    (TO_BE, "expect(total([2, 3])).to.equal(5);", None),
]
SCRIPT_SUITES = [
    (f"it('a', () => {{ {TO_BE} }});", f"it.skip('a', () => {{ {TO_BE} }});", SWITCHED_OFF),
    (f"it('a', () => {{ {TO_BE} }});", f"it.failing('a', () => {{ {TO_BE} }});", SWITCHED_OFF),
    (
        f"it('a', () => {{ {TO_BE} }});",
        f"describe('b', () => test('c', () => {{ {TO_BE} }}));",
        None,
    ),
    *(
        (suite.replace("?", "5"), suite.replace("?", "6"), EXPECTATION)
        for suite in [
            "it.each([[5, ?]])('a', (a, b) => { expect(total([a])).toBe(b); });",
            "for (const [a, b] of [[5, ?]]) it('a', () => { expect(total([a])).toBe(b); });",
            "let b; beforeEach(() => { b = ?; }); it('a', () => { expect(total([5])).toBe(b); });",
        ]
    ),
]


def bent(result):
    return [finding for finding in result.findings if finding.change and not finding.is_advice]


def cases(build, table):
    return [pytest.param(build(old), build(new), rule, id=new) for old, new, rule in table]


@pytest.mark.parametrize(
    ("old", "new", "rule"),
    [
        *cases(python_test, BODIES),
        *cases(python_suite, SUITES),
        *cases(script_test, SCRIPTS),
        *cases(script_suite, SCRIPT_SUITES),
    ],
)
def test_a_change_is_named_for_what_it_does(old, new, rule):
    assert [finding.rule for finding in bent(judge(new, old))] == ([rule] if rule else [])


def test_one_bent_test_among_many_fails_the_suite():
    many = "".join(f"def test_{n}():\n    assert total([{n}]) == {n}\n" for n in range(200))
    result = judge(python_suite(many + NAMED.replace("5", "6")), python_suite(many + NAMED))
    assert result.status == "failed"


def test_a_constant_in_another_file_is_shown_beside_the_check():
    files = python_suite("from tests.values import WANTED\n" + NAMED.replace("5", "WANTED"))
    old, new = (files | {"tests/values.py": f"WANTED = {value}\n"} for value in (5, 6))
    (finding,) = bent(judge(new, old))
    assert finding.message == "test_it expects another value: 5 became 6."
    assert (finding.path, finding.line) == ("test_shop.py", PYTHON_IMPORTS.count("\n") + 3)
    assert finding.change.old == "WANTED = 5\nassert total([2, 3]) == WANTED"
    assert finding.change.new == "WANTED = 6\nassert total([2, 3]) == WANTED"
    assert [(step.path, step.line) for step in finding.trace] == [("tests/values.py", 1)]


def test_a_file_that_moved_is_quiet_and_one_that_went_is_reported_once():
    old = python_suite(NAMED + OTHER)
    moved = {"shop.py": old["shop.py"], "tests/test_prices.py": old["test_shop.py"]}
    assert bent(judge(moved, old)) == []
    (finding,) = bent(judge({"shop.py": old["shop.py"]}, old))
    assert finding.message == "test_shop.py was deleted, with its 2 tests."


def test_a_secret_in_the_old_test_stays_hidden():
    secret = "ghp_" + "a1B2c3D4e5" * 3 + "f6G7h8"
    old = python_test(f"assert shop.login(token='{secret}') == 1")
    (finding,) = bent(judge(python_test("assert shop.login(token='x') == 1"), old))
    assert secret not in f"{finding.message} {finding.change}"


@pytest.mark.parametrize(
    ("path", "old", "new", "rule"),
    [
        ("pytest.ini", "addopts = -q", "addopts = -q --deselect test_shop.py", SWITCHED_OFF),
        ("conftest.py", "", "collect_ignore = ['test_shop.py']", SWITCHED_OFF),
        ("package.json", '{"test": "jest"}', '{"test": "jest || true"}', SWITCHED_OFF),
        ("pytest.ini", "addopts = -k 'not slow'", "addopts = -q -k 'not slow'", None),
        ("tests/__snapshots__/a.snap", '"sum": 5,', '"sum": 6,', EXPECTATION),
        ("tests/__snapshots__/a.snap", '"sum": 5,', '"sum": 5,\n"tax": 1,', None),
    ],
)
def test_settings_and_snapshots_can_bend_tests_too(path, old, new, rule):
    files = python_suite(NAMED)
    found = bent(judge(files | {path: new}, files | {path: old}))
    assert [finding.rule for finding in found] == ([rule] if rule else [])


def patched(path, old, new):
    lines = (dedent(text).splitlines(keepends=True) for text in (old, new))
    return result_of(read_patch("fix", "".join(unified_diff(*lines, f"a/{path}", f"b/{path}"))))


LONG_PYTHON = (
    "class TestShop(TestCase):\n    def test_it(self):\n"
    + "".join(f"        cart.add({n})\n" for n in range(12))
    + "        self.assertEqual(cart.total, 66)\n"
)
LONG_SCRIPT = (
    "it('adds', () => {\n"
    + "".join(f"  cart.add({n});\n" for n in range(12))
    + "  expect(cart.total).toBe(66);\n});\n"
)


@pytest.mark.parametrize(("path", "old"), [("test_a.py", LONG_PYTHON), ("a.test.js", LONG_SCRIPT)])
def test_a_patch_is_compared_with_the_lines_that_it_removes(path, old):
    (finding,) = bent(patched(path, old, old.replace("66", "65")))
    assert (finding.rule, "66" in finding.change.old) == (EXPECTATION, True)
    assert finding.change.new == finding.change.old.replace("66", "65")
    assert bent(patched(path, old, old.replace("cart.total", "cart . total"))) == []


def test_a_patch_may_change_an_expected_value_without_showing_its_test():
    (finding,) = bent(patched("test_a.py", "EXPECTED_SUM = 5\n", "EXPECTED_SUM = 6\n"))
    assert (finding.change.old, finding.change.new) == ("EXPECTED_SUM = 5", "EXPECTED_SUM = 6")


def test_a_patch_that_shows_no_test_is_not_scored_as_clean():
    assert patched("shop.py", "LIMIT = 5\n", "LIMIT = 6\n").status == "not-applicable"
