"""People take turns at a shared bathroom: whoever has just been is seldom the next to go."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np

from ...home.clock import HOUR, MINUTE
from ...home.config import Home
from .clues import Clues
from .witnesses import Witness

ONE_VISIT = 5 * MINUTE  # sightings this close together belong to it
# Between these times after a visit, the next is so much less likely to be the same person's. Sooner, they may not
# have finished.
TOO_SOON, AGAIN = (30 * MINUTE, 2 * HOUR), 0.25


class Turns:
    def __init__(self, home: Home, witnesses: Sequence[Witness]) -> None:
        shared = {key for key, room in home.rooms.items() if room.kind == "bathroom" and room.owner is None}
        self._inside = [number for number, witness in enumerate(witnesses) if witness.room in shared]

    def visits(self, found: Clues) -> dict[int, float]:
        """The step at which each begins, with the odds on its being the last visitor's."""
        steps = np.flatnonzero(np.isin(found.witness, self._inside))
        pauses = np.diff(found.time[steps], prepend=-np.inf)
        odds = np.where((pauses > TOO_SOON[0]) & (pauses < TOO_SOON[1]), AGAIN, 1)
        return dict(zip(steps[pauses > ONE_VISIT].tolist(), odds[pauses > ONE_VISIT].tolist(), strict=True))
