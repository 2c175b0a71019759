"""Answers one request for the settings. Its `page` says which part, and its `key` which entry."""

from __future__ import annotations

import secrets
from collections.abc import Callable, Mapping
from datetime import timedelta
from typing import Any

from starlette.datastructures import ImmutableMultiDict
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response

from ...home.config import Config
from ...home.errors import KettleonError, SettingError
from ...store.status import read_status
from ..endpoints import RequestContext, page
from ..rendering import link, render
from . import alerts, household, sensors
from .context import Entries, GoneError, SettingsView, UnreachableError
from .forms import Form
from .installation import ConfigEdit, Installation

PAGES: dict[str, Entries | Callable[[SettingsView], Form]] = {
    "home": household.home,
    "household": household.household,
    "residents": household.RESIDENTS,
    "rooms": household.ROOMS,
    "connection": household.connection,
    "sensors": sensors.SENSORS,
    "found": sensors.offered,
    "whose": sensors.whose,
    "caregivers": alerts.CAREGIVERS,
    "delivery": alerts.delivery,
    "limits": alerts.limits,
    "missed": alerts.MISSED,
    "visits": alerts.VISITS,
    "check-ins": alerts.check_ins,
}
STEPS = ("connection", "household", "found", "whose", "caregivers", "start")  # of the set-up
NOTICES = {
    "saved": "Saved, and in use.",
    "drafted": "Saved.",
    "same": "Nothing was changed.",
    "removed": "Removed.",
    "gone": "That had been removed or renamed meanwhile, so nothing was changed.",
    "finished": "The set-up is finished, so that page was out of date and nothing was changed.",
}
SURVEY_LASTS = 60  # seconds; live states are asked for too often to survey Home Assistant each time

Sent = ImmutableMultiDict[str, Any]


