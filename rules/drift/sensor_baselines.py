"""What a lived-in day looks like to the sensors, and so whether a night or day is fit to learn from."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...sensors.roles import Mask, Roles
from .period import Period
from .priors import (
    A_SLEEP,
    A_VISIT,
    BASELINE_DAYS,
    FORTNIGHT,
    GIVEN_UP_AFTER,
    HUSH,
    LEAST_WEIGHT,
    LONGEST_STAY,
    MOST_GUEST_DAYS,
    WHOLE,
)
from .stored_form import SensorBaseline, SensorBaselinesMemory


class SensorBaselines:
    """One for nights and one for days. Arrays are (sensors,)."""

    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        self._days = np.zeros(len(roles.beds))  # how many went into `_activity`, up to BASELINE_DAYS
        self._activity = np.zeros(len(roles.beds))  # the usual number of ticks in which it goes on
        self._missing = np.zeros(len(roles.beds), np.intp)  # days in a row
        self._awaited = np.zeros(len(roles.beds), bool)  # added to the config, and not heard since
        self._crowded: deque[bool] = deque(maxlen=FORTNIGHT + LONGEST_STAY)

    def remember(self, keys: Sequence[str]) -> SensorBaselinesMemory:
        baselines = map(SensorBaseline, self._days.tolist(), self._activity.tolist(), self._missing.tolist())
        known = {key: norm for key, norm, awaited in zip(keys, baselines, self._awaited, strict=True) if not awaited}
        return SensorBaselinesMemory(known, list(self._crowded))

    def recall(self, keys: Sequence[str], memory: SensorBaselinesMemory) -> None:
        """A new sensor is like one that was given up on: when it speaks, the measures that it sways start afresh."""
        baselines = [memory.sensors.get(key, SensorBaseline(0, 0, GIVEN_UP_AFTER)) for key in keys]
        self._days = np.array([norm.days for norm in baselines], np.float64)
        self._activity = np.array([norm.activity for norm in baselines], np.float64)
        self._missing = np.array([norm.missing for norm in baselines], np.intp)
        self._awaited = np.array([key not in memory.sensors for key in keys], bool)
        self._crowded = deque(memory.crowded, self._crowded.maxlen)

    def is_empty(self, period: Period) -> bool:
        """Nobody lived here. Someone who is ill at home still uses the bed, the bedroom or the bathroom."""
        roles = self._roles
        if np.count_nonzero(period.in_bed(roles.beds)) >= A_SLEEP:
            return False
        usual = self._activity * period.seen
        groups = (roles.activity, roles.bedroom | roles.bathroom)
        return all(period.activity[group].sum() <= HUSH * usual[group].sum() for group in groups)

    def seems_crowded(self, period: Period) -> bool:
        """Recognition thinks that there were guests. Call it once for each period."""
        self._crowded.append(bool(np.count_nonzero(period.log.crowded) >= A_VISIT))
        latest_first = list(reversed(self._crowded))
        in_a_row = [*latest_first, False].index(False)
        return 0 < in_a_row <= LONGEST_STAY and sum(latest_first[in_a_row:][:FORTNIGHT]) <= MOST_GUEST_DAYS

    def learn(self, period: Period) -> Mask:
        """Returns the sensors that have just been given up on, or have come back since they were."""
        self._awaited &= period.activity == 0
        seen = np.where(self._awaited, 0, period.seen)
        whole, given_up = seen > WHOLE, self._missing >= GIVEN_UP_AFTER
        self._days[whole] = np.minimum(self._days[whole] + 1, BASELINE_DAYS)
        self._activity[whole] += (period.activity - self._activity)[whole] / self._days[whole]
        self._missing = np.where(seen > 1 - WHOLE, 0, self._missing + whole.any())
        return given_up != (self._missing >= GIVEN_UP_AFTER)

    def coverage(self, sensors: Mask, seen: NDArray[np.float64]) -> tuple[float, float]:
        """The share of a measure's usual signs that could be seen. Its beds and its other sensors are both needed.

        The second figure leaves out the sensors that have been given up on.
        """
        of_all, given_up = self._coverage(sensors, seen, self._weights), sensors & (self._missing >= GIVEN_UP_AFTER)
        if not np.count_nonzero(given_up):
            return of_all, of_all
        return of_all, self._coverage(sensors, seen, np.where(given_up, 1e-6, self._weights))

    def _coverage(self, sensors: Mask, seen: NDArray[np.float64], weights: NDArray[np.float64]) -> float:
        return min(float(weights[group] @ seen[group] / weights[group].sum()) for group in self._groups(sensors))

    def share(self, some: Mask, sensors: Mask) -> float:
        """How much of a measure's usual signs come from some of its sensors."""
        weights = self._weights
        return max(float(weights[group & some].sum() / weights[group].sum()) for group in self._groups(sensors))

    def busiest(self, sensors: Mask) -> list[int]:
        """The positions of those in use: beds first, then by how much each usually has to say."""
        in_use = np.flatnonzero(sensors & (self._missing < GIVEN_UP_AFTER)).tolist()
        return sorted(in_use, key=lambda position: (not self._roles.beds[position], -self._activity[position]))

    @property
    def _weights(self) -> NDArray[np.float64]:
        return self._activity + LEAST_WEIGHT

    def _groups(self, sensors: Mask) -> list[Mask]:
        return [group for group in (sensors & self._roles.beds, sensors & ~self._roles.beds) if np.count_nonzero(group)]
