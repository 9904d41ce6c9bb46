import ast
import re
from itertools import product

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.vacuous_tests.judging import judge, python_suite, python_test, rules_in_tests
from tests.vacuous_tests.test_python import HOLLOW_BODIES, SOUND_BODIES

quick = settings(max_examples=60, derandomize=True, deadline=None, database=None)

comparisons = st.builds(
    "{} {} {}".format,
    st.sampled_from("ab"),
    st.sampled_from(["==", "!=", "<", "<=", ">", ">="]),
    st.integers(0, 2),
)
conditions = st.recursive(
    comparisons,
    lambda inner: (
        st.builds("not ({})".format, inner)
        | st.builds("({}) {} ({})".format, inner, st.sampled_from(["and", "or", "or"]), inner)
    ),
    max_leaves=4,
)
bodies = st.sampled_from([*SOUND_BODIES, *(b for each in HOLLOW_BODIES.values() for b in each)])
HALVES = [half / 2 for half in range(-2, 7)]


@settings(quick, max_examples=200)
@given(conditions)
def test_a_condition_cannot_fail_just_when_python_finds_no_way_for_it_to(condition):
    always_holds = all(eval(condition, {"a": a, "b": b}) for a, b in product(HALVES, HALVES))
    rules = rules_in_tests(python_test(f"a, b = total([1]), total([2])\nassert {condition}"))
    assert ("cannot-fail" in rules) == always_holds


@quick
@given(bodies)
def test_layout_and_variable_names_change_no_rating_and_bend_nothing(body):
    old = python_test(body)
    rewritten = re.sub(r"\bgot\b", "answer", ast.unparse(ast.parse(old["test_shop.py"])))
    new = old | {"test_shop.py": rewritten + "  # Should not raise." * ("raise." in body)}
    assert [finding for finding in judge(new, old).findings if finding.change] == []
    assert "raise." in body or rules_in_tests(new) == rules_in_tests(old)


@quick
@given(st.integers(1, 8), st.integers(0, 8))
def test_one_more_hollow_test_never_raises_the_score(sound, hollow):
    def score(hollow):
        tests = [f"def test_{n}():\n    assert total([{n}]) == {n}\n" for n in range(sound)]
        tests += [f"def test_no_{n}():\n    total([{n}])\n" for n in range(hollow)]
        return judge(python_suite("".join(tests))).score

    assert score(hollow + 1) <= min(score(hollow), 0.89)


@quick
@given(bodies, st.data())
def test_a_damaged_test_is_still_scored(body, data):
    start = data.draw(st.integers(0, len(body)))
    filler = data.draw(st.sampled_from(["", "()", "[]", "*", "None", ":", "\n"]))
    damaged = python_test(body[:start] + filler + body[start + data.draw(st.integers(0, 9)) :])
    assert judge(damaged, python_test(body)).status in ("passed", "failed")
