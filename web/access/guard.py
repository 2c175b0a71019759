"""The checks that every request passes before any page sees it, and the headers that every reply carries."""

from __future__ import annotations

import socket
from ipaddress import IPv4Address, IPv6Address, ip_address
from urllib.parse import urlsplit

from starlette.datastructures import MutableHeaders
from starlette.requests import Request
from starlette.responses import PlainTextResponse, RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

from ...home.errors import ConfigError
from ...home.settings import WebSettings
from ..rendering import link
from .logins import COOKIE, Logins
from .passwords import PasswordHash

LONGEST_QUERY = 8 * 1024

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self' 'unsafe-inline'; img-src 'self'; connect-src 'self';"
    " form-action 'self'; base-uri 'self'; frame-ancestors "
)
_HEADERS = {"X-Content-Type-Options": "nosniff", "Referrer-Policy": "same-origin"}
_PROXY_HEADERS = ("forwarded", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


def check_settings(settings: WebSettings) -> None:
    """Refuses to show the home beyond this computer with nothing in front of it."""
    if settings.ingress_from:
        return
    if settings.password_file:
        PasswordHash.read(settings.password_file)
    elif settings.allowed_hosts or not _is_loopback(settings.host):
        raise ConfigError(
            "the page needs a password before other computers may reach it; run `kettleon password FILE`, and name"
            " that file in `web.password_file` or with --password-file"
        )


class Guard:
    def __init__(self, app: ASGIApp, settings: WebSettings, logins: Logins | None) -> None:
        self._app, self._logins, self._supervisor = app, logins, settings.ingress_from
        machine = socket.gethostname().partition(".")[0]
        own_names = () if _is_loopback(settings.host) else (settings.host, machine, f"{machine}.local")
        self._names = {name.lower() for name in ("localhost", *own_names, *settings.allowed_hosts)}
        # Home Assistant shows an app in a frame, under its own origin.
        self._headers = {**_HEADERS, "Content-Security-Policy": _POLICY + ("'self'" if self._supervisor else "'none'")}

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                headers = MutableHeaders(scope=message)
                headers.update(self._headers)
                headers["Cache-Control"] = "no-cache" if scope["path"].startswith("/static/") else "no-store"
            await send(message)

        await (self._refusal(Request(scope)) or self._app)(scope, receive, send_with_headers)

    def _refusal(self, request: Request) -> Response | None:
        if len(request.scope["query_string"]) > LONGEST_QUERY:
            return PlainTextResponse("That address is too long.", 414)
        host = request.headers.get("host", "")
        if self._supervisor:
            if request.client is None or _address(request.client.host) != self._supervisor:
                return PlainTextResponse("Open this page from Home Assistant's sidebar.", 403)
            host = request.headers.get("x-forwarded-host", host)
        elif not self._is_own(host):
            return PlainTextResponse("Kettleon does not answer to this name. Add it to `web.allowed_hosts`.", 400)
        elif not self._logins and any(name in request.headers for name in _PROXY_HEADERS):
            return PlainTextResponse("Behind a proxy, the page needs a password. Run `kettleon password`.", 403)
        if request.method not in ("GET", "HEAD") and not _comes_from(request, host):
            return PlainTextResponse("This form was not sent from Kettleon's own page.", 403)
        path = request.scope["path"]
        is_public = path == "/login" or path.startswith("/static/")
        session, now = request.cookies.get(COOKIE, ""), request.app.state.wall_clock()
        if self._logins and not is_public and not self._logins.is_logged_in(session, now):
            return RedirectResponse("../" * (path.count("/") - 1) + link("login", next=_wanted(request)), 303)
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


def _is_loopback(name: str) -> bool:
    address = _address(name)
    return address.is_loopback if address else name.lower() == "localhost"
