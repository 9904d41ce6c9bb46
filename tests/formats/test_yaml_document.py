import json
import pickle

import pytest
import yaml
from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.formats.yaml_document import DocumentError, read_document

JSON_DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.lists(inner) | st.dictionaries(st.text() | st.just("<<"), inner),
    max_leaves=12,
)
PIECES = ["a", ": ", "- ", "\n", "  ", "\t", "&x ", "*x", "<<", "!!int ", "!", "? ", "---", "0x"]


def refusal(text, path="file.yaml"):
    with pytest.raises(DocumentError) as caught:
        read_document(path, text)
    return caught.value


def test_lines_lead_to_keys_and_items_or_to_the_nearest_parent():
    document = read_document("a.yaml", "# note\nid: x\nlist:\n  - one\n  - name: two\n    n: 2\n")
    assert document.data == {"id": "x", "list": ["one", {"name": "two", "n": 2}]}
    places = [("id",), ("list",), ("list", 0), ("list", 1, "n"), ("list", 1, "absent")]
    assert [document.line_of(*keys) for keys in places] == [2, 3, 4, 6, 5]


def test_json_has_lines_too_even_with_tabs_and_escapes():
    document = read_document("a.json", '\ufeff{\n\t"\\ud83d\\ude00": [\n\t\t1e3,\n\t\t"]"\n\t]\n}')
    assert document.data == {"😀": [1000.0, "]"]}
    assert document.line_of("😀", 1) == 4


def test_keys_and_dates_stay_as_written():
    data = read_document("a.yaml", "on: 2024-13-45\n200: no\n1.10: '1.10'\n").data
    assert data == {"on": "2024-13-45", "200": False, "1.10": "1.10"}


def test_own_keys_win_over_merged_ones_and_the_first_source_over_the_second():
    text = "a: &a {x: 1, y: 1}\nb: &b {y: 2, z: 2}\nc:\n  x: 3\n  <<: [*a, *b]\n"
    document = read_document("a.yaml", text)
    assert document.data["c"] == {"x": 3, "y": 1, "z": 2}
    assert document.line_of("c", "z") == 2


