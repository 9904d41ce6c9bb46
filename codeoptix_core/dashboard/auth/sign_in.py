"""Keeps strangers from every page and file, when sign-in is configured."""

import getpass
from functools import cache

import streamlit as st
from starlette.types import ASGIApp
from streamlit.errors import StreamlitSecretNotFoundError
from streamlit.navigation.page import StreamlitPage

from codeoptix_core.dashboard.auth.sign_in_guard import FAILURE_COOKIE, Failure, Guard
from codeoptix_core.dashboard.widgets import layout
from codeoptix_core.dashboard.widgets.components import ASSETS
from codeoptix_core.dashboard.widgets.navigation import Page
from codeoptix_core.deployment.access import SignIn, read_sign_in

_FAILURES: dict[str, str] = {
    Failure.DENIED: "You or your provider declined it. Try again, or ask for access to this app.",
    Failure.EXPIRED: "It took too long, began at another address, or lost its cookie. Try again.",
    Failure.PROVIDER: (
        "Your provider could not be reached, or did not accept this dashboard's request. "
        "Whoever runs the dashboard will find the cause in its log."
    ),
    Failure.STORE: "The store cannot be reached, so nobody can be let in. Try again later.",
}


def guard(app: ASGIApp) -> ASGIApp:
    """Middleware for what never passes through `require`."""
    sign_in = _configured()
    return Guard(app, sign_in) if sign_in else app


def require() -> None:
    """Stop the script, unless the visitor may see the dashboard."""
    sign_in = _configured()
    if sign_in is None:
        return
    if sign_in.admits(st.user.to_dict()):
        st.html(ASSETS / "signed_in.html", unsafe_allow_javascript=True)
        return
    # One for the front page and one for each other, or a deep link would be called not found.
    paths = ["sign-in", "sign-out", *(page.name.lower() for page in Page)]
    doors = [st.Page(_door, title="Sign in", url_path=path) for path in paths]
    st.navigation(doors, position="hidden").run()
    st.stop()


def reviewer() -> str:
    """Who is deciding: the signed-in address or, without sign-in, the server's account."""
    return str(st.user["email"]) if _configured() else getpass.getuser()


def menu() -> list[StreamlitPage]:
    """What sign-in adds to the menu."""
    if _configured() is None:
        return []
    return [st.Page(_sign_out, title="Sign out", icon=":material/logout:", url_path="sign-out")]


def _sign_out() -> None:
    st.text(f"You are signed in as {reviewer()}.")
    st.text("Signing out applies to every tab and browser in which you are signed in.")
    st.button("Sign out", type="primary", on_click=st.logout)


@cache
def _configured() -> SignIn | None:
    """Read once, so that a secrets file that goes missing later cannot open a running server."""
    try:
        return read_sign_in(st.secrets.to_dict())
    except StreamlitSecretNotFoundError as error:
        if error.error_id != "no-secrets-found":
            raise  # A file that cannot be read may be the one that asks for sign-in.
        return None


def _door() -> None:
    with st.container(horizontal_alignment="center"):
        st.space("large")
        st.title("CodeOptiX Review", anchor=False, text_alignment="center")
        if st.user.is_logged_in and (sign_in := _configured()):
            st.text(sign_in.refusal(st.user.to_dict()))
            st.button("Sign out", on_click=st.logout)
            return
        if failure := _FAILURES.get(st.context.cookies.get(FAILURE_COOKIE, "")):
            with st.container(width=520):
                layout.problem("Sign-in did not succeed", failure)
        st.text("Sign in to see your team's reviews.")
        st.button("Sign in", type="primary", on_click=st.login)
