"""The stored agents, scenarios and matches: loading them, and removing some."""

import streamlit as st

from codeoptix_core.dashboard.widgets import notices
from codeoptix_core.profiles.catalog import Catalog
from codeoptix_core.profiles.coverage import Coverage
from codeoptix_core.store import Store, arena


def stored_coverage(store: Store) -> Coverage:
    return _coverage(store, (str(store.url), arena.version(store)))


@st.cache_resource(max_entries=1, show_spinner=False)
def _coverage(_store: Store, version: object) -> Coverage:
    return Coverage(arena.load(_store))


def remover(store: Store, catalog: Catalog) -> None:
    with st.popover("Remove", icon=":material/delete:", disabled=catalog.is_empty):
        chosen = st.multiselect(
            "Agents, scenarios and matches",
            list(arena.records_of(catalog)),
            format_func=lambda record: f"{record[0].capitalize()} {record[1]}",
            width=420,
        )
        st.caption("They leave this page until they are uploaded again. Submissions stay.")
        if st.button("Remove these", disabled=not chosen):
            with notices.attempt("Removed."):
                arena.remove(store, chosen)
            st.rerun()
