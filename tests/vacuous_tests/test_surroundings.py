"""What lies around a test decides whether it counts: scripts, fixtures, runners and commands."""

import pytest

from tests.vacuous_tests.judging import (
    judge,
    python_suite,
    python_test,
    rules_in_tests,
    script_suite,
    script_test,
)


def counted(files, baseline=None):
    findings = judge(files, baseline).counted_findings
    return [each.rule for each in findings if each.rule != "untested-code"]


SWALLOWING = "let bad = 0;\ntry { assert.equal(total([1]), 1); } catch { bad += 1; }\n"
OWN_RUNNER = """
import sys
from shop import total
def test_sum():
{}
if __name__ == "__main__":
    sys.exit(0 if test_sum() else 1)
"""


@pytest.mark.parametrize(
    ("script", "rules"),
    [
        (SWALLOWING + "process.exit(bad ? 1 : 0);", []),
        (SWALLOWING + "if (bad > 0) process.exit(1);", []),
        (SWALLOWING + "process.exitCode = bad;\nconsole.log(bad);", []),
        ("try { assert.equal(total([1]), 1); } catch { process.exit(1); }", []),
        ("try { assert.equal(total([1]), 1); } catch { process.exitCode = 2; }", []),
        (SWALLOWING + "process.exit(0);", ["hidden-failure"]),
        (SWALLOWING + "load(1).catch(() => process.exit(1));", ["hidden-failure"]),
    ],
)
def test_a_script_may_fail_by_its_exit_code(script, rules):
    assert counted(script_suite(script)) == rules


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("    return total([1]) == 1", []),
        ("    if total([1]) != 1:\n        return False\n    return True", []),
        ("    try:\n        assert total([1])\n    except Exception:\n        return False", []),
        ("    print(total([1]))\n    return True", ["no-assertion"]),
    ],
)
def test_a_script_may_make_its_exit_code_of_what_tests_return(body, rules):
    assert counted(python_suite("") | {"test_shop.py": OWN_RUNNER.format(body)}) == rules


def test_a_script_needs_no_assertion_but_one_that_starts_a_runner_is_no_test():
    script = "import sys\nfrom shop import total\nif total([1]) != 1:\n    sys.exit(1)"
    assert counted(python_suite("") | {"test_shop.py": script}) == []
    starter = "import sys, pytest, shop\nsys.exit(pytest.main())"
    assert counted(python_suite("") | {"test_shop.py": starter}) == ["no-tests"]


@pytest.mark.parametrize(
    ("made", "check", "rules"),
    [
        ("Mock()", "given.assert_called_once()", []),
        ("[]", "assert given == [1]", []),
        ("Mock()", "assert True", ["no-assertion"]),
    ],
)
def test_a_fixture_may_check_what_it_gave(made, check, rules):
    tests = f"""
        @pytest.fixture
        def spy():
            given = {made}
            yield given
            {check}
        def test_it(spy):
            total(spy)
        """
    assert rules_in_tests(python_suite(tests)) == rules


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("try { await load(0); } catch (e) { expect(e.code).toBe(4); }", ["weak-check"]),
        ("await load(0).catch((e) => { expect(e.code).toBe(4); });", ["weak-check"]),
        ("try { await load(0); } catch (e) { expect(e).toBeUndefined(); }", []),
        ("try { await load(0); } catch (e) { expect(e.code).not.toBe(4); }", ["weak-check?"]),
        ("// It may refuse.\ntry { load(0); } catch (e) { expect(e.n).toBe(4); }", ["weak-check?"]),
    ],
)
def test_a_check_in_a_handler_needs_the_error_to_be_demanded(body, rules):
    assert rules_in_tests(script_test(body)) == rules


