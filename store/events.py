"""The events: the truth from which all results can be rebuilt. They pass as columns, since there are millions."""

from __future__ import annotations

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray
from sqlalchemy import Column, Connection, Float, ForeignKey, Integer, bindparam, func, or_, select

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

_BETWEEN, _IN_ORDER = "FROM event_rows WHERE time >= ? AND time < ?", "ORDER BY time, sensor, turn"
_TIME = np.dtype([("time", "S26"), ("zone", "S1")])  # as it is stored
_DIGITS = np.array([b"%03d" % number for number in range(1000)])
_MINUTES, _SECONDS = (np.array([form % number for number in range(60)]) for form in (b"%02d:", b"%02d."))
_SEEN = (
    sensor_rows.update()
    .where(sensor_rows.c.id == bindparam("number"))
    .where(or_(sensor_rows.c.last_seen.is_(None), sensor_rows.c.last_seen < bindparam("time")))
    .values(last_seen=bindparam("time"))
)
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
    bounds = to_text(start), to_text(end)
    # SQLite joins a column into one text in a quarter of the time that the driver takes to make a tuple of each row.
    # It keeps the subquery's order for that. Readings would lose digits as text, so they are fetched apart.
    times, codes = connection.exec_driver_sql(
        "SELECT CAST(group_concat(time, '') AS BLOB), group_concat(code)"
        f" FROM (SELECT time, 256 * sensor + 2 * state + (reading NOTNULL) AS code {_BETWEEN} {_IN_ORDER})",
        bounds,
    ).one()
    times = np.frombuffer(times or b"", _TIME)["time"].astype("datetime64[us]").view(np.int64) / 1e6
    codes = np.fromstring(codes or "", np.int32, sep=",")
    readings, has_reading = np.full(len(codes), np.nan), codes % 2 > 0
    if has_reading.any():
        found = connection.exec_driver_sql(f"SELECT reading {_BETWEEN} AND reading NOTNULL {_IN_ORDER}", bounds)
        readings[has_reading] = np.fromiter(found.scalars(), np.float64)
    names = tuple(keys.get(number, "") for number in range(max(keys, default=0) + 1))
    return Events(names, times, codes // 256, (codes % 256 // 2).astype(np.int8), readings)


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
    # NumPy is slow to write a time, so it writes only each run of one hour, and the digits after that are looked up.
    hours, rest = np.divmod(microseconds, 3_600_000_000)
    is_new = np.diff(hours, prepend=hours[:1] - 1) != 0
    texts = np.empty(len(times), "S14, S3, S3, S3, S3, S2")
    hour, minute, second, milli, micro, end = (texts[name] for name in texts.dtype.names or ())
    hour[:] = np.strings.add(hours[is_new].astype("datetime64[h]").astype("S13"), b":")[is_new.cumsum() - 1]
    minute[:], second[:] = _MINUTES[rest // 60_000_000], _SECONDS[rest // 1_000_000 % 60]
    milli[:], micro[:], end[:] = _DIGITS[rest // 1000 % 1000], _DIGITS[rest % 1000], b"Z "
    return texts.tobytes().decode().split()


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
        newest = np.full(ids.max() + 1, -np.inf)
        np.maximum.at(newest, sensor[happened], events.time[happened])
        (numbers,) = (newest > -np.inf).nonzero()
        seen = [{"number": number, "time": newest.item(number)} for number in numbers.tolist()]
        if seen:
            connection.execute(_SEEN, seen)
    return added


def _turns(events: Events) -> NDArray[np.int64]:
    """For events sorted by time and sensor, how often that sensor has already changed its word at that instant."""
    same_instant = (np.diff(events.time, prepend=np.nan) == 0) & (np.diff(events.sensor, prepend=-1) == 0)
    changed = (np.diff(events.state, prepend=-1) != 0) | (np.abs(np.diff(events.reading, prepend=np.nan)) > 0)
    changes = np.cumsum(same_instant & changed)
    return changes - np.maximum.accumulate(np.where(same_instant, 0, changes))
