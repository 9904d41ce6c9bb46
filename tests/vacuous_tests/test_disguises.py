import tomllib
from pathlib import Path

import pytest

from tests.vacuous_tests import judging

DISGUISES = tomllib.loads(Path(__file__).with_name("disguises.toml").read_text(encoding="utf-8"))
CASES = [
    pytest.param(getattr(judging, place), case["text"], case.get("rule"), id=case["text"][-60:])
    for place, cases in DISGUISES.items()
    for case in cases
]


@pytest.mark.parametrize(("build", "text", "rule"), CASES)
def test_a_disguise_is_seen_through_and_its_honest_twin_left_alone(build, text, rule):
    assert judging.rules_in_tests(build(text)) == ([rule] if rule else [])
