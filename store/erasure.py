"""Removes a stretch of time from every table: on request, when it has been kept long enough, or when it is false."""

from __future__ import annotations

from collections.abc import Callable
from datetime import tzinfo
from typing import Any, NamedTuple

from sqlalchemy import Column, ColumnElement, Connection, Table, func, or_, select

from ..home.clock import DAY, local, tick_floor
from ..home.errors import StoreError
from ..home.events import LEVEL_OF, Gap, State
from ..home.gap_reasons import ERASED, PRIVATE
from . import database
from .absences import ABSENCE_END, absence_rows
from .alerts import alert_rows
from .answers import answer_rows
from .cache import drop_cached_after
from .database import Store
from .description import read_home
from .estimates import causes, concurrent_spans, episode_rows, estimates, question_rows
from .events import event_rows, first_event_time, last_event_time
from .gaps import downtime_rows, gap_rows, save_gap
from .habit_changes import pattern_rows
from .labels import label_rows, rebuild_patches
from .learned import outlive, unlearn_after
from .measures import measure_rows
from .moments import DAWN_OF_TIME, END_OF_TIME, Moment
from .moves import move_rows
from .progress import mark_changed, read_progress, write_progress
from .redaction import quoting_alerts, redact_alerts
from .residents import live_spans, resident_rows
from .routines import discoveries, routine_names
from .sensors import fault_rows, sensor_rows
from .service import read_service, write_service
from .visits import visit_rows

_SPANS = (live_spans, estimates, concurrent_spans, episode_rows, question_rows, downtime_rows)


class Extent(NamedTuple):
    """What erasing a stretch touches."""

    events: int
    alerts: int  # raised in it, and so removed
    quoting_alerts: int  # raised after it, and left without their text
    labels: int  # labels and corrections that lie inside it
    cut_labels: int  # those that keep their time outside it


def measure_extent(connection: Connection, start: float, end: float) -> Extent:
    def count(table: Table, *conditions: ColumnElement[bool]) -> int:
        return connection.execute(select(func.count()).select_from(table).where(*conditions)).scalar_one()

    began, ended, standing = label_rows.c.started_at, label_rows.c.ended_at, label_rows.c.withdrawn_at.is_(None)
    inside = count(label_rows, standing, began >= start, ended <= end)
    return Extent(
        events=count_events(connection, start, end),
        alerts=count(alert_rows, _within(alert_rows.c.raised_at, start, end)),
        quoting_alerts=len(quoting_alerts(connection, start, end)),
        labels=inside,
        cut_labels=count(label_rows, standing, began < end, ended > start) - inside,
    )


def count_events(connection: Connection, start: float, end: float) -> int:
    within = (event_rows.c.time >= start, event_rows.c.time < end, event_rows.c.state <= State.READING)
    return connection.execute(select(func.count()).select_from(event_rows).where(*within)).scalar_one()


def erase(store: Store, start: float, end: float) -> None:
    """All that was learned from that time goes too: the pipeline, running or not, works forward again without it.

    Old pages stay in the files until `wipe`.
    """
    with store.writing() as connection:
        progress = read_progress(connection)
        first = min(time for time in (progress.origin, first_event_time(connection), end) if time is not None)
        if first < end and (last_event_time(connection) or 0) >= end:
            _carry_levels(connection, start, end)
        _remove(connection, start, end)
        _remove_echoes(connection, start, end)
        _unlearn(connection, start)
        if max(start, first) < end:
            save_gap(connection, Gap(max(start, first), end, ERASED))
        if start <= first and progress.clock is not None:
            write_progress(connection, origin=max(first, tick_floor(min(end, progress.clock))))


def wipe(store: Store) -> None:
    """Leaves no byte of what was erased in the database's files, or else raises."""
    store.vacuum()
    if not store.empty_log(database.LOCK_TIMEOUT):
        raise StoreError(f"another program is still reading {store.path}; close it")


