"""Logging in, by an invitation or the shared password, and out."""

from __future__ import annotations

import re
import secrets

from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response

from ...home.clock import MINUTE
from ...home.errors import InputError
from ...home.people import User
from ...store.logins import Session, digest
from ..access.shared_password import GUESS_WINDOW, TooManyGuessesError
from ..access.users import Users, require
from ..endpoints import read_form
from ..rendering import link, render

_OWN_PAGE = re.compile(r"[a-z]*(\?[!-~]*)?")  # so that no link can lead from the login to another site


def invitation_link(page_address: str, token: str) -> str:
    """The page's address ends in a slash."""
    return page_address + link("join", token=token)


async def log_in(request: Request) -> Response:
    users: Users = request.app.state.users
    wanted = request.query_params.get("next", "")
    onward = f"./{wanted}" if _OWN_PAGE.fullmatch(wanted) else "./"
    is_download = onward.startswith("./export")
    if request.state.user:
        return RedirectResponse(onward, 303)
    if not users.password:
        return HTMLResponse(render("login.html", has_password=False, download=None), 403)
    if request.method != "POST":
        return _page(403 if is_download else 200)  # so that no browser or script saves the form as the file
    password = (await read_form(request)).get("password", "")
    address, now = request.client.host if request.client else "", request.app.state.wall_clock()
    try:
        token = await run_in_threadpool(users.password.log_in, password, address, now, _is_over_https(request))
    except TooManyGuessesError:
        return _page(429, f"Too many wrong passwords. Try again in {GUESS_WINDOW // MINUTE} minutes.")
    if token is None:
        return _page(403, "That is not the password.")
    # A download leaves the page as it is, and the form would seem to have done nothing.
    response = _page(200, download=onward) if is_download else RedirectResponse(onward, 303)
    users.set_cookie(response, token)
    return response


async def join(request: Request) -> Response:
    """Only the button uses an invitation up: chat apps open links to show a preview."""
    users: Users = request.app.state.users
    user: User | None = request.state.user
    token, now = request.query_params.get("token", ""), request.app.state.wall_clock()
    login, form, problem = users.logins.read().invited_by(token, now), await read_form(request), None
    if users.ingress or (user and user.login and not login):
        return RedirectResponse("./", 303)
    # A manager who tries out someone else's link would use it up, and lose their own login.
    other = user if user and login and login.name and user.login not in (None, login.id) else None
    if request.method == "POST" and not other:
        session = Session(began=now, over_https=_is_over_https(request))
        nonce = form.get("nonce") or secrets.token_urlsafe()
        try:
            if session_token := await run_in_threadpool(users.logins.accept, token, nonce, session, form.get("name")):
                response = RedirectResponse("./", 303)
                users.set_cookie(response, session_token)
                return response
        except InputError as error:
            problem = f"{error}."
    context = {"login": login, "other": other, "problem": problem, "name": form.get("name", "")}
    status = 410 if not login else 400 if problem else 200
    return HTMLResponse(render("join.html", nonce=secrets.token_urlsafe(), **context), status)


async def log_out(request: Request) -> Response:
    """An invited person has no password to come back with, so they are asked first."""
    users: Users = request.app.state.users
    user, token = require(request, "view"), users.token(request)
    if user.login and not (await read_form(request)).get("confirmed"):
        devices = [session for login in users.logins.read().managers for session in login.sessions]
        return HTMLResponse(render("logout.html", user=user, is_last_manager=devices == [digest(token)]))
    if token:
        await run_in_threadpool(users.logins.log_out, token)
    return RedirectResponse("login", 303)


def _is_over_https(request: Request) -> bool:
    return request.headers.get("origin", "").startswith("https:")


def _page(status: int, problem: str | None = None, download: str | None = None) -> Response:
    return HTMLResponse(render("login.html", has_password=True, problem=problem, download=download), status)
