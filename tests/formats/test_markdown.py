from hypothesis import given, settings
from hypothesis import strategies as st

from codeoptix_core.formats.markdown import parse_blocks


def texts(elements):
    for each in elements:
        yield from [(each.line, each.text)] if each.text else []
        yield from texts(each.children)


def test_text_is_kept_as_written_at_its_line():
    text = "# Café\n- `a` __init__.py\n\n> one\n> two\n\n```\nx\n```\n"
    assert list(texts(parse_blocks(text))) == [
        (1, "Café"),
        (2, "`a` __init__.py"),
        (4, "one\ntwo"),
        (8, "x\n"),
    ]


def test_deep_nesting_loses_nothing():
    assert list(texts(parse_blocks("> " * 5000 + "deep"))) == [(1, "deep")]


@settings(derandomize=True, deadline=None, max_examples=300)
@given(st.text("-*#>|`[]()<\\&: \t\néa1.", max_size=60))
def test_any_text_gives_lines_within_it(text):
    assert all(1 <= line <= text.count("\n") + 1 for line, _ in texts(parse_blocks(text)))
