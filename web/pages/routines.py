"""Routines: what recurs in the home, to be named once, and what was new."""

from __future__ import annotations

from typing import Any

from pydantic import BaseModel

from ...home.clock import DAY
from ...store.corrections import known_activities
from ...store.routines import name_routine, read_discovery, read_namings, unname_routine
from ...store.timeline import read_episodes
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
    episodes = read_episodes(visit.connection, visit.clock - NEW_FOR, visit.clock)
    return {
        "routines": discovery.routines,
        "map": draw_map(discovery.units) if discovery.units else None,
        "namings": namings,
        "novel": [episode for episode in reversed(episodes) if episode.kind == "novel"][:MOST_NEW],
        "choices": known_activities(visit.connection),
    }


def name(visit: Visit) -> str:
    form = visit.parse(Name)
    name_routine(visit.connection, visit.home, form.routine, form.activity, form.resident)
    return link("routines", done="named")


def unname(visit: Visit) -> str:
    unname_routine(visit.connection, visit.parse(Choice).routine)
    return link("routines", done="undone")
