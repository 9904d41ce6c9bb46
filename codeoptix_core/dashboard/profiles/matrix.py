"""The agent × profile matrix, and what stands behind one of its cells."""

from collections.abc import Mapping, Sequence

import streamlit as st

from codeoptix_core.dashboard import charts, controls, palette
from codeoptix_core.dashboard.charts import Cell
from codeoptix_core.dashboard.navigation import Page, link, select
from codeoptix_core.dashboard.palette import Shade
from codeoptix_core.dashboard.profiles.selection import View, fresh
from codeoptix_core.dashboard.text import literal
from codeoptix_core.profiles.coverage import AgentCoverage, Coverage, ProfileCoverage, profile_names

Outputs = Mapping[tuple[str, str], int]

_PAGE_SIZE = 15
_MOST_COLUMNS = 9
_TRIALS_LISTED = 5
_DECLARED = Shade("Declared only", palette.AMBER)
_TARGETED = Shade("Targeted by a trial", palette.BLUE)
_EXERCISED = Shade("Targeted, and exercised in a match", palette.GREEN)
_ABSENT = Shade("Not declared", palette.MIST)
_WORDS = {_DECLARED: "declared", _TARGETED: "targeted", _EXERCISED: "exercised"}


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
    for agent in shown:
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
        (row, column): _cell(agent.profiles.get(name), (rows[row], name) in outputs)
        for row, agent in enumerate(agents)
        for column, name in enumerate(columns)
    }
    alt = "How far each agent's profiles have been tested"
    legend = [*_WORDS, _ABSENT]
    clicked = charts.heatmap(rows, columns, cells, key="profile-matrix", alt=alt, legend=legend)
    if clicked := fresh(clicked, "profile-matrix"):
        select(agent=rows[clicked[0]], profile=columns[clicked[1]])
    if hidden := len(names) - len(columns):
        st.caption(
            f"{hidden:,} rarer profiles are left out. Choose an agent to see all of its own."
        )


def _cell(profile: ProfileCoverage | None, is_evaluated: bool) -> Cell:
    if profile is None:
        return Cell("–", _ABSENT, "Not declared")
    shade = _EXERCISED if profile.exercised else _TARGETED if profile.targeted_by else _DECLARED
    text = f"{_WORDS[shade]} · evaluated" if is_evaluated else _WORDS[shade]
    return Cell(text, shade, profile.profile.description)


def _detail(
    coverage: Coverage, agent: AgentCoverage, profile: ProfileCoverage, outputs: Outputs
) -> None:
    name, profile_id = agent.manifest.id, profile.profile.id
    with st.card(f"{literal(name)} as {literal(profile_id)}", key="profile-detail"):
        declared, targeted, evaluated = st.columns(3)
        with declared:
            st.caption("Declared as")
            st.text(profile.profile.description)
        with targeted:
            st.caption("Targeted by")
            _trials(coverage, profile)
        with evaluated:
            st.caption("Evaluated")
            if submission := outputs.get((name, profile_id)):
                link(Page.SUBMISSION, "Open its scored output", submission=submission)
            else:
                st.markdown(f"Not yet. Upload its output in {literal(f'outputs/{profile_id}/')}.")


def _trials(coverage: Coverage, profile: ProfileCoverage) -> None:
    if not profile.targeted_by:
        st.markdown(f"No trial sets {literal(f'behavior_id: {profile.profile.id}')}.")
    for pairing in profile.targeted_by[:_TRIALS_LISTED]:
        if runs := coverage.runs.get(pairing):
            label = f"{literal(pairing.trial)}: {runs[-1].standing}"
            link(Page.PROFILES, label, view=View.MATCHES, **pairing._asdict())
        else:
            st.markdown(f"{literal(pairing.trial)}: not run")
    if others := len(profile.targeted_by[_TRIALS_LISTED:]):
        st.caption(f"and {others:,} more")
