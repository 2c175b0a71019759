"""The `history.csv` that Home Assistant's History page downloads.

It shows a restart only as every entity repeating its state.
"""

from __future__ import annotations

import re
from array import array
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, HOUR
from ...home.config import Home
from ...home.errors import InputError
from ...home.events import Gap
from ...home.gap_reasons import RESTARTED
from ..csv_table import read_table
from ..dialect import Dialect
from ..home_assistant.restarts import SPREAD, START_UP, find_restarts, mark_fresh
from ..home_assistant.states import StateReport
from ..text_file import Progress
from ..timestamps import TimeColumn
from .states_table import StatePool, StatesTable, Wanted

_COLUMNS = {"entity_id": ("entity",), "state": (), "last_changed": ("last_updated", "time", "timestamp")}
_BLOCK = 20_000
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")

_MARGIN = START_UP + SPREAD  # read on both sides of a day, so that a restart at its edge is seen whole


def read_csv_export(
    path: Path, home: Home, wanted: Wanted, is_routine: Wanted, dialect: Dialect, progress: Progress | None
) -> StatesTable:
    # Exports are in UTC. If a spreadsheet has dropped the Z, it may or may not have made the times local.
    times, others = (TimeColumn(home.zone if home.timezone == "UTC" else None, dialect.date_order) for _ in range(2))
    routine = array("b")  # for each row of `others`
    states, lines = StatePool(), array("i")
    metered: dict[str, array] = {}
    table = read_table(path, _COLUMNS, dialect.encoding, progress)
    while rows := list(islice(table, _BLOCK)):
        entities = {entity: entity.lower() for entity in {cells[0] for _, cells in rows}}
        kept = {entity for entity, name in entities.items() if wanted(name)}
        steady = {entity for entity, name in entities.items() if is_routine(name)}
        if rest := [cells for _, cells in rows if cells[0] in steady or cells[0] not in kept]:
            with suppress(InputError):  # they only show that the recorder was at work, and must not spoil an import
                others.add_cells([cells[2] for cells in rest], str)
                routine.extend(cells[0] in steady for cells in rest)
        if block := [(line, cells) for line, cells in rows if cells[0] in kept]:
            times.add_cells([cells[2] for _, cells in block], lambda row: f"{path}, line {block[row][0]}")
        for line, (written, state, _) in block:
            entity = written.lower()
            if entity.startswith("sensor."):
                metered.setdefault(entity, array("i")).append(len(lines))
            states.add(entity, _as_exported(state))
            lines.append(line)
    time, _ = times.settle(lambda row: f"{path}, line {lines[row]}", in_order=False)
    statistics = np.zeros(len(time), bool)
    for entity_rows in map(np.array, metered.values()):
        statistics[entity_rows] = _hourly_means(time[entity_rows])
    other, is_steady = np.empty(0), np.empty(0, bool)
    with suppress(InputError):
        other, is_steady = others.settle(str, in_order=False)[0], np.array(routine, bool)
    return StatesTable(*states.columns(), time, statistics, other[is_steady], np.append(time, other))


def _as_exported(state: str) -> str:
    """Undoes what a spreadsheet does to `on` and to `21.5`."""
    return state.replace(",", ".") if _DECIMAL_COMMA.fullmatch(state) else state if ":" in state else state.lower()


def _hourly_means(time: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For the time before the recorder's oldest state, the page fills in a meter's statistics, one on each hour.

    The last is kept, since it may be the state with which the export starts.
    """
    first_state = time[time % HOUR > 0].min(initial=np.inf)
    return time < time[time < first_state].max(initial=-np.inf)


def with_restarts_marked(recorded: StatesTable, rows: NDArray[np.intp], downtime: list[Gap]) -> Iterator[StateReport]:
    """The reports of `rows`, which are in time order. Adds the time before each restart to `downtime`."""
    time = recorded.time[rows]
    restarts: list[float] = []
    last_words: dict[str, StateReport] = {}
    for start in np.arange(time[0], time[-1] + DAY, DAY).tolist():
        first, last = np.searchsorted(time, [start - _MARGIN, start + DAY + _MARGIN])
        reports = [*sorted(last_words.values(), key=lambda r: r.time), *recorded.reports(rows[first:last])]
        restarts = find_restarts(reports, [restart for restart in restarts if restart > start - 2 * _MARGIN])
        yield from (report for report in mark_fresh(reports, restarts) if start <= report.time < start + DAY)
        last_words = {report.entity: report for report in reports if report.time < start + DAY - _MARGIN}
        for restart in restarts:
            if start <= restart < start + DAY and (before := np.searchsorted(time, restart - SPREAD)):
                downtime.append(Gap(float(time[before - 1]), restart, RESTARTED))
