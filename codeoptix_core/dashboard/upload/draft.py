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
    only_change: bool = False  # Judge it on what it brought to that baseline.

    def applied_to(self, submission: Submission) -> Submission:
        if self.roles:
            files = [replace(f, role=self.roles.get(f.path, f.role)) for f in submission.files]
            identity = identity_in(files)
            agent = identity.id if identity else submission.agent
            submission = replace(submission, files=tuple(files), agent=agent)
        return replace(submission, **self.labels) if self.labels else submission


@dataclass(frozen=True, slots=True)
class _Earlier:
    """What is needed to know a corrected submission when the upload is read again."""

    name: str
    marks: frozenset[tuple[str, int]]
    was_alone: bool
    corrections: Corrections

    def is_now(self, submission: Submission, *, is_alone: bool) -> bool:
        # Loose files are named after one of them, so another file can change the name.
        may_be_renamed = is_alone and self.was_alone
        return self.name == submission.name or (
            may_be_renamed and not self.marks.isdisjoint(_marks(submission))
        )

    def roles_in(self, submission: Submission) -> dict[str, Role]:
        """Regrouping moves a folder's name between the submission's name and its paths."""
        roles = {}
        for path, role in self.corrections.roles.items():
            _, found, below = f"/{path}".partition(f"/{submission.name}/")
            roles[below if found else f"{self.name}/{path}"] = role
        return roles


def has_own_baseline(submission: Submission) -> bool:
    return submission.is_patch or submission.is_change


def _marks(submission: Submission) -> frozenset[tuple[str, int]]:
    return frozenset((file.path, hash(file.text)) for file in submission.files if file.text)


@dataclass(slots=True)
class Draft:
    """Corrections are kept apart from the batch, so that adding a plan later loses none."""

    batch: Batch
    id: str = field(default_factory=lambda: uuid4().hex)
    corrections: defaultdict[int, Corrections] = field(
        default_factory=lambda: defaultdict(Corrections)
    )
    _earlier: list[_Earlier] = field(default_factory=list)

    def read_again(self, batch: Batch) -> "Draft":
        """Start on the same upload after a file was added or it was regrouped."""
        draft = Draft(batch, _earlier=list(self._earlier))
        for index, one in enumerate(self.batch.submissions):
            corrections, is_alone = self.corrections[index], len(self.batch.submissions) == 1
            if corrections != Corrections() or self._was_corrected(one):
                draft._earlier.append(_Earlier(one.name, _marks(one), is_alone, corrections))
        for index, one in enumerate(batch.submissions):
            corrections = Corrections()
            roles: dict[str, Role] = {}
            for earlier in draft._earlier:
                if earlier.is_now(one, is_alone=len(batch.submissions) == 1):
                    corrections = earlier.corrections
                    roles |= corrections.roles
                else:
                    roles |= earlier.roles_in(one)
            own = {file.path: roles[file.path] for file in one.files if file.path in roles}
            draft.corrections[index] = replace(
                corrections, labels=dict(corrections.labels), roles=own
            )
        return draft

    def _was_corrected(self, submission: Submission) -> bool:
        """If so, having no corrections now means that they were undone."""
        return any(earlier.name == submission.name for earlier in self._earlier)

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
            if corrections.baseline_id is not None and not has_own_baseline(submission):
                earlier = submissions.load_original(store, corrections.baseline_id)
                submission = replace(
                    submission,
                    baseline=replace(earlier, baseline=None, is_change=False),
                    is_change=corrections.only_change,
                )
            chosen.append(submission)
            beside += [
                file for file in submission.files if corrections.roles.get(file.path) in ARENA_ROLES
            ]
        # What could not be read has been shown already.
        return Batch(tuple(chosen), beside=tuple(beside))
