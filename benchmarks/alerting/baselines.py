"""What a family would use instead. Each gives, for every event, the seconds of silence that it would then allow."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from kettleon.home.clock import DAY, HOUR, MINUTE, local

from ..recorded_home import RecordedHome
from .trials import OUTAGE, seconds_since_exit

_AWAKE_FROM, _AWAKE_UNTIL = 8 * HOUR, 23 * HOUR
_MARK = 30 * MINUTE
_MARKS = DAY // _MARK


def timer(recording: RecordedHome, hours: float) -> NDArray[np.float64]:
    """An automation: so many unbroken hours of the waking day, and never just after an outer door."""
    clock = _wall_clock(recording) % DAY
    starts = np.maximum(clock, _AWAKE_FROM)
    starts[starts + hours * HOUR > _AWAKE_UNTIL] = DAY + _AWAKE_FROM
    return np.where(seconds_since_exit(recording) < 5 * MINUTE, np.inf, starts + hours * HOUR - clock)


def learned_thresholds(recording: RecordedHome, scale: float) -> NDArray[np.float64]:
    """A threshold for each half hour, from the longest silences seen near it, in the manner of Cuddihy et al. 2007."""
    times = _wall_clock(recording)
    first_day, day = times[0] // DAY, (times // DAY - times[0] // DAY).astype(int)
    marks = first_day * DAY + _MARK * np.arange((day[-1] + 1) * _MARKS)
    last = np.searchsorted(times, marks) - 1
    ages = ((marks - times[last]) * (np.diff(times, append=np.inf)[last] < OUTAGE)).reshape(-1, _MARKS)
    limits = np.full(ages.shape, np.inf)
    for today in range(7, len(ages)):
        high = np.percentile(ages[max(today - 60, 0) : today], 97, axis=0)
        limits[today] = scale * np.max([np.roll(high, step) for step in range(-2, 3)], axis=0) + _MARK
    waits = np.arange(0, OUTAGE, 10 * MINUTE)
    passed = waits > limits[day[:, None], ((times[:, None] + waits) // _MARK % _MARKS).astype(int)]
    return np.where(passed.any(axis=1), waits[passed.argmax(axis=1)], np.inf)


def _wall_clock(recording: RecordedHome) -> NDArray[np.float64]:
    offset = local(recording.start, recording.home.zone).utcoffset()
    return recording.events.time + (offset.total_seconds() if offset else 0)
