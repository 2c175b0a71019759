"""The sigma-point Kalman tracker beside the product's own, and the nearest track, in simulated homes.

Only the Kalman tracker is given positions. It answers from the past alone, and the product with hindsight.
"""

from __future__ import annotations

import time
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.evaluation.simulator.floor_plan import OUTSIDE
from kettleon.home.activities import CATEGORIES, Category
from kettleon.recognition.activity import LabelFree
from kettleon.recognition.tracking.sigma_point import track

from .figure import Figure
from .tracking import EARLY, frame_of, nearest_track, recall_all, score

SEEDS = range(100, 104)  # the Kalman tracker's constants were chosen on seeds 0 to 3
HOMES = {
    "a couple, the usual sensors": {"residents": 2},
    "a couple, 60 sensors": {"residents": 2, "sensors": 60},
    "three residents, the usual sensors": {"residents": 3},
}
TRACKERS = ("Kalman", "the product's", "nearest track")
MEANINGS = ("minutes in the right room", "events given to someone in the right room", "events given to their cause")


def run(data: Path | None) -> Iterator[Figure]:
    """Needs no data. In every other home, residents share bedrooms in twos."""
    for name, fields in HOMES.items():
        homes = (Scenario(days=EARLY.stop, seed=seed, shared_bedrooms=seed % 2 == 0, **fields) for seed in SEEDS)
        for tracker, (*shares, seconds) in zip(TRACKERS, np.mean(list(map(compare, homes)), axis=0), strict=True):
            for meaning, share in zip(MEANINGS, shares, strict=True):
                yield Figure(f"{name}, {tracker}: {meaning}", 100 * share, "%")
            yield Figure(f"{name}, {tracker}: CPU a day", 1000 * seconds, "ms")


def compare(scenario: Scenario) -> list[tuple[float, ...]]:
    """For each of `TRACKERS`, the shares of `MEANINGS` and its CPU seconds for a day."""
    life = simulate(scenario)
    home, frame = life.home, frame_of(life)

    def kalman() -> tuple[np.ndarray, np.ndarray]:
        tracks = track(home, frame)
        at_starts = np.roll(tracks.rooms, 1, axis=0)  # the minutes are scored as they start
        return np.where(np.equal(at_starts, None), OUTSIDE, at_starts), tracks.causes

    def product() -> tuple[np.ndarray, np.ndarray]:
        past = recall_all(LabelFree(home), frame, home)
        out = past.categories.argmax(axis=2) == CATEGORIES.index(Category.AWAY)
        return np.where(out, OUTSIDE, np.array([*home.rooms, ""])[past.rooms]), past.shares.argmax(axis=1)

    results = []
    for tracker in (kalman, product, lambda: nearest_track(home, frame)):
        started = time.process_time()
        rooms, causes = tracker()
        seconds = (time.process_time() - started) / scenario.days
        results.append((*score(life, frame, rooms, causes, causes)[: len(MEANINGS)], seconds))
    return results
