"""The page while there is no config: the settings' own forms, one after another, and nothing else."""

from __future__ import annotations

import time

from starlette.applications import Starlette
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ...home.settings import WebSettings
from ...store.logins import Logins
from ..access.ingress import AskUsers
from ..guarded_app import guarded_app
from ..health import health_route
from ..rendering import render
from .installation import Installation
from .routes import SettingsPages

NOT_WATCHING = "Kettleon is not set up, and is watching nobody."


def build_setup_app(draft: Installation, settings: WebSettings, logins: Logins, ask_users: AskUsers) -> Starlette:
    routes = [SettingsPages(draft).route, health_route(lambda: "there is no config; it may never have been set up")]
    app = guarded_app(routes, settings, logins, time.time, ask_users, open_on_loopback=False)
    app.router.routes.append(Route("/{page}", _not_set_up, methods=["GET", "POST"]))
    app.router.routes.append(Route("/", _not_set_up))
    return app


def _not_set_up(request: Request) -> Response:
    """Also for a tab that was left open on a home whose config has since been lost."""
    if request.state.user.may("manage"):
        return RedirectResponse("settings", 303)
    detail = "Someone who manages Kettleon has to finish its set-up."
    return HTMLResponse(render("problem.html", title=NOT_WATCHING, detail=detail, root=""), 503)
