"""The addresses of a home's page."""

from __future__ import annotations

from collections.abc import Callable

from starlette.applications import Starlette
from starlette.routing import Route

from ..home.people import Contact
from ..home.settings import WebSettings
from ..store.database import Store
from ..store.logins import Logins
from .access.ingress import AskUsers
from .endpoints import action, page
from .guarded_app import guarded_app
from .health import health_route, why_unwatched
from .pages import alerts, corrections, day, downloads, now, people, routines, sensors, trends
from .settings.installation import Installation
from .settings.routes import SettingsPages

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
    Route("/pause", action(now.switch_pause, "manage"), methods=["POST"]),
    Route("/correct", action(corrections.save), methods=["POST"]),
    Route("/undo", action(corrections.undo), methods=["POST"]),
    Route("/skip", action(corrections.skip_question), methods=["POST"]),
    Route("/name", action(routines.name), methods=["POST"]),
    Route("/unname", action(routines.unname), methods=["POST"]),
    *people.ROUTES,
)


def build_app(
    store: Store,
    settings: WebSettings,
    wall_clock: Callable[[], float],
    ask_users: AskUsers | None = None,
    contact: Callable[[], Contact] = Contact,
    installation: Installation | None = None,
) -> Starlette:
    routes = [*_ROUTES, health_route(lambda: why_unwatched(store, wall_clock()))]
    routes += [SettingsPages(installation).route] if installation else []
    app = guarded_app(routes, settings, Logins.beside(store.path), wall_clock, ask_users)
    app.state.store, app.state.contact, app.state.has_settings = store, contact, installation is not None
    return app
