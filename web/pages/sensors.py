"""Sensors: which can be believed, and when each last spoke."""

from __future__ import annotations

from typing import Any

from sqlalchemy import select

from ...home.clock import DAY
from ...store.gaps import read_downtime, read_gaps
from ...store.views import sensors
from ..endpoints import RequestContext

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
    }