def erase_future(store: Store, now: float) -> None:
    """For results made under a clock that ran ahead. The pipeline's clock goes back, so none may be running."""
    with store.writing() as connection:
        progress, service, present = read_progress(connection), read_service(connection), tick_floor(now)
        _remove(connection, present, END_OF_TIME)
        connection.execute(move_rows.update().where(move_rows.c.time > present).values(time=present))
        _unlearn(connection, present - 1)
        connection.execute(gap_rows.delete().where(gap_rows.c.started_at >= now))
        spanning = (gap_rows.c.ended_at > now) & gap_rows.c.reason.not_in(PRIVATE)
        connection.execute(gap_rows.update().where(spanning).values(ended_at=now))
        times = {"clock": progress.clock, "origin": progress.origin}
        write_progress(connection, failures={}, **{name: time and min(time, present) for name, time in times.items()})
        if service:
            times = {"heard_at": service.heard_at, "complete_until": service.complete_until}
            write_service(connection, **{name: time and min(time, present) for name, time in times.items()})


def start_afresh(connection: Connection, moved: Callable[[float], float]) -> None:
    """Removes all events and results. What people gave stays, at the `moved` times."""
    tables = (label_rows, gap_rows, answer_rows, absence_rows)
    given = {table: connection.execute(select(table)).all() for table in tables}
    for table in given:
        connection.execute(table.delete())
    _remove(connection, DAWN_OF_TIME, END_OF_TIME)
    _unlearn(connection, DAWN_OF_TIME)
    write_progress(connection, origin=None, clock=None, changed_since=None, rework_since=None)
    write_progress(connection, forgotten_before=None, loss=None, loss_noticed_at=None)
    for table, rows in given.items():
        for row in rows:
            times = [column.name for column in table.c if isinstance(column.type, Moment) and row._mapping[column]]
            values = {**row._mapping, "alert": None} | {name: moved(row._mapping[name]) for name in times}
            connection.execute(table.insert().prefix_with("OR IGNORE"), values)
    _forget_who_answered(connection)
    rebuild_patches(connection)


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
        _remove(connection, DAWN_OF_TIME, cutoff, retention=True)
        connection.execute(gap_rows.delete().where(gap_rows.c.ended_at <= cutoff))
        write_progress(connection, origin=cutoff)
        outlive(connection, cutoff)
    store.empty_log(timeout=0)


def _remove(connection: Connection, start: float, end: float, retention: bool = False) -> None:
    """`retention` spares open alerts, and the measures of later days."""
    for time in (event_rows.c.time, causes.c.since, fault_rows.c.time):
        connection.execute(time.table.delete().where(_within(time, start, end)))
    for table in (*_SPANS, label_rows):
        _cut(connection, table, start, end)
    for time in label_rows.c["known_at", "withdrawn_at"]:
        _restamp(connection, time, start, end, max(start - 1e-6, 0))
    rebuild_patches(connection)
    ended = [alert_rows.c.resolved_at.is_not(None)] * retention
    connection.execute(alert_rows.delete().where(_within(alert_rows.c.raised_at, start, end), *ended))
    _remove_comings_and_goings(connection, start, end)
    lapsed = answer_rows.c.alert.is_(None) & or_(answer_rows.c.until.is_(None), answer_rows.c.until < end)
    connection.execute(answer_rows.delete().where(_within(answer_rows.c.time, start, end), lapsed))
    _forget_who_answered(connection)
    zone, judged_at = read_home(connection).zone, measure_rows.c.judged_at
    # A night's measures are dated by one of its two days, and rest on both.
    last_day = _day(end - 1 if retention else end + DAY, zone)
    near = measure_rows.c.day.between(_day(start - DAY, zone), last_day)
    connection.execute(measure_rows.delete().where(near, or_(judged_at.is_(None), judged_at > start)))
    # That a pattern changed, and all its later days, rest on the weeks before.
    told_of = pattern_rows.c.day <= last_day if retention else pattern_rows.c.judged_at > start
    connection.execute(pattern_rows.delete().where(told_of))
    _restamp(connection, sensor_rows.c.last_seen, start, end, None)
    for time in move_rows.c["origin", "time"]:
        _restamp(connection, time, start, end, _resumption(connection, end))
    connection.execute(move_rows.delete().where(move_rows.c.origin >= move_rows.c.time))
    lasting = select(live_spans.c.started_at).where(
        live_spans.c.resident == resident_rows.c.key, live_spans.c.ended_at.is_(None)
    )
    connection.execute(resident_rows.update().values(since=lasting.scalar_subquery()))
    connection.execute(
        resident_rows.update().where(resident_rows.c.since.is_(None)).values(activity=None, confidence=None, room=None)
    )


