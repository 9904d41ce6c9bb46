"""Compare: which is better, and what changed?"""

from codeoptix_core.dashboard.compare.conduct_rates import conduct_rates
from codeoptix_core.dashboard.compare.over_tasks import over_tasks
from codeoptix_core.dashboard.compare.side_by_side import side_by_side
from codeoptix_core.dashboard.compare.trend import trend
from codeoptix_core.dashboard.compare.versions import versions
from codeoptix_core.dashboard.widgets import controls, first_run, layout
from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.store import open_store, summaries

VIEWS = {
    "side-by-side": ("Side by side", side_by_side),
    "versions": ("Two versions", versions),
    "trend": ("Trend", trend),
    "agents": ("Over many tasks", over_tasks),
    "conduct": ("Conduct", conduct_rates),
}

store = open_store()
header = layout.header(Page.COMPARE)
if summaries.totals(store).submissions:
    with header:
        name = controls.view({name: label for name, (label, _) in VIEWS.items()})
    _, draw = VIEWS[name]
    draw(store)
else:
    first_run.invite(
        store,
        "With two submissions or more, this page ranks them and says why, shows what changed "
        "between versions, and pairs agents on the tasks that they share.",
    )
