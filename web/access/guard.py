"""The checks that every request passes before any page sees it, and the headers that every reply carries."""

from __future__ import annotations

import socket
from collections.abc import Callable
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.concurrency import run_in_threadpool
from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...home.errors import KettleonError
from ...home.settings import WebSettings
from ..rendering import link
from .passwords import PasswordHash
from .users import ForbiddenError, Users

LONGEST_QUERY = 8 * 1024

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'self'; frame-ancestors "
)
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_WAYS_IN = ("/login", "/join")


def check_settings(settings: WebSettings) -> None:
    if settings.password_file and not settings.ingress_from:
        PasswordHash.read(settings.password_file)


def is_local(settings: WebSettings) -> bool:
    """Whether the page is meant for this computer alone."""
    return is_loopback(settings.host) and not settings.allowed_hosts and not settings.ingress_from


class Guard:
    """Sets `request.state.user`, which is None only on the few addresses that need no login."""

    def __init__(
        self, app: ASGIApp, settings: WebSettings, users: Users, on_error: Callable[[Request, Exception], Response]
    ) -> None:
        self._app, self._users, self._on_error, self._supervisor = app, users, on_error, settings.ingress_from
        machine = socket.gethostname().partition(".")[0]
        own_names = () if is_loopback(settings.host) else (settings.host, machine, f"{machine}.local")
        self._names = {name.lower() for name in ("localhost", *own_names, *settings.allowed_hosts)}
        # Home Assistant shows an app in a frame, under its own origin.
        self._headers = {**_HEADERS, "Content-Security-Policy": _POLICY + ("'self'" if self._supervisor else "'none'")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        request, renewal = Request(scope), Response()
        request.state.user = None

        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                headers["Cache-Control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
                if cookie := renewal.headers.get("set-cookie"):
                    headers.append("Set-Cookie", cookie)
            await send(message)

        refusal = self._refusal(request)
        if not refusal and scope["path"] != "/health" and not scope["path"].startswith("/static/"):
            try:
                refusal = await run_in_threadpool(self._admit, request, renewal)
            except KettleonError as error:
                refusal = self._on_error(request, error)
        await (refusal or self._app)(scope, receive, send_with_headers)

    def _admit(self, request: Request, renewal: Response) -> Response | None:
        path, user = request.scope["path"], self._users.identify(request)
        request.state.user, depth = user, path.count("/") - 1
        if user and user.login and request.method == "GET" and not depth:
            self._users.set_cookie(renewal, self._users.token(request))
        if not user and self._supervisor:
            raise ForbiddenError("an administrator of Home Assistant can let you in, under People on this page")
        if not user and path not in _WAYS_IN:
            return RedirectResponse("../" * depth + link("login", next=_wanted(request)), 303)
        return None

    def _refusal(self, request: Request) -> Response | None:
        if len(request.scope["query_string"]) > LONGEST_QUERY:
            return PlainTextResponse("That address is too long.", 414)
        if request.scope["path"] == "/health" and request.method in ("GET", "HEAD"):
            return None  # a watchdog may ask from anywhere, by any name
        host = request.headers.get("host", "")
        if self._supervisor:
            if request.client is None or _address(request.client.host) != self._supervisor:
                return PlainTextResponse("Open this page from Home Assistant's sidebar.", 403)
            host = request.headers.get("x-forwarded-host", host)
        elif not self._is_own(host):
            return PlainTextResponse(
                "Kettleon does not answer to this name. Whoever installed it can allow the name (web.allowed_hosts).",
                400,
            )
        if request.method not in ("GET", "HEAD") and not _comes_from(request, host):
            return PlainTextResponse("This form was not sent from Kettleon's own page.", 403)
        return None

    def _is_own(self, host: str) -> bool:
        """A stranger's site can point its own name at this computer (DNS rebinding), but never a bare address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
        except ValueError:
            return False
        return name in self._names or _address(name) is not None


def _wanted(request: Request) -> str | None:
    """Where to go on to after logging in. A form is not sent again, so for one it is the page that held it."""
    if request.method in ("GET", "HEAD"):
        path, query = request.scope["path"], request.scope["query_string"].decode("latin-1")
    else:
        path, _, query = request.headers.get("referer", "").partition("?")
    return path.rpartition("/")[2] + (f"?{query}" if query else "") or None


def _comes_from(request: Request, host: str) -> bool:
    """Browsers send Sec-Fetch-Site only to HTTPS and loopback, and Origin with every POST. No page can forge either."""
    if site := request.headers.get("sec-fetch-site"):
        return site == "same-origin"
    return request.headers.get("origin") in (f"http://{host}", f"https://{host}")


def _address(name: str) -> IPv4Address | IPv6Address | None:
    try:
        return ip_address(name)
    except ValueError:
        return None


def is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
