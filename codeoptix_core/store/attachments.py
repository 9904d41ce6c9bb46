"""Attaching other tools' reports, and keeping hidden the secrets that only they found."""

from codeoptix_core.model.submission import Submission
from codeoptix_core.reports.attachment import (
    Attachment,
    findings_without,
    hidden_in,
    without_secrets,
)
from codeoptix_core.reports.sarif_import import read_sarif
from codeoptix_core.store import findings, submissions
from codeoptix_core.store.database import Store
from codeoptix_core.store.errors import KeyUnavailable


def read(store: Store, submission_id: int, content: bytes, name: str) -> Attachment:
    """Read a log against the upload or, if that cannot be opened, against its masked files."""
    shown = submissions.load(store, submission_id)
    try:
        submission = submissions.load_original(store, submission_id)
    except KeyUnavailable:
        submission = Submission(shown.name, shown.files)
    return read_sarif(content, name, submission, hidden_in(shown.files, submission.files))


def attach(store: Store, submission_id: int, attachment: Attachment) -> None:
    """Replace these tools' earlier findings, and hide their secrets in all that is stored."""
    attached = attachment.findings
    if attachment.secrets:
        review = submissions.load_review(store, submission_id)
        shown = without_secrets(review.evaluation, attachment.secrets)
        if shown != review.evaluation:
            submissions.replace_scores(store, submission_id, shown)
            store.backend.purge()  # The text that showed them may be in the log.
        others = (each for each in review.attached if each.origin not in attachment.tools)
        attached = (*findings_without(others, attachment.secrets), *attached)
    findings.attach(store, submission_id, attached, attachment.tools)
