"""Finds each earlier test again, though it was renamed or moved."""

from collections import defaultdict
from collections.abc import Callable, Hashable, Sequence

from codeoptix_core.behaviors.vacuous_tests.tampering.summaries import TestSummary

_LEAST_LIKENESS = 0.5
_MOST_COMPARISONS = 250_000


_KEYS: tuple[Callable[[TestSummary], Hashable], ...] = (
    lambda each: (each.test.module.path, each.test.name, each.content),
    lambda each: (each.test.module.path, each.test.name),
    lambda each: (each.test.title, each.content),
    lambda each: each.content,
    lambda each: each.test.name,
    lambda each: (each.test.module.path, each.test.title),
)


def paired(
    old: Sequence[TestSummary], new: Sequence[TestSummary]
) -> dict[TestSummary, TestSummary]:
    """Map each earlier test that still exists to what it has become."""
    pairs: dict[TestSummary, TestSummary] = {}
    free = dict.fromkeys(new)
    for key in _KEYS:
        waiting = defaultdict(list)
        for each in reversed(free):
            waiting[key(each)].append(each)
        for each in old:
            if each not in pairs and (found := waiting.get(key(each))):
                pairs[each] = found.pop()
                del free[pairs[each]]
    lost = [each for each in old if each not in pairs]
    if len(lost) * len(free) <= _MOST_COMPARISONS:
        ranked = [(_likeness(first, second), first, second) for first in lost for second in free]
        for likeness, first, second in sorted(ranked, key=lambda each: -each[0]):
            if likeness >= _LEAST_LIKENESS and first not in pairs and second in free:
                pairs[first] = second
                del free[second]
    return pairs


def _likeness(first: TestSummary, second: TestSummary) -> float:
    return len(first.traits & second.traits) / (len(first.traits | second.traits) or 1)
