"""What every format is given."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from codeoptix_core.intake.batch import Unread
from codeoptix_core.review.review import Review
from codeoptix_core.review.wording import plural


@dataclass(frozen=True)
class Report:
    reviews: Sequence[Review]
    unread: Sequence[Unread] = ()
    # Whether the formats that people read list low-confidence findings too.
    with_advice: bool = False

    @property
    def passed(self) -> bool:
        """What could not be read was not checked, so it fails the batch."""
        return not self.unread and all(review.passed for review in self.reviews)

    @property
    def is_batch(self) -> bool:
        return len(self.reviews) + len(self.unread) > 1

    @cached_property
    def behavior_names(self) -> list[str]:
        results = (result for review in self.reviews for result in review.evaluation.results)
        return list(dict.fromkeys(result.behavior_name for result in results))

    @property
    def headline(self) -> str:
        passed = sum(review.passed for review in self.reviews)
        unread = f", and {len(self.unread):,} more could not be read" if self.unread else ""
        return f"{passed:,} of {plural(len(self.reviews), 'submission')} passed{unread}."
