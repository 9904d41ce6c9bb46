"""An upload that has been read but not scored, with the user's corrections to it."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from typing import Any
from uuid import uuid4

from codeoptix_core.intake import Batch
from codeoptix_core.intake.agents import identity_in, with_profile
from codeoptix_core.intake.roles import ARENA_ROLES
from codeoptix_core.model.source import Role
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import Store, submissions


@dataclass(slots=True)
class Corrections:
    """To one submission."""

    included: bool = True
    labels: dict[str, Any] = field(default_factory=dict)  # Its name, agent, task or profile.
    roles: dict[str, Role] = field(default_factory=dict)
    baseline_id: int | None = None

    def applied_to(self, submission: Submission) -> Submission:
        if self.roles:
            files = [replace(f, role=self.roles.get(f.path, f.role)) for f in submission.files]
            identity = identity_in(files)
            agent = identity.id if identity else submission.agent
            submission = replace(submission, files=tuple(files), agent=agent)
        return replace(submission, **self.labels) if self.labels else submission


@dataclass(slots=True)
class Draft:
    """Corrections are kept apart from the batch, so that adding a plan later loses none."""

    batch: Batch
    id: str = field(default_factory=lambda: uuid4().hex)
    corrections: defaultdict[int, Corrections] = field(
        default_factory=lambda: defaultdict(Corrections)
    )

    def corrected(self, batch: Batch) -> list[Submission]:
        return [
            self.corrections[index].applied_to(one) for index, one in enumerate(batch.submissions)
        ]

    def to_score(self, store: Store, batch: Batch) -> Batch:
        """Raises InputError if a profile is not declared, or a baseline has been deleted."""
        chosen, beside = [], list(batch.beside)
        for index, submission in enumerate(self.corrected(batch)):
            corrections = self.corrections[index]
            if not corrections.included:
                continue
            if submission.profile:
                submission = with_profile(submission, submission.profile)
            if corrections.baseline_id is not None:
                earlier = submissions.load_original(store, corrections.baseline_id)
                submission = replace(submission, baseline=replace(earlier, baseline=None))
            chosen.append(submission)
            beside += [
                file for file in submission.files if corrections.roles.get(file.path) in ARENA_ROLES
            ]
        # What could not be read has been shown already.
        return Batch(tuple(chosen), beside=tuple(beside))