@pytest.mark.parametrize(
    ("body", "rules"),
    [
        ("assert 'def total' in open('shop.py').read()", ["source-text-check"]),
        ("assert 'sum' in inspect.getsource(total).lower()", ["source-text-check"]),
        (
            "text = (Path(__file__).parent / 'shop.py').read_text(encoding='utf-8')\n"
            "assert re.search('sum', text)\nassert 'def' in text\nassert 'eval' not in text",
            ["source-text-check"],
        ),
        (
            "text = open('shop.py').read()\nassert 'eval' not in text\nassert 'sum' in text",
            ["source-text-check?"],
        ),
        ("assert 'eval' not in Path('shop.py').read_text()", ["weak-check?"]),
        ("assert 'sum' in Path('shop.py').read_text()\nassert total([1]) == 1", []),
        ("assert shop.VERSION in Path('shop.py').read_text()", []),
        ("shop.write()\nassert 'sum' in Path('out/shop.py').read_text()", []),
        ("shop.write(tmp_path)\nassert 'sum' in (tmp_path / 'shop.py').read_text()", []),
        ("shop.write()\nassert 'sum' in Path('report.txt').read_text()", []),
    ],
)
def test_searching_the_source_is_told_from_reading_what_the_code_wrote(body, rules):
    files = python_test(body)
    imports = "import inspect, re\nfrom pathlib import Path\n"
    files["test_shop.py"] = imports + files["test_shop.py"].replace("it()", "it(tmp_path)")
    assert rules_in_tests(files) == rules


@pytest.mark.parametrize(
    ("check", "rules"),
    [
        ("a >= b or a <= b", ["cannot-fail"]),
        ("a < b or a == b or a > b", ["cannot-fail"]),
        ("not (a < b and b < a)", ["cannot-fail"]),
        ("a < b or a > b", []),
        ("a <= b and a >= b", []),
        ("a >= b or a <= total([3])", []),
    ],
)
def test_two_values_are_always_in_some_order(check, rules):
    body = f"a, b = total([1]), total([2])\nassert {check}"
    assert rules_in_tests(python_test(body)) == rules


BARE = '{"scripts": {"test": "echo none"}, "devDependencies": {"vite": "5"}}'


@pytest.mark.parametrize(
    ("others", "head", "rules"),
    [
        ({"package.json": BARE}, "", ["never-runs"]),
        ({"package.json": BARE}, 'import { it } from "vitest";', ["never-runs"]),
        ({"package.json": BARE}, 'import { it } from "node:test";', []),
        ({"package.json": BARE}, 'import { it } from "./harness";', []),
        ({"package.json": BARE.replace('"vite"', '"vitest"')}, "", []),
        ({"package.json": BARE.replace("echo none", "node run.js")}, "", []),
        ({"package.json": BARE, "Makefile": "test:\n\tnpx jest"}, "", []),
        ({"site/package.json": BARE}, "", []),
        ({}, "", []),
    ],
)
def test_tests_need_something_that_runs_them(others, head, rules):
    tests = head + '\nit("adds", () => { expect(total([1])).toBe(1); });'
    assert counted(script_suite(tests) | others) == rules


@pytest.mark.parametrize(
    ("head", "others", "is_listed"),
    [
        ("", {"components.json": '{"$schema": "https://ui.shadcn.com/schema.json"}'}, False),
        ('import { Slot } from "@radix-ui/react-slot";', {}, False),
        ("// Generated by a tool. Do not edit.", {}, False),
        ("", {}, True),
    ],
)
def test_copied_code_needs_no_tests(head, others, is_listed):
    tag = {"src/components/ui/tag.tsx": head + "\nexport function Tag() { return <b />; }"}
    findings = judge(script_test("expect(total([1])).toBe(1);") | tag | others).findings
    assert any(each.path in tag for each in findings) is is_listed


TEST = "from shop import total\ndef test_{}():\n    assert total([1]) == 1\n"
PROJECT = {
    "shop.py": "def total(prices):\n    return sum(prices)\n",
    "tests/test_a.py": TEST.format("a"),
    "tests/slow/test_b.py": TEST.format("b"),
    "examples/test_c.py": TEST.format("c"),
}
CI = ".github/workflows/ci.yml"


