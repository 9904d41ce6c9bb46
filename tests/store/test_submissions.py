from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from datetime import date
from pathlib import Path

import pytest
from hypothesis import given
from hypothesis import strategies as st
from sqlalchemy import func, select

from codeoptix_core.model.details import (
    Details,
    FileCoverage,
    ItemVerdict,
    PlanItem,
    RatedTest,
    Strength,
)
from codeoptix_core.model.errors import InputError
from codeoptix_core.model.evaluation import Evaluation, Problem, Result, Status
from codeoptix_core.model.finding import Change, Location, TraceStep
from codeoptix_core.model.severity import Confidence, Severity
from codeoptix_core.model.source import FileStatus, Role, SourceFile
from codeoptix_core.model.submission import Submission
from codeoptix_core.store import (
    NotFound,
    StoreError,
    findings,
    open_store,
    submissions,
    summaries,
    tables,
)
from tests.store.builders import finding, result, save, scored

# NUL, a lone surrogate, and the store's own escape mark followed by what could be a code.
awkward_text = st.lists(
    st.sampled_from(["\0", "\ud800", "\uffff", "0000", "\r\n", "'", "%", "\\"])
    | st.text(max_size=3),
    max_size=6,
).map("".join)


def everything(text):
    """A submission and an evaluation with every field set, and `text` wherever text goes."""
    files = (
        SourceFile("z.ipynb", text, added_lines=frozenset({9, 1}), cells=((1, 2), (5, 3))),
        SourceFile(text, "", Role.OTHER, FileStatus.SKIPPED, text, added_lines=frozenset()),
    )
    problems = (Problem(text, None, text, "warning", text),)
    flow = finding(
        text,
        message=text,
        rule=text,
        path=text,
        end_line=3,
        cwe=(89, 20),
        reason=text,
        fix=text,
        trace=(TraceStep(text, 1, text),),
        change=Change(text, ""),
        share=1 / 3,
        origin="model",
    )
    advice = finding("a", Severity.CRITICAL, confidence=Confidence.LOW, path=None, line=None)
    details = Details(
        text,
        (PlanItem(text, 1, text, ItemVerdict.STUB, (Location(text, 2),), text, ticked=False),),
        (RatedTest(text, 1, text, Strength.WEAK, text),),
        (FileCoverage(text, 1, 2, measured=True),),
    )
    results = (
        Result(
            text, Status.FAILED, 0.1234, Severity.HIGH, (flow, advice), details, 0.8, True, False
        ),
        Result("an error", Status.ERROR),
    )
    identity = {"agent": text, "task": text, "profile": text, "problems": problems}
    submission = Submission(
        text,
        files,
        plans=(SourceFile("plan.md", text, Role.PLAN),),
        requirements=(text,),
        api_spec={"functions": [text]},
        baseline=Submission("before", files),
        is_patch=True,
        shares_names=True,
        **identity,
    )
    settings = {"behaviors": {text: {"threshold": 0.8}}, "only": [text]}
    return submission, Evaluation(
        text, files, results, engine_version="1.2", settings=settings, **identity
    )


def row_counts(store):
    with store.reading() as connection:
        return {
            name: connection.scalar(select(func.count()).select_from(table))
            for name, table in tables.metadata.tables.items()
        }


@given(text=awkward_text)
def test_what_is_saved_loads_back_equal(store, text):
    submission, evaluation = everything(text)
    saved = submissions.save(store, submission, evaluation)
    assert submissions.load(store, saved) == evaluation
    assert submissions.load_original(store, saved) == submission


def test_a_date_in_an_api_spec_is_kept_as_text(store):
    submission, evaluation = scored()
    saved = submissions.save(
        store, replace(submission, api_spec={"version": date(2026, 1, 2)}), evaluation
    )
    assert submissions.load_original(store, saved).api_spec == {"version": "2026-01-02"}


def test_only_the_original_holds_a_secret(store):
    submission, _ = scored(code="key = 'hunter2'")
    _, masked = scored(findings=[finding("a", anchor="hunter2")], code="key = '•••'")
    saved = submissions.save(store, submission, masked)

    assert submissions.load_file(store, saved, "app.py").text == "key = '•••'"
    assert submissions.load(store, saved).results[0].findings[0].anchor == ""
    assert submissions.load_original(store, saved).files[0].text == "key = 'hunter2'"


def test_files_can_be_listed_without_their_text(store):
    saved = save(store)
    assert submissions.load(store, saved, with_text=False).files == (SourceFile("app.py", ""),)
    assert submissions.load_file(store, saved, "absent.py") is None


def test_the_same_upload_at_the_same_moment_is_stored_once(store):
    with ThreadPoolExecutor(4) as pool:
        ids = set(pool.map(lambda _: save(store, "bot", [finding("a")]), range(4)))
    assert len(ids) == 1
    assert row_counts(store)["findings"] == 1


def test_other_code_or_another_author_is_another_submission(store):
    ids = {save(store), save(store, code="x = 2"), save(store, "other"), save(store, task="t")}
    assert len(ids) == 4


def test_the_same_upload_again_gets_new_scores_and_keeps_its_new_name(store):
    saved = save(store, "bot", [finding("a")])
    submissions.rename(store, saved, "  Billing bot ")
    assert save(store, "bot", []) == saved
    summary = summaries.get(store, saved)
    assert (summary.name, summary.score, summary.counts[Severity.HIGH]) == ("Billing bot", 1.0, 0)


def test_a_blank_name_is_refused(store):
    with pytest.raises(InputError, match="needs a name"):
        submissions.rename(store, save(store), " ")


def test_a_save_that_fails_at_its_last_row_leaves_nothing(store):
    with pytest.raises(StoreError):
        save(store, "bot", [finding("a"), finding("b", message=None)])
    assert not any(row_counts(store).values())


def test_scoring_again_that_fails_keeps_the_old_scores(store):
    submission, evaluation = scored("bot", [finding("a")])
    saved = submissions.save(store, submission, evaluation)
    broken = replace(evaluation, results=(result([finding("b", message=None)]),))
    with pytest.raises(StoreError):
        submissions.replace_scores(store, saved, broken)
    assert submissions.load(store, saved) == evaluation


def test_deleting_leaves_no_row_and_the_id_is_not_used_again(store):
    saved = save(store, "bot", [finding("a")])
    findings.attach(store, saved, [finding("b", origin="Bandit")])
    submissions.remove(store, saved)
    assert not any(row_counts(store).values())
    assert save(store, "next") != saved


def test_deleted_code_is_gone_from_the_sqlite_files(database_url):
    store = open_store(database_url)
    submissions.remove(store, save(store, code="confidential = 1"))
    stored = b"".join(path.read_bytes() for path in Path(store.url.database).parent.iterdir())
    assert b"submissions" in stored
    assert b"confidential" not in stored


@pytest.mark.parametrize("absent", [7, -1, 10**30])
def test_an_unknown_id_is_not_found(store, absent):
    for query in (submissions.load, submissions.load_original, summaries.get):
        with pytest.raises(NotFound, match="may have been deleted"):
            query(store, absent)
