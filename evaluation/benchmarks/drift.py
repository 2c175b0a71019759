"""Drift: alerts on untouched homes, and synthetic changes found, beside a CUSUM on each sensor's daily count."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Iterator
from copy import deepcopy
from dataclasses import replace
from datetime import timedelta
from pathlib import Path

import numpy as np

from ...home.alerts import Alert, Direction
from ...home.clock import DAY, HOUR, at_local, local, tick_floor
from ...home.events import Events
from ...rules.detector import Finding
from ..alerting.habit_changes import CHANGES, Original
from ..alerting.habit_watcher import HabitWatcher
from ..alerting.recordings import Recording
from ..alerting.trials import OUTAGE, WARM_UP
from ..simulator import Change, Scenario, simulate
from .figure import Figure

BUDGETS = (0.5, 0.25, 1, 2)  # the default first
ONSET_DAY = 28
RECORDED = 0.85  # of the days before and after the onset must have events, for a home to be tried
SEEDS, SIMULATED_DAYS = 3, 14
ONE_OF_TWO = (
    Change("night_bathroom", ONSET_DAY, 2, "dad"),
    Change("wake_time", ONSET_DAY, 2, "dad"),
    Change("bed_time", ONSET_DAY, -2, "dad"),
    Change("medication_time", ONSET_DAY, 2, "dad"),
    Change("kitchen_use", ONSET_DAY, -0.7, "dad"),
    Change("time_out", ONSET_DAY, -1, "dad"),
)


def run(data: Path | None) -> Iterator[Figure]:
    if data:
        yield from _recorded(Recording.read(folder) for folder in sorted(data.glob("homes/tihm-*")))
    yield from _simulated()


def _recorded(recordings: Iterable[Recording]) -> Iterator[Figure]:
    months, untouched, peers = 0.0, np.zeros(len(BUDGETS)), 0
    trials: dict[str, list[tuple[bool, bool, bool]]] = defaultdict(list)  # named rightly, any alert, the peer's
    for recording in recordings:
        home, events = recording.home, recording.events
        onset = at_local(local(recording.start, home.zone).date() + timedelta(ONSET_DAY), 0, home.zone)
        # These homes name one resident, so recognition has no names to add.
        watcher, original = HabitWatcher(home, recording.start, BUDGETS, recognise=False), Original(recording, onset)
        before = watcher.advance(events, min(onset, recording.end))
        for change in CHANGES:
            deadline = onset + change.days * DAY + 12 * HOUR
            if _is_recorded(events, recording.start, onset) and _is_recorded(events, onset, deadline):
                changed = change.make(original, np.random.default_rng(0))
                if len(changed) != len(events) or change.measure == "routine":
                    branch = deepcopy(watcher)
                    del branch.detectors[1:]
                    alerts = _alerts(branch.advance(changed, deadline)[0])
                    named = any((a.measure, a.direction) == (change.measure, change.direction) for a in alerts)
                    peer = any(onset < time <= deadline for time in _count_cusum(changed))
                    trials[change.what].append((named, bool(alerts), peer))
        after = watcher.advance(events, recording.end)
        pauses = np.diff(events.time, append=np.inf)
        months += pauses[(events.time > events.time[0] + WARM_UP) & (pauses < OUTAGE)].sum() / (30 * DAY)
        untouched += [len(_alerts([*early, *late])) for early, late in zip(before, after, strict=True)]
        peers += len(_count_cusum(events))

    yield Figure("TIHM untouched, default setting", untouched[0] / months, "alerts a month", 1, 0.5)
    for budget, alerts in zip(BUDGETS[1:], untouched[1:], strict=True):
        yield Figure(f"TIHM untouched, set to {budget:g}", alerts / months, "alerts a month")
    yield Figure("TIHM untouched, count CUSUM", peers / months, "alerts a month")
    for change in CHANGES:
        own = trials[change.what]
        what = f"{change.what}, in {change.days} days, {len(own)} homes"
        for score, found in zip(("named", "any drift alert", "count CUSUM, any alert"), np.array(own).T, strict=False):
            yield Figure(f"{what}: {score}", 100 * found.mean(), "%")


def _simulated() -> Iterator[Figure]:
    """Two residents with a bed sensor each, of whom one changes."""
    found, wrong, untouched = np.zeros((len(ONE_OF_TWO), 2)), 0, 0
    for seed in range(SEEDS):
        scenario = Scenario(days=ONSET_DAY + SIMULATED_DAYS, seed=seed)
        plain = simulate(scenario)
        watcher = HabitWatcher(plain.home, tick_floor(plain.start))
        untouched += len(_alerts(watcher.advance(plain.events, tick_floor(scenario.time(ONSET_DAY, -6)))[0]))
        for number, change in enumerate(ONE_OF_TWO):
            changed = simulate(replace(scenario, changes=[change]))
            alerts = _alerts(deepcopy(watcher).advance(changed.events, tick_floor(changed.end))[0])
            direction: Direction = "up" if change.by > 0 else "down"
            named = {a.resident for a in alerts if (a.measure, a.direction) == (change.habit, direction)}
            found[number] += "dad" in named, bool(named & {"dad", None})
            wrong += sum(alert.resident == "mum" for alert in alerts)
        untouched += len(_alerts(watcher.advance(plain.events, tick_floor(plain.end))[0]))
    months = SEEDS * (ONSET_DAY + SIMULATED_DAYS - WARM_UP / DAY) / 30
    yield Figure("simulated couples, untouched", untouched / months, "alerts a month", 1, 0.5)
    for change, times in zip(ONE_OF_TWO, found, strict=True):
        for score, count in zip(("in his name", "in his or the household's"), times, strict=True):
            yield Figure(f"simulated, dad's {change.habit} changes by {change.by:g}: {score}", 100 * count / SEEDS, "%")
    yield Figure(f"simulated, the other resident named, in {SEEDS * len(ONE_OF_TWO)} trials", wrong, "alerts")


def _alerts(findings: Iterable[Finding]) -> list[Alert]:
    return [finding for finding in findings if isinstance(finding, Alert)]


def _is_recorded(events: Events, start: float, end: float) -> bool:
    days = np.unique((events.between(start, end).time - start) // DAY)
    return bool(events.time[-1] > end and len(days) >= RECORDED * (end - start) / DAY)


def _count_cusum(events: Events, slack: float = 0.5, threshold: float = 10) -> list[float]:
    """When a two-sided CUSUM (Page 1954) on any sensor's daily count, against the fortnight before, gives an alarm.

    The threshold is the one at which it speaks about as often as the default setting.
    """
    first = events.time[0] // DAY * DAY
    counts = np.zeros((int(events.time[-1] - first) // DAY + 1, len(events.names)))
    np.add.at(counts, (((events.time - first) // DAY).astype(np.intp), events.sensor), 1)
    days, alarms, sums = np.flatnonzero(counts.any(axis=1)), [], np.zeros((2, len(events.names)))
    for number in range(WARM_UP // DAY, len(days)):
        past = counts[days[number - WARM_UP // DAY : number]]
        score = (counts[days[number]] - past.mean(axis=0)) / (past.std(axis=0) + 1)
        sums = np.maximum(sums + np.array([score, -score]) - slack, 0)
        if sums.max() > threshold:
            alarms.append(first + (days[number] + 1) * DAY)
            sums[:] = 0
    return alarms
