"""The page's addresses, and what it says when something goes wrong."""

from __future__ import annotations

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware import Middleware
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Mount, Route
from starlette.staticfiles import StaticFiles

from ..home.errors import InputError, KettleonError, log_failure
from ..home.settings import WebSettings
from ..store.database import Store
from .access.guard import Guard, check_settings
from .access.logins import Logins
from .endpoints import action, page
from .pages import alerts, corrections, day, downloads, login, now, routines, sensors, trends
from .rendering import STATIC, render

LARGEST_BODY = 16 * 1024

_ROUTES = (
    Route("/", page("now.html", now.read)),
    Route("/day", page("day.html", day.read)),
    Route("/trends", page("trends.html", trends.read)),
    Route("/routines", page("routines.html", routines.read)),
    Route("/alerts", page("alerts.html", alerts.read)),
    Route("/sensors", page("sensors.html", sensors.read)),
    Route("/report", downloads.report),
    Route("/export", downloads.export),
    Route("/answer", action(alerts.answer), methods=["POST"]),
    Route("/check-in", action(alerts.request_check_in_test), methods=["POST"]),
    Route("/mode", action(now.switch_mode), methods=["POST"]),
    Route("/resident-away", action(now.mark_resident_away), methods=["POST"]),
    Route("/correct", action(corrections.save), methods=["POST"]),
    Route("/undo", action(corrections.undo), methods=["POST"]),
    Route("/skip", action(corrections.skip_question), methods=["POST"]),
    Route("/name", action(routines.name), methods=["POST"]),
    Route("/unname", action(routines.unname), methods=["POST"]),
    Route("/login", login.log_in, methods=["GET", "POST"]),
    Route("/logout", login.log_out, methods=["POST"]),
    Mount("/static", StaticFiles(directory=STATIC)),
)


def build_app(store: Store, settings: WebSettings, wall_clock: Callable[[], float]) -> Starlette:
    check_settings(settings)
    logins = Logins(settings.password_file) if settings.password_file and not settings.ingress_from else None
    app = Starlette(
        routes=_ROUTES,
        middleware=[Middleware(Guard, settings, logins)],
        exception_handlers={KettleonError: _problem, HTTPException: _problem, Exception: _problem},
        max_body_size=LARGEST_BODY,
    )
    app.router.redirect_slashes = False  # its redirects are absolute, and would lose a proxy's prefix
    app.state.store, app.state.logins, app.state.wall_clock = store, logins, wall_clock
    return app


def _problem(request: Request, error: Exception) -> Response:
    match error:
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
