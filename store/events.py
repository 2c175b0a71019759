"""The events: the truth from which all results can be rebuilt. They pass as columns, since there are millions."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import pairwise
from typing import Any, cast

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Column, Connection, Float, ForeignKey, Integer, func, or_, select

from ..home.events import Events, State
from .database import clustered
from .moments import Moment, to_text
from .progress import mark_changed, read_progress
from .sensors import sensor_ids, sensor_keys, sensor_rows

event_rows = clustered(
    "event_rows",
    ("time", "sensor", "turn", "state"),
    Column("time", Moment),
    Column("sensor", Integer, ForeignKey(sensor_rows.c.id)),
    Column("turn", Integer),  # a log that counts in seconds can say on, off and on again at one instant
    Column("state", Integer),
    Column("reading", Float),
)

_WITHOUT_ZONE = "S26"  # a stored time, as bytes, less its "Z"
_BATCH = 50_000  # events converted at a time, to bound memory
_ROWS_A_STATEMENT = 100  # several rows a statement halve the cost of an insert


def add_events(connection: Connection, events: Events) -> int:
    """Returns how many were new: an event that is stored twice is stored once."""
    ids = np.array(sensor_ids(connection, events.names), np.int64)
    # Cut by time, so that no instant is split; and at the clock, so that repeats behind it do not count as late.
    cuts = np.searchsorted(events.time, [read_progress(connection).clock or 0, *events.time[::_BATCH], np.inf])
    return sum(_add_batch(connection, events[start:end], ids) for start, end in pairwise(sorted(set(cuts.tolist()))))


def read_events(connection: Connection, start: float, end: float) -> Events:
    """Those from `start` up to, but without, `end`; levels and `unavailable` included."""
    keys = sensor_keys(connection)
    cursor = connection.exec_driver_sql(
        "SELECT time, sensor, state, reading FROM event_rows WHERE time >= ? AND time < ? ORDER BY time, sensor, turn",
        (to_text(start), to_text(end)),
    ).cursor
    layout = [("time", _WITHOUT_ZONE), ("sensor", np.int32), ("state", np.int8), ("reading", np.float64)]
    rows = np.fromiter(cast(Iterable[Any], cursor), layout)  # the driver's own tuples, with no Row in between
    names = tuple(keys.get(number, "") for number in range(max(keys, default=0) + 1))
    times = rows["time"].astype("datetime64[us]").astype(np.int64) / 1e6
    return Events(names, times, rows["sensor"], rows["state"], rows["reading"])


def time_of_nth_event(connection: Connection, start: float, number: int) -> float | None:
    """Counting from 0 at `start`."""
    times = select(event_rows.c.time).where(event_rows.c.time >= start).order_by(event_rows.c.time)
    return connection.scalar(times.offset(number).limit(1))


def first_event_time(connection: Connection) -> float | None:
    return connection.scalar(select(func.min(event_rows.c.time)))


def last_event_time(connection: Connection) -> float | None:
    return connection.scalar(select(func.max(event_rows.c.time)))


def times_as_text(times: NDArray[np.float64]) -> list[str]:
    """`moments.to_text` for a whole column."""
    fraction, whole = np.modf(times)
    microseconds = whole.astype(np.int64) * 1_000_000 + np.rint(fraction * 1e6).astype(np.int64)
    texts = microseconds.astype("datetime64[us]").astype(_WITHOUT_ZONE)
    return np.strings.add(texts, b"Z ").tobytes().decode().split()


def _add_batch(connection: Connection, events: Events, ids: NDArray[np.int64]) -> int:
    events = events[np.lexsort((ids[events.sensor], events.time))]
    sensor = ids[events.sensor]
    columns = [times_as_text(events.time), sensor.tolist(), _turns(events).tolist(), events.state.tolist()]
    names = ["time", "sensor", "turn", "state"]
    if not np.isnan(events.reading).all():
        columns.append(events.reading.tolist())  # SQLite stores NaN as NULL
        names.append("reading")
    values: list[object] = [None] * (len(events) * len(columns))
    for position, column in enumerate(columns):
        values[position :: len(columns)] = column
    width = len(names) * _ROWS_A_STATEMENT
    row = f"({','.join('?' * len(names))})"

    def insert(groups: list[tuple[object, ...]]) -> int:
        rows = ",".join([row] * (len(groups[0]) // len(names)))
        statement = f"INSERT OR IGNORE INTO event_rows ({','.join(names)}) VALUES {rows}"
        return connection.exec_driver_sql(statement, groups).rowcount

    *full, rest = [tuple(values[first : first + width]) for first in range(0, len(values), width)]
    added = (insert(full) if full else 0) + insert([rest])
    if added:
        mark_changed(connection, float(events.time[0]))
        happened = events.state <= State.READING
        numbers, newest = np.unique(sensor[happened][::-1], return_index=True)
        for number, time in zip(numbers.tolist(), events.time[happened][::-1][newest].tolist(), strict=True):
            newer = or_(sensor_rows.c.last_seen.is_(None), sensor_rows.c.last_seen < time)
            connection.execute(sensor_rows.update().where(sensor_rows.c.id == number, newer), {"last_seen": time})
    return added


def _turns(events: Events) -> NDArray[np.int64]:
    """For events sorted by time and sensor, how often that sensor has already changed its word at that instant."""
    same_instant = (np.diff(events.time, prepend=np.nan) == 0) & (np.diff(events.sensor, prepend=-1) == 0)
    changed = (np.diff(events.state, prepend=-1) != 0) | (np.abs(np.diff(events.reading, prepend=np.nan)) > 0)
    changes = np.cumsum(same_instant & changed)
    return changes - np.maximum.accumulate(np.where(same_instant, 0, changes))
