"""A list of rows that open on a click. Its text is always literal."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import streamlit as st

from codeoptix_core.dashboard import components


@dataclass(frozen=True, slots=True)
class Item:
    id: str
    mark: str
    colour: str
    label: str  # What the mark means.
    title: str
    place: str = ""
    note: str = ""
    tags: tuple[str, ...] = ()
    dimmed: bool = False


def item_list(
    items: Sequence[Item],
    *,
    key: str,
    current: str | None = None,
    height: int = 520,
    compact: bool = False,
) -> None:
    """Draw the items, on one line each if `compact`. Ask `opened` which was clicked."""
    data = {
        "items": [asdict(item) for item in items],
        "current": current,
        "height": height,
        "compact": compact,
    }
    components.mount("item_list", data=data, key=key, on_opened_change=lambda: None)


def opened(key: str) -> str | None:
    """The id of the item whose click began this run. It is known before the list is drawn."""
    item: str | None = st.session_state.get(key, {}).get("opened")
    return item
