"""Drift: alerts on untouched homes, and synthetic changes found, beside a CUSUM on each sensor's daily count."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterator, Sequence
from copy import deepcopy
from dataclasses import dataclass, replace
from datetime import timedelta
from pathlib import Path
from typing import NamedTuple

import numpy as np

from kettleon.daemon.pipeline import Pipeline
from kettleon.evaluation.backtest import alerts_raised
from kettleon.evaluation.simulator import Change, Scenario, simulate
from kettleon.evaluation.simulator.scenario import Habit
from kettleon.home.alerts import Direction
from kettleon.home.clock import DAY, HOUR, at_local, local, tick_floor
from kettleon.home.config import Home
from kettleon.home.events import Events
from kettleon.rules.drift import DriftDetector

from .alerting.habit_changes import CHANGES, HabitChange, UnchangedRecording
from .alerting.trials import OUTAGE, WARM_UP
from .figure import Figure
from .recorded_home import RecordedHome

BUDGETS = (0.5, 0.25, 1, 2)  # the default first
ONSET_DAYS = (20, 28, 36, 44, 52)  # each on another day of the week
RECORDED = 0.85  # of the days before and after the onset must have events, for a change to be tried
SCORES = ("named", "any drift alert", "count CUSUM, any alert")  # in the order of `ChangeTrial`
SEEDS, SIMULATED_ONSET, SIMULATED_DAYS = 8, 28, 14
ONE_OF_TWO: tuple[tuple[Habit, float], ...] = (
    ("night_bathroom", 2),
    ("wake_time", 2),
    ("bed_time", -2),
    ("medication_time", 2),
    ("kitchen_use", -0.7),
    ("time_out", -1),
    ("movement", -0.6),
)


class ChangeTrial(NamedTuple):
    named: bool  # the right measure and direction
    noticed: bool  # any drift alert
    peer: bool


@dataclass
class DriftResults:
    """Of one recorded home."""

    months: float
    untouched: list[int]  # alerts, for each of BUDGETS
    peer: int
    trials: dict[str, list[ChangeTrial]]  # for each change, one for each day on which it was begun


def run(data: Path | None) -> Iterator[Figure]:
    if data:
        tallies = [_try_home(RecordedHome.read(folder)) for folder in sorted(data.glob("homes/tihm-*"))]
        # The thresholds are fitted on every other home. Keep it so, or the second half's figures mean nothing.
        yield from _recorded("TIHM, fitted half", tallies[::2])
        yield from _recorded("TIHM, other half", tallies[1::2])
    yield from _simulated()


def drift_pipeline(home: Home, start: int, budget: float | None = None) -> Pipeline:
    """With no rule but drift. `budget` stands in for the home's own rate of false alerts."""
    if budget is not None:
        home = home.model_copy(update={"alerts": home.alerts.model_copy(update={"drift_alerts_per_month": budget})})
    return Pipeline(home, start, watchers=lambda home: [DriftDetector(home)])


def _try_home(recording: RecordedHome) -> DriftResults:
    home, events = recording.home, recording.events
    pipeline = drift_pipeline(home, recording.start, BUDGETS[0])
    first_day, found, trials = local(recording.start, home.zone).date(), [], defaultdict(list)
    for day in ONSET_DAYS:
        onset = at_local(first_day + timedelta(day), 0, home.zone)
        found += alerts_raised(pipeline, events, min(onset, recording.end))
        if _is_recorded(events, recording.start, onset):
            original = UnchangedRecording(recording, onset)
            for change in CHANGES:
                if trial := _try_change(pipeline, original, change):
                    trials[change.what].append(trial)
    found += alerts_raised(pipeline, events, recording.end)
    others = (drift_pipeline(home, recording.start, budget) for budget in BUDGETS[1:])
    untouched = [len(found), *(len(alerts_raised(other, events, recording.end)) for other in others)]
    pauses = np.diff(events.time, append=np.inf)
    months = pauses[(events.time > events.time[0] + WARM_UP) & (pauses < OUTAGE)].sum() / (30 * DAY)
    return DriftResults(months, untouched, len(_count_cusum(events)), trials)


