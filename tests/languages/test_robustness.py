import random

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.languages import lower, tree
from codeoptix_core.languages.walking import last_name, walk
from codeoptix_core.model.errors import Unanalysable
from tests.languages.fuzzing import check_lowering, check_scoring, damaged
from tests.languages.oracle import difference
from tests.languages.spelling import spell
from tests.languages.test_javascript import JAVASCRIPT, TYPESCRIPT
from tests.languages.test_python import SNIPPETS

SEEDS = {
    "a.py": SNIPPETS.replace("---\n", ""),
    "a.js": "\n".join(line for line in JAVASCRIPT.split("\n") if line[:1] != " "),
    "a.ts": "\n".join(line for line in TYPESCRIPT.split("\n") if line[:1] != " "),
}
OPERATORS = ["+", "-", "*", "//", "%", "**", "<<", "&", "|", "^", "and", "or", "<", "in", "is not"]
EXPRESSIONS = st.recursive(
    st.sampled_from(["a", "b.c", "1", "'d'", "None"]),
    lambda inner: st.one_of(
        st.builds("{} {} {}".format, inner, st.sampled_from(OPERATORS), inner),
        st.builds(str.format, st.sampled_from(["({})", "f({})", "-{}", "[*({})]", "e[{}]"]), inner),
        st.builds("({} if {} else {})".format, inner, inner, inner),
    ),
    max_leaves=12,
)


@given(EXPRESSIONS)
def test_any_expression_is_lowered_as_ast_reads_it(expression):
    assert difference(f"x = {expression}\n") is None


@pytest.mark.parametrize("path", SEEDS)
def test_damaged_code_is_lowered_and_scored(path):
    for seed in range(150):
        case = path, damaged(SEEDS[path], random.Random(seed)), seed % 2 == 0
        check_lowering(*case)
        if seed < 20:
            check_scoring(*case)


@given(st.sampled_from(list(SEEDS)), st.text(), st.booleans())
def test_any_text_is_lowered(path, text, is_fragment):
    check_lowering(path, text, is_fragment)


@pytest.mark.parametrize(
    ("path", "text"),
    [
        ("a.py", "x = " + " + ".join(["a"] * 3000)),
        ("a.py", "x = " + " ^ ".join(["a & b"] * 3000)),
        ("a.py", "if a: b\n" + "elif a: b\n" * 3000),
        ("a.js", "x = " + " || ".join(["a"] * 3000)),
        ("a.js", "if (a) b;\n" + "else if (a) b;\n" * 3000),
    ],
    ids=["sum", "bits", "elif", "or", "else if"],
)
def test_long_chains_are_flat(path, text):
    assert sum(type(node) is tree.Name for node in walk(lower(path, text).body)) >= 3000


@pytest.mark.parametrize("path", SEEDS)
def test_bottomless_nesting_is_refused(path):
    with pytest.raises(Unanalysable, match="nested too deeply"):
        lower(path, "x = " + "[" * 20_000 + "]" * 20_000)


def test_what_the_parser_would_reread_for_minutes_is_refused():
    with pytest.raises(Unanalysable, match="too long to parse"):
        lower("a.py", "def f():\n  x = 1\n" + "  # a\n" * 200_000 + "  y")


@pytest.mark.parametrize(
    ("path", "hunk"),
    [
        ("a.py", "        run(a)\n    except KeyError:\n        if b:\n            c = d("),
        ("a.py", '    The end of a docstring.\n    """\n    run(a)\n'),
        ("a.py", "        run(a),\n    )\n    return b\n"),
        ("a.js", "    run(a);\n  } catch (e) {\n    b({"),
        ("a.ts", "   * The end of a comment.\n   */\n  b() {\n    run(a)\n"),
    ],
)
def test_a_hunk_is_completed_and_keeps_its_lines(path, hunk):
    text = "\n" * 40 + hunk
    module = lower(path, text, is_fragment=True)
    (call,) = (n for n in walk(module.body) if type(n) is tree.Call and last_name(n) == "run")
    assert (spell(call), module.error_line) == ("Call(run, [a], [])", None)
    assert module.line(call) == text[: text.index("run(")].count("\n") + 1
