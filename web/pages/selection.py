"""The selected span of a day: what spoke for it and when, and what its forms start from."""

from __future__ import annotations

from datetime import datetime
from typing import NamedTuple

from pydantic import BaseModel, Field, NaiveDatetime

from ...home.activities import DOOR_REACH, EVIDENCE_LEAD, Category
from ...home.clock import DAY, HOUR, is_repeated, local, moments_showing
from ...store.corrections import LONGEST_CORRECTION_DAYS, Mistake, known_activities
from ...store.events import read_events
from ...store.gaps import read_gaps
from ...store.labels import once_only_names
from ...store.timeline import ActivityRow, read_activities, read_concurrent
from ..charts.geometry import Window
from ..charts.lanes import sensor_uses
from ..endpoints import RequestContext

_AROUND = 12 * HOUR  # read this much on either side, to know when a use began and ended


class EditForm(BaseModel):
    """The form for another name or other times. After a slip it comes back in the address, to be shown again."""

    activity: str | None = None
    typed_start: NaiveDatetime | None = None
    typed_end: NaiveDatetime | None = None
    start_fold: int | None = Field(None, ge=0, le=1)  # of a time that the clocks showed twice: 0 for the first
    end_fold: int | None = Field(None, ge=0, le=1)
    learn: bool = False


class Bound(NamedTuple):
    """One end of the span, as its field shows it."""

    text: str
    fold: int | None
    may_repeat: bool  # the clocks went back near it, so the form asks which time is meant


class Selection(NamedTuple):
    start: float
    end: float
    span: ActivityRow  # the longest in that time
    evidence: dict[str, list[Window]]  # sensors, strongest first, and when each was in use
    beside: list[str]
    unseen: bool
    choices: list[str]
    is_once_only: bool
    typed: EditForm
    bounds: tuple[Bound, Bound]
    slip: Mistake | None


def select(ctx: RequestContext, resident: str, start: float, end: float) -> Selection | None:
    connection, zone = ctx.connection, ctx.home.zone
    time = Window(start, min(end, start + LONGEST_CORRECTION_DAYS * DAY, ctx.clock))
    spans = read_activities(connection, resident, *time) if time.start < time.end else []
    if not spans:
        return None
    span, typed = max(spans, key=lambda span: span.end - span.start), ctx.parse(EditForm)

    def bound(moment: float, wall: datetime | None, fold: int | None) -> Bound:
        if wall is None:
            wall = local(moment, zone)
            fold = wall.fold if is_repeated(moment, zone) else None
        changes = Window(moment - DAY, moment + DAY).clock_changes(zone)
        may_repeat = any(is_repeated(at, zone) for at in changes) or len(moments_showing(wall, zone)) > 1
        return Bound(f"{wall:%Y-%m-%dT%H:%M}", fold, may_repeat)

    return Selection(
        *time,
        span=span,
        evidence=_evidence(ctx, span),
        beside=read_concurrent(connection, resident, *time),
        unseen=bool(read_gaps(connection, *time)),
        choices=known_activities(connection),
        is_once_only=span.activity in once_only_names(connection),
        typed=typed,
        bounds=(
            bound(time.start, typed.typed_start, typed.start_fold),
            bound(time.end, typed.typed_end, typed.end_fold),
        ),
        slip=Mistake.__members__.get(ctx.values.get("slip", "")),
    )


def _evidence(ctx: RequestContext, span: ActivityRow) -> dict[str, list[Window]]:
    """Without those that spoke only for another part of the span, since corrected or not selected."""
    if not (cited := [key for key in span.evidence if key in ctx.home.sensors]):
        return {}
    lead, lag = (DOOR_REACH, DOOR_REACH) if span.category == Category.AWAY else (EVIDENCE_LEAD, 0)
    counted, until = Window(span.start - lead, span.end + lag), min(span.end + _AROUND, ctx.clock)
    events = read_events(ctx.connection, span.start - _AROUND, until)
    uses = {key: sensor_uses(key, ctx.home.sensors[key], events, counted, until) for key in cited}
    return {key: own for key, own in uses.items() if own}
