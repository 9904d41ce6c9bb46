"""Two agents compared on the tasks that they share, so that noise is not taken for a winner."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from statistics import fmean

import numpy as np

from codeoptix_core.review.wording import plural

CONFIDENCE = 0.95
_DRAWS = 10_000


@dataclass(frozen=True, slots=True)
class Pairing:
    """How far one agent is above another, on a measure from 0 to 1."""

    differences: Mapping[str, float]  # By shared task.
    interval: tuple[float, float] | None  # Of their mean. None if the tasks are too few.

    @property
    def mean(self) -> float:
        return fmean(self.differences.values()) if self.differences else 0.0

    @property
    def lead(self) -> int:
        """1 if it is surely ahead, -1 if surely behind, and otherwise 0."""
        low, high = self.interval or (0, 0)
        return (low > 0) - (high < 0)

    @property
    def record(self) -> str:
        better = sum(difference > 0 for difference in self.differences.values())
        worse = sum(difference < 0 for difference in self.differences.values())
        level = len(self.differences) - better - worse
        return f"better on {better:,}, worse on {worse:,}, level on {level:,}"

    def conclusion(self, name: str, other: str) -> str:
        shared = plural(len(self.differences), "shared task")
        if not self.differences:
            return f"{name} and {other} have no scored task in common."
        if self.interval is None:
            return f"With {shared}, there is too little to tell {name} from {other}."
        if not self.lead:
            return f"Over {shared}, any difference between {name} and {other} could be noise."
        return f"Over {shared}, {name} is {'ahead of' if self.lead > 0 else 'behind'} {other}."


def pair(own: Mapping[str, float], other: Mapping[str, float], comparisons: int = 1) -> Pairing:
    """Compare two agents' values by task.

    `comparisons` is how many are shown together. The intervals widen so that all of them hold at
    once (Bonferroni), since among many a chance winner is to be expected.
    """
    differences = {task: own[task] - other[task] for task in sorted(own.keys() & other.keys())}
    tail = (1 - CONFIDENCE) / comparisons / 2
    # A coin could give every task to the same agent more often than the interval may be wrong.
    if 0.5 ** len(differences) > tail:
        return Pairing(differences, None)
    return Pairing(differences, _interval(list(differences.values()), tail))


def _interval(differences: Sequence[float], tail: float) -> tuple[float, float]:
    """Invert the sign-flip test, which comes to the quantiles of random subsets' means.

    Unlike a t interval, it holds for scores that are mostly tied, as ours are.
    """
    # Drawing how many of each value to take keeps the work the same for any number of tasks.
    values, counts = np.unique(np.round(differences, 2), return_counts=True)
    taken = np.random.default_rng(0).binomial(counts, 0.5, size=(_DRAWS, len(values)))
    sizes = taken.sum(axis=1)
    means = (taken @ values) / np.maximum(sizes, 1)
    # An empty subset rules nothing out, on either side.
    low = np.quantile(np.where(sizes, means, -1), tail, method="lower")
    high = np.quantile(np.where(sizes, means, 1), 1 - tail, method="higher")
    return round(float(low), 6), round(float(high), 6)
