"""Removes a stretch of time from every table: on request, when it has been kept long enough, or when it is false."""

from __future__ import annotations

from datetime import tzinfo

from sqlalchemy import Connection, Table, func, or_, select

from ..home.clock import local, tick_floor
from ..home.events import Gap, State
from ..home.gap_reasons import ERASED, PRIVATE
from ..home.levels import LEVEL_OF
from .alerts import alert_rows
from .answers import answer_rows
from .cache import drop_cached_after
from .database import Store
from .description import read_home
from .estimates import causes, concurrent_spans, episode_rows, estimates, question_rows
from .events import event_rows, first_event_time, last_event_time
from .gaps import gap_rows, save_gap
from .labels import label_rows, rebuild_patches
from .measures import measure_rows
from .moments import DAWN_OF_TIME, END_OF_TIME
from .progress import mark_changed, read_progress, write_progress
from .residents import live_spans, resident_rows
from .routines import discoveries
from .sensors import fault_rows, sensor_rows
from .service import read_service, write_service

_SPANS = (live_spans, estimates, concurrent_spans, episode_rows, question_rows)


def count_events(connection: Connection, start: float, end: float) -> int:
    within = (event_rows.c.time >= start, event_rows.c.time < end, event_rows.c.state <= State.READING)
    return connection.execute(select(func.count()).select_from(event_rows).where(*within)).scalar_one()


def erase(store: Store, start: float, end: float) -> None:
    """All that was learned from that time goes too: the pipeline, running or not, works forward again without it."""
    with store.writing() as connection:
        progress = read_progress(connection)
        first = min(time for time in (progress.origin, first_event_time(connection), end) if time is not None)
        if first < end and (last_event_time(connection) or 0) >= end:
            _carry_levels(connection, start, end)
        _remove(connection, start, end)
        _unlearn(connection, start)
        if max(start, first) < end:
            save_gap(connection, Gap(max(start, first), end, ERASED))
        if start <= first and progress.clock is not None:
            write_progress(connection, origin=max(first, tick_floor(min(end, progress.clock))))
    store.empty_log(patience=0)


def erase_future(store: Store, now: float) -> None:
    """For results made under a clock that ran ahead. The pipeline's clock goes back, so none may be running."""
    with store.writing() as connection:
        progress, service, present = read_progress(connection), read_service(connection), tick_floor(now)
        _remove(connection, present, END_OF_TIME)
        _unlearn(connection, present - 1)
        connection.execute(gap_rows.delete().where(gap_rows.c.started_at >= now))
        spanning = (gap_rows.c.ended_at > now) & gap_rows.c.reason.not_in(PRIVATE)
        connection.execute(gap_rows.update().where(spanning).values(ended_at=now))
        times = {"clock": progress.clock, "origin": progress.origin}
        write_progress(connection, failures={}, **{name: time and min(time, present) for name, time in times.items()})
        if service:
            times = {"heard_at": service.heard_at, "complete_until": service.complete_until}
            write_service(connection, **{name: time and min(time, present) for name, time in times.items()})


def forget_before(store: Store, cutoff: float) -> None:
    """Retention. What was learned stays, and so do open alerts."""
    cutoff = tick_floor(cutoff)
    with store.writing() as connection:
        origin = read_progress(connection).origin
        if origin is None or origin >= cutoff:
            return
        _carry_levels(connection, DAWN_OF_TIME, cutoff)
        for table, time in ((causes, "since"), (fault_rows, "time")):
            if rows := _last_of_each_sensor(connection, table, time, DAWN_OF_TIME, cutoff):
                connection.execute(table.insert().prefix_with("OR IGNORE"), rows)
        _remove(connection, DAWN_OF_TIME, cutoff, keep_open_alerts=True)
        connection.execute(gap_rows.delete().where(gap_rows.c.ended_at <= cutoff))
        write_progress(connection, origin=cutoff)
    store.empty_log(patience=0)


def _remove(connection: Connection, start: float, end: float, keep_open_alerts: bool = False) -> None:
    def within(table: Table, time: str) -> list:
        return [table.c[time] >= start, table.c[time] < end]

    for table, time in ((event_rows, "time"), (causes, "since"), (fault_rows, "time")):
        connection.execute(table.delete().where(*within(table, time)))
    for table in _SPANS:
        _cut(connection, table, start, end)
    ended = [alert_rows.c.resolved_at.is_not(None)] * keep_open_alerts
    connection.execute(alert_rows.delete().where(*within(alert_rows, "raised_at"), *ended))
    lapsed = answer_rows.c.alert.is_(None) & or_(answer_rows.c.until.is_(None), answer_rows.c.until < end)
    connection.execute(answer_rows.delete().where(*within(answer_rows, "time"), lapsed))
    connection.execute(label_rows.delete().where(label_rows.c.started_at < end, label_rows.c.ended_at > start))
    rebuild_patches(connection)
    zone = read_home(connection).zone
    connection.execute(measure_rows.delete().where(measure_rows.c.day.between(_day(start, zone), _day(end - 1, zone))))
    connection.execute(sensor_rows.update().where(*within(sensor_rows, "last_seen")).values(last_seen=None))
    lasting = select(live_spans.c.started_at).where(
        live_spans.c.resident == resident_rows.c.key, live_spans.c.ended_at.is_(None)
    )
    connection.execute(resident_rows.update().values(since=lasting.scalar_subquery()))
    connection.execute(
        resident_rows.update().where(resident_rows.c.since.is_(None)).values(activity=None, confidence=None, room=None)
    )


def _unlearn(connection: Connection, since: float) -> None:
    drop_cached_after(connection, since)
    connection.execute(discoveries.delete())
    mark_changed(connection, max(since, read_progress(connection).origin or since))


def _cut(connection: Connection, table: Table, start: float, end: float) -> None:
    """Keeps the parts of each span that lie outside. One that still lasts goes on only if results reach past `end`."""
    began, ended, clock = table.c.started_at, table.c.ended_at, read_progress(connection).clock or end
    touching = (began < end) & or_(ended.is_(None), ended > start)
    across = connection.execute(select(table).where(touching, or_(began < start, ended.is_(None), ended > end))).all()
    connection.execute(table.delete().where(touching))
    heads = [{**row._mapping, "ended_at": start} for row in across if row.started_at < start]
    tails = [{**row._mapping, "started_at": end} for row in across if (row.ended_at or clock) > end]
    if heads or tails:
        connection.execute(table.insert().prefix_with("OR IGNORE"), [*heads, *tails])


def _carry_levels(connection: Connection, start: float, end: float) -> None:
    """A door that was shut in the removed time is still shut after it."""
    rows = _last_of_each_sensor(connection, event_rows, "time", start, end)
    if levels := [{**row, "state": LEVEL_OF.get(row["state"], row["state"]), "turn": -1} for row in rows]:
        connection.execute(event_rows.insert().prefix_with("OR IGNORE"), levels)


def _last_of_each_sensor(connection: Connection, table: Table, time: str, start: float, end: float) -> list[dict]:
    """Restamped at `end`. Beside a max(), SQLite takes the other columns from the row that has it."""
    query = select(table, func.max(table.c[time])).where(table.c[time] >= start, table.c[time] < end)
    rows = connection.execute(query.group_by(table.c.sensor))
    return [dict(zip(table.c.keys(), row, strict=False)) | {time: end} for row in rows]


def _day(moment: float, zone: tzinfo) -> str:
    return local(moment, zone).date().isoformat()
