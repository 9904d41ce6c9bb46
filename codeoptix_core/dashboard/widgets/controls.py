"""Widgets whose value lives in the URL, so that a link, a refresh or Back restores it.

Streamlit's own `bind` writes an option's label, which changes with a rename or a count, and forbids
links from setting it.
"""

from collections.abc import Collection, Mapping
from math import ceil
from typing import Any, TypeVar

import streamlit as st

from codeoptix_core.dashboard.widgets.navigation import pin, select, selected_number

# A place in a list, which means nothing once the list changes.
_PLACE = ("page", "finding", "step", "item", "file", "line")
Value = TypeVar("Value", int, str)


def view(views: Mapping[str, str]) -> str:
    """Choose one of `views`, which maps each name to its label. The first is the default."""
    name = st.query_params.get("view", "")
    name = name if name in views else next(iter(views))
    st.segmented_control(
        "View",
        list(views),
        format_func=views.__getitem__,
        required=True,
        label_visibility="collapsed",
        **bound("view", name),
    )
    return name


def choice(
    label: str,
    name: str,
    options: Mapping[str, str],
    *,
    unset: str = "All",
    clears: Collection[str] = _PLACE,
) -> str | None:
    """Choose one of `options`, which maps each value to its literal label, or none."""
    value = st.query_params.get(name)
    value = value if value in options else None
    st.selectbox(
        label,
        list(options),
        index=None,
        format_func=options.__getitem__,
        placeholder=unset,
        **bound(name, value, clears),
    )
    return value


def one(
    label: str,
    name: str,
    options: Mapping[Value, str],
    default: Value,
    clears: Collection[str] = _PLACE,
) -> Value:
    """Choose one of `options`. The default goes in the URL too, since uploads change it."""
    wanted = st.query_params.get(name)
    chosen = next((value for value in options if str(value) == wanted), default)
    pin(**{name: chosen})
    st.selectbox(
        label, list(options), format_func=options.__getitem__, **bound(name, chosen, clears)
    )
    return chosen


def search(label: str, placeholder: str) -> str:
    value = st.query_params.get("search", "")
    st.text_input(label, type="search", placeholder=placeholder, **bound("search", value))
    return value.strip()


def switch(label: str, name: str, *, help: str | None = None) -> bool:
    value = name in st.query_params
    st.toggle(label, help=help, **bound(name, value))
    return value


def page_offset(total: int, size: int) -> int:
    """Where the page that the URL names starts. A page past the end gives the last."""
    last = max(1, ceil(total / size))
    return (min(selected_number("page") or 1, last) - 1) * size


def pager(total: int, size: int, offset: int | None = None) -> None:
    """Offer the pages of a list. The current one holds `offset`, or is the URL's."""
    if total > size:
        page = (page_offset(total, size) if offset is None else offset) // size + 1
        st.pagination(ceil(total / size), max_visible_pages=5, **bound("page", page))


def bound(name: str, value: object, clears: Collection[str] = _PLACE) -> dict[str, Any]:
    """The arguments that give a widget `value`, and write its changes to the URL as `name`.

    `clears` names the other choices that a change makes meaningless.
    """
    key = f"url-{name}"
    st.session_state[key] = value

    def write_to_url() -> None:
        stale = dict.fromkeys(clears)
        if "finding" in stale and "finding" in st.query_params:
            stale["of"] = None  # Beside a finding, it names the submission that holds it.
        select(**stale | {name: st.session_state[key] or None})

    return {"key": key, "on_change": write_to_url}
