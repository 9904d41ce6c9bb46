"""What to compare. Every choice lives in the URL."""

from collections.abc import Iterable, Mapping
from typing import TypeVar

import streamlit as st

from codeoptix_core.dashboard import controls
from codeoptix_core.dashboard.picker import numbered
from codeoptix_core.store import Store, comparisons, summaries
from codeoptix_core.store.comparisons import Agent
from codeoptix_core.store.summaries import Order, SubmissionFilter, Summary

# How many submissions or agents a list offers, and a view takes.
MOST = 200
Value = TypeVar("Value", int, str)


def several(label: str, name: str, options: Mapping[int, str], *, unset: str) -> list[int]:
    chosen = [number for number in numbers_in_url(name) if number in options]
    st.multiselect(
        label,
        list(options),
        format_func=options.__getitem__,
        placeholder=unset,
        wrap=False,
        **controls.bound(name, chosen),
    )
    return chosen


def one(label: str, name: str, options: Mapping[Value, str], default: Value) -> Value:
    wanted = st.query_params.get(name)
    chosen = next((value for value in options if str(value) == wanted), default)
    st.selectbox(
        label, list(options), format_func=options.__getitem__, **controls.bound(name, chosen)
    )
    return chosen


def numbers_in_url(name: str) -> list[int]:
    values = st.query_params.get_all(name)[:MOST]
    return list(dict.fromkeys(int(each) for each in values if each.isdecimal() and len(each) < 10))


def with_ids(store: Store, ids: Iterable[int]) -> list[Summary]:
    return summaries.page(store, SubmissionFilter(ids=list(ids)), order=Order.OLDEST, limit=MOST)


def newest(store: Store, search: str) -> list[Summary]:
    return summaries.page(store, SubmissionFilter(search=search), order=Order.NEWEST, limit=MOST)


def labels(listed: Iterable[Summary]) -> dict[int, str]:
    return {summary.id: numbered(summary) for summary in listed}


def agents(store: Store) -> dict[int, Agent]:
    return {agent.first_id: agent for agent in comparisons.agents(store, MOST)}


def agent_name(agent: Agent) -> str:
    return f"{agent.name} · {agent.profile}" if agent.profile else agent.name
