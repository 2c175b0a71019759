"""For each measure, what counts as a change, and how much of the budget of false alerts it may spend."""

from __future__ import annotations

import math
from collections import Counter
from collections.abc import Sequence
from typing import Literal, NamedTuple

from ...home.alerts import Direction, MeasureName


class Concern(NamedTuple):
    scale: Literal["linear", "root", "log"]  # the one on which the measure's spread is even and roughly normal
    least_spread: float  # on that scale: a habit like clockwork is not held to the minute
    least_change: float  # worth a caregiver's attention: in the measure's unit, or for "log" as a share
    up: float  # weights in the budget; a change that carers ask about gets more
    down: float
    days: int = 4  # on which a change must show: more than a weekend
    wander: float = 0.25  # spreads: how far the level strays from week to week where nothing is wrong
    coverage: float = 0.85  # the least that it can do with: a count needs its sensors, a time only some of them
    follows: tuple[MeasureName, ...] = ()  # a change that has just been told of in one of these accounts for it

    def score(self, value: float) -> float:
        match self.scale:
            case "root":
                return math.sqrt(value + 1)
            case "log":
                return math.log(value)
            case _:
                return value

    def matters(self, usual: float, now: float) -> bool:
        return abs(now - usual) >= self.least_change * (max(min(usual, now), 20) if self.scale == "log" else 1)

    def among(self, people: int) -> Concern:
        """For a sum over several people, in which one person's change is that much smaller."""
        return self._replace(least_spread=self.least_spread / people, least_change=self.least_change / people)

    def weight(self, direction: Direction) -> float:
        return self.up if direction == "up" else self.down


_SLEEP: tuple[MeasureName, ...] = ("wake_time", "bed_time")
_PARTS: tuple[MeasureName, ...] = (*_SLEEP, "sleep_duration", "time_out")
# Causes come before what follows from them.
CONCERNS: dict[MeasureName, Concern] = {
    "night_bathroom": Concern("root", 0.15, 1.1, up=15, down=0.2, days=3, wander=0.1),
    "kitchen_use": Concern("log", 0.07, 0.2, up=0.2, down=6),
    "wake_time": Concern("linear", 0.35, 1.0, up=4, down=1, coverage=0.6),
    "bed_time": Concern("linear", 0.35, 1.0, up=1, down=1, coverage=0.6),
    "medication_time": Concern("linear", 0.35, 1.0, up=2, down=0.5, follows=("wake_time",)),
    "time_out": Concern("root", 0.08, 0.6, up=0.5, down=4),
    "sleep_duration": Concern("linear", 0.5, 1.25, up=1, down=1, coverage=0.6, follows=_SLEEP),
    "movement": Concern("log", 0.08, 0.25, up=0.2, down=1.5, wander=0.4, follows=_PARTS),
    "routine": Concern(
        "linear", 3.0, 8.0, up=1, down=0, days=5, follows=(*_PARTS, "kitchen_use", "movement", "night_bathroom")
    ),
}

# A test that may raise `rate` false alerts a month has the threshold BASE + SLOPE * ln(1 / rate). Real habits wander
# with far heavier tails than a normal law's, so both are fitted: `python -m benchmarks drift` shows how they hold.
BASE, SLOPE = 1.17, 0.62
HIGHEST = 4.5  # however small its share, a change that is plain on every day must get through


class Budget:
    """Shares one rate of false alerts among the measures being watched, and each one's share among its people."""

    def __init__(self, per_month: float, watched: Sequence[MeasureName]) -> None:
        """`watched` has a measure once for each resident, or household, of whom it is taken."""
        self._copies = Counter(watched)
        self._per_weight = per_month / (sum(CONCERNS[name].up + CONCERNS[name].down for name in self._copies) or 1)

    def threshold(self, name: MeasureName, direction: Direction) -> float:
        rate = self._per_weight * CONCERNS[name].weight(direction) / max(self._copies[name], 1)
        return min(BASE - SLOPE * math.log(rate), HIGHEST) if rate > 0 else math.inf
