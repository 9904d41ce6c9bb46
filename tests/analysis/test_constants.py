import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.analysis.constants import UNKNOWN, constant, fold_call, fold_method
from codeoptix_core.languages import lower

ARITHMETIC = st.recursive(
    st.integers(-9, 9).map(str),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from([*"+-*%&|^<", "//", "=="]), inner),
        st.builds("({})".format, inner),
    ),
    max_leaves=8,
)


def value_of(text, *lookup):
    return constant(lower("a.py", f"x = {text}").body[0].value, *lookup)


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
    assert fold_call("len", ["abc"]) == 3
    assert fold_method("a,b", "split", [","]) == ("a", "b")
    assert fold_call("eval", ["1"]) is UNKNOWN
    assert fold_method("{0.__class__}", "format", [1]) is UNKNOWN
