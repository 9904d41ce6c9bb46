"""What a definition would find in the stored submissions. Nothing is saved."""

import time
from dataclasses import dataclass, field

import streamlit as st

from codeoptix_core import engine
from codeoptix_core.dashboard import layout
from codeoptix_core.dashboard.behaviors.shared_settings import Configs, SharedSettings
from codeoptix_core.dashboard.item_list import Item, item_list, opened
from codeoptix_core.dashboard.picker import full_name
from codeoptix_core.dashboard.stored_source import StoredSource
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.review.wording import plural
from codeoptix_core.store import NotFound, Store, submissions, summaries
from codeoptix_core.store.summaries import Order, Summary

_SUBMISSIONS = 20
_SECONDS = 5
_LISTED = 100


class _OutOfTime(Exception):
    pass


@dataclass(slots=True)
class _Trial:
    of: object  # What was tried, and on what.
    read: int = 0
    found: list[tuple[Summary, Finding]] = field(default_factory=list)
    faults: list[str] = field(default_factory=list)
    current: int = 0


def show(shared: SharedSettings, written: Configs) -> None:
    # A model is asked only by a job, where its cost and its delay are expected.
    rules = {name: config for name, config in written.items() if "custom_rules" in config}
    newest = summaries.page(shared.store, order=Order.NEWEST, limit=_SUBMISSIONS)
    if not rules or not newest:
        why = (
            "Once there are submissions, what these rules find in them appears here."
            if rules
            else "A rubric is judged by a model. Save it, and score a submission again."
        )
        with layout.empty_state("No preview", why, icon="preview"):
            return
    tried = (rules, [summary.id for summary in newest])
    trial: _Trial | None = st.session_state.get("rule-trial")
    if trial is None or trial.of != tried:
        trial = st.session_state["rule-trial"] = _Trial(tried)
        with st.spinner("Trying the rules"):
            _run(trial, shared.store, engine.Settings(rules, only=tuple(rules)), newest)
    hit = len({summary.id for summary, _ in trial.found})
    read = f"the newest {plural(trial.read, 'submission')}"
    with st.card(
        f"Preview: {plural(len(trial.found), 'finding')}",
        caption=f"In {hit} of {read}." if hit else f"These rules find nothing in {read}.",
        height="content",
        key="preview",
    ):
        if trial.faults:
            layout.problem("Not everything was checked", "\n".join(trial.faults))
        if trial.found:
            _browse(shared.store, trial)


def _run(trial: _Trial, store: Store, settings: engine.Settings, newest: list[Summary]) -> None:
    deadline = time.monotonic() + _SECONDS

    def stop_when_late(*_: int) -> None:
        if time.monotonic() > deadline:
            raise _OutOfTime

    for summary in newest:
        try:
            original = submissions.load_original(store, summary.id)
            results = engine.evaluate(original, settings, progress=stop_when_late).results
        except NotFound:
            continue
        except _OutOfTime:
            trial.faults.append(f"A preview stops after {_SECONDS} seconds. Scoring reads it all.")
            return
        trial.read += 1
        for result in results:
            trial.found += [(summary, finding) for finding in result.findings if finding.path]
            if result.status is Status.ERROR:
                trial.faults.append(f"{summary.name}: {result.details.summary}")


def _browse(store: Store, trial: _Trial) -> None:
    listed = trial.found[:_LISTED]
    if clicked := opened("preview-findings"):
        trial.current = min(int(clicked), len(listed) - 1)
    items = [
        Item(
            str(number),
            SEVERITY_MARKS[finding.severity],
            SEVERITY_COLOURS[finding.severity],
            "",
            full_name(summary),
            StoredSource(store, summary.id).place(finding.path, finding.line),
            tags=(finding.rule,),
        )
        for number, (summary, finding) in enumerate(listed)
    ]
    item_list(items, key="preview-findings", current=str(trial.current), height=200, compact=True)
    summary, finding = listed[trial.current]
    StoredSource(store, summary.id).show(
        finding.path or "",
        finding.line,
        finding.end_line,
        colour=SEVERITY_COLOURS[finding.severity],
        height=280,
    )
