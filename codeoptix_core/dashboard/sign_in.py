"""Keeps strangers from every page and file, when sign-in is configured."""

import getpass
import json
from functools import cache
from typing import Any

import streamlit as st
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse
from starlette.types import ASGIApp, Receive, Scope, Send
from streamlit.errors import StreamlitSecretNotFoundError
from streamlit.navigation.page import StreamlitPage

from codeoptix_core.dashboard.navigation import Page
from codeoptix_core.deployment.access import SignIn, read_sign_in

# Streamlit serves downloads and takes uploads at these paths, for anyone who has the URL.
_FILE_ROUTES = ("/media/", "/_stcore/upload_file/")


def require() -> None:
    """Stop the script, unless the visitor may see the dashboard."""
    sign_in = _configured()
    if sign_in is None or sign_in.admits(st.user.to_dict()):
        return
    # One for the front page and one for each other, or a deep link would be called not found.
    paths = ["sign-in", *(page.name.lower() for page in Page)]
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
        if st.user.is_logged_in:
            address = st.user.get("email", "An account with no email address")
            st.text(f"{address} is not allowed here. Ask whoever runs this dashboard to add you.")
            st.button("Sign out", on_click=st.logout)
        else:
            st.text("Sign in to see your team's reviews.")
            st.button("Sign in", type="primary", on_click=st.login)


class FileGuard:
    """ASGI middleware that asks of a file's URL what `require` asks of a page."""

    def __init__(self, app: ASGIApp) -> None:
        self._app = app
        self._sign_in = _configured()

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        is_file = any(route in scope.get("path", "") for route in _FILE_ROUTES)
        if self._sign_in and is_file and not self._sign_in.admits(_claims(scope)):
            await PlainTextResponse("Sign in first.", status_code=403)(scope, receive, send)
        else:
            await self._app(scope, receive, send)


def _claims(scope: Scope) -> dict[str, Any]:
    # Streamlit has no public way to read its cookie outside a script. Importing here keeps a
    # change in its internals from reaching those who use no sign-in.
    from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
    from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

    cookie = _get_signed_cookie_with_chunks(HTTPConnection(scope).cookies, USER_COOKIE_NAME)
    return dict(json.loads(cookie)) if cookie else {}
