"""Routines: what recurs in the home, to be named once, and what was new."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel

from ...home.clock import DAY
from ...store.corrections import known_activities
from ...store.routines import name_routine, read_discovery, read_namings, unname_routine
from ...store.timeline import unnamed_novelties
from ..charts.routine_map import draw_map
from ..rendering import link
from ..visit import Visit

NEW_FOR = 14 * DAY
MOST_NEW = 5


class Choice(BaseModel):
    routine: str


class Name(Choice):
    activity: str
    resident: str | None = None


def read(visit: Visit) -> dict[str, Any]:
    discovery, namings = read_discovery(visit.connection), read_namings(visit.connection)
    novel = unnamed_novelties(visit.connection, visit.clock - NEW_FOR, visit.clock)
    return {
        "routines": discovery.routines,
        "map": draw_map(discovery.units) if discovery.units else None,
        "namings": namings,
        "novel": novel[::-1][:MOST_NEW],
        "choices": known_activities(visit.connection),
    }


def name(visit: Visit) -> str:
    form = visit.parse(Name)
    name_routine(visit.connection, visit.home, form.routine, form.activity, form.resident)
    return _back_to(visit, form.routine, "named")


def unname(visit: Visit) -> str:
    form = visit.parse(Choice)
    unname_routine(visit.connection, form.routine)
    return _back_to(visit, form.routine, "undone")


def _back_to(visit: Visit, key: str, done: str) -> str:
    keys = [routine.key for routine in read_discovery(visit.connection).routines]
    return link("routines", done=done) + (f"#routine-{keys.index(key) + 1}" if key in keys else "")