def _try_change(pipeline: Pipeline, original: UnchangedRecording, change: HabitChange) -> ChangeTrial | None:
    """None if the recording has holes there, or lacks the sensors for that change."""
    onset = original.onset
    deadline = onset + change.days * DAY + 12 * HOUR
    if not _is_recorded(original.events, onset, deadline):
        return None
    changed = change.make(original, np.random.default_rng(onset))
    if len(changed) == len(original.events) and change.measure != "routine":
        return None
    alerts = alerts_raised(deepcopy(pipeline), changed, deadline)
    named = any((alert.measure, alert.direction) == (change.measure, change.direction) for alert in alerts)
    return ChangeTrial(named, bool(alerts), any(onset < time <= deadline for time in _count_cusum(changed)))


def _recorded(part: str, tallies: Sequence[DriftResults]) -> Iterator[Figure]:
    months = sum(tally.months for tally in tallies)
    default, *others = np.sum([tally.untouched for tally in tallies], axis=0) / months
    yield Figure(f"{part}, {months:.0f} home-months untouched, default setting", default, "alerts a month", 1, 0.5)
    for budget, alerts in zip(BUDGETS[1:], others, strict=True):
        yield Figure(f"{part}, untouched, set to {budget:g}", alerts, "alerts a month")
    yield Figure(f"{part}, untouched, count CUSUM", sum(tally.peer for tally in tallies) / months, "alerts a month")
    for change in CHANGES:
        if trials := [trial for tally in tallies for trial in tally.trials[change.what]]:
            what = f"{part}, {change.what}, in {change.days} days, {len(trials)} trials"
            for score, found in zip(SCORES, np.mean(trials, axis=0), strict=True):
                yield Figure(f"{what}: {score}", 100 * found, "%")


def _simulated() -> Iterator[Figure]:
    """Two residents with a bed sensor each, of whom one changes: each in turn."""
    found, wrong, untouched = np.zeros((len(ONE_OF_TWO), 2)), 0, 0
    for seed in range(SEEDS):
        scenario = Scenario(days=SIMULATED_ONSET + SIMULATED_DAYS, seed=seed)
        plain, changer = simulate(scenario), scenario.keys[seed % 2]
        pipeline = drift_pipeline(plain.home, tick_floor(plain.start))
        untouched += len(alerts_raised(pipeline, plain.events, tick_floor(scenario.time(SIMULATED_ONSET, -6))))
        for number, (habit, by) in enumerate(ONE_OF_TWO):
            changed = simulate(replace(scenario, changes=[Change(habit, SIMULATED_ONSET, by, changer)]))
            alerts = alerts_raised(deepcopy(pipeline), changed.events, tick_floor(changed.end))
            direction: Direction = "up" if by > 0 else "down"
            named = {a.resident for a in alerts if (a.measure, a.direction) == (habit, direction)}
            found[number] += changer in named, bool(named & {changer, None})
            wrong += sum(alert.resident not in (changer, None) for alert in alerts)
        untouched += len(alerts_raised(pipeline, plain.events, tick_floor(plain.end)))
    months = SEEDS * (SIMULATED_ONSET + SIMULATED_DAYS - WARM_UP / DAY) / 30
    yield Figure(f"{SEEDS} simulated couples, untouched", untouched / months, "alerts a month", 1, 0.5)
    for (habit, by), times in zip(ONE_OF_TWO, found, strict=True):
        for score, count in zip(("in their name", "in theirs or the household's"), times, strict=True):
            yield Figure(f"simulated, one resident's {habit} changes by {by:g}: {score}", 100 * count / SEEDS, "%")
    yield Figure(f"simulated, the other resident named, in {SEEDS * len(ONE_OF_TWO)} trials", wrong, "alerts")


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
