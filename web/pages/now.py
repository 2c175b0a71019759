"""Now: whether all is well, what each resident is doing, and what waits for an answer."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, Literal, NamedTuple
from urllib.parse import quote

from pydantic import BaseModel, Field, NaiveDatetime
from sqlalchemy import select

from ...home.activities import Category, CorrectionKind
from ...home.alerts import HAZARD_KINDS, MODES
from ...home.clock import DAY, HOUR, TICK
from ...home.errors import InputError
from ...store.absences import ABSENCE_EFFECT, begin_absence, current_absences, end_absence
from ...store.answers import LONGEST_DAYS, checked_end, mode_ends, set_mode
from ...store.corrections import REMEMBERED_FOR, open_questions
from ...store.gaps import read_gaps
from ...store.privacy import current_pause, pause, resume
from ...store.service import read_recipients
from ...store.status import MODE_EFFECTS, read_status
from ...store.timeline import ActivityRow, read_whole_activities, unnamed_novelties
from ...store.trends import alerts_between
from ...store.views import residents, sensors
from ..charts.geometry import Window
from ..endpoints import RequestContext
from ..rendering import link
from .alerts import cards, standing_cards

LOOK_BACK = 12 * HOUR


class Presence(NamedTuple):
    resident: str
    activity: str
    category: str
    since: float | None
    confidence: float
    room: str | None
    correction_kind: CorrectionKind | None
    spans: list[ActivityRow]  # the last hours


class Length(BaseModel):
    """A button's hours, or else a typed end."""

    hours: int | None = Field(default=None, ge=0, le=LONGEST_DAYS * DAY // HOUR)  # 0 ends it
    until: NaiveDatetime | None = None
    menu: str | None = None  # in which it was typed

    def end(self, ctx: RequestContext) -> float:
        if self.hours is not None:
            return ctx.now + self.hours * HOUR
        if self.until is None:
            raise InputError("give the day and the time at which it ends")
        return checked_end(self.until.replace(tzinfo=ctx.home.zone).timestamp(), ctx.now)

    def problem(self, ctx: RequestContext) -> str | None:
        try:
            self.end(ctx)
        except InputError as error:
            return str(error)
        return None


class Mode(Length):
    mode: Literal["away", "visitors"]


class ResidentAway(Length):
    resident: str


def read(ctx: RequestContext) -> dict[str, Any]:
    connection, window = ctx.connection, Window(ctx.clock - LOOK_BACK, ctx.clock)
    watched = connection.execute(select(sensors).where(sensors.c.kind.is_not(None))).all()
    of_people = [row for row in watched if row.kind not in HAZARD_KINDS]
    novel = unnamed_novelties(connection, ctx.clock - REMEMBERED_FOR, ctx.clock)
    raised = alerts_between(connection, ctx.clock - DAY, max(ctx.clock, ctx.now) + 1)
    last_known = read_status(connection, ctx.now).last_known or ctx.clock
    return {
        # Whoever was woken by one opens the page to learn what became of it.
        "just_ended": cards(ctx, [alert for alert in raised if alert.severity == "urgent" and alert.resolved_at][-1:]),
        "standing": standing_cards(ctx),
        "last_known": last_known,
        "window": window,
        "gaps": read_gaps(connection, *window),
        "people": [_presence(ctx, resident, window, last_known) for resident in ctx.home.residents],
        "questions": open_questions(connection, ctx.clock),
        "novel": novel[-1:],
        "watched": len(watched),
        "working": sum(row.state == "working" for row in watched),
        "last_report": max(((row.last_seen, row.sensor) for row in of_people if row.last_seen), default=None),
        "modes": {mode: mode_ends(connection, mode, ctx.now) for mode in MODES},
        "mode_effects": MODE_EFFECTS,
        "absences": {absence.resident: absence for absence in current_absences(connection, ctx.now)},
        "absence_effect": ABSENCE_EFFECT,
        "recipients": read_recipients(connection),
        "pause": current_pause(connection, ctx.now),
        "typed": ctx.parse(Length),
    }


def switch_mode(ctx: RequestContext) -> str:
    form = ctx.parse(Mode)
    return _until(ctx, form, lambda end: set_mode(ctx.connection, form.mode, ctx.now, end))


def mark_resident_away(ctx: RequestContext) -> str:
    form = ctx.parse(ResidentAway)
    if form.hours == 0:
        end_absence(ctx.connection, form.resident, ctx.now)
    elif form.hours is None and form.menu is None:  # until they are back
        begin_absence(ctx.connection, form.resident, ctx.now, None)
    else:
        return _until(ctx, form, lambda end: begin_absence(ctx.connection, form.resident, ctx.now, end))
    return "./"


def switch_pause(ctx: RequestContext) -> str:
    """From the page a pause always has an end, so that it cannot be forgotten."""
    form = ctx.parse(Length)
    if form.hours == 0:
        resume(ctx.connection, ctx.now)
        return "./"
    return _until(ctx, form, lambda end: pause(ctx.connection, ctx.now, end))


def _until(ctx: RequestContext, form: Length, begin: Callable[[float], object]) -> str:
    """An end that cannot be used leads back to its field."""
    if form.menu and form.problem(ctx):
        return f"{link('./', menu=form.menu, until=form.until)}#{quote(form.menu)}"
    begin(form.end(ctx))
    return "./"


def _presence(ctx: RequestContext, resident: str, window: Window, last_known: float) -> Presence:
    """The live belief, which is the freshest, unless the family has just corrected it."""
    spans = read_whole_activities(ctx.connection, resident, *window, ctx.clock)
    for absence in current_absences(ctx.connection, ctx.now):
        if absence.resident == resident:
            return Presence(resident, Category.AWAY, Category.AWAY, absence.start, 1, None, None, spans)
    if spans and (last := spans[-1]).correction and last.end >= window.end:
        return Presence(resident, last.activity, last.category, last.start, 1, last.room, last.correction_kind, spans)
    live = ctx.connection.execute(select(residents).where(residents.c.resident == resident)).one()
    is_withheld = live.since is None  # an open alert contradicts it
    if last_known < ctx.clock and not is_withheld:  # the live belief has gone on without evidence
        seen = read_whole_activities(ctx.connection, resident, last_known - TICK, last_known - 1, last_known)
        for span in seen[:1]:
            return Presence(
                resident,
                span.activity,
                span.category,
                span.start,
                span.confidence,
                span.room,
                span.correction_kind,
                spans,
            )
    activity = live.activity or Category.UNKNOWN
    categories = {span.activity: span.category for span in spans} | {category: category for category in Category}
    category = categories.get(activity, Category.OTHER)
    return Presence(resident, activity, category, live.since, live.confidence or 0, live.room, None, spans)
