from hypothesis import given, settings
from hypothesis import strategies as st

from codeoptix_core.formats.firebase import read_rules
from codeoptix_core.formats.sql import read_sql

STATEMENT = "alter table a enable row level security;"
NOISE = [
    *("-- it's; a note\n", "/* é; ' */\n", "select ';', $x$;'$x$, \"a;\";\n", "\n"),
    *("select E'\\';';\n", "\\connect shop\n", "COPY a FROM stdin;\n1\tit's\n\\.\n"),
]
PARTS = [
    *"'\"`;$(){}\n\0",
    "$$",
    "/*",
    "do ",
    "create policy a on b ",
    "allow read: if ",
    "match /",
]


@settings(max_examples=60, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(NOISE)))
def test_a_statement_keeps_its_line_whatever_comes_before(noise):
    before = "".join(noise)
    script = read_sql(before + STATEMENT)
    assert [step.line for step in script.steps] == [before.count("\n") + 1]
    assert script.unread_lines == ()


@settings(max_examples=200, derandomize=True, deadline=None)
@given(st.lists(st.sampled_from(PARTS)).map("".join))
def test_broken_text_is_placed_within_the_file(text):
    lines = [line for span in read_sql(text).unread_lines for line in span]
    lines += [each.line for each in read_rules("a.rules", text)]
    assert all(1 <= line <= text.count("\n") + 1 for line in lines)
