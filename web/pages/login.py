"""Logging in and out."""

from __future__ import annotations

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from ...home.clock import MINUTE
from ..access.logins import COOKIE, GUESS_WINDOW, SESSION_LENGTH, Logins, TooManyGuessesError
from ..rendering import render
from ..visit import read_form


async def log_in(request: Request) -> Response:
    logins: Logins | None = request.app.state.logins
    if logins is None:
        return RedirectResponse("./", 303)
    if request.method != "POST":
        return _form(200)
    password = (await read_form(request)).get("password", "")
    address = request.client.host if request.client else ""
    try:
        token = await run_in_threadpool(logins.log_in, password, address, request.app.state.wall_clock())
    except TooManyGuessesError:
        return _form(429, f"Too many wrong passwords. Try again in {GUESS_WINDOW // MINUTE} minutes.")
    if token is None:
        return _form(403, "That is not the password.")
    response = RedirectResponse("./", 303)
    # With no path, the browser keeps the cookie to whatever prefix the page is under.
    over_https = request.headers.get("origin", "").startswith("https:")
    response.set_cookie(COOKIE, token, SESSION_LENGTH, path=None, secure=over_https, httponly=True, samesite="lax")
    return response


def log_out(request: Request) -> Response:
    if logins := request.app.state.logins:
        logins.log_out(request.cookies.get(COOKIE, ""))
    return RedirectResponse("login", 303)


def _form(status: int, problem: str | None = None) -> Response:
    return HTMLResponse(render("login.html", problem=problem), status)
