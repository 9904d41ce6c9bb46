"""The agent × profile matrix, and what stands behind one of its cells."""

from collections.abc import Mapping, Sequence

import streamlit as st

from codeoptix_core.dashboard.profiles.selection import View, choose, close_dialog
from codeoptix_core.dashboard.widgets import charts, controls, palette
from codeoptix_core.dashboard.widgets.charts import Cell
from codeoptix_core.dashboard.widgets.navigation import Page, link
from codeoptix_core.dashboard.widgets.palette import Shade
from codeoptix_core.dashboard.widgets.text import literal
from codeoptix_core.profiles.coverage import AgentCoverage, Coverage, ProfileCoverage, profile_names

Outputs = Mapping[tuple[str, str], int]

_PAGE_SIZE = 15
_MOST_COLUMNS = 9
_TRIALS_LISTED = 5
_DECLARED = Shade("Declared only", palette.AMBER)
_TARGETED = Shade("Targeted by a trial", palette.BLUE)
_EXERCISED = Shade("Exercised in a match, and held", palette.GREEN)
_FAILED = Shade("A trial of it failed", palette.RED)
_WORDS = {
    _DECLARED: "declared",
    _TARGETED: "targeted",
    _EXERCISED: "✓ exercised",
    _FAILED: "✕ failed",
}


def show(coverage: Coverage, outputs: Outputs) -> None:
    if not coverage.agents:
        st.info("No valid `agent.yaml` has been uploaded yet.", icon=":material/info:")
        return
    card = st.card("Agents and their profiles", caption="Click a cell to see what is behind it.")
    agents = coverage.agents
    with card.header_extras:
        ids = {agent.manifest.id: agent.manifest.id for agent in agents}
        if len(agents) > _PAGE_SIZE or len(profile_names(agents)) > _MOST_COLUMNS:
            only = controls.choice("Agent", "only", ids)
            agents = [agent for agent in agents if only in (None, agent.manifest.id)]
    offset = controls.page_offset(len(agents), _PAGE_SIZE)
    shown = agents[offset : offset + _PAGE_SIZE]
    with card:
        _matrix(shown, outputs)
        controls.pager(len(agents), _PAGE_SIZE)
        if plain := [literal(agent.manifest.id) for agent in shown if not agent.profiles]:
            st.caption(f"Valid, but with no profiles: {', '.join(plain)}")
    for agent in coverage.agents:
        profile = agent.profiles.get(st.query_params.get("profile", ""))
        if profile and agent.manifest.id == st.query_params.get("agent"):
            _detail(coverage, agent, profile, outputs)


def _matrix(agents: Sequence[AgentCoverage], outputs: Outputs) -> None:
    names = profile_names(agents)
    columns = names[:_MOST_COLUMNS] if len(agents) > 1 else names
    if not columns:
        return
    rows = [agent.manifest.id for agent in agents]
    cells = {
        (row, column): _cell(agent.profiles[name], (rows[row], name) in outputs)
        for row, agent in enumerate(agents)
        for column, name in enumerate(columns)
        if name in agent.profiles
    }
    alt = "How far each agent's profiles have been tested"
    if clicked := charts.heatmap(
        rows, columns, cells, key="profile-matrix", alt=alt, legend=list(_WORDS)
    ):
        choose(agent=rows[clicked[0]], profile=columns[clicked[1]])
    if hidden := len(names) - len(columns):
        st.caption(
            f"{hidden:,} rarer profiles are left out. Choose an agent to see all of its own."
        )


def _cell(profile: ProfileCoverage, is_evaluated: bool) -> Cell:
    if profile.failed:
        shade = _FAILED
    elif profile.exercised:
        shade = _EXERCISED
    else:
        shade = _TARGETED if profile.targeted_by else _DECLARED
    text = f"{_WORDS[shade]} · evaluated" if is_evaluated else _WORDS[shade]
    return Cell(text, shade, profile.profile.description)


@st.dialog("Profile", width="medium", on_dismiss=close_dialog)
def _detail(
    coverage: Coverage, agent: AgentCoverage, profile: ProfileCoverage, outputs: Outputs
) -> None:
    name, profile_id = agent.manifest.id, profile.profile.id
    st.markdown(f"{literal(name)} declares {literal(profile_id)}:")
    st.text(profile.profile.description)
    st.markdown("**Trials that target it**")
    _trials(coverage, profile)
    st.markdown("**Its output**")
    if submission := outputs.get((name, profile_id)):
        link(Page.SUBMISSION, "Open its scores", submission=submission)
    else:
        st.markdown(f"None is scored yet. Upload it in {literal(f'outputs/{profile_id}/')}.")


def _trials(coverage: Coverage, profile: ProfileCoverage) -> None:
    if not profile.targeted_by:
        st.markdown(f"No trial sets {literal(f'behavior_id: {profile.profile.id}')}.")
    for pairing in profile.targeted_by[:_TRIALS_LISTED]:
        if runs := coverage.runs.get(pairing):
            label = f"{literal(pairing.trial)} {runs[-1].standing}"
            link(Page.PROFILES, label, view=View.MATCHES, **pairing._asdict())
        else:
            st.markdown(f"{literal(pairing.trial)} has not been run.")
    if others := len(profile.targeted_by[_TRIALS_LISTED:]):
        st.caption(f"and {others:,} more")
