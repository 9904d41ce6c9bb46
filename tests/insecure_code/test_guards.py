"""A guard clears a value only for the sinks, and the places in a text, where it is enough."""

import re
from textwrap import indent

import pytest
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.dataflow.taint import regexes
from codeoptix_core.dataflow.taint.hazards import Constraint
from tests.insecure_code.scanning import assert_as_marked, result_for

IN_QUOTES = """db.execute(f"SELECT a FROM t WHERE b = '{x}'")"""
UNQUOTED = 'db.execute(f"SELECT a FROM t WHERE b = {x}")'
APPENDED = 'open("/srv/" + x)'
JOINED = 'open(os.path.join("/srv", x))'


def refused(condition):
    return f"if {condition}:\n    abort(400)"


def view(*lines):
    body = indent("\n".join(['x = request.args["x"]', *lines]), "    ")
    imports = "import os, re\nfrom flask import abort, request\nfrom urllib.parse import unquote"
    return {"app.py": f'{imports}\n@app.route("/")\ndef view():\n{body}\n'}


@pytest.mark.parametrize(
    ("guard", "safe", "unsafe", "rule"),
    [
        (refused('"\'" in x'), IN_QUOTES, UNQUOTED, "sql-injection"),
        (refused('"\'" in x'), IN_QUOTES, "eval(x)", "code-injection"),
        ('x = x.replace("\'", "\'\'")', IN_QUOTES, UNQUOTED, "sql-injection"),
        ("x = db.escape_string(x)", IN_QUOTES, UNQUOTED, "sql-injection"),
        (refused(r'not re.fullmatch(r"[\w ]+", x)'), IN_QUOTES, UNQUOTED, "sql-injection"),
        (refused('".." in x'), APPENDED, JOINED, "path-traversal"),
        (refused('".." in x'), APPENDED, 'open("/srv/" + unquote(x))', "path-traversal"),
        (refused('"../" in x'), APPENDED, 'open(f"/srv/{x}/key")', "path-traversal"),
        (refused('re.search("[<>]", x)'), 'Markup(f"<p>{x}</p>")', UNQUOTED, "sql-injection"),
        (
            'x = x.replace("<", "&lt;")',
            'Markup(f"<p>{x}</p>")',
            """Markup(f'<a title="{x}">')""",
            "xss",
        ),
    ],
)
def test_a_guard_is_enough_in_one_place_and_not_in_another(guard, safe, unsafe, rule):
    assert_as_marked(view(guard, safe, f"{unsafe}  # ! {rule}"))


@pytest.mark.parametrize(
    ("guard", "sink", "rule"),
    [
        (r"""x = x.replace("'", "\\'")""", IN_QUOTES, "sql-injection"),
        (refused('"\'" in x[:3]'), IN_QUOTES, "sql-injection"),
        (r'x = re.sub(r"[^ -~]", "", x)', "os.system(x)", "command-injection"),
        ('x = re.sub("<script>", "", x)', 'Markup(f"<p>{x}</p>")', "xss"),
        (refused('not re.match("^ls|pwd$", x)'), "os.system(x)", "command-injection"),
        (refused(r'not re.fullmatch(r"[\w\s]+", x)'), "os.system(x)", "command-injection"),
        (refused('os.path.basename(x) not in ("a", "b")'), APPENDED, "path-traversal"),
        (refused('".." in os.path.abspath(x)'), APPENDED, "path-traversal"),
        (refused('os.path.normpath(x).startswith("..")'), JOINED, "path-traversal"),
        (refused('x.startswith("//")'), "redirect(x)", "open-redirect"),
    ],
)
def test_a_guard_that_can_be_passed_clears_nothing(guard, sink, rule):
    assert_as_marked(view(guard, f"{sink}  # ! {rule}"))


@pytest.mark.parametrize(
    ("guard", "sink"),
    [
        (refused('".." in x or x.startswith("/")'), JOINED),
        (refused('os.path.isabs(x) or ".." in x.split("/")'), JOINED),
        (refused("os.path.basename(x) != x"), JOINED),
        (refused('os.path.relpath(x, "/srv").startswith("..")'), JOINED),
        (r"""x = x.replace("\\", "\\\\").replace("'", "\\'")""", IN_QUOTES),
        (r'x = re.sub(r"[^\w-]", "", x)', "os.system(x)"),
        (refused(r'not x.startswith("/") or x.startswith(("//", "/\\"))'), "redirect(x)"),
        (refused("""not (x.startswith("'") and x.endswith("'")) or "'" in x[1:-1]"""), "eval(x)"),
    ],
)
def test_a_sound_guard_clears_the_value(guard, sink):
    assert_as_marked(view(guard, sink))


def test_a_check_for_dot_dot_slash_before_a_file_name_is_advice():
    (finding,) = result_for(view(refused('"../" in x'), APPENDED)).findings
    assert finding.is_advice
    assert "backslashes" in finding.message


def test_nodes_join_appends_an_absolute_path_and_resolve_does_not():
    code = """
        app.get("/", (req, res) => {
          const { name } = req.query;
          if (name.includes("..")) return;
          fs.unlinkSync(path.join("/srv", name));
          fs.unlinkSync(path.resolve("/srv", name)); // ! path-traversal
        });
    """
    assert_as_marked({"app.js": code})


PIECES = ["a", ".", "'", r"\w", r"\W", "[^a]", "[ -0]", "(", "(?:", ")", "|", "*", "?", "^", "$"]


@given(st.lists(st.sampled_from(PIECES), max_size=6).map("".join), st.text("a'", max_size=3))
def test_what_is_claimed_of_a_pattern_holds_when_it_is_run(pattern, text):
    is_quote_free = Constraint.NO_SINGLE_QUOTE in regexes.safety_if_matched(pattern)
    finds_quotes = regexes.finds_every(pattern, "'")
    try:
        compiled = re.compile(pattern)
    except re.error:
        return
    if "'" in text:
        assert not (is_quote_free and compiled.search(text))
        assert not finds_quotes or compiled.search(text)


@pytest.mark.parametrize(
    ("pattern", "hangs"),
    [
        ("(a+)+$", True),
        (r"(?<w>\w+\s?)*$", True),
        ("(a+b)+", False),
        ("(a++)+", False),
        ("(", False),
    ],
)
def test_a_repeated_repeat_is_recognised(pattern, hangs):
    assert regexes.backtracks_badly(pattern) is hangs
