"""The choice of a base and a head in a repository."""

from dataclasses import dataclass

import streamlit as st

from codeoptix_core.intake.git import Repository, change_in, whole_of
from codeoptix_core.intake.git.choices import likely_base, likely_head, revisions
from codeoptix_core.model.submission import Submission

# No revision has a space in its name, so neither can be mistaken for one.
_WORKING_TREE, _NO_BASE = "Working tree", "None: judge all of it"


@dataclass(frozen=True, slots=True)
class Offer:
    """With no base the whole is judged. With no head it is the working tree."""

    repository: Repository
    base: str | None
    head: str | None

    @classmethod
    def of(cls, repository: Repository) -> "Offer":
        head = likely_head(repository)
        return cls(repository, likely_base(repository, head), head)

    def read(self) -> Submission:
        if self.base is None:
            return whole_of(self.repository, self.head)
        return change_in(self.repository, self.base, self.head)


def ask_for_revisions(offer: Offer, key: str) -> Offer:
    repository = offer.repository
    names = revisions(repository)
    bases = list(dict.fromkeys([offer.base or _NO_BASE, _NO_BASE, *names]))
    heads = [offer.head or _WORKING_TREE, *(name for name in names if name != offer.head)]
    with st.container(border=True, gap="xsmall"):
        branch = f", on the branch {repository.branch}" if repository.branch else ""
        st.text(f"{repository.name} is a git repository{branch}.")
        with st.container(horizontal=True):
            base = st.selectbox(
                "Base",
                bases,
                accept_new_options=True,
                help="Where the work started. Pick a branch, or type a tag, a hash or `HEAD~2`.",
                key=f"base-{key}",
            )
            head = st.selectbox(
                "Head",
                heads,
                accept_new_options=True,
                help="The work to review. The working tree includes what is not yet committed.",
                key=f"head-{key}",
            )
    return Offer(
        repository, None if base == _NO_BASE else base, None if head == _WORKING_TREE else head
    )
