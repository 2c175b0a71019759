"""The public views as CSV that is safe to open in a spreadsheet."""

from __future__ import annotations

import csv
import io
import json
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from typing import Any, Literal

from sqlalchemy import ColumnElement, column, or_, select, table, text

from ..home.alerts import Measure
from ..home.audience import Audience
from ..home.clock import at_local
from ..home.config import Home
from ..home.measures import MEASURES, UNIT_WORDS, format_value
from ..home.spreadsheet import safe_cell
from .database import Store
from .description import read_home
from .faults import FaultEffects
from .moments import to_text
from .trends import read_audience, read_stay

Exportable = Literal["activities", "daily_measures", "alerts", "events", "gaps", "labels"]
Record = dict[str, Any]

_ORDERED_BY = {"daily_measures": "day", "alerts": "raised_at", "events": "time"}
_LASTS_UNTIL = {"alerts": "resolved_at", "gaps": "ended_at"}
_OF_RESIDENTS = ("activities", "daily_measures")
_MEASURE_COLUMNS = ("unit", "in_words", "faulty_sensors")
_ROWS_A_CHUNK = 2000
_BYTE_ORDER_MARK = "\ufeff"  # without it, Excel garbles every name that is not ASCII


def export_csv(
    store: Store, view: Exportable, first: date | None = None, last: date | None = None, resident: str | None = None
) -> Iterator[str]:
    """The rows of the local days from `first` to `last`, oldest first, in chunks of text.

    With a `resident`, it holds theirs and the household's, and says of each row which it is.
    """
    with store.reading() as connection:
        home = read_home(connection)
        audience = read_audience(connection, home, resident)
        moved_in, moved_out = read_stay(connection, home, audience.resident)
        first = max(filter(None, (first, moved_in)), default=None)
        last = min(filter(None, (last, moved_out)), default=None)
        effects = FaultEffects(connection, home) if view == "daily_measures" else None
        query = select(text("*")).select_from(table(view)).where(*_within(view, first, last, home))
        if audience.resident and view in _OF_RESIDENTS:  # spares reading the others' rows; `_belongs` decides
            query = query.where(or_(column("resident").is_(None), column("resident") == audience.resident))
        result = connection.execute(query.order_by(_start(view)))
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


def _start(view: Exportable) -> ColumnElement[Any]:
    return column(_ORDERED_BY.get(view, "started_at"))


def _within(view: Exportable, first: date | None, last: date | None, home: Home) -> Iterator[ColumnElement[bool]]:
    """A row belongs to the day on which it starts; an alert or a gap, to every day on which it lasts."""

    def midnight(day: date) -> str:
        return day.isoformat() if view == "daily_measures" else to_text(at_local(day, 0, home.zone))

    if first and view in _LASTS_UNTIL:
        end = column(_LASTS_UNTIL[view])
        yield or_(end.is_(None), end > midnight(first), _start(view) >= midnight(first))
    elif first:
        yield _start(view) >= midnight(first)
    if last:
        yield _start(view) < midnight(last + timedelta(days=1))


def _belongs(record: Record, audience: Audience) -> bool:
    if "severity" in record:
        evidence = json.loads(record["evidence"])
        return audience.includes_alert(record["kind"], record["resident"], record["measure"], evidence)
    if "sensor" in record and not audience.includes_sensor(record["sensor"]):
        return False
    return audience.includes(record.get("resident"), record.get("measure"))


def _annotated(record: Record, audience: Audience, effects: FaultEffects | None) -> Record:
    for name in record.keys() & {"message", "resolution"}:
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
