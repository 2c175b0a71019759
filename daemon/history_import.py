"""Fits imported history in among what a database already holds."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Connection

from ..adapters.history import ImportedHistory
from ..home.clock import DAY, tick_after
from ..home.events import LEVEL_OF, Events, Gap, State
from ..home.gap_reasons import NOT_RECORDED, NOT_RUNNING, NOT_STORED, UNREACHABLE
from ..store.events import add_events, first_event_time, last_event_time, read_events
from ..store.gaps import read_gaps, remove_gap, save_gap
from ..store.privacy import without_private
from ..store.progress import read_progress

_FILLABLE = (NOT_RECORDED, NOT_RUNNING, UNREACHABLE, NOT_STORED)  # Home Assistant may have seen what Kettleon did not
_SAME_MOMENT = 0.0011  # a history CSV has only milliseconds
_STRIDE = 14 * DAY  # of stored events held in memory at once
_LEVEL = np.array([LEVEL_OF.get(state, state) for state in State])


def add_history(connection: Connection, history: ImportedHistory) -> int:
    """Returns how many events were new."""
    _mend_gaps(connection, history)
    for gap in history.gaps:
        if _is_news(connection, gap):
            save_gap(connection, gap)
    events, new = history.events, []
    for start in np.arange(events.time[0], events.time[-1] + _STRIDE, _STRIDE).tolist():
        stored = read_events(connection, start - 1, start + _STRIDE + 1)
        new.append(~among(events.between(start, start + _STRIDE), stored))
    return add_events(connection, without_private(connection, events[np.concatenate(new)]))


def _mend_gaps(connection: Connection, history: ImportedHistory) -> None:
    """Time between two recordings was not seen, so it must not read as silence; a later import may fill it."""
    first, last = first_event_time(connection), last_event_time(connection)
    if first is None or last is None:
        return
    last = max(last, read_progress(connection).clock or last)
    for gap in read_gaps(connection, history.start, history.end) if history.complete else ():
        if gap.reason in _FILLABLE and gap.end is not None and gap.end > history.start:
            remove_gap(connection, gap)
            _save_unless_empty(connection, gap._replace(end=history.start))
            _save_unless_empty(connection, gap._replace(start=tick_after(history.end)))
    _save_unless_empty(connection, Gap(tick_after(history.end), first, NOT_RECORDED))
    _save_unless_empty(connection, Gap(last, history.start, NOT_RECORDED))


def _save_unless_empty(connection: Connection, gap: Gap) -> None:
    if gap.end is not None and gap.start < gap.end:
        save_gap(connection, gap)


def _is_news(connection: Connection, gap: Gap) -> bool:
    """Not if it is known already, nor if something was seen then, as by a sensor that the file leaves out."""
    start, end = gap.start + _SAME_MOMENT, (gap.end or gap.start) - _SAME_MOMENT
    known = any(stored.start < start and (stored.end or end) >= end for stored in read_gaps(connection, start, end))
    return not known and not (read_events(connection, start, end).state <= State.READING).any()


def among(events: Events, stored: Events) -> NDArray[np.bool_]:
    """Which events are stored already: the same word from the same sensor, whether as a change or as a level."""
    numbers = {name.casefold(): number for number, name in enumerate(stored.names)}
    sensor = np.array([numbers.get(name.casefold(), -1) for name in events.names])[events.sensor]
    first, last = (np.searchsorted(stored.time, events.time + shift) for shift in (-_SAME_MOMENT, _SAME_MOMENT))
    found = np.zeros(len(events), bool)
    while len(rows := np.flatnonzero((first < last) & ~found)):
        near = first[rows]
        found[rows] = (stored.sensor[near] == sensor[rows]) & (_LEVEL[stored.state[near]] == _LEVEL[events.state[rows]])
        first += 1
    return found
