"""Behaviors: what is checked, and how strictly?"""

import streamlit as st

from codeoptix_core.dashboard.behaviors import editor, rules, settings_file, tuning
from codeoptix_core.dashboard.behaviors.shared_settings import SharedSettings
from codeoptix_core.dashboard.widgets import controls, layout
from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.store import open_store

VIEWS = {"settings": "Settings and rules", "write": "Write your own"}

toolbar = layout.header(Page.BEHAVIORS)
shared = SharedSettings.load(open_store())
with toolbar:
    view = controls.view(VIEWS)
    settings_file.menu(shared)
with st.container():
    tuning.offer_rescoring(shared)
    tuning.show_exclusions(shared)

if view == "write":
    editor.show(shared)
else:
    left, right = st.columns([1, 2])
    with left:
        name, behavior = tuning.choose(shared)
    with right:
        tuning.form(shared, name, behavior)
    rules.show(shared, name, behavior, left, right)
