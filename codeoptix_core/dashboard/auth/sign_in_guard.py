"""Stands in front of Streamlit, which believes its cookie for 30 days whatever has happened.

A page's own check is not enough. Files are served with no script, a widget's callback runs before
the script, and a dialog reruns without it.
"""

import hashlib
import json
import logging
from enum import StrEnum
from typing import Any
from urllib.parse import quote, unquote, urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import Headers, MutableHeaders
from starlette.requests import HTTPConnection
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from codeoptix_core.deployment.access import SignIn
from codeoptix_core.store import StoreError, open_store, sign_outs

FAILURE_COOKIE = "codeoptix_sign_in_failure"
_LINK_COOKIE = "codeoptix_sign_in_link"
_LONGEST_LINK = 2000
_FAILURE_SECONDS = 300
_LINK_SECONDS = 3600
# Streamlit serves downloads and takes uploads at these paths, for anyone who has the URL.
_FILE_ROUTES = ("/media/", "/_stcore/upload_file/")

_log = logging.getLogger(__name__)


class Failure(StrEnum):
    DENIED = "denied"
    EXPIRED = "expired"
    PROVIDER = "provider"
    STORE = "store"


class Guard:
    def __init__(self, app: ASGIApp, sign_in: SignIn) -> None:
        self._app = app
        self._sign_in = sign_in

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        handle = self._tab if scope["type"] == "websocket" else self._request
        await handle(scope, receive, send)

    async def _request(self, scope: Scope, receive: Receive, send: Send) -> None:
        path = scope.get("path", "")
        app = self._app
        try:
            if any(route in path for route in _FILE_ROUTES):
                if not await self._is_member(scope):
                    app = PlainTextResponse("Sign in first.", 403)
            elif path.endswith("/auth/check"):
                app = Response(status_code=204 if await self._is_member(scope) else 403)
            elif path.endswith("/auth/logout"):
                await run_in_threadpool(self._sign_out, _claims(scope))
            elif path.endswith("/auth/login"):
                app = self._leave_for_provider
            elif path.endswith("/oauth2callback"):
                app = self._return_from_provider
        except StoreError as error:
            _log.error("%s", error)
            app = PlainTextResponse("The store cannot be reached. Reload to try again.", 503)
        await app(scope, receive, send)

    async def _is_member(self, scope: Scope) -> bool:
        claims = _claims(scope)
        return self._sign_in.admits(claims) and not await run_in_threadpool(
            lambda: sign_outs.has_ended(open_store(), *_keys(claims))
        )

    def _sign_out(self, claims: dict[str, Any]) -> None:
        if self._sign_in.admits(claims):
            sign_outs.sign_out(open_store(), *_keys(claims))

    async def _tab(self, scope: Scope, receive: Receive, send: Send) -> None:
        """Check each of a member's clicks. A tab that is cut off comes back as a stranger's."""
        if not self._sign_in.admits(_claims(scope)):
            return await self._app(scope, receive, send)
        try:
            is_member, cookies = await self._is_member(scope), ""
        except StoreError as error:
            _log.error("%s", error)
            is_member, cookies = False, f"{FAILURE_COOKIE}={Failure.STORE}"
        if not is_member:
            MutableHeaders(scope=scope)["cookie"] = cookies
            return await self._app(scope, receive, send)

        async def checked() -> Message:
            message = await receive()
            try:
                if message["type"] != "websocket.receive" or await self._is_member(scope):
                    return message
            except StoreError as error:
                _log.error("%s", error)
            await send({"type": "websocket.close"})
            return {"type": "websocket.disconnect", "code": 1000}

        return await self._app(scope, checked, send)

    async def _leave_for_provider(self, scope: Scope, receive: Receive, send: Send) -> None:
        link = self._own_link(Headers(scope=scope).get("referer", ""), scope)
        theirs = await self._streamlits_answer(scope, receive)
        response = _redirect(theirs.get("location", link), theirs)
        response.set_cookie(_LINK_COOKIE, quote(link, safe=""), _LINK_SECONDS, httponly=True)
        _report(response, None if "location" in theirs else Failure.PROVIDER)
        await response(scope, receive, send)

    async def _return_from_provider(self, scope: Scope, receive: Receive, send: Send) -> None:
        request = HTTPConnection(scope)
        link = self._own_link(unquote(request.cookies.get(_LINK_COOKIE, "")), scope)
        theirs = await self._streamlits_answer(scope, receive)
        response = _redirect(link, theirs)
        response.delete_cookie(_LINK_COOKIE)
        _report(response, _failure(request, theirs))
        await response(scope, receive, send)

    async def _streamlits_answer(self, scope: Scope, receive: Receive) -> Headers:
        sent: list[Message] = []

        async def keep(message: Message) -> None:
            sent.append(message)

        await self._app(scope, receive, keep)
        return Headers(raw=list(sent[0]["headers"]))

    def _own_link(self, link: str, scope: Scope) -> str:
        """The link, if it leads to a page of this dashboard, or else the front page."""
        base = scope["path"].removesuffix("auth/login").removesuffix("oauth2callback")
        front = f"{self._sign_in.origin}{base}"
        is_own = link.startswith(front) and len(quote(link, safe="")) <= _LONGEST_LINK
        return link if is_own and not urlsplit(link).path.endswith("/sign-out") else front


def _redirect(url: str, theirs: Headers) -> Response:
    response = RedirectResponse(url, 302)
    for cookie in theirs.getlist("set-cookie"):
        response.headers.append("set-cookie", cookie)
    return response


def _report(response: Response, failure: Failure | None) -> None:
    """Only a code goes to the page, so that a crafted link cannot put words there."""
    if failure:
        response.set_cookie(FAILURE_COOKIE, failure, _FAILURE_SECONDS, httponly=True)
    else:
        response.delete_cookie(FAILURE_COOKIE)


def _failure(request: HTTPConnection, theirs: Headers) -> Failure | None:
    """Streamlit only logs a failure, so it is read from what its answer does to the cookie."""
    from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME

    if error := request.query_params.get("error"):
        return Failure.DENIED if error == "access_denied" else Failure.PROVIDER
    if "code" not in request.query_params:
        return None  # Providers also return here after signing out.
    cookies = [each for each in theirs.getlist("set-cookie") if each.startswith(USER_COOKIE_NAME)]
    if any("Max-Age=0" not in cookie for cookie in cookies):
        return None
    return Failure.PROVIDER if cookies else Failure.EXPIRED


def _claims(scope: Scope) -> dict[str, Any]:
    # Streamlit has no public way to read its cookie outside a script. Importing here keeps a
    # change in its internals from reaching those who use no sign-in.
    from streamlit.web.server.starlette.starlette_server_config import USER_COOKIE_NAME
    from streamlit.web.server.starlette.starlette_websocket import _get_signed_cookie_with_chunks

    cookie = _get_signed_cookie_with_chunks(HTTPConnection(scope).cookies, USER_COOKIE_NAME)
    return dict(json.loads(cookie)) if cookie else {}


def _keys(claims: dict[str, Any]) -> tuple[str, str]:
    """Name the account and this sign-in. The nonce among the claims makes each sign-in unique."""
    return _digest([claims.get("iss"), claims.get("sub")]), _digest(claims)


def _digest(value: object) -> str:
    return hashlib.sha256(json.dumps(value, sort_keys=True).encode()).hexdigest()
