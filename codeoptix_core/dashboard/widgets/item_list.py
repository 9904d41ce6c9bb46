"""A list of rows that open on a click. Its text is never read as markup."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass

import streamlit as st

from codeoptix_core.dashboard.widgets import components
from codeoptix_core.reports.literal import message_parts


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
    is_name: bool = False  # A backtick in a name marks no code.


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
        "items": [_data(item) for item in items],
        "current": current,
        "height": height,
        "compact": compact,
    }
    components.mount("item_list", data=data, key=key, on_opened_change=lambda: None)


def _data(item: Item) -> dict[str, object]:
    title = [item.title] if item.is_name else message_parts(item.title)
    return asdict(item) | {"title": title, "note": item.note and message_parts(item.note)}


def opened(key: str) -> str | None:
    """The id of the item whose click began this run. It is known before the list is drawn."""
    item: str | None = st.session_state.get(key, {}).get("opened")
    return item
