"""Now: whether all is well, what each resident is doing, and what waits for an answer."""

from __future__ import annotations

from typing import Any, Literal, NamedTuple

from pydantic import BaseModel, Field
from sqlalchemy import select

from ...home.activities import Category, CorrectionKind
from ...home.alerts import MODES
from ...home.clock import DAY, HOUR, TICK
from ...store.answers import mode_ends, set_mode
from ...store.gaps import read_gaps
from ...store.questions import REMEMBERED_FOR, open_questions
from ...store.status import MODE_EFFECTS, read_status
from ...store.timeline import Account, read_activities, read_whole_activities, unnamed_novelties
from ...store.trends import alerts_between
from ...store.views import residents, sensors
from ..charts.window import Window
from ..visit import Visit
from .alerts import cards, standing_cards

LOOK_BACK = 12 * HOUR
LONGEST_MODE = 28 * DAY


class Presence(NamedTuple):
    resident: str
    activity: str
    category: str
    since: float | None
    confidence: float
    room: str | None
    correction_kind: CorrectionKind | None
    spans: list[Account]  # the last hours


class Mode(BaseModel):
    mode: Literal["away", "visitors"]
    hours: int = Field(ge=0, le=LONGEST_MODE // HOUR)  # 0 ends it


def read(visit: Visit) -> dict[str, Any]:
    connection, window = visit.connection, Window(visit.clock - LOOK_BACK, visit.clock)
    watched = connection.execute(select(sensors).where(sensors.c.kind.is_not(None))).all()
    novel = unnamed_novelties(connection, visit.clock - REMEMBERED_FOR, visit.clock)
    raised = alerts_between(connection, visit.clock - DAY, visit.clock + 1)
    last_known = read_status(connection, visit.now).last_known or visit.clock
    return {
        # Whoever was woken by one opens the page to learn what became of it.
        "just_ended": cards(
            visit, [alert for alert in raised if alert.severity == "urgent" and alert.resolved_at][-1:]
        ),
        "standing": standing_cards(visit),
        "last_known": last_known,
        "window": window,
        "gaps": read_gaps(connection, *window),
        "people": [_presence(visit, resident, window, last_known) for resident in visit.home.residents],
        "questions": open_questions(connection, visit.clock),
        "novel": novel[-1:],
        "watched": len(watched),
        "working": sum(row.state == "working" for row in watched),
        "last_report": max(((row.last_seen, row.sensor) for row in watched if row.last_seen), default=None),
        "modes": {mode: mode_ends(connection, mode, visit.now) for mode in MODES},
        "mode_effects": MODE_EFFECTS,
    }


def switch_mode(visit: Visit) -> str:
    form = visit.parse(Mode)
    set_mode(visit.connection, form.mode, visit.now, visit.now + form.hours * HOUR)
    return "./"


def _presence(visit: Visit, resident: str, window: Window, last_known: float) -> Presence:
    """The live belief, which is the freshest, unless the family has just corrected it."""
    spans = read_whole_activities(visit.connection, resident, *window, visit.clock)
    if spans and (last := spans[-1]).correction and last.end >= window.end:
        return Presence(resident, last.activity, last.category, last.start, 1, last.room, last.correction_kind, spans)
    if last_known < visit.clock:  # the live belief has gone on without evidence
        seen = read_activities(visit.connection, resident, last_known - TICK, last_known - 1)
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
    live = visit.connection.execute(select(residents).where(residents.c.resident == resident)).one()
    activity = live.activity or Category.UNKNOWN
    categories = {span.activity: span.category for span in spans} | {category: category for category in Category}
    category = categories.get(activity, Category.OTHER)
    return Presence(resident, activity, category, live.since, live.confidence or 0, live.room, None, spans)
