"""One measured figure, and the stopwatch behind most of them."""

from __future__ import annotations

import time
from collections.abc import Callable
from typing import NamedTuple


class Figure(NamedTuple):
    what: str
    value: float
    unit: str
    floor: float | None = None  # the worst that is acceptable
    goal: float | None = None  # which side of the floor it lies on says whether more is better

    def __str__(self) -> str:
        number = f"{self.value:,.0f}" if abs(self.value) >= 100 else f"{self.value:.3g}"
        measured = f"{self.what}: {number} {self.unit}".rstrip()
        marks = [f"{name} {mark:g}" for name, mark in (("floor", self.floor), ("goal", self.goal)) if mark is not None]
        if self.floor is None or self.goal is None:
            return f"{measured} ({marks[0]})" if marks else measured
        verdict = "SHORT" if self.falls_short else "goal met" if self._reaches(self.goal) else "holds"
        return f"{measured} ({', '.join(marks)}): {verdict}"

    @property
    def falls_short(self) -> bool:
        return self.floor is not None and not self._reaches(self.floor)

    def _reaches(self, mark: float) -> bool:
        if self.floor is None or self.goal is None:
            return True
        return self.value >= mark if self.goal > self.floor else self.value <= mark


def best_seconds(job: Callable[[], object], runs: int = 3, clock: Callable[[], float] = time.perf_counter) -> float:
    """The fastest of several runs: the slower ones measure the machine's other work."""
    seconds = []
    for _ in range(runs):
        started = clock()
        job()
        seconds.append(clock() - started)
    return min(seconds)