def test_empty_documents_around_the_real_one_are_ignored():
    assert read_document("a.yaml", "---\na: 1\n---\n").data == {"a": 1}
    assert read_document("a.yaml", "# nothing\n").data is None


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ("a: 1\nb: 2\na: 3\n", 3, "'a' is already set on line 1"),
        ("a:\n\tb: 1\n", 2, "use spaces"),
        ("a:\n  b: 1\n\tc: 2\n", 3, "use spaces"),
        ("a: 1\nb: Note: this\n", 2, "in quotes"),
        ("a: 1\nb: @handle\n", 2, "in quotes"),
        ('a: "C:\\Users"\n', 1, "single quotes"),
        ("a: 'open\nb: 1\nc: 2\n", 1, "quotes"),
        ("a: 1\nb:\xa02\nc: 3\n", 2, "non-breaking space"),
        ("a:\xa01\nb: 2\n", 1, "non-breaking space"),
        ("```yaml\na: 1\n```\n", 1, "belong to Markdown"),
        ("a: 1\nb: \x07\n", 2, "control character"),
        ("a: 1\nb: {{ name }}\n", 2, "in quotes"),
        ("a: &a [*a]\n", 1, "complete &a"),
        ("a: !!python/object/apply:os.getcwd []\n", 1, "not supported"),
        ("a: !!int x\n", 1, "cannot be read as its type"),
        ("a: 1\n---\nb: 2\n", 3, "second document"),
        ("<<: 1\n", 1, "merged"),
        ("[" * 101 + "]" * 101, 1, "CODEOPTIX_MAX_DEPTH"),
        ("[" * 100_000, 1, "CODEOPTIX_MAX_DEPTH"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_yaml_gets_its_line_and_a_hint(text, line, words):
    error = refusal(text)
    assert (error.line, str(error)) == (line, f"file.yaml, line {line}: {error.reason}")
    assert words in error.reason


@pytest.mark.parametrize(
    ("text", "line", "words"),
    [
        ('{"a": 1,\n"a": 2}', 2, "already set on line 1"),
        ('{"a": 1,\n"b": }', 2, "not valid JSON"),
        ("[" * 101 + "]" * 101, 1, "CODEOPTIX_MAX_DEPTH"),
        ("[" * 100_000, 1, "CODEOPTIX_MAX_DEPTH"),
        ("9" * 5000, None, "too long"),
    ],
    ids=lambda value: repr(value)[:30],
)
def test_bad_json_gets_its_line(text, line, words):
    error = refusal(text, "file.json")
    assert error.line == line
    assert words in error.reason


def chain(first, link, length):
    links = (f"k{n}: &k{n} {link.replace('*', f'*k{n - 1}')}" for n in range(1, length))
    return "\n".join([f"k0: &k0 {first}", *links])


@pytest.mark.parametrize(
    ("text", "limit"),
    [
        (chain("[x]", "[*, *, *, *, *, *, *, *, *]", 12), "YAML_NODES"),
        (chain("{a: 1}", "{<<: [*, *, *, *]}", 30), "YAML_NODES"),
        (chain("x" * 50_000, "[*, *, *, *, *, *, *, *, *, *]", 5), "UPLOAD_MB"),
        (chain("[x]", "[*]", 200), "DEPTH"),
    ],
    ids=["values", "merges", "text", "depth"],
)
def test_aliases_count_at_their_expanded_size(text, limit):
    assert f"CODEOPTIX_MAX_{limit}" in refusal(text).reason


def test_limits_can_be_raised(monkeypatch):
    monkeypatch.setenv("CODEOPTIX_MAX_DEPTH", "101")
    text = "[" * 101 + "]" * 101
    assert read_document("a.yaml", text).data == json.loads(text)


def test_an_error_survives_the_trip_from_a_worker():
    error = refusal("a: 1\na: 2")
    assert str(pickle.loads(pickle.dumps(error))) == str(error)


@given(JSON_DATA)
def test_what_was_dumped_is_read_back(data):
    assert read_document("a.yaml", yaml.safe_dump(data)).data == data
    document = read_document("a.json", json.dumps(data, indent=1))
    assert (document.data, document.line_of()) == (data, 1)


@given(
    st.lists(st.sampled_from([*PIECES, *"[]{},\"'#|1"]) | st.text(max_size=2)).map("".join),
    st.sampled_from(["a.yaml", "a.json"]),
)
def test_any_text_is_read_or_refused_at_a_line_that_exists(text, path):
    try:
        line = read_document(path, text).line_of("a", 0)
    except DocumentError as error:
        line = error.line
    assert 1 <= line <= len(text.splitlines()) + 1


@pytest.mark.parametrize(
    ("text", "words"),
    [('{"a": 1,\n}', "comma"), ("// Mine\n{}", "comments"), ("```\n{}", "Markdown"), ("", "empty")],
)
def test_json_as_people_type_it_gets_a_hint(text, words):
    with pytest.raises(DocumentError, match=words):
        read_document("a.json", text)


def test_what_must_be_json_is_read_as_json_under_any_name():
    assert read_document("report.txt", '{"a": 1e3}', as_json=True).data == {"a": 1000.0}
    with pytest.raises(DocumentError, match="not valid JSON"):
        read_document("report.txt", "a: b: c", as_json=True)


def test_too_many_values_are_refused_before_any_is_built(monkeypatch):
    monkeypatch.setenv("CODEOPTIX_MAX_YAML_NODES", "5")
    assert read_document("a.yaml", "a: 1\nb: [2, 3]\n").data == {"a": 1, "b": [2, 3]}
    error = refusal("a: !!int unbuildable\nb: [2, 3]\nc: 4\n")
    assert (error.line, "CODEOPTIX_MAX_YAML_NODES" in error.reason) == (3, True)


def test_a_contracts_parameter_may_be_named_on():
    data = read_document("api.yaml", "name: on\nrequired: true\n", yes_is_text=True).data
    assert data == {"name": "on", "required": True}
