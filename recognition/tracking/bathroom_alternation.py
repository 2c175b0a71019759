"""People take turns at a shared bathroom: whoever has just been is seldom the next to go.

How seldom is learned. It is far from true of a home where one is often out, or is slow to get ready.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from ...home.day_parts import ONE_VISIT
from ..hmm.adaptive_rate import AdaptiveChance
from . import priors
from .observations import ObservationSteps
from .sensor_groups import SensorGroup


class BathroomAlternation:
    def __init__(self, home: Home, groups: Sequence[SensorGroup]) -> None:
        shared = {key for key, room in home.rooms.items() if room.kind == "bathroom" and room.owner is None}
        self._inside = [number for number, group in enumerate(groups) if group.room in shared]
        self._again = AdaptiveChance(np.array([priors.SAME_VISITOR]), *priors.ALTERNATION)

    def visits(self, observed: ObservationSteps) -> dict[int, float]:
        """The step at which each begins, with the odds on its being the last visitor's."""
        (steps, too_soon), (again,) = self._begun(observed), self._again.rate
        return dict(zip(steps.tolist(), np.where(too_soon, again / (1 - again), 1).tolist(), strict=True))

    def learn(self, observed: ObservationSteps, repeats: dict[int, float], usable: NDArray[np.intp]) -> None:
        """From the chance that each visit was the last visitor's, at the `usable` steps."""
        steps, too_soon = self._begun(observed)
        chances = [repeats[step] for step in np.intersect1d(steps[too_soon], usable).tolist() if step in repeats]
        self._again.add(np.array(sum(chances)), np.array(len(chances)))

    def _begun(self, observed: ObservationSteps) -> tuple[NDArray[np.intp], NDArray[np.bool_]]:
        steps = np.flatnonzero(np.isin(observed.group, self._inside))
        pauses = np.diff(observed.time[steps], prepend=-np.inf)
        begins = pauses > ONE_VISIT
        return steps[begins], ((pauses > priors.TOO_SOON[0]) & (pauses < priors.TOO_SOON[1]))[begins]
