"""What every app of ours has: the guard, the logins, the styles, and what it says when something goes wrong.

It needs no home, so the set-up and the overview are built on it too.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import BaseRoute, Mount, Route
from starlette.staticfiles import StaticFiles

from ..home.errors import InputError, KettleonError, log_failure
from ..home.settings import WebSettings
from ..store.logins import Logins
from .access.guard import Guard, check_settings, is_local
from .access.ingress import AskUsers
from .access.users import ForbiddenError, Users
from .pages import login
from .rendering import STATIC, render

LARGEST_BODY = 16 * 1024

_ROUTES = (
    Route("/login", login.log_in, methods=["GET", "POST"]),
    Route("/join", login.join, methods=["GET", "POST"]),
    Route("/logout", login.log_out, methods=["POST"]),
    Mount("/static", StaticFiles(directory=STATIC)),
)


def guarded_app(
    routes: Iterable[BaseRoute],
    settings: WebSettings,
    logins: Logins,
    wall_clock: Callable[[], float],
    ask_users: AskUsers | None = None,
    open_on_loopback: bool = True,
    largest_body: int = LARGEST_BODY,
) -> Starlette:
    """Under ingress, nobody is an administrator unless `ask_users` says so."""
    check_settings(settings)
    users = Users(settings, logins, wall_clock, ask_users, open_on_loopback and is_local(settings))
    app = Starlette(
        routes=[*routes, *_ROUTES],
        middleware=[Middleware(Guard, settings, users, _problem)],
        exception_handlers={KettleonError: _problem, HTTPException: _problem, Exception: _problem},
        max_body_size=largest_body,
    )
    app.router.redirect_slashes = False  # its redirects are absolute, and would lose a proxy's prefix
    app.state.users, app.state.wall_clock = users, wall_clock
    return app


def _problem(request: Request, error: Exception) -> Response:
    match error:
        case ForbiddenError():
            status, title, detail = 403, "You may not do that", f"{error}."
        case InputError():
            status, title, detail = 400, "That did not work", f"{error}."
        case KettleonError():
            status, title, detail = 503, "Kettleon cannot show the home", f"{error}."
        case HTTPException():
            status, title, detail = error.status_code, error.detail, ""
        case _:
            log_failure("the page", error)
            status, title, detail = 500, "Kettleon cannot show the home", "Something went wrong. Its log says what."
    root = "../" * (request.scope["path"].count("/") - 1)
    return HTMLResponse(render("problem.html", title=title, detail=detail, root=root), status)
