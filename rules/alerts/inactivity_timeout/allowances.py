"""Silences that a caregiver has called normal."""

from __future__ import annotations

from collections import deque
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from ....home.clock import DAY, HOUR
from ....occupancy.state import Occupancy
from ..limit import ACCEPTED_MARGIN
from .hazard import LONGEST_WAIT

LIKE_TIME = 2 * HOUR  # such a silence is allowed again when it begins within this of the same time of day
MOST_KEPT = 20


@dataclass
class Silence:
    clock: float  # the time of day at which it began
    start: float
    end: float  # the time of its alert, until it has ended


class Allowances:
    def __init__(self) -> None:
        self._silences: deque[Silence] = deque(maxlen=MOST_KEPT)
        self._allowed: list[tuple[float, float]] = []

    def add(self, silence: Silence) -> None:
        self._silences.append(silence)
        self.measure()

    def remember(self) -> list[Silence]:
        return [replace(silence) for silence in self._silences]

    def recall(self, silences: Sequence[Silence]) -> None:
        """One that is held already stays the same object, so that it is still told when it ends."""
        held = {silence.start: silence for silence in self._silences}
        self._silences = deque((held.get(silence.start) or replace(silence) for silence in silences), MOST_KEPT)
        self.measure()

    def measure(self) -> None:
        """Takes up the full length of any that was still under way when it was added."""
        self._allowed = [
            (one.clock, min(ACCEPTED_MARGIN * (one.end - one.start), LONGEST_WAIT)) for one in self._silences
        ]

    def waits(self, state: Occupancy) -> NDArray[np.float64] | int:
        """(ticks,): the least seconds allowed to the silence under way."""
        if not self._allowed:
            return 0
        began = began_at(state)
        alike = [((began - clock + LIKE_TIME) % DAY <= 2 * LIKE_TIME) * seconds for clock, seconds in self._allowed]
        return np.max(alike, axis=0)


def began_at(state: Occupancy) -> NDArray:
    """(ticks,): the time of day of the last sign, for as long as that is within a day."""
    return (state.frame.wall_clock - np.minimum(state.frame.ends - state.life.last_sign, DAY)) % DAY
