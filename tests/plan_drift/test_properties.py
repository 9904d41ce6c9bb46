import json

from hypothesis import given, settings
from hypothesis import strategies as st

from tests.plan_drift.test_python_tasks import NAMES, REMOVALS, REQUIREMENTS, SHOP, WIRING
from tests.plan_drift.tracing import items_for, result_for, table

quick = settings(derandomize=True, deadline=None, max_examples=60, database=None)
TASKS = [
    task for _, task in table("".join(map(str.rstrip, (NAMES, WIRING, REMOVALS, REQUIREMENTS))))
]
PIECES = [
    *"`()[]{}*/.,:|\"'#<>\\\t",
    *("\n", "\n- ", "\n  - [x] ", "\n## ", "\n```\n", "\n├── ", "\n|---|\n", "GET /", "SHALL"),
    *("Requirement: ", "Files: ", "or", "must not import", "0", "1e999", "日本語", "--x"),
    *sorted({word for task in TASKS for word in task.split()}),
]
KEYS = ["/orders", "get", "$ref", "parameters", "responses", "requestBody", "content", "schema"]
KEYS += ["required", "allOf", "in", "name", "query", "#/paths", "servers", "url", "operationId"]
documents = st.recursive(
    st.none() | st.integers() | st.sampled_from(KEYS),
    lambda inner: st.lists(inner, max_size=3) | st.dictionaries(st.sampled_from(KEYS), inner),
    max_leaves=12,
)


@quick
@given(st.lists(st.sampled_from(PIECES), max_size=40), st.sampled_from(["", " "]))
def test_any_markdown_gives_items_on_its_own_lines(pieces, joint):
    plan = joint.join(pieces)
    assert all(1 <= item.line <= plan.count("\n") + 1 for item in items_for(SHOP, plan))


@quick
@given(documents)
def test_any_contract_is_read_or_refused_at_a_line(operation):
    contract = json.dumps({"openapi": "3.0.0", "paths": {"/orders": {"get": operation}}})
    result = result_for(SHOP, contract, "api.json")
    assert len(result.details.plan_items) == 1 or "api.json, line 1:" in result.details.summary


@settings(quick, max_examples=25)
@given(st.lists(st.sampled_from(TASKS), min_size=1, max_size=5))
def test_pasting_the_plan_as_comments_changes_no_verdict(tasks):
    plan = "".join(f"- [x] {task}\n" for task in tasks)
    comments = "".join(f"# {task}\n" for task in tasks)
    padded = SHOP | {"shop/notes.py": comments, "shop/__init__.py": comments}
    assert [item.verdict for item in items_for(padded, plan)] == [
        item.verdict for item in items_for(SHOP, plan)
    ]


@settings(quick, max_examples=25)
@given(st.lists(st.sampled_from(TASKS), max_size=5))
def test_one_more_false_tick_never_raises_the_score(tasks):
    plan = "".join(f"- [x] {task}\n" for task in ["Create shop/app.py", *tasks])
    worse = result_for(SHOP, f"{plan}- [x] Create shop/nowhere.py")
    assert worse.score <= result_for(SHOP, plan).score
