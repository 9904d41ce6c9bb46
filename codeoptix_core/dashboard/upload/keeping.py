"""Keeps slow work from being done again each time the page runs."""

from collections.abc import Callable, Hashable
from typing import TypeVar

import streamlit as st

T = TypeVar("T")


def kept(key: str, identity: Hashable, make: Callable[[], T]) -> T:
    """Give this session's last value, unless `identity` has changed since it was made."""
    last: tuple[Hashable, T] | None = st.session_state.get(key)
    if last is None or last[0] != identity:
        st.session_state[key] = last = identity, make()
    return last[1]
