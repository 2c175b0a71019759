"""Logging in and out."""

from __future__ import annotations

import re

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from ...home.clock import MINUTE
from ..access.logins import COOKIE, GUESS_WINDOW, SESSION_LENGTH, Logins, TooManyGuessesError
from ..endpoints import read_form
from ..rendering import render

_OWN_PAGE = re.compile(r"[a-z]*(\?[!-~]*)?")  # so that no link can lead from the login to another site


async def log_in(request: Request) -> Response:
    logins: Logins | None = request.app.state.logins
    now = request.app.state.wall_clock()
    wanted = request.query_params.get("next", "")
    onward = f"./{wanted}" if _OWN_PAGE.fullmatch(wanted) else "./"
    is_download = onward.startswith("./export")
    if logins is None or (request.method != "POST" and logins.is_logged_in(request.cookies.get(COOKIE, ""), now)):
        return RedirectResponse(onward, 303)
    if request.method != "POST":
        return _page(403 if is_download else 200)  # so that no browser or script saves the form as the file
    password = (await read_form(request)).get("password", "")
    address = request.client.host if request.client else ""
    try:
        token = await run_in_threadpool(logins.log_in, password, address, now)
    except TooManyGuessesError:
        return _page(429, f"Too many wrong passwords. Try again in {GUESS_WINDOW // MINUTE} minutes.")
    if token is None:
        return _page(403, "That is not the password.")
    # A download leaves the page as it is, and the form would seem to have done nothing.
    response = _page(200, download=onward) if is_download else RedirectResponse(onward, 303)
    # With no path, the browser keeps the cookie to whatever prefix the page is under.
    over_https = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, token, SESSION_LENGTH, path=None, secure=over_https, httponly=True, samesite="lax")
    return response


def log_out(request: Request) -> Response:
    if logins := request.app.state.logins:
        logins.log_out(request.cookies.get(COOKIE, ""))
    return RedirectResponse("login", 303)


def _page(status: int, problem: str | None = None, download: str | None = None) -> Response:
    return HTMLResponse(render("login.html", problem=problem, download=download), status)