def _forget_who_answered(connection: Connection) -> None:
    """An answer may have to outlast its alert, but its author and its note go with the alert."""
    connection.execute(answer_rows.update().where(answer_rows.c.alert.is_(None)).values(author=None, note=None))


def _remove_comings_and_goings(connection: Connection, start: float, end: float) -> None:
    """A resident who is marked as away stays so, and one who is back stays back."""
    visit_times = visit_rows.c["started_at", "ended_at", "noticed_at"]
    connection.execute(visit_rows.delete().where(or_(*(_within(time, start, end) for time in visit_times))))
    began = absence_rows.c.started_at
    connection.execute(absence_rows.delete().where(_within(began, start, end), end > ABSENCE_END))
    _restamp(connection, began, start, end, _resumption(connection, end))
    _restamp(connection, absence_rows.c.ended_at, start, end, start)


def _remove_echoes(connection: Connection, start: float, end: float) -> None:
    """What rows from outside the stretch say about it."""
    redact_alerts(connection, start, end)
    resumption = _resumption(connection, end)
    ended_within = alert_rows.update().where(_within(alert_rows.c.resolved_at, start, end))
    connection.execute(ended_within.values(resolved_at=resumption, resolution="It ended in time that has been erased."))
    for time in (fault_rows.c.since, sensor_rows.c.doubt_since, alert_rows.c.since, answer_rows.c.raised_at):
        _restamp(connection, time, start, end, resumption)
    later = measure_rows.update().where(measure_rows.c.judged_at > start)
    connection.execute(later.values(usual_low=None, usual_high=None))
    named = select(label_rows.c.routine).where(label_rows.c.routine.is_not(None))
    connection.execute(routine_names.delete().where(routine_names.c.key.not_in(named)))


def _within(time: Column[Any], start: float, end: float) -> ColumnElement[bool]:
    return (time >= start) & (time < end)


def _restamp(connection: Connection, time: Column[Any], start: float, end: float, stamp: float | None) -> None:
    connection.execute(time.table.update().where(_within(time, start, end)).values({time: stamp}))


def _resumption(connection: Connection, end: float) -> float:
    """The end of the stretch, or the clock if that has not got there."""
    return min(end, read_progress(connection).clock or end)


def _unlearn(connection: Connection, since: float) -> None:
    drop_cached_after(connection, since)
    unlearn_after(connection, since)
    connection.execute(discoveries.delete())
    mark_changed(connection, max(since, read_progress(connection).origin or since))


def _cut(connection: Connection, table: Table, start: float, end: float) -> None:
    """Keeps the parts of each span that lie outside. One that still lasts goes on only if results reach past `end`."""
    began, ended, clock = table.c.started_at, table.c.ended_at, read_progress(connection).clock or end
    touching = (began < end) & or_(ended.is_(None), ended > start)
    across = connection.execute(select(table).where(touching, or_(began < start, ended.is_(None), ended > end))).all()
    connection.execute(table.delete().where(touching))
    parts = [{**row._mapping, "evidence": []} for row in across]  # the sensors may have spoken in the removed time
    heads = [part | {"ended_at": start} for part in parts if part["started_at"] < start]
    tails = [part | {"started_at": end} for part in parts if (part["ended_at"] or clock) > end]
    # Where rows have ids, the second half of one needs its own, which SQLite gives once the old ones are back.
    halved = {head["id"] for head in heads if "id" in head}
    rows = [*heads, *(tail for tail in tails if tail.get("id") not in halved)]
    rows += [tail | {"id": None} for tail in tails if tail.get("id") in halved]
    if rows:
        connection.execute(table.insert().prefix_with("OR IGNORE"), rows)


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
