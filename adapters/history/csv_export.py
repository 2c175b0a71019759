"""The `history.csv` that Home Assistant's History page downloads."""

from __future__ import annotations

import re
from array import array
from itertools import islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR
from ...home.config import Home
from ..csv_table import read_table
from ..dialect import Dialect
from ..text_file import Progress
from ..timestamps import TimeColumn
from .states_table import Recorded, Wanted, Words

_COLUMNS = {"entity_id": ("entity",), "state": (), "last_changed": ("last_updated", "time", "timestamp")}
_BLOCK = 20_000
_DECIMAL_COMMA = re.compile(r"-?\d+,\d+")


def read_csv_export(path: Path, home: Home, wanted: Wanted, dialect: Dialect, progress: Progress | None) -> Recorded:
    # Exports are in UTC. If a spreadsheet has dropped the Z, it may or may not have made the times local.
    times = TimeColumn(home.zone if home.timezone == "UTC" else None, dialect.date_order)
    states, lines = Words(), array("i")
    metered: dict[str, array] = {}
    table = read_table(path, _COLUMNS, dialect.encoding, progress)
    rows = ((line, cells) for line, cells in table if wanted(cells[0].lower()))
    while block := list(islice(rows, _BLOCK)):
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
    return Recorded(*states.columns(), time, statistics)


def _as_exported(state: str) -> str:
    """Undoes what a spreadsheet does to `on` and to `21.5`."""
    return state.replace(",", ".") if _DECIMAL_COMMA.fullmatch(state) else state if ":" in state else state.lower()


def _hourly_means(time: NDArray[np.float64]) -> NDArray[np.bool_]:
    """For the time before the recorder's oldest state, the page fills in a meter's statistics, one on each hour.

    The last is kept, since it may be the state with which the export starts.
    """
    first_state = time[time % HOUR > 0].min(initial=np.inf)
    return time < time[time < first_state].max(initial=-np.inf)
