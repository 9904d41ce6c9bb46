"""What every format is given."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

from codeoptix_core.intake.batch import Unread
from codeoptix_core.review.review import Review
from codeoptix_core.review.verdict import Verdict
from codeoptix_core.review.wording import plural


@dataclass(frozen=True)
class Report:
    reviews: Sequence[Review]
    unread: Sequence[Unread] = ()
    # Whether the formats that people read list advice too, and a change's old findings.
    with_advice: bool = False
    # Whether SARIF lists dismissed findings. GitHub would show them as open alerts.
    with_dismissed: bool = False

    @property
    def verdict(self) -> Verdict:
        """The worst of them. What could not be read at all leaves the batch incomplete."""
        verdicts = [review.verdict for review in self.reviews]
        verdicts.append(Verdict.INCOMPLETE if self.unread else Verdict.PASSED)
        return min(verdicts, key=lambda verdict: verdict.rank)

    @property
    def is_batch(self) -> bool:
        return len(self.reviews) + len(self.unread) > 1

    @cached_property
    def behavior_names(self) -> list[str]:
        results = (result for review in self.reviews for result in review.evaluation.results)
        return list(dict.fromkeys(result.behavior_name for result in results))

    @property
    def headline(self) -> str:
        counts = Counter(review.verdict for review in self.reviews)
        parts = [f"{counts[Verdict.PASSED]:,} of {plural(len(self.reviews), 'submission')} passed"]
        if incomplete := counts[Verdict.INCOMPLETE]:
            parts.append(f"{incomplete:,} {'is' if incomplete == 1 else 'are'} incomplete")
        if self.unread:
            parts.append(f"{len(self.unread):,} more could not be read")
        return f"{', and '.join(parts)}."
