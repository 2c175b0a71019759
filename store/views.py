"""The public views, typed for our own queries. Times come back as seconds since 1970."""

from __future__ import annotations

from sqlalchemy import JSON, Boolean, TableClause, column, table

from .moments import Moment

_MOMENTS = {"raised_at", "started_at", "ended_at", "acknowledged_at", "resolved_at", "snoozed_until", "last_seen",
            "fault_since", "state_since", "since", "time"}  # fmt: skip
_TYPES = {"evidence": JSON, "together": Boolean} | dict.fromkeys(_MOMENTS, Moment)


def _view(name: str, columns: str) -> TableClause:
    return table(name, *(column(each, _TYPES.get(each)) for each in columns.split()))


activities = _view(
    "activities", "resident activity category started_at ended_at confidence evidence room together correction"
)
alerts = _view(
    "alerts",
    "id raised_at kind severity resident measure direction message evidence acknowledged_at answer snoozed_until"
    " resolved_at resolution since answered_by note note_by",
)
daily_measures = _view("daily_measures", "day resident measure value coverage usual_low usual_high")
events = _view("events", "time sensor")
residents = _view("resident_cards", "resident name activity since confidence room")
sensors = _view(
    "sensors",
    "sensor kind room object owner last_seen fault fault_since state state_since"
    " edges_only inverted strays_an_hour scheduled_minutes twin_of",
)
