from hypothesis import given
from hypothesis import strategies as st

from codeoptix_core.model.diff import ChangeKind, FileChange, RemovedLine, compare

texts = st.lists(st.sampled_from(["a", "b", "c", "", "d"]), max_size=12)


def change_of(old, new):
    joined = ("".join(f"{line}\n" for line in lines) for lines in (old, new))
    return FileChange("f", ChangeKind.EDITED, *compare(*joined))


def test_a_diff_numbers_each_line_in_its_own_version():
    assert compare("a\nb\n", "z\na\nc\n") == (((1, 1), (3, 3)), (RemovedLine(2, 3, "b"),))
    assert compare("", "a\n") == (((1, 1),), ())
    assert compare("a\n", "a\n") == ((), ())


@given(texts, texts)
def test_the_earlier_version_can_be_rebuilt(old, new):
    change = change_of(old, new)
    kept = {change.old_line(n): line for n, line in enumerate(new, 1) if change.old_line(n)}
    rebuilt = kept | {line.number: line.text for line in change.removed}
    assert sorted(rebuilt.items()) == list(enumerate(old, 1))
