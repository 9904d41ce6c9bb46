"""Submissions whose perfect scores do not tell the whole story."""

from dataclasses import replace

from codeoptix_core.model.account import Account, Gap
from codeoptix_core.model.diff import Diff
from codeoptix_core.model.evaluation import Problem
from codeoptix_core.model.source import Omission
from codeoptix_core.store import submissions
from tests.store.builders import finding, scored


def save_invalid(store):
    submission, evaluation = scored("invalid")
    problems = (Problem("agent.yaml", 1, "id", "error", "The id is missing."),)
    return submissions.save(store, submission, replace(evaluation, problems=problems))


def save_incomplete(store, name="unread", **identity):
    submission, evaluation = scored(name, code="y = 2\n", **identity)
    account = Account(1, 1, (Gap("main.rb", Omission.LANGUAGE, "Ruby is not analysed.", 90),))
    return submissions.save(store, submission, replace(evaluation, account=account))


def save_change(store, name):
    """A clean change to a project that fails."""
    submission, evaluation = scored(name, [finding("old", is_new=False)], code="z = 3\n")
    return submissions.save(store, submission, replace(evaluation, diff=Diff(None, None, ())))
