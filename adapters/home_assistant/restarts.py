"""Home Assistant's restarts. Its history has no mark for them, only a new row for every entity."""

from __future__ import annotations

from bisect import bisect_left
from collections import Counter
from collections.abc import Iterable, Sequence

from ...home.clock import MINUTE
from .states import StateReport

START_UP = 15 * MINUTE  # the longest that Home Assistant takes to bring its entities back
SPREAD = 2 * MINUTE  # most of them come back within this time of one another
_LEAD = 5  # seconds by which an entity that came back changed may be ahead of the first that did not
_QUORUM = 0.75
_MOST_REPEATS = 12  # an entity with more of them repeats itself by habit, and proves nothing


def find_restarts(reports: Sequence[StateReport], known: Iterable[float]) -> list[float]:
    """Adds to those known the times at which most entities repeated themselves or went unavailable, at once.

    `reports` span a day at most, in time order.
    """
    echoes = _echoes(reports)
    repeats = Counter(echo.entity for echo in echoes if echo.fresh)
    witnesses = {report.entity for report in reports if repeats[report.entity] <= _MOST_REPEATS}
    echoes = [echo for echo in echoes if echo.entity in witnesses]
    restarts = list(known)
    for time in (echo.time for echo in echoes if echo.fresh):
        if not any(-SPREAD < time - restart < START_UP for restart in restarts):
            near = _between(echoes, time - SPREAD, time + SPREAD)
            agreeing, repeating = {echo.entity for echo in near}, {echo.entity for echo in near if echo.fresh}
            if len(repeating) >= 2 and len(agreeing) >= _QUORUM * len(witnesses):
                restarts.append(near[0].time - _LEAD)
    return sorted(restarts)


def mark_fresh(reports: Sequence[StateReport], restarts: Iterable[float]) -> list[StateReport]:
    """Marks each entity's first report after each restart."""
    echoes, firsts = _echoes(reports), set()
    for restart in restarts:
        # A restart is dated by the oldest entity that has not changed since, and others may have come back sooner.
        back = {echo.entity for echo in _between(echoes, restart - SPREAD, restart) if echo.fresh}
        for report in _between(reports, restart, restart + START_UP):
            if report.entity not in back:
                back.add(report.entity)
                firsts.add(report)
    return [report._replace(fresh=True) if report in firsts else report for report in reports]


def _echoes(reports: Sequence[StateReport]) -> list[StateReport]:
    """Those that a restart could explain. `fresh` marks the repeats, which little else does."""
    last: dict[str, str | None] = {}
    echoes = []
    for report in reports:
        repeat = report.entity in last and report.state == last[report.entity]
        if repeat or (report.entity in last and report.state in ("unavailable", "unknown")):
            echoes.append(report._replace(fresh=repeat))
        last[report.entity] = report.state
    return echoes


def _between(reports: Sequence[StateReport], start: float, end: float) -> Sequence[StateReport]:
    first, last = (bisect_left(reports, moment, key=lambda report: report.time) for moment in (start, end))
    return reports[first:last]
