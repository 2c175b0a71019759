"""The silences of a recording, described exactly as the live rule would have described them."""

from __future__ import annotations

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from kettleon.daemon.pipeline import Inputs, Pipeline
from kettleon.evaluation.backtest import advance
from kettleon.home.clock import MINUTE, TICK, local
from kettleon.rules.alerts.inactivity_timeout.features import describe
from kettleon.rules.alerts.inactivity_timeout.life_tables import LONGEST
from kettleon.rules.alerts.inactivity_timeout.timeout import InactivityTimeout
from kettleon.rules.detector import Detector, Finding, Observation

from ..recorded_home import RecordedHome

FEWEST_SENSORS = 3
# Short silences are many and alike, so only a share of those up to each length is kept.
_LENGTHS, _KEPT = np.array([5, 15, 30]) * MINUTE, np.array([0.03, 0.12, 0.5, 1])


class SilenceExamples(NamedTuple):
    whole: NDArray[np.float32]  # (silences, features)
    steps: NDArray[np.float16]  # (silences, steps, features)
    clock: NDArray[np.int64]  # (silences,): the time of day at which each began
    length: NDArray[np.int64]  # (silences,)
    weight: NDArray[np.float64]  # (silences,): how many it stands for

    @classmethod
    def join(cls, parts: Sequence[SilenceExamples]) -> SilenceExamples:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))


class _ObservationLog(Detector):
    def __init__(self) -> None:
        self.observations: list[Observation] = []

    def watch(self, observation: Observation) -> Sequence[Finding]:
        self.observations.append(observation)
        return ()


def collect(recording: RecordedHome, random: np.random.Generator) -> SilenceExamples:
    home = recording.home
    timeout = InactivityTimeout(home)
    log = _ObservationLog()
    advance(
        Pipeline(home, recording.start, recognising=False, watchers=lambda _: [log]),
        Inputs(recording.events),
        recording.end,
    )
    occupancies = [seen.occupancy for seen in log.observations]
    signs = np.concatenate([occupancy.frame.ends[occupancy.life.alive] for occupancy in occupancies])
    lengths = np.diff(signs, append=signs[-1] + LONGEST + TICK)

    parts = []
    for occupancy in occupancies:
        rows = np.flatnonzero(occupancy.life.alive)
        length = lengths[np.searchsorted(signs, occupancy.frame.ends[rows])]
        share = _KEPT[np.searchsorted(_LENGTHS, length)]
        kept = (random.random(len(rows)) < share) & (length <= LONGEST) & ~occupancy.life.out[rows]
        onsets = timeout.follow(occupancy, rows[kept])
        if kept.any():
            whole, steps = describe(onsets, timeout.life_tables)
            parts.append(
                SilenceExamples(whole.astype("f4"), steps.astype("f2"), onsets.clock, length[kept], 1 / share[kept])
            )
        if local(occupancy.frame.end, home.zone).hour < 12:
            timeout.life_tables.close_day()
    return SilenceExamples.join(parts)


def thinned(recording: RecordedHome, random: np.random.Generator) -> RecordedHome:
    """The same home with fewer sensors, and often with none on its outer doors, as many real homes have."""
    sensors, no_doors = recording.home.sensors, random.random() < 0.5
    keys = [key for key in sensors if not (no_doors and sensors[key].object == "exit")]
    kept = random.permutation(keys)[: max(len(keys) - 2, FEWEST_SENSORS)].tolist()
    return recording._replace(home=recording.home.model_copy(update={"sensors": {key: sensors[key] for key in kept}}))
