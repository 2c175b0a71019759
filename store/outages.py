"""The gaps for time in which most sensors were unavailable. One that is seen twice, or in parts, is stored once."""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from sqlalchemy import Connection, select

from ..home.config import Home
from ..home.events import Event, Events, Gap, State
from ..home.gap_reasons import OUTAGES
from ..home.outages import Outages
from . import views
from .events import time_of_nth_event
from .gaps import FAR_FUTURE, read_gaps, remove_gap, reword_gap, save_gap

_INSTANT = 0.0011  # a history CSV has only milliseconds


def save_outage(connection: Connection, outage: Gap) -> None:
    """Takes the place of those that it overlaps, from the earliest start. Its end and its reason are the last word."""
    stored = overlapping_outages(connection, outage.start, outage.end)
    if stored and stored[0].start <= outage.start:
        first = stored.pop(0)
        reword_gap(connection, first, outage.reason)
        outage = outage._replace(start=first.start)
    for gap in stored:
        remove_gap(connection, gap)
    if outage.start != outage.end:
        save_gap(connection, outage)


def add_outages(connection: Connection, home: Home, events: Events, end: float) -> int:
    """Adds those of a recording that runs until `end`, and returns how many it has.

    A sensor of which neither the recording nor the database knows anything cannot vouch for the time.
    """
    heard = connection.scalars(select(views.sensors.c.sensor).where(views.sensors.c.last_seen.is_not(None)))
    known = {name.casefold() for name in (*events.names, *heard)}
    sensors = {
        key: sensor
        for key, sensor in home.sensors.items()
        if any(name.casefold() in known for name in (key, *sensor.formerly))
    }
    if len(events):  # what the database holds of a later time speaks for itself
        end = min(end, time_of_nth_event(connection, float(events.time[-1]) + _INSTANT, 0) or end)
    found = [gap._replace(end=gap.end or end) for gap in Outages(sensors).follow(_comings_and_goings(events))]
    outages = [gap for gap in found if gap.start < (gap.end or end)]
    for outage in outages:  # a recording may stop in the middle of one whose end is known
        ends = [gap.end for gap in (outage, *overlapping_outages(connection, outage.start, outage.end))]
        save_outage(connection, outage._replace(end=max(ends, key=lambda time: time or math.inf)))
    return len(outages)


def overlapping_outages(connection: Connection, start: float, end: float | None) -> list[Gap]:
    touching = read_gaps(connection, start, end or FAR_FUTURE)
    return [gap for gap in touching if gap.reason in OUTAGES and gap.end != start]


def _comings_and_goings(events: Events) -> Sequence[Event]:
    """Those with which a sensor becomes unavailable, and those with which it comes back."""
    by_sensor = np.argsort(events.sensor, kind="stable")
    lost = events.state[by_sensor] == State.UNAVAILABLE
    return events[np.sort(by_sensor[lost | np.roll(lost, 1)])].rows()
