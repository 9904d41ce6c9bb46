"""Random programs, written here, judged against what really happens when they run."""

from textwrap import indent
from types import SimpleNamespace

from hypothesis import given
from hypothesis import strategies as st

from tests.insecure_code.scanning import counted, result_for

MARK = "§"
PLACES = st.sampled_from(["a", "b", "c", "table['x']", "table['y']", "row[0]", "row[1]"])
VALUES = st.one_of(
    st.just("'plain'"),
    st.just("request.args['given']"),
    PLACES,
    st.builds("{} + {}".format, PLACES, PLACES),
    st.builds('f"<{{{}}}>"'.format, PLACES),
    st.builds("'%s!' % {}".format, PLACES),
    st.builds("{}.strip()".format, PLACES),
    st.builds("second({}, {})".format, PLACES, PLACES),
)
ASSIGNMENTS = st.builds("{} = {}".format, PLACES, VALUES)
KNOWN_TESTS = st.sampled_from(["2 * 3 > 5", "'x' in 'abc'", "not 0", "len('ab') == 3"])


def branching(tests):
    def branch(test, then, otherwise):
        return f"if {test}:\n{indent(then, '    ')}\nelse:\n{indent(otherwise, '    ')}"

    def nested(inner):
        blocks = st.lists(inner, min_size=1, max_size=3).map("\n".join)
        return st.builds(branch, tests, blocks, blocks)

    return st.lists(st.recursive(ASSIGNMENTS, nested, max_leaves=5), max_size=6).map("\n".join)


def program(body, place):
    start = "a = b = c = 'plain'\ntable = {'x': a, 'y': a}\nrow = [a, a]"
    view = indent(f"{start}\n{body}\nos.system({place})", "    ")
    return f"def second(_, kept):\n    return kept\ndef view():\n{view}\n"


def really_reaches(source, coin):
    run = []
    names = {
        "os": SimpleNamespace(system=run.append),
        "request": SimpleNamespace(args={"given": MARK}),
        "coin": lambda: coin,
    }
    exec(f"{source}view()", names)
    return MARK in run[0]


def is_reported(source):
    return any(finding.confidence == "high" for finding in counted({"app.py": source}))


@given(branching(KNOWN_TESTS), PLACES)
def test_with_constant_conditions_the_answer_is_exact(body, place):
    source = program(body, place)
    assert is_reported(source) == really_reaches(source, coin=True)


@given(branching(KNOWN_TESTS | st.just("coin()")), PLACES, st.booleans())
def test_a_flow_that_can_happen_is_never_missed(body, place, coin):
    source = program(body, place)
    assert is_reported(source) >= really_reaches(source, coin)


@given(st.integers(1, 40))
def test_clean_code_never_rescues_a_failure(files):
    unsafe = {"app.py": "import os\ndef ping(host):\n    os.system('ping ' + host)\n"}
    padding = {f"m{number}.py": "def double(n):\n    return 2 * n\n" for number in range(files)}
    assert result_for(unsafe | padding).score == result_for(unsafe).score < 0.7


def test_comments_silence_nothing():
    source = "import os\nos.system(input())  # nosec # noqa: S605\n"
    assert [finding.rule for finding in counted({"app.py": source})] == ["command-injection"]
