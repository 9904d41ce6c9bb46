"""What a job does. Doing it twice stores the same as doing it once."""

import os
from collections.abc import Generator
from contextlib import closing, suppress
from dataclasses import dataclass, field

from codeoptix_core import engine
from codeoptix_core.engine import Progress
from codeoptix_core.intake import Batch
from codeoptix_core.jobs.settings import from_operator, in_force
from codeoptix_core.model.evaluation import Evaluation
from codeoptix_core.model.submission import Submission
from codeoptix_core.reports.sarif_import import read_enclosed_sarif
from codeoptix_core.store import NotFound, Store, arena, settings, submissions
from codeoptix_core.store.rows import chunks

# How many stored submissions are in memory at once while they are scored again.
_CHUNK = 100


@dataclass(frozen=True, slots=True)
class Work:
    uploaded: Batch = field(default_factory=Batch)
    stored_ids: tuple[int, ...] = ()

    def do(self, store: Store, progress: Progress) -> tuple[list[int], list[str]]:
        """Score with the settings now in force.

        Returns the ids of what was stored, and a sentence for each input that could not be read.
        """
        if self.stored_ids:
            return self._score_again(store, progress), []
        batch = self.uploaded
        faults = [unread.message for unread in batch.unread]
        faults += arena.save_files(store, batch.beside)
        saved = []
        with closing(_evaluate(store, batch.submissions, progress)) as scored:
            for submission, evaluation in zip(batch.submissions, scored, strict=True):
                attached, bad_logs = read_enclosed_sarif(submission)
                faults += bad_logs
                saved.append(submissions.save(store, submission, evaluation, attached))
        return saved, faults

    def _score_again(self, store: Store, progress: Progress) -> list[int]:
        replaced = []
        for chunk in chunks(self.stored_ids, _CHUNK):
            originals = {}
            # A reviewer may delete a submission at any moment.
            for stored_id in chunk:
                with suppress(NotFound):
                    originals[stored_id] = submissions.load_original(store, stored_id)
            lone = len(self.stored_ids) == 1
            scored = _evaluate(store, tuple(originals.values()), progress if lone else None)
            with closing(scored):
                for stored_id, evaluation in zip(originals, scored, strict=True):
                    with suppress(NotFound):
                        submissions.replace_scores(store, stored_id, evaluation)
                        replaced.append(stored_id)
                    progress(len(replaced), len(self.stored_ids))
        return replaced


def _evaluate(
    store: Store, batch: tuple[Submission, ...], progress: Progress | None
) -> Generator[Evaluation, None, None]:
    return engine.evaluate_batch(
        batch,
        in_force(from_operator(), settings.load(store)),
        jobs=max(2, os.cpu_count() or 1),  # Even on one core, so that a crash costs only a file.
        scheduler=os.environ.get(engine.SCHEDULER_VARIABLE),
        progress=progress,
    )
