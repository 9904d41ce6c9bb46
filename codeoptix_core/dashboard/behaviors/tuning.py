"""Choosing a behavior, and setting whether it runs and how strictly."""

from typing import Any

import streamlit as st

from codeoptix_core.behaviors import BehaviorSpec
from codeoptix_core.behaviors.program_behavior import ProgramBehavior
from codeoptix_core.behaviors.registry import BUILT_IN, is_definition
from codeoptix_core.dashboard.behaviors import outcomes
from codeoptix_core.dashboard.behaviors.shared_settings import SharedSettings
from codeoptix_core.dashboard.widgets import notices, palette
from codeoptix_core.dashboard.widgets.item_list import Item, item_list, opened
from codeoptix_core.dashboard.widgets.navigation import select
from codeoptix_core.dashboard.widgets.text import literal, severity_label
from codeoptix_core.jobs import start_rescoring
from codeoptix_core.model.scoring import DEFAULT_THRESHOLD
from codeoptix_core.model.severity import Severity
from codeoptix_core.review.wording import listed, plural
from codeoptix_core.store import jobs, settings

_NO_SERVER = "It needs a model's server, which the operator names under `llm` in the config file."


def choose(shared: SharedSettings) -> tuple[str, BehaviorSpec]:
    behaviors = {name: shared.in_force.create(name) for name in shared.in_force.known_names()}
    if clicked := opened("behaviors"):
        select(behavior=clicked, rule=None)
    name = st.query_params.get("behavior", "")
    name = name if name in behaviors else next(iter(behaviors))
    items = [_item(*pair) for pair in behaviors.items()]
    item_list(items, key="behaviors", current=name, height=270, compact=True)
    return name, behaviors[name]


def _item(name: str, behavior: BehaviorSpec) -> Item:
    kinds = {
        "YAML": "custom_rules" in behavior.config,
        "LLM": "rubric" in behavior.config,
        "plugin": name not in BUILT_IN and not is_definition(behavior.config),
    }
    tags = tuple(kind for kind, applies in kinds.items() if applies)
    if behavior.is_enabled():
        return Item(name, "●", palette.GREEN, "On", name, tags=tags)
    return Item(name, "○", palette.GREY, "Off", name, tags=tags, dimmed=True)


def form(shared: SharedSettings, name: str, behavior: BehaviorSpec) -> None:
    config = behavior.config
    shown: dict[str, Any] = {
        "enabled": behavior.is_enabled(),
        "threshold": float(config.get("threshold", DEFAULT_THRESHOLD)),
        "severity": config.get("severity"),
        "strict_mode": bool(config.get("strict_mode")),
    }
    has_server = shared.in_force.llm_client is not None
    if name == "plan-drift":
        shown["use_llm"] = bool(config.get("use_llm"))
    # What is typed stays until that very setting is saved with another value.
    keys = {setting: f"{setting}-{name}-{value}" for setting, value in shown.items()}

    def unsaved() -> dict[str, Any]:
        chosen = {setting: st.session_state[key] for setting, key in keys.items()}
        return {key: value for key, value in chosen.items() if value != shown[key]}

    def save() -> None:
        if changes := unsaved():
            with notices.attempt("Saved"):
                shared.change(name, **changes)

    def forget() -> None:
        with notices.attempt("Reset"):
            shared.forget(name)

    with st.container(border=True, key="behavior-settings"):
        with st.container(gap="xxsmall"):
            st.markdown(f"**{literal(name)}**")
            st.text(behavior.get_description())
        needs_server = "rubric" in config and not has_server
        if needs_server:
            st.caption(_NO_SERVER)
        switches, threshold, severity = st.columns(3, gap="medium")
        with switches, st.container(gap="xsmall"):
            st.toggle("Enabled", shown["enabled"], key=keys["enabled"])
            strict = "Advice counts, and any finding fails the behavior."
            st.toggle("Strict mode", shown["strict_mode"], key=keys["strict_mode"], help=strict)
            if "use_llm" in shown:
                hint = "A model judges the plan's items that no rule can check. "
                st.toggle(
                    "Ask a model",
                    shown["use_llm"],
                    key=keys["use_llm"],
                    help=hint + ("" if has_server else _NO_SERVER),
                    disabled=not has_server,
                )
        threshold.number_input(
            "Threshold",
            0.0,
            1.0,
            shown["threshold"],
            step=0.05,
            key=keys["threshold"],
            help="The lowest score that passes.",
        )
        levels = [level.value for level in reversed(Severity)]
        severity.selectbox(
            "Severity of a failure",
            [None, *levels],
            index=[None, *levels].index(shown["severity"]),
            format_func=lambda level: (
                severity_label(Severity(level)) if level else "Worst finding's"
            ),
            placeholder="Worst finding's",
            key=keys["severity"],
        )
        typed = shown | unsaved()
        # With no threshold, a plugin that gives its own verdict keeps it.
        if isinstance(behavior, ProgramBehavior) or "threshold" in config | unsaved():
            outcomes.show(
                outcomes.at_threshold(shared.store, name, typed["threshold"], typed["strict_mode"])
            )
        with st.container(horizontal=True, vertical_alignment="center", gap="xsmall"):
            st.button("Save", type="primary", on_click=save)
            if is_definition(config):
                st.button("Edit", icon=":material/edit:", on_click=_edit, args=(name,))
            if name in shared.edits and not shared.is_written_here(name):
                st.button("Reset", type="tertiary", on_click=forget)
            if unsaved():
                st.caption("Not saved yet.", width="content")


def _edit(name: str) -> None:
    select(view="write", behavior=name, start=f"edit-{name}", rule=None)


def show_exclusions(shared: SharedSettings) -> None:
    if patterns := shared.in_force.exclude:
        st.caption(f"The operator leaves these paths unread: {listed(map(literal, patterns))}.")


def offer_rescoring(shared: SharedSettings) -> None:
    stale = settings.scored_otherwise(shared.store, shared.in_force.to_data())
    if not stale or any(job.state is jobs.JobState.RUNNING for job in jobs.recent(shared.store)):
        return
    with st.container(border=True, horizontal=True, vertical_alignment="center"):
        st.markdown(
            f":orange[:material/history:] The scores of {plural(len(stale), 'submission')} "
            "come from other settings than these. Decisions are kept when they are scored again.",
            width="stretch",
        )
        if st.button("Score again", icon=":material/refresh:"):
            with notices.attempt():
                start_rescoring(shared.store, stale)
            st.rerun()
