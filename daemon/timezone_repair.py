"""Mends a database whose logs were read in the wrong time zone, as they are when the first replay has no config."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import replace
from zoneinfo import ZoneInfo

import numpy as np
from sqlalchemy import Connection

from ..home.activities import Label
from ..home.clock import DAY, MINUTE, local
from ..home.config import Home
from ..home.errors import InputError
from ..home.events import Events, State
from ..store.description import find_home
from ..store.erasure import count_events, start_afresh
from ..store.events import first_event_time, last_event_time, read_events
from ..store.label_files import remove_labels
from ..store.moments import DAWN_OF_TIME, END_OF_TIME
from ..store.service import read_service
from .history_import import among

_STRIDE = 14 * DAY  # of stored events held in memory at once
_STEP = 15 * MINUTE  # clocks change only at such times


def rezone(connection: Connection, home: Home, events: Events, labels: Iterable[Label], trusted: bool) -> str | None:
    """If all that is stored is these events, misread, clears the way for them and says so.

    A stored time does not tell whether its log named a zone, so only the logs can show what is misplaced. Where the
    zone has changed and they do not account for everything, it refuses, unless the stored times are `trusted`.
    """
    stored = find_home(connection)
    if stored is None or not len(events):
        return None
    count, changed = count_events(connection, DAWN_OF_TIME, END_OF_TIME), stored.timezone != home.timezone
    # With the zone unchanged, a copy of each event may still be there from a first reading in the default zone.
    read_in = stored.zone if changed else Home().zone
    if not changed and (read_in == home.zone or count <= np.count_nonzero(events.state <= State.READING)):
        return None
    misplaced = _count_misplaced(connection, events, _read_in(events, home.zone, read_in))
    if misplaced is None and changed and not trusted:
        raise InputError(
            f"the database's times were read in {stored.timezone}, and the config says {home.timezone}. To move them, "
            "give all of its logs in this one command; if they are right as they stand, add --same-home"
        )
    if misplaced is None or (count and not misplaced) or read_service(connection):
        return None
    if changed:
        start_afresh(connection, lambda time: _same_clock_time(time, read_in, home.zone))
    else:
        start_afresh(connection, lambda time: time)
        remove_labels(connection, [_label_read_in(label, home.zone, read_in) for label in labels])
    return (
        f"The stored times had been read in {read_in.key}. They are now in {home.timezone}, "
        "and all results and alerts are worked out anew."
    )


def _count_misplaced(connection: Connection, events: Events, misread: Events) -> int | None:
    """The stored events that are only among `misread`; None if some are among neither."""
    first, last, count = first_event_time(connection), last_event_time(connection), 0
    for start in [] if first is None or last is None else np.arange(first, last + 1, _STRIDE).tolist():
        stored = read_events(connection, start, start + _STRIDE)
        stored = stored[stored.state <= State.READING]
        others = stored[~among(stored, events)]
        if not among(others, misread).all():
            return None
        count += len(others)
    return count


def _read_in(events: Events, right: ZoneInfo, wrong: ZoneInfo) -> Events:
    steps, step = np.unique(events.time // _STEP * _STEP, return_inverse=True)
    shifts = np.array([_same_clock_time(time, right, wrong) - time for time in steps.tolist()])
    moved = replace(events, time=events.time + shifts[step])
    return moved[np.argsort(moved.time, kind="stable")]


def _label_read_in(label: Label, right: ZoneInfo, wrong: ZoneInfo) -> Label:
    return label._replace(
        start=_same_clock_time(label.start, right, wrong), end=_same_clock_time(label.end, right, wrong)
    )


def _same_clock_time(moment: float, zone: ZoneInfo, other: ZoneInfo) -> float:
    """When the clocks of the `other` zone show what those of `zone` show at `moment`."""
    return local(moment, zone).replace(tzinfo=other).timestamp()
