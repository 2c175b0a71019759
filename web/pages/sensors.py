"""Sensors: which can be believed, what was learned of each, and when each last spoke."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

from sqlalchemy import Row, select

from ...home.clock import DAY
from ...store.gaps import read_downtime, read_gaps
from ...store.views import sensors
from ..endpoints import RequestContext
from ..wording import Formatter

GAP_DAYS = 28
MOST_LISTED = 20


def read(ctx: RequestContext) -> dict[str, Any]:
    rows = ctx.connection.execute(select(sensors).order_by(sensors.c.room.nulls_last(), sensors.c.sensor)).all()
    described = [row for row in rows if row.sensor in ctx.home.sensors]
    former = {name for sensor in ctx.home.sensors.values() for name in sensor.formerly}
    lately = ctx.clock - GAP_DAYS * DAY, max(ctx.clock, ctx.now)
    return {
        "sensors": sorted(described, key=lambda row: (row.state == "working", row.state == "unheard")),
        "others": [row.sensor for row in rows if row.kind is None and row.last_seen and row.sensor not in former],
        "gaps": read_gaps(ctx.connection, *lately)[::-1],
        "downtime": read_downtime(ctx.connection, *lately)[::-1],
        "gap_days": GAP_DAYS,
        "most_listed": MOST_LISTED,
        "learned": learned,
    }


def learned(sensor: Row[Any], say: Formatter) -> Iterator[str]:
    """What the home has taught of a row of the `sensors` view, in sentences. There are none if it is as described."""
    if sensor.inverted:
        yield "Wired the other way round. Kettleon allows for that."
    if sensor.edges_only and sensor.kind == "pressure":
        yield "Only its triggers are used: it drops out while someone is on it, or stays on after they get up."
    elif sensor.edges_only:
        yield "Only its triggers are used: it can stay on for hours."
    if (a_day := round((sensor.strays_an_hour or 0) * 24)) >= 1:
        times, period = (round(sensor.strays_an_hour), "an hour") if a_day >= 18 else (a_day, "a day")
        count = {1: "once", 2: "twice"}.get(times, f"{times} times")
        yield f"Fires by itself about {count} {period}."
    if sensor.scheduled_minutes:
        yield "Fires at the same times each day, whether or not anyone is there."
    if sensor.twin_of:
        yield f"Says the same as {say.things([sensor.twin_of])}, so the two count as one."