class SettingsHandler:
    def __init__(self, request: Request, installation: Installation) -> None:
        self._request, self._installation = request, installation
        self._name, self._key = request.query_params.get("page", ""), request.query_params.get("key")
        self._steps = [step for step in STEPS if step != "connection" or not installation.is_app]

    def show(self) -> Response:
        if self._name == "history":
            return self._history()
        if self._name == "checks" and not self._installation.is_draft:
            return self._render("checks", checks=list(self._installation.examine()))
        with self._installation.editing() as edit:
            ctx = self._context(edit)
        if self._name == "states":
            return self._states(ctx)
        if elsewhere := self._redirection(ctx.config):
            return elsewhere
        if self._name == "start":
            return self._start_page(ctx)
        try:
            return self._page(ctx) if self._name else self._render("index", config=ctx.config)
        except GoneError:
            return self._go(self._name, "gone")
        except UnreachableError as error:
            return self._render("unreachable", 503, problem=error, sent=[], key=self._key)

    def act(self, sent: Sent) -> Response:
        with self._installation.editing() as edit:
            ctx = self._context(edit)
            if elsewhere := self._redirection(ctx.config):
                return elsewhere
            if self._name == "start":
                return self._start(ctx)
            if sent.get("do") not in ("test", "urgent test"):
                try:
                    return self._change(ctx, edit, sent)
                except GoneError:
                    return self._go(self._name, "gone")
                except UnreachableError as error:
                    return self._render("unreachable", 503, problem=error, sent=sent.multi_items(), key=self._key)
        return self._test(ctx, sent)

    def _change(self, ctx: SettingsView, edit: ConfigEdit, sent: Sent) -> Response:
        part, form = self._part(), self._form(ctx)
        try:
            if isinstance(part, Entries) and form is None:
                part.move(edit.values, sent.get("move", ""), sent.get("before", ""))
            elif isinstance(part, Entries) and sent.get("do") == "remove":
                part.remove(ctx, edit.values)
                edit.save(None)
                return self._go(self._name, "removed")
            elif form:
                return self._save(ctx, edit, form, sent)
            edit.save(None)
        except GoneError:
            raise
        except KettleonError as error:
            if form is None:
                raise
            form.refuse(error)
            return self._page(ctx, form, 400)
        return self._go(self._name, "saved")

    def _save(self, ctx: SettingsView, edit: ConfigEdit, form: Form, sent: Sent) -> Response:
        changed, is_step = form.changes(sent), self._installation.is_draft and self._key is None
        if form.errors:
            return self._page(ctx, form, 400)
        if not changed and not is_step and self._key != "":
            return RedirectResponse(_with_notice(form.back, "same"), 303)
        edit.save(form.write(edit.values, changed))
        if is_step:
            return self._go(self._steps[self._steps.index(self._name) + 1])
        return RedirectResponse(_with_notice(form.back, "drafted" if self._installation.is_draft else "saved"), 303)

    def _test(self, ctx: SettingsView, sent: Sent) -> Response:
        if self._name == "check-ins":
            results = self._installation.play_test(ctx.config)
        elif (to := sent.get("to") or None) in (None, *ctx.config.notify.caregivers):
            errors = self._installation.send_test(ctx.config, to, urgent=sent["do"] == "urgent test")
            results = {f"{step.caregiver}, by {step.channel}": error for step, error in errors.items()}
        else:
            return self._go(self._name, "gone")
        return self._page(ctx, results=results)

    def _start(self, ctx: SettingsView) -> Response:
        try:
            self._installation.start()
        except KettleonError as error:
            return self._start_page(ctx, error.problem if isinstance(error, SettingError) else str(error))
        return self._go("history")

    def _start_page(self, ctx: SettingsView, problem: str | None = None) -> Response:
        blind_spots = list(self._installation.blind_spots(ctx.config))
        return self._render("start", 400 if problem else 200, config=ctx.config, notes=blind_spots, problem=problem)

    def _history(self) -> Response:
        def progress(ctx: RequestContext) -> Mapping[str, Any]:
            status = read_status(ctx.connection, ctx.now)
            yesterday = ctx.say.date_of(ctx.now) - timedelta(days=1)
            return {"status": status, "yesterday": yesterday if ctx.first_day <= yesterday else None}

        if self._installation.is_draft and not self._installation.is_started:
            return self._go("")
        return self._render("history", more=progress, status=None)

    def _states(self, ctx: SettingsView) -> Response:
        live = self._installation.live_states(ctx.config)
        offers = self._installation.discover(ctx.config, ctx.values, SURVEY_LASTS).sensors
        described = {key: offer.sensor for key, offer in offers.items()} | ctx.config.sensors
        return JSONResponse(
            {
                key: [
                    sensors.state_in_words(sensor, state),
                    bool(state and state.has_just_changed and state.state != "unavailable"),
                ]
                for key, sensor in described.items()
                for state in [live.get(key)]
            }
        )

    def _redirection(self, config: Config) -> Response | None:
        """To the first step that is not done, from a later one; and away from pages that are not for this stage."""
        if not self._installation.is_draft:
            if self._name == "start":
                return self._go("history")
            if self._name == "household":
                return self._go("", "finished")
            return self._go("") if self._name == "connection" and self._installation.is_app else None
        if self._installation.is_started:
            return self._go("history")
        needs = {"connection": config.home_assistant, "household": config.residents, "found": config.sensors}
        furthest = next((step for step in self._steps if step in needs and not needs[step]), "start")
        if self._name in self._steps[: self._steps.index(furthest) + 1]:
            return None
        return self._go("household" if furthest == "start" else furthest)

    def _context(self, edit: ConfigEdit) -> SettingsView:
        faulty, state = frozenset[str](), self._request.app.state
        if not self._installation.is_draft:
            with state.store.reading() as connection:
                faulty = frozenset(sensor.sensor for sensor in read_status(connection, state.wall_clock()).faults)
        return SettingsView(self._installation, edit.config, edit.values, self._name, self._key, faulty)

    def _part(self) -> Entries | Callable[[SettingsView], Form]:
        if self._name not in PAGES:
            raise HTTPException(404)
        return PAGES[self._name]

    def _form(self, ctx: SettingsView) -> Form | None:
        part = self._part()
        if isinstance(part, Entries):
            return None if self._key is None else part.form(ctx)
        return part(ctx)

    def _page(
        self,
        ctx: SettingsView,
        form: Form | None = None,
        status: int = 200,
        results: Mapping[str, str | None] | None = None,
    ) -> Response:
        part, form = self._part(), form or self._form(ctx)
        shared = {"settings": ctx, "config": ctx.config, "results": results}
        if form:
            return self._render("form", status, form=form, **shared)
        assert isinstance(part, Entries)
        rows = {key: part.row(ctx, key) for key in part.of(ctx.config)}
        found = ctx.found if part is sensors.SENSORS else None
        offers = sum(offer.is_likely for offer in found.sensors.values()) if found else 0
        return self._render("entries", status, entries=part, rows=rows, offers=offers, **shared)

    def _render(
        self,
        name: str,
        code: int = 200,
        /,
        more: Callable[[RequestContext], Mapping[str, Any]] = lambda ctx: {},
        **context: Any,
    ) -> Response:
        is_draft, template = self._installation.is_draft, f"settings/{name}.html"
        context |= {
            "installation": self._installation,
            "page": self._name,
            "steps": self._steps if is_draft else [],
            "once": secrets.token_urlsafe(),
            "done": NOTICES.get(self._request.query_params.get("said", "")),
        }
        if is_draft:
            return HTMLResponse(render(template, **context), code)
        response = page(template, lambda ctx: {**context, **more(ctx)}, "manage")(self._request)
        response.status_code = code
        return response

    def _go(self, name: str, notice: str | None = None) -> Response:
        notice = "drafted" if notice == "saved" and self._installation.is_draft else notice
        return RedirectResponse(link("settings", page=name or None, said=notice), 303)


def _with_notice(address: str, notice: str) -> str:
    return f"{address}{'&' if '?' in address else '?'}said={notice}"
