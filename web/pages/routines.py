"""Routines: what recurs in the home, to be named once, and what was new."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel

from ...home.clock import DAY
from ...store.corrections import known_activities
from ...store.routines import name_routine, read_discovery, read_namings, unname_routine
from ...store.timeline import unnamed_novelties
from ..charts.routine_map import draw_map
from ..endpoints import RequestContext
from ..rendering import link

NEW_FOR = 14 * DAY
MOST_NEW = 5


class RoutineForm(BaseModel):
    routine: str


class NameForm(RoutineForm):
    activity: str
    resident: str | None = None


def read(ctx: RequestContext) -> dict[str, Any]:
    discovery, namings = read_discovery(ctx.connection), read_namings(ctx.connection)
    novel = unnamed_novelties(ctx.connection, ctx.clock - NEW_FOR, ctx.clock)
    return {
        "routines": discovery.routines,
        "map": draw_map(discovery.units) if discovery.units else None,
        "namings": namings,
        "novel": novel[::-1][:MOST_NEW],
        "choices": known_activities(ctx.connection),
    }


def name(ctx: RequestContext) -> str:
    form = ctx.parse(NameForm)
    name_routine(ctx.connection, ctx.home, form.routine, form.activity, form.resident)
    return _back_to(ctx, form.routine, "named")


def unname(ctx: RequestContext) -> str:
    form = ctx.parse(RoutineForm)
    unname_routine(ctx.connection, form.routine)
    return _back_to(ctx, form.routine, "undone")


def _back_to(ctx: RequestContext, key: str, done: str) -> str:
    keys = [routine.key for routine in read_discovery(ctx.connection).routines]
    return link("routines", done=done) + (f"#routine-{keys.index(key) + 1}" if key in keys else "")
