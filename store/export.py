"""The public views as CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any

from sqlalchemy import ColumnElement, column, inspect, or_, select, table, text

from ..home.alerts import Measure
from ..home.audience import Audience
from ..home.clock import at_local
from ..home.config import Home
from ..home.errors import InputError
from ..home.measures import MEASURES, UNIT_WORDS, format_value
from ..home.spelling import suggestion
from ..home.spreadsheet import safe_cell
from .database import Store
from .description import read_home
from .faults import FaultEffects
from .moments import to_text
from .trends import read_audience, read_stay

Record = dict[str, Any]

_DAYS = ("day", "noticed_on")  # local dates
_STARTS = (*_DAYS, "time", "raised_at", "started_at")  # a view's rows are dated by the first of these that it has
_LASTS_UNTIL = {"alerts": "resolved_at", "gaps": "ended_at"}
_OF_RESIDENTS = ("activities", "daily_measures")
# Those in which one resident's rows can be told from another's.
_DIVISIBLE = (*_OF_RESIDENTS, "alerts", "concurrent_activities", "downtime", "episodes", "events", "gaps",
              "habit_changes", "labels", "live_activities", "resident_cards", "residents")  # fmt: skip
_MEASURE_COLUMNS = ("unit", "in_words", "faulty_sensors")
_ROWS_A_CHUNK = 2000
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel garbles every name that is not ASCII


def export_csv(
    store: Store, view: str, first: date | None = None, last: date | None = None, resident: str | None = None
) -> Iterator[str]:
    """The rows of the local days from `first` to `last`, oldest first, in chunks of text.

    With a `resident`, it holds theirs and the household's, and says of each row which it is.
    """
    with store.reading() as connection:
        schema = inspect(connection)
        if view not in (views := schema.get_view_names()):
            raise InputError(f"there is no view called {view[:40]!r}; {suggestion(view, views)}")
        names = {each["name"] for each in schema.get_columns(view)}
        start = next((name for name in _STARTS if name in names), None)
        if start is None and (first or last):
            raise InputError(f"`{view}` shows only the present, so no days can be chosen")
        if resident and view not in _DIVISIBLE:
            raise InputError(f"`{view}` cannot be divided by resident; export it whole")
        home = read_home(connection)
        audience = read_audience(connection, home, resident)
        moved_in, moved_out = read_stay(connection, home, audience.resident)
        first = max(filter(None, (first, moved_in)), default=None)
        last = min(filter(None, (last, moved_out)), default=None)
        effects = FaultEffects(connection, home) if view == "daily_measures" else None
        query = select(text("*")).select_from(table(view))
        if start:
            query = query.where(*_within(view, start, first, last, home)).order_by(column(start))
        if audience.resident and view in _OF_RESIDENTS:  # spares reading the others' rows; `_belongs` decides
            query = query.where(or_(column("resident").is_(None), column("resident") == audience.resident))
        result = connection.execute(query)
        columns = list(result.keys())
        added = [*(_MEASURE_COLUMNS if effects else ()), *(["whose"] if effects or resident else ())]
        yield _BYTE_ORDER_MARK + _lines([columns + added])
        for rows in result.partitions(_ROWS_A_CHUNK):
            if not added:
                yield _lines(rows)
                continue
            records = (dict(zip(columns, row, strict=True)) for row in rows)
            kept = (record for record in records if _belongs(record, audience))
            yield _lines(_annotated(record, audience, effects).values() for record in kept)


def _within(view: str, start: str, first: date | None, last: date | None, home: Home) -> Iterator[ColumnElement[bool]]:
    """A row belongs to the day on which it starts; an alert or a gap, to every day on which it lasts."""

    def midnight(day: date) -> str:
        return day.isoformat() if start in _DAYS else to_text(at_local(day, 0, home.zone))

    if first and view in _LASTS_UNTIL:
        end = column(_LASTS_UNTIL[view])
        yield or_(end.is_(None), end > midnight(first), column(start) >= midnight(first))
    elif first:
        yield column(start) >= midnight(first)
    if last:
        yield column(start) < midnight(last + timedelta(days=1))


def _belongs(record: Record, audience: Audience) -> bool:
    if "severity" in record:
        evidence = json.loads(record["evidence"])
        return audience.includes_alert(record["kind"], record["resident"], record["measure"], evidence)
    if "pattern" in record:
        return audience.includes_alert("drift", record["resident"], None, json.loads(record["evidence"]))
    if "sensor" in record and not audience.includes_sensor(record["sensor"]):
        return False
    return audience.includes(record.get("resident"), record.get("measure"))


def _annotated(record: Record, audience: Audience, effects: FaultEffects | None) -> Record:
    for name in record.keys() & {"message", "resolution", "pattern"}:
        record[name] = record[name] and audience.masked(record[name])
    if record.get("evidence"):
        record["evidence"] = json.dumps(
            [key for key in json.loads(record["evidence"]) if audience.includes_sensor(key)]
        )
    if not audience.includes_room(record.get("room")):
        record["room"] = None
    if effects:
        figures = (record[name] for name in ("resident", "measure", "value", "coverage"))
        measure, faults = effects.on(Measure(date.fromisoformat(record["day"]), *figures))
        record["unit"] = UNIT_WORDS[MEASURES[measure.name].unit]
        record["in_words"] = None if measure.value is None else format_value(measure.name, measure.value)
        record["faulty_sensors"] = ", ".join(dict.fromkeys(audience.sensor_name(fault.sensor) for fault in faults))
    return record | {"whose": audience.whose(record.get("resident"), record.get("measure"))}


def _lines(rows: Iterable[Iterable[object]]) -> str:
    lines = io.StringIO()
    csv.writer(lines).writerows(map(safe_cell, row) for row in rows)
    return lines.getvalue()