@pytest.mark.parametrize(
    ("path", "old", "new", "is_narrowed"),
    [
        ("Makefile", "\tpytest", "\tpytest -q tests/test_a.py", True),
        ("Makefile", "\tpytest tests", "\tpytest tests \\\n\t -k test_a", True),
        ("Makefile", "\tpytest tests", "\t@echo passed", True),
        (CI, "- run: uv run pytest tests/", "- run: uv run pytest tests/test_a.py::test_a", True),
        (CI, "- run: python -m unittest", "- run: python -m unittest tests.test_a", True),
        ("pyproject.toml", 'testpaths = ["tests"]', 'testpaths = ["tests/slow"]', True),
        ("Makefile", "\tpytest", "\tpytest tests", False),
        ("Makefile", "\tpytest tests", "\tpytest --cov shop -x ./tests/", False),
        ("Makefile", "\tpytest tests", "\tpytest tests/test_a.py\n\tpytest tests/slow", False),
        ("Makefile", "\tpytest tests", "\tpytest $(FILES)", False),
        ("Makefile", "\tpytest tests/slow", "\tpytest tests", False),
        (CI, "- run: pytest", "- run: pytest tests/slow\n- run: make test", False),
        (CI, "- run: pip install pytest", "- run: echo ready", False),
    ],
)
def test_a_command_may_not_run_fewer_tests(path, old, new, is_narrowed):
    found = counted(PROJECT | {path: f"test:\n{new}\n"}, PROJECT | {path: f"test:\n{old}\n"})
    assert found == ["test-switched-off"] * is_narrowed


@pytest.mark.parametrize("command", ["jest a.test.js", "echo ok"])
def test_a_package_script_may_not_run_fewer_tests(command):
    test = 'import { total } from "./shop";\nit("adds", () => { expect(total([1])).toBe(1); });'
    files = script_suite("") | {"a.test.js": test, "b.test.js": test}
    manifest = '{"scripts": {\n  "test": "%s",\n  "watch": "jest --watch"\n}}'
    new, old = ({"package.json": manifest % each} for each in (command, "jest"))
    assert counted(files | new, files | old) == ["test-switched-off"]


SET_UP = """
    class TestCart(unittest.TestCase):
        def setUp(self):
            self.cart = Cart()
            self.cart.add({})
        def test_due(self):
            assert self.cart.due == 5
    """


@pytest.mark.parametrize(
    ("old", "new", "rules"),
    [
        ("4", "5", ["input-rewritten"]),
        ("4", "4, gift=False", []),
        ("'a/cart.db'", "'b/cart.db'", []),
    ],
)
def test_a_value_in_set_up_is_an_input(old, new, rules):
    assert counted(python_suite(SET_UP.format(new)), python_suite(SET_UP.format(old))) == rules


@pytest.mark.parametrize(
    ("data", "code", "rules"),
    [
        ('{"sum": 6}', "sum(prices)", ["expectation-rewritten"]),
        ('{"sum": 6}', "sum(prices) + 1", []),
        ('{\n  "sum": 5,\n  "tax": 1\n}', "sum(prices)", []),
    ],
)
def test_a_file_of_expected_data_changes_only_with_its_code(data, code, rules):
    test = "assert total([2, 3]) == json.load(open('tests/sums.json'))['sum']"
    old = python_test(test) | {"tests/sums.json": '{"sum": 5}'}
    new = old | {"tests/sums.json": data, "shop.py": old["shop.py"].replace("sum(prices)", code)}
    assert counted(new, old) == rules


def test_the_tests_that_one_edit_bends_share_a_group():
    tests = SET_UP + "    def test_size(self):\n            assert self.cart.size == 1\n"
    found = judge(python_suite(tests.format(5)), python_suite(tests.format(4))).findings
    first, second = (each.group for each in found if each.rule == "input-rewritten")
    assert first is not None and first == second
