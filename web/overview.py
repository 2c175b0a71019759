"""The overview: the homes that a login may see, in order of need, as a page and as JSON."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple, Protocol

from pydantic import BaseModel
from pydantic_core import to_json
from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.requests import Request
from starlette.responses import HTMLResponse, RedirectResponse, Response
from starlette.routing import Route

from ..home.errors import InputError
from ..home.messages import StoredAlert
from ..home.overview import OF_THE_BROKER, HomeReport, OverviewConfig, offline_topic
from ..home.people import LONGEST_NOTE, User, one_line
from ..home.shared_status import RemoteAnswer, SharedAlert
from ..store.answers import answer_alert
from ..store.database import Store
from ..store.logins import Logins
from ..store.moments import to_text
from ..store.outbox import recent_alerts
from ..store.status import read_status
from .access.users import require
from .endpoints import Notice, parse, read_form
from .guarded_app import guarded_app
from .headline import LOOKS
from .pages import people
from .pages.alerts import AlertId
from .rendering import link, render
from .wording import Formatter

# In order of need.
NEEDS = ("urgent", "silent", "urgent_answered", "impaired", "notice", "attention", "changed", "reduced", "fine")

Outcome = Literal["given", "noted", "outdated"]  # of an answer


class Homes(Protocol):
    config: OverviewConfig

    def now(self) -> float: ...

    def reports(self) -> list[HomeReport]: ...

    def answer(self, home_id: str, answer: RemoteAnswer) -> None: ...


class AcknowledgeForm(BaseModel):
    home: str | None = None  # none for an alert of the overview's own
    alert: AlertId
    raised_at: int  # numbers start again in a new database
    note: str | None = None


class HomeCard(NamedTuple):
    report: HomeReport
    need: str
    offline_alert: SharedAlert | None

    @property
    def look(self) -> tuple[str, str]:
        """A tone and a word."""
        status = self.report.status
        if self.report.silence or status is None:
            return "blind", "Not reporting"
        if self.need == "changed" and status.verdict == "fine":
            return "info", "No open alert"
        return LOOKS.get(status.verdict, LOOKS["failing"])


def build_overview(homes: Homes, store: Store) -> Starlette:
    routes = [Route("/", _page), Route("/homes.json", _json), Route("/answer", _answer, methods=["POST"])]
    logins = Logins.beside(store.path)
    app = guarded_app([*routes, *people.ROUTES], homes.config.web, logins, homes.now, open_on_loopback=False)
    app.state.overview, app.state.own_store = homes, store
    app.state.homes = lambda: {report.id: f"{report.name} ({report.id})" for report in homes.reports()}
    return app


def _page(request: Request) -> Response:
    homes: Homes = request.app.state.overview
    say = Formatter(homes.config.as_config, homes.now())
    context = {"notice": parse(Notice, request.query_params), "user": request.state.user, **_read(request)}
    return HTMLResponse(render("overview.html", say=say, name=homes.config.name, **context))


def _json(request: Request) -> Response:
    found = _read(request)
    found["homes"] = [
        {
            **card.report._asdict(),
            "heard_at": card.report.heard_at and to_text(card.report.heard_at),
            "need": card.need,
            "offline_alert": card.offline_alert,
        }
        for card in found["homes"]
    ]
    return Response(to_json(found), media_type="application/json")


def _read(request: Request) -> dict[str, Any]:
    user, homes = require(request, "view"), request.app.state.overview
    now = homes.now()
    with request.app.state.own_store.reading() as connection:
        own = {each.alert.topic: each for each in recent_alerts(connection, now) if each.resolved_at is None}
        problems = read_status(connection, now).problems
    if not user.may("manage"):  # one about the config may name other homes
        problems = ["Part of the overview is not working; tell whoever manages it."] * bool(problems)
    cards = [
        HomeCard(report, _need(report), _shown(own.get(offline_topic(report.id))))
        for report in homes.reports()
        if user.sees(report.id)
    ]
    cards.sort(key=lambda card: (NEEDS.index(card.need), card.report.name.casefold(), card.report.id))
    return {"homes": cards, "problems": problems, "broker_alert": _shown(own.get(OF_THE_BROKER))}


def _shown(stored: StoredAlert | None) -> SharedAlert | None:
    return SharedAlert.of(stored) if stored else None


def _need(report: HomeReport) -> str:
    """An urgent alert keeps its place though its home falls silent."""
    status = report.status
    if status is None:
        return "silent"
    unanswered = {alert.severity for alert in status.alerts if alert.acknowledged_at is None}
    holds = {
        "urgent": "urgent" in unanswered,
        "silent": report.silence,
        "urgent_answered": status.verdict == "urgent",
        "impaired": status.verdict not in ("attention", "reduced", "fine"),
        "notice": unanswered,
        "attention": status.verdict == "attention",
        "changed": status.ended_alerts or any(measure.stands_out for measure in report.measures),
        "reduced": status.verdict == "reduced",
    }
    return next((need for need in NEEDS if holds.get(need)), "fine")


async def _answer(request: Request) -> Response:
    user, form = require(request, "answer"), parse(AcknowledgeForm, await read_form(request))
    state = request.app.state
    if form.home is None:
        done = await run_in_threadpool(_answer_own, state.own_store, user, form, state.overview.now())
    else:
        done = await run_in_threadpool(_pass_on, state.overview, user, form)
    onward = f"./#home-{form.home}" if form.home else "./"  # the card itself shows the answer
    return RedirectResponse(onward if done == "given" else link("./", done=done), 303)


def _pass_on(homes: Homes, user: User, form: AcknowledgeForm) -> Outcome:
    report = next((each for each in homes.reports() if each.id == form.home and user.sees(each.id)), None)
    if report is None:
        raise InputError("that is not one of your homes")
    alerts = report.status.alerts if report.status else ()
    alert = next((each for each in alerts if _outcome(each, form) != "outdated"), None)
    if alert is None:
        return "outdated"
    if alert.ticket is None:
        raise InputError("this home takes no answers from here")
    answer = RemoteAnswer(alert=alert.id, ticket=alert.ticket, answer="acknowledge", by=user.name or "", note=form.note)
    homes.answer(report.id, answer)
    return _outcome(alert, form)


def _answer_own(store: Store, user: User, form: AcknowledgeForm, now: float) -> Outcome:
    """The alert of a lost broker is about every home, so only a login that has them all may silence it."""
    with store.writing() as connection:
        for stored in recent_alerts(connection, now):
            outcome = _outcome(SharedAlert.of(stored), form)
            if outcome != "outdated" and user.sees(stored.alert.topic.partition(":")[2]):
                answer_alert(connection, stored.id, "acknowledge", now, author=user.name, note=form.note)
                return outcome
    return "outdated"


def _outcome(alert: SharedAlert, form: AcknowledgeForm) -> Outcome:
    """One that someone has taken on meanwhile stays theirs, and takes only a note."""
    if alert.resolved_at is not None or (alert.id, int(alert.raised_at)) != (form.alert, form.raised_at):
        return "outdated"
    if alert.acknowledged_at is None:
        return "given"
    return "noted" if one_line(form.note, "the note", LONGEST_NOTE) not in (None, alert.note) else "outdated"
