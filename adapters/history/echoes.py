"""Finds Home Assistant's restarts in a CSV, which shows one only as every entity repeating itself."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY
from ...home.events import Gap
from ...home.gap_reasons import RESTARTED
from ..home_assistant.restarts import SPREAD, START_UP, find_restarts, mark_fresh
from ..home_assistant.states import Report
from .states_table import Recorded

_MARGIN = START_UP + SPREAD  # read on both sides of a day, so that a restart at its edge is seen whole


def with_restarts_marked(recorded: Recorded, rows: NDArray[np.intp], downtime: list[Gap]) -> Iterator[Report]:
    """The reports of `rows`, which are in time order. Adds the time before each restart to `downtime`."""
    time = recorded.time[rows]
    restarts: list[float] = []
    last_words: dict[str, Report] = {}
    for start in np.arange(time[0], time[-1] + DAY, DAY).tolist():
        first, last = np.searchsorted(time, [start - _MARGIN, start + DAY + _MARGIN])
        reports = [*sorted(last_words.values(), key=lambda r: r.time), *recorded.reports(rows[first:last])]
        restarts = find_restarts(reports, [restart for restart in restarts if restart > start - 2 * _MARGIN])
        yield from (report for report in mark_fresh(reports, restarts) if start <= report.time < start + DAY)
        last_words = {report.entity: report for report in reports if report.time < start + DAY - _MARGIN}
        for restart in restarts:
            if start <= restart < start + DAY and (before := np.searchsorted(time, restart - SPREAD)):
                downtime.append(Gap(float(time[before - 1]), restart, RESTARTED))
