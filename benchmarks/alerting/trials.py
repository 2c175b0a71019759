"""False alarms on a recording as it is, and the delay after synthetic collapses: moments at which it is cut short."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import deepcopy
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kettleon.daemon.pipeline import Pipeline
from kettleon.evaluation.backtest import alerts_raised
from kettleon.home.alerts import Alert
from kettleon.home.clock import DAY, HOUR, MINUTE, local, tick_floor
from kettleon.rules.alerts.inactivity_timeout.hazard import Hazard
from kettleon.rules.detectors import build

from ..recorded_home import RecordedHome

WARM_UP = 14 * DAY
OUTAGE = 16 * HOUR  # a longer silence is taken for a hole in the recording, and counts neither way
COLLAPSE = 14 * HOUR  # with no urgent alert in this time, a collapse is missed
SILENCE_KINDS = ("inactivity", "not_up", "overstay")
DAYTIME_EVERY = 3 * DAY
HARD_TRIALS = 3  # of each kind, in each home


class Exposure(NamedTuple):
    months: float
    alerts: list[Alert]

    @classmethod
    def join(cls, parts: Sequence[Exposure]) -> Exposure:
        return cls(sum(part.months for part in parts), [alert for part in parts for alert in part.alerts])

    def rate(self, kinds: Sequence[str] = (), severities: Sequence[str] = ()) -> float:
        """Alerts a month that are of these kinds, or of these severities."""
        return sum(alert.kind in kinds or alert.severity in severities for alert in self.alerts) / self.months


class AlarmResults(NamedTuple):
    settling: Exposure  # the first two weeks
    settled: Exposure
    hours: dict[str, list[float]]  # to the alert after each collapse, by case; infinite where it was missed


def collapses(recording: RecordedHome, random: np.random.Generator) -> dict[str, NDArray[np.float64]]:
    """For each case, the times of the last event before each collapse."""
    home, events = recording.home, recording.events
    rooms = np.array([home.room_kind(sensor) for sensor in recording.sensors])[events.sensor]
    times, age = events.time, events.time - events.time[0]
    since_exit = seconds_since_exit(recording)
    hour = np.array([local(time, home.zone).hour for time in times.tolist()])

    # Daytime collapses fall evenly over the time in which someone has lately been seen indoors.
    moments = np.arange(times[0] + WARM_UP, times[-1], MINUTE)
    last = np.searchsorted(times, moments) - 1
    last = last[
        (moments - times[last] < 15 * MINUTE) & (since_exit[last] > 10 * MINUTE) & (hour[last] >= 7) & (hour[last] < 22)
    ]
    in_a_room, settled = (since_exit > 0) & (rooms != "hall"), age > WARM_UP
    hard = {
        "at night": settled & (rooms == "bathroom") & (hour < 5) & (since_exit > HOUR),
        "just home": settled & in_a_room & (abs(since_exit - 7 * MINUTE) < 3 * MINUTE) & (hour >= 9) & (hour < 19),
        "on day two": (age // DAY == 1) & in_a_room & (since_exit > 10 * MINUTE) & (hour >= 9) & (hour < 17),
    }
    return {
        "by day": times[random.permutation(last)[: len(moments) * MINUTE // DAYTIME_EVERY]],
        **{case: random.permutation(times[fitting])[:HARD_TRIALS] for case, fitting in hard.items()},
    }


def measure(
    recording: RecordedHome, cases: Mapping[str, NDArray[np.float64]], hazard: Hazard | None = None
) -> AlarmResults:
    """One pass over the recording, with a copy of the pipeline branching off at each collapse."""
    home, events, alerts = recording.home, recording.events, []
    pipeline = Pipeline(
        home, recording.start, recognising=False, watchers=partial(build, with_drift=False, hazard=hazard)
    )
    hours: dict[str, list[float]] = {case: [] for case in cases}
    for moment, case in sorted((moment, case) for case, moments in cases.items() for moment in moments.tolist()):
        alerts += alerts_raised(pipeline, events, tick_floor(moment))
        after = alerts_raised(deepcopy(pipeline), events[events.time <= moment], tick_floor(moment + COLLAPSE))
        told = [alert.time for alert in after if alert.kind in SILENCE_KINDS]
        hours[case].append((min(told, default=np.inf) - moment) / HOUR)
    alerts += alerts_raised(pipeline, events, recording.end)

    pauses = np.diff(events.time, append=np.inf)
    follows = np.searchsorted(events.time, [alert.time for alert in alerts], side="right") - 1

    def exposure(counted: NDArray[np.bool_]) -> Exposure:
        raised = [alert for alert, event in zip(alerts, follows, strict=True) if counted[event]]
        return Exposure(float(pauses[counted].sum()) / (30 * DAY), raised)

    settling, settled = map(exposure, watched(recording))
    return AlarmResults(settling, settled, hours)


def watched(recording: RecordedHome) -> tuple[NDArray[np.bool_], NDArray[np.bool_]]:
    """The events whose following pause counts: those of the first two weeks, and the later ones."""
    times = recording.events.time
    recorded, settled = np.diff(times, append=np.inf) < OUTAGE, times > times[0] + WARM_UP
    return recorded & ~settled, recorded & settled


def seconds_since_exit(recording: RecordedHome) -> NDArray[np.float64]:
    events = recording.events
    at_exit = np.array([sensor.object == "exit" for sensor in recording.sensors])[events.sensor]
    return events.time - np.maximum.accumulate(np.where(at_exit, events.time, -np.inf))
