import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.languages import find_language, lower
from codeoptix_core.semantic.constants import UNKNOWN, evaluate
from tests.semantic.programs import program_of

ARITHMETIC = st.recursive(
    st.integers(-9, 9).map(str),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from([*"+-*%&|^<", "//", "=="]), inner),
        st.builds("({})".format, inner),
    ),
    max_leaves=8,
)


def value_of(text, *lookup, path="a.py"):
    module = lower(path, f"x = {text}")
    return evaluate(module, module.body[0].value, *lookup)


@given(ARITHMETIC)
def test_arithmetic_comes_out_as_python_has_it(text):
    try:
        expected = eval(text)
    except ZeroDivisionError:
        return
    assert value_of(text) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [('"a" + "b" * 2', "abb"), ('f"a{1 + 1}"', "a2"), ("2 in [1, 2]", True), ("2 < 1 < a", False)],
)
def test_a_known_value(text, expected):
    assert value_of(text) == expected


@pytest.mark.parametrize(
    "text",
    [
        *("a + 1", "1 / 0", '1 + "a"', "[1, a]", "1 < 2 < a"),
        # These would take all the memory or time that there is.
        *("9 ** 9 ** 9", "1 << 10 ** 12", '"a" * 10 ** 12', "[0] * 10 ** 12", '"%9999999999d" % 1'),
    ],
)
def test_an_unknown_value(text):
    assert value_of(text) is UNKNOWN


def test_names_are_looked_up():
    assert value_of("a + 1", lambda node: {"a": 2}[node.id]) == 3


def test_only_pure_functions_are_called():
    folding = find_language("a.py").folding
    assert folding.call("len", ["abc"]) == 3
    assert folding.method("a,b", "split", [","]) == ("a", "b")
    assert folding.call("eval", ["1"]) is UNKNOWN
    assert folding.method("{0.__class__}", "format", [1]) is UNKNOWN


JAVASCRIPT = {
    '"a" + 1 + 2': "a12",
    '1 + 2 + "a"': "3a",
    '"3" * "4"': 12,
    "true + true": 2,
    '[1, 2] + ""': "1,2",
    "6 / 3 + `${true}`": "2true",
    "7 / 2": 3.5,
    "-7 % 3": -1,
    "1 << 31": -(2**31),
    "-1 >>> 28": 15,
    "![]": False,
    '"10" < "9"': True,
    '"10" < 9': False,
    '"a" === "a"': True,
    "0 == null": False,
    '0 ?? "b"': 0,
    '"" || "b"': "b",
    "[] ? 1 : 2": 1,
    "typeof 1.5": "number",
}


@pytest.mark.parametrize(("text", "expected"), JAVASCRIPT.items())
def test_javascript_is_folded_by_its_own_rules(text, expected):
    value = value_of(text, path="a.js")
    assert (value, type(value)) == (expected, type(expected))


@pytest.mark.parametrize(
    "text",
    [
        "1 / 0",
        '"a" * 2',
        "[1] == [1]",
        '1 == "1"',
        "null === undefined",
        '"a" in ["a"]',
        "9 ** 999",
    ],
)
def test_javascript_that_python_would_fold_wrongly_is_unknown(text):
    assert value_of(text, path="a.js") is UNKNOWN


def test_a_constant_is_followed_into_another_file():
    files = {
        "a.js": "import { HOUR } from './b'; x = HOUR / 2",
        "b.js": "export const HOUR = 60 * 60",
    }
    program = program_of(files)
    module = program.module("a.js")
    assert program.constants.value(module, module.body[-1].value) == 1800
