"""Day: each resident's timeline over the sensors' reports, and why a selected span was recognised."""

from __future__ import annotations

from datetime import timedelta
from typing import Any, Literal

from pydantic import BaseModel

from ...home.clock import HOUR, at_local
from ...home.visits import LoggedVisit
from ...store.events import read_events
from ...store.gaps import read_gaps
from ...store.residents import resident_names, residents_at
from ...store.timeline import ActivityRow, EpisodeRow, read_episodes, read_whole_activities
from ...store.trends import alerts_between
from ...store.visits import read_visits
from ..charts.geometry import Window
from ..charts.lanes import COLUMNS, marks, sensor_lanes
from ..endpoints import Day, RequestContext, Seconds
from ..rendering import link
from .selection import select

Part = Literal["night", "morning", "afternoon", "evening"]
PARTS: dict[Part, int] = {"night": 0, "morning": 6, "afternoon": 12, "evening": 18}
_PART_HOURS = 6
_LEAD_IN = 6 * HOUR  # read this much before the day, to know who was already in bed


class DayPosition(BaseModel):
    """Where on Day somebody was, so that a form can bring them back there."""

    date: Day | None = None
    part: Part | None = None
    diary: str | None = None  # the resident in whose list they were, if not on the timeline
    at: Seconds | None = None  # and the time in that list

    def address(self, **notice: object) -> str:
        return link("day", **self.fields(), **notice) + ("#here" if self.diary else "#timeline")

    def fields(self) -> dict[str, Any]:
        return self.model_dump(include=set(DayPosition.model_fields), exclude_none=True)


class DayQuery(DayPosition):
    resident: str | None = None
    start: Seconds | None = None
    end: Seconds | None = None


def read(ctx: RequestContext) -> dict[str, Any]:
    query, connection, zone = ctx.parse(DayQuery), ctx.connection, ctx.home.zone
    day = query.date or (ctx.say.date_of(query.start) if query.start else ctx.last_day)
    window = whole = Window.of_days(day, day, zone)
    if query.part:
        hour = PARTS[query.part] + _PART_HOURS
        window = Window(
            at_local(day, PARTS[query.part], zone), at_local(day + timedelta(days=hour // 24), hour % 24, zone)
        )
    seen = Window(whole.start, min(whole.end, ctx.clock))
    recorded = ctx.first_day <= day <= ctx.last_day and seen.start < seen.end
    gaps = [gap._replace(end=gap.end or seen.end) for gap in read_gaps(connection, *seen)] if recorded else []
    events = read_events(connection, whole.start - _LEAD_IN, whole.end)
    names = resident_names(connection)
    residents = dict.fromkeys([*ctx.home.residents, *(key for at in seen for key in residents_at(connection, at))])
    spans = {
        resident: read_whole_activities(connection, resident, *window, ctx.clock)
        for resident in (residents if recorded else ())
    }
    selection = None
    if query.resident in spans and query.start is not None and query.end is not None:
        selection = select(ctx, query.resident, query.start, query.end)
    visits = read_visits(connection, *window) if recorded else []
    place = DayPosition(date=day, part=query.part, diary=query.diary, at=query.at)
    return {
        "day": day,
        "recorded": recorded,
        "previous": min(day - timedelta(days=1), ctx.last_day) if day > ctx.first_day else None,
        "next": max(day + timedelta(days=1), ctx.first_day) if day < ctx.last_day else None,
        "part": query.part,
        "parts": PARTS,
        "window": window,
        "place": place,
        "here": _row_at(spans.get(place.diary or "", []), place.at or 0),
        "clock_changes": whole.clock_changes(zone),
        "spans": spans,
        "names": names,
        "gaps": [gap for gap in gaps if window.touches(gap.start, gap.end or seen.end)],
        "visits": visits,
        "episodes": [
            each
            for each in read_episodes(connection, *seen)
            if recorded and window.touches(each.start, each.end) and not _is_logged(each, visits)
        ],
        "alerts": alerts_between(connection, *window),
        "lanes": sensor_lanes(ctx.home, events, window, ctx.clock),
        "lane_columns": COLUMNS,
        "selection": selection,
        "cited": {key: marks(window, uses) for key, uses in selection.evidence.items()} if selection else {},
    }


def _is_logged(episode: EpisodeRow, visits: list[LoggedVisit]) -> bool:
    """Recognition's guess at visitors adds nothing to a visit that covers most of it."""
    middle = (episode.start + episode.end) / 2
    return episode.kind == "visitors" and any(visit.start <= middle < (visit.end or episode.end) for visit in visits)


def _row_at(spans: list[ActivityRow], moment: float) -> ActivityRow | None:
    return next((span for span in spans if span.end > moment), spans[-1] if spans else None)
