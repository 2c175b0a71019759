"""The status, for a terminal or a script. It starts fast: nothing here may import numpy or pydantic."""

from __future__ import annotations

import json
import time
from collections.abc import Iterator
from datetime import tzinfo
from pathlib import Path
from typing import Any
from zoneinfo import ZoneInfo

from sqlalchemy import Row

from ..home.clock import DAY, local
from ..store.database import Store
from ..store.moments import to_text
from ..store.status import Status, Verdict, read_status
from .terminal import printable, table

_TIMES = {
    "since",
    "raised_at",
    "acknowledged_at",
    "snoozed_until",
    "last_seen",
    "fault_since",
    "state_since",
    "started_at",
    "ended_at",
}


def show_status(database: Path, as_json: bool) -> Verdict:
    with Store(database, "read") as store, store.reading() as connection:
        status = read_status(connection, time.time())
        zone = connection.exec_driver_sql("SELECT json_extract(home, '$.timezone') FROM description").scalar()
    if as_json:
        print(json.dumps(_as_object(status), indent=2))
    else:
        print("\n".join(map(printable, _lines(status, ZoneInfo(zone or "UTC")))))
    return status.verdict


def _lines(status: Status, zone: tzinfo) -> Iterator[str]:
    def when(moment: float | None) -> str:
        recent = status.is_current and abs((moment or 0) - time.time()) < DAY / 2
        return "" if moment is None else local(moment, zone).strftime("%H:%M" if recent else "%Y-%m-%d %H:%M")

    yield f"{status.verdict.upper()}: {status.headline}"
    yield from (f"  {problem}" for problem in status.problems)
    for cause, effect, until in status.reductions:
        yield f"  {cause}{f', until {when(until)}' if until else ''}. {effect}"
    for gap in status.gaps:
        yield f"  Since {when(gap.started_at)}{f', until {when(gap.ended_at)}' if gap.ended_at else ''}: {gap.reason}."
    if status.clock is not None and status.residents and not status.gaps:
        yield from ("", f"{'At' if status.is_current else 'Last results, at'} {when(status.clock)} ({zone}):")
        rows = [
            (r.name, r.activity or "unknown", r.room, when(r.since), f"{r.confidence:.0%}" if r.confidence else "")
            for r in status.residents
        ]
        yield from table(("resident", "activity", "room", "since", "confidence"), rows)
    if status.alerts:
        yield ""
        rows = [(a.id, when(a.raised_at), a.severity, a.answer, a.message) for a in status.alerts]
        yield from table(("alert", "raised", "severity", "answer", "message"), rows)
    if status.faults:
        yield ""
        yield from table(
            ("sensor", "fault", "since"), [(s.sensor, s.state, when(s.state_since)) for s in status.faults]
        )


def _as_object(status: Status) -> dict[str, Any]:
    def plain(row: Row[Any]) -> dict[str, Any]:
        return {name: value and to_text(value) if name in _TIMES else value for name, value in row._asdict().items()}

    tables = {name: list(map(plain, getattr(status, name))) for name in ("residents", "alerts", "faults", "gaps")}
    reductions = [{**each._asdict(), "until": each.until and to_text(each.until)} for each in status.reductions]
    return {**status._asdict(), **tables, "reductions": reductions, "clock": status.clock and to_text(status.clock)}
