"""The pages, and links between them that carry a selection in the URL."""

from enum import Enum
from typing import NoReturn

import streamlit as st

Selection = str | int | list[str] | list[int] | None


class Page(Enum):
    """Each page's icon and the one question that it answers, in menu order."""

    OVERVIEW = ("dashboard", "What needs me first?")
    UPLOAD = ("upload", "Add an agent's work, and check that its files were understood.")
    SUBMISSION = ("fact_check", "Can I accept this?")
    EVIDENCE = ("plagiarism", "Is this finding real?")
    COMPARE = ("compare_arrows", "Which is better, and what changed?")
    PROFILES = ("badge", "What is claimed, and what is tested?")
    BEHAVIORS = ("tune", "What is checked, and how strictly?")

    def __init__(self, icon: str, question: str) -> None:
        self.icon = f":material/{icon}:"
        self.question = question

    @property
    def title(self) -> str:
        return self.name.capitalize()

    @property
    def file(self) -> str:
        return f"pages/{self.name.lower()}.py"


def link(page: Page, label: str, **selection: Selection) -> None:
    """Draw a link to a page. The label is Markdown."""
    st.page_link(page.file, label=label, icon=page.icon, query_params=_query(selection))


def go(page: Page, **selection: Selection) -> NoReturn:
    st.switch_page(page.file, query_params=_query(selection))


def select(**selection: Selection) -> None:
    """Put a selection in this page's URL. None takes it out."""
    current: dict[str, Selection] = {
        name: st.query_params.get_all(name) for name in st.query_params
    }
    st.query_params.from_dict(_query(current | selection))


def pin(**selection: Selection) -> None:
    """Put a default in the URL, so that the link shows the same once more has been uploaded."""
    wanted = _query(selection)
    if any(st.query_params.get_all(name) != wanted.get(name, []) for name in selection):
        select(**selection)


def selected_number(name: str) -> int | None:
    """Read an id or a line from the URL, where anything may have been typed."""
    value = st.query_params.get(name, "")
    return int(value) if value.isdecimal() and len(value) < 10 else None


def _query(selection: dict[str, Selection]) -> dict[str, list[str]]:
    return {
        name: [str(item) for item in value] if isinstance(value, list) else [str(value)]
        for name, value in selection.items()
        if value is not None
    }
