"""What a definition would find in the stored submissions. Nothing is saved."""

import time
from collections import Counter
from dataclasses import dataclass, field

import streamlit as st

from codeoptix_core import engine
from codeoptix_core.behaviors.rule_format import KINDS_OF_SOURCE
from codeoptix_core.dashboard.behaviors import outcomes
from codeoptix_core.dashboard.behaviors.shared_settings import Configs, SharedSettings
from codeoptix_core.dashboard.widgets import layout
from codeoptix_core.dashboard.widgets.item_list import Item, item_list, opened
from codeoptix_core.dashboard.widgets.picker import full_name
from codeoptix_core.dashboard.widgets.stored_source import StoredSource
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.extensions.declared import DeclaredBehavior
from codeoptix_core.model.evaluation import Status
from codeoptix_core.model.finding import Finding
from codeoptix_core.model.severity import SEVERITY_COLOURS, SEVERITY_MARKS
from codeoptix_core.review.wording import listed, plural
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
    scores: list[outcomes.Outcome] = field(default_factory=list)
    # For each rule and a name in its flow, how many submissions never use the name.
    absences: Counter[tuple[str, str]] = field(default_factory=Counter)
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
    tried = (rules, shared.in_force.exclude, [summary.id for summary in newest])
    trial: _Trial | None = st.session_state.get("rule-trial")
    if trial is None or trial.of != tried:
        trial = st.session_state["rule-trial"] = _Trial(tried)
        with st.spinner("Trying the rules"):
            settings = engine.Settings(rules, tuple(rules), exclude=shared.in_force.exclude)
            _run(trial, shared.store, settings, newest)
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
        _warn_of_absent_names(trial)
        outcomes.show(trial.scores)
        if trial.found:
            _browse(shared.store, trial)


def _warn_of_absent_names(trial: _Trial) -> None:
    absent = [pair for pair, count in trial.absences.items() if count == trial.read]
    if absent:
        names = listed(f"{literal(name)} (in {literal(rule)})" for rule, name in absent)
        kinds = listed(map(literal, KINDS_OF_SOURCE))
        st.warning(
            f"None of this code names {names}. Check the spelling: a flow's ends are names in "
            f"the code, apart from the sources {kinds}."
        )


def _run(trial: _Trial, store: Store, settings: engine.Settings, newest: list[Summary]) -> None:
    deadline = time.monotonic() + _SECONDS

    def stop_when_late(*_: int) -> None:
        if time.monotonic() > deadline:
            raise _OutOfTime

    behaviors = settings.chosen_behaviors().values()
    declared = [each for each in behaviors if isinstance(each, DeclaredBehavior)]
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
        absent = (pair for each in declared for pair in each.absent_names(original.files).items())
        trial.absences.update(sorted({(rule, name) for rule, names in absent for name in names}))
        for result in results:
            if result.score is not None:
                trial.scores.append(outcomes.Outcome(summary, result.score, not result.blocks))
            trial.found += [(summary, finding) for finding in result.findings if finding.path]
            if result.status is Status.ERROR:
                trial.faults.append(f"{summary.name}: {result.details.summary}")


def _browse(store: Store, trial: _Trial) -> None:
    shown = trial.found[:_LISTED]
    if clicked := opened("preview-findings"):
        trial.current = min(int(clicked), len(shown) - 1)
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
        for number, (summary, finding) in enumerate(shown)
    ]
    item_list(items, key="preview-findings", current=str(trial.current), height=200, compact=True)
    summary, finding = shown[trial.current]
    StoredSource(store, summary.id).show(
        finding.path or "",
        finding.line,
        finding.end_line,
        colour=SEVERITY_COLOURS[finding.severity],
        height=280,
    )
