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


def best_seconds(job: Callable[[], object], runs: int = 3) -> float:
    """The fastest of several runs on the wall clock: the slower ones measure the machine's other work."""
    seconds = []
    for _ in range(runs):
        started = time.perf_counter()
        job()
        seconds.append(time.perf_counter() - started)
    return min(seconds)
