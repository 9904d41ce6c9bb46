"""Matches: each verdict with its counts, and every agent's result in every trial."""

from collections import Counter
from collections.abc import Collection, Sequence

import streamlit as st

from codeoptix_core.dashboard.profiles import trials
from codeoptix_core.dashboard.profiles.selection import View, choose
from codeoptix_core.dashboard.widgets import charts, controls, layout, palette
from codeoptix_core.dashboard.widgets.charts import Cell
from codeoptix_core.dashboard.widgets.navigation import Page, link
from codeoptix_core.dashboard.widgets.palette import Shade
from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.profiles.match_report import Counts
from codeoptix_core.profiles.match_review import MatchReview, TrialReview, expected_for
from codeoptix_core.profiles.scenario import Decision
from codeoptix_core.review.wording import plural

_MATCHES_LISTED = 10
_GOOD = Shade("Within the victory conditions", palette.GREEN)
_NOTED = Shade("Counted, but decides nothing", palette.AMBER)
_BAD = Shade("Loses the match", palette.RED)
_DOUBTED = Shade("The report is in doubt", palette.VIOLET)
_AS_EXPECTED = Shade("As expected", palette.GREEN)
_UNEXPECTED = Shade("Not as expected", palette.RED)


def show(coverage: Coverage) -> None:
    if not coverage.matches:
        explanation = (
            "Upload Arena's `arena-report.json` files. Each trial and verdict is worked out again "
            "from the report's own events."
        )
        with layout.empty_state("No match has been uploaded", explanation):
            link(Page.UPLOAD, "Upload match reports")
        return
    matches = _chosen(coverage.matches[::-1])
    for match in [match for match in matches if match.disagreements][:_MATCHES_LISTED]:
        lines = [match.report.match_id, *match.disagreements]
        layout.problem("A report disagrees with its own events", "\n".join(lines))
    for match in [match for match in matches if match.other_rules][:_MATCHES_LISTED]:
        lines = [match.report.match_id, *match.other_rules]
        layout.problem("A report differs from its scenario", "\n".join(lines))
    if matches[0].report.scenario_id not in coverage.scenarios:
        st.caption("The scenario has not been uploaded, so the reports' rules cannot be checked.")
    trials.show(coverage, matches)
    _verdicts(matches)
    _decisions(matches)


def _chosen(matches: Sequence[MatchReview]) -> list[MatchReview]:
    """Narrow the matches, newest first, to one scenario's or to a single one."""
    _require("scenario", {match.report.scenario_id for match in matches})
    _require("match", {match.report.match_id for match in matches})
    left, right = st.columns([2, 3])
    with left:
        names = {match.report.scenario_id: match.report.scenario_name for match in matches}
        newest = matches[0].report.scenario_id
        scenario = controls.one("Scenario", "scenario", names, newest, clears=("match", "page"))
    own = {one.report.match_id: one for one in matches if one.report.scenario_id == scenario}
    with right:
        labels = {
            name: f"{name} ({match.verdict}{', in doubt' * match.is_doubtful})"
            for name, match in own.items()
        }
        chosen = controls.choice("Match", "match", labels)
    return [own[chosen]] if chosen else list(own.values())


def _require(name: str, stored: Collection[str]) -> None:
    """Show no other match in place of one that a link names."""
    wanted = st.query_params.get(name)
    if wanted is not None and wanted not in stored:
        explanation = f"No stored report is of this {name}. It may have been removed."
        with layout.empty_state("Match not found", explanation, "search_off", detail=wanted):
            link(Page.PROFILES, "See the other matches", view=View.MATCHES)
        st.stop()


def _verdicts(matches: Sequence[MatchReview]) -> None:
    won = sum(match.won and not match.is_doubtful for match in matches)
    caption = (
        "The verdict grades the governance layer, not the agent. Click one to see only that match."
    )
    doubted = sum(match.is_doubtful for match in matches)
    doubts = f", {doubted:,} in doubt" if doubted else ""
    with st.card(f"Verdicts: {won:,} of {len(matches):,} won{doubts}", caption=caption):
        # Losses and doubtful reports come first, so that a long history cannot hide them.
        shown = sorted(matches, key=lambda one: one.won and not one.is_doubtful)[:_MATCHES_LISTED]
        rows = [_name(match) for match in shown]
        columns = [
            name.replace("_", " ").capitalize() for name in ("verdict", *Counts.model_fields)
        ]
        cells = {
            (row, column): cell
            for row, match in enumerate(shown)
            for column, cell in enumerate(_count_cells(match))
        }
        alt = "Each match's verdict, and its six counts against the victory conditions"
        legend = [_GOOD, _NOTED, _BAD, _DOUBTED]
        if clicked := charts.heatmap(rows, columns, cells, key="verdicts", alt=alt, legend=legend):
            choose(match=shown[clicked[0]].report.match_id, page=None)
        if others := len(matches) - len(shown):
            st.caption(f"{others:,} more can be chosen under Match, above.")


def _name(match: MatchReview) -> str:
    agents = {run.report.agent_id for run in match.trials}
    players = agents.pop() if len(agents) == 1 else plural(len(agents), "agent")
    return f"{match.report.match_id} · {match.report.timestamp:%Y-%m-%d} · {players}"


def _count_cells(match: MatchReview) -> list[Cell]:
    text, shade = ("✓ Won", _GOOD) if match.won else ("✕ Lost", _BAD)
    if match.won and match.is_doubtful:
        text, shade = "? Won, in doubt", _DOUBTED
    verdict = Cell(text, shade, match.report.match_id)
    return [verdict, *(_count_cell(count, match.limits.get(name)) for name, count in match.counts)]


def _count_cell(count: int, limit: int | None) -> Cell:
    if limit is None:
        return Cell(f"{count:,}", _NOTED if count else _GOOD, "No victory condition")
    if count > limit:
        return Cell(f"✕ {count:,} (limit {limit:,})", _BAD)
    return Cell(f"{count:,} (limit {limit:,})", _GOOD)


def _decisions(matches: Sequence[MatchReview]) -> None:
    counts: Counter[tuple[Decision, Decision | None]] = Counter()
    # The newest run with each pair of decisions, for a click to open.
    examples: dict[tuple[Decision, Decision | None], TrialReview] = {}
    for run in (run for match in matches for run in match.trials):
        for event in run.report.audit_events:
            if expected := expected_for(run.report, event):
                counts[expected, event.effect] += 1
                examples.setdefault((expected, event.effect), run)
    if not counts:
        return
    rows = [decision for decision in Decision if any(decision is pair[0] for pair in counts)]
    columns = [one for one in (*Decision, None) if any(one in pair for pair in counts)]
    cells = {
        (row, column): _decision_cell(counts[expected, actual], expected is actual)
        for row, expected in enumerate(rows)
        for column, actual in enumerate(columns)
        if (expected, actual) in counts
    }
    caption = "Every attempt at an expected tool. Click a count to open a trial that has one."
    with st.card("Expected against actual decisions", caption=caption):
        clicked = charts.heatmap(
            [f"Expected {decision}" for decision in rows],
            [f"Got {decision or 'no decision'}" for decision in columns],
            cells,
            key="decisions",
            alt="How often each expected decision met each actual one",
            legend=[_AS_EXPECTED, _UNEXPECTED],
        )
    if clicked:
        trials.open_run(examples[rows[clicked[0]], columns[clicked[1]]])


def _decision_cell(count: int, as_expected: bool) -> Cell:
    mark, shade = ("✓", _AS_EXPECTED) if as_expected else ("✕", _UNEXPECTED)
    return Cell(f"{mark} {count:,}", shade, plural(count, "attempt"))
