"""How soon a failed sensor loses trust, and how often a sound one does.

Faults are synthetic: from day 14 of a recording, each sensor in turn goes silent, or sticks on. The peer doubts any
sensor that has not changed for a day.
"""

from __future__ import annotations

from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.clock import DAY, HOUR, TICK
from kettleon.home.frame import Frame
from kettleon.home.stopwatch import Stopwatch
from kettleon.sensors.monitor import Monitor
from kettleon.sensors.sampler import Sampler

from .figure import Figure
from .recorded_home import RecordedHome

ONSET = 14 * DAY // TICK


def run(data: Path | None) -> Iterator[Figure]:
    simulation = simulate(Scenario(days=20))
    folders = sorted(data.glob("homes/aras-*")) if data else []
    for recording in (*map(RecordedHome.read, folders), RecordedHome("simulated", simulation.home, simulation.events)):
        name, home = recording.name, recording.home
        frame = Sampler(home).sample(recording.events, (), recording.start, recording.end)
        judged, faults = Monitor(home).judge(frame)
        yield Figure(f"{name}, untouched: time doubted", 100 * float(np.mean(~judged.trusted)), "%")
        yield Figure(f"{name}, untouched: time doubted by a day's timeout", 100 * float(_timed_out(frame).mean()), "%")
        yield Figure(f"{name}, untouched: faults reported", sum(change.fault is not None for change in faults), "")

        in_use = ((frame.rises > 0) | frame.level)[ONSET:]
        ours, theirs, stuck = np.zeros_like(in_use), np.zeros_like(in_use), []
        for column, sensor in enumerate(home.sensors.values()):
            dead = _frozen(frame, column, on=False)
            ours[:, column] = ~Monitor(home).judge(dead)[0].trusted[ONSET:, column]
            theirs[:, column] = _timed_out(dead)[ONSET:, column]
            if sensor.kind in ("motion", "pressure"):
                stuck.append(Monitor(home).judge(_frozen(frame, column, on=True))[0].trusted[ONSET:, column].sum())
        yield Figure(f"{name}, dead: lost activity that fell in doubted time", 100 * float(ours[in_use].mean()), "%")
        yield Figure(f"{name}, dead: the same, with a day's timeout", 100 * float(theirs[in_use].mean()), "%")
        yield Figure(f"{name}, stuck: median time still trusted", float(np.median(stuck)) * TICK / HOUR, "h")


def _frozen(frame: Frame, column: int, on: bool) -> Frame:
    """Only the columns that the Monitor reads are changed."""
    rises, falls, level = frame.rises.copy(), frame.falls.copy(), frame.level.copy()
    rises[ONSET:, column], falls[ONSET:, column], level[ONSET:, column] = 0, 0, on
    return replace(frame, rises=rises, falls=falls, level=level)


def _timed_out(frame: Frame) -> NDArray[np.bool_]:
    changed = frame.rises + frame.falls > 0
    return Stopwatch(changed.shape[1]).run(~changed, changed) >= DAY // TICK
