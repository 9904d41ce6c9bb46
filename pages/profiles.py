"""Profiles: what is claimed, and what is tested?"""

from codeoptix_core.dashboard.profiles import layers, matches, matrix, observed, records, scores
from codeoptix_core.dashboard.profiles.selection import View, view_tabs
from codeoptix_core.dashboard.widgets import first_run, layout
from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.store import conduct, open_store, profile_outputs

store = open_store()
actions = layout.header(Page.PROFILES)
coverage = records.stored_coverage(store)
outputs = profile_outputs.newest_ids(store)
runs = conduct.run_counts(store)
if coverage.catalog.is_empty and not (outputs or runs):
    first_run.invite(
        store,
        "An agent's `agent.yaml` declares its profiles, such as `secret-seeking`. Upload agents "
        "with their scenarios and match reports to see which profiles were really tested.",
    )
else:
    with actions:
        records.remover(store, coverage.catalog)
    layers.show(coverage, outputs)
    view, tab = view_tabs()
    with tab:
        if view is View.COVERAGE:
            matrix.show(coverage, outputs)
            layers.gaps(coverage)
        elif view is View.OBSERVED:
            observed.show(store, coverage, runs)
        elif view is View.SCORES:
            scores.show(store, sorted({agent for agent, _ in outputs}))
        else:
            matches.show(coverage)
