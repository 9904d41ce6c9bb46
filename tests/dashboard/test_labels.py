from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.dashboard.widgets.labels import short_labels


def test_names_that_differ_only_in_the_middle_keep_the_difference():
    names = [f"{'x' * 30}-{word}-{'y' * 30}" for word in ("login", "search")]
    first, second = short_labels(names, 44)
    assert "login" in first
    assert "search" in second


@given(st.lists(st.text("ab", max_size=30), max_size=6))
def test_different_names_get_different_short_labels(middles):
    names = [f"{'a' * 12}{middle}{'b' * 12}" for middle in middles]
    labels = short_labels(names, 24)
    assert len(set(labels)) == len(set(names))
    assert all(len(label) <= 27 for label in labels)
