"""How people move through this home and set off its sensors: the usual rates, bent by online EM.

The household's factors on the moves between rooms are the home's adjacency. Each resident's own factors on top of
them, and how restless they are, are what tells two people apart after they have sat in one room.
"""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home
from ..hmm.adaptive_rate import AdaptiveRate
from .spots import Spot, usual_moves, usual_noise, usual_sightings
from .witnesses import Sense, Witness

# For each set of factors: the counts that its prior is worth, the counts that it remembers, and its reach.
HOUSEHOLD_MOVES = 5, 1000, 50
OWN_MOVES = 30, 300, 2
HOUSEHOLD_SIGHTINGS = 5, 1000, 10
RESTLESSNESS = 30, 3000, 3
RESTLESSNESS_OF_TWO = 8, 3000, 3  # among more, early guesses at who moved are too often wrong to learn from so fast
NOISINESS = 2, 100, 30


class Rates:
    def __init__(self, home: Home, spots: Sequence[Spot], witnesses: Sequence[Witness]) -> None:
        self._moves = np.array([usual_moves(home, resident, spots) for resident in home.residents], np.float32)
        self._sightings = np.array(
            [[[usual_sightings(home, r, spot, w) for w in witnesses] for spot in spots] for r in home.residents],
            np.float32,
        )
        self._noise = np.array([usual_noise(home, witness) for witness in witnesses])
        stays = np.array([not spot.fleeting for spot in spots])
        sees = np.array([[w.sense is Sense.MOTION and w.room == spot.room for w in witnesses] for spot in spots])
        # What people do in rooms of their own cannot be compared, since the sensors differ too.
        common = np.array([home.rooms[witness.room].owner is None for witness in witnesses])
        self._fidgets = stays[:, None] & sees & common
        # Rates that only mean "at once" are left alone: EM would raise them until they explained everything.
        self._fixed = (~stays[:, None] & sees) | [[w in (spot.at, spot.watching) for w in witnesses] for spot in spots]

        # A way that is thought unlikely has less of a prior, and so is soon learned if people take it.
        weight, *rest = HOUSEHOLD_MOVES
        shares = (self._moves / self._moves.sum(axis=2, keepdims=True)).mean(axis=0)
        self._household_moves = AdaptiveRate(np.ones(shares.shape), weight * shares + 1e-6, *rest)
        self._own_moves = AdaptiveRate(np.ones(self._moves.shape), *OWN_MOVES)
        self._household_sightings = AdaptiveRate(np.ones(self._fixed.shape), *HOUSEHOLD_SIGHTINGS)
        residents = len(home.residents)
        self._restlessness = AdaptiveRate(np.ones(residents), *(RESTLESSNESS if residents > 2 else RESTLESSNESS_OF_TWO))
        self._noisiness = AdaptiveRate(np.ones(len(witnesses)), *NOISINESS)

    @property
    def moves(self) -> NDArray[np.float64]:
        """(people, spot before, spot after), a second."""
        return self._moves * self._household_moves.rate * self._own_moves.rate

    @property
    def sightings(self) -> NDArray[np.float64]:
        """(people, spots, witnesses), a second."""
        own = np.where(self._fidgets, self._restlessness.rate[:, None, None], 1)
        return self._sightings * self._household_sightings.rate * own

    @property
    def noise(self) -> NDArray[np.float64]:
        """(witnesses,), a second."""
        return self._noise * self._noisiness.rate

    def learn_moves(self, made: NDArray[np.float64], seconds: NDArray[np.float64]) -> None:
        """From the moves made, and the seconds (people, spots) spent."""
        usual = self._moves * seconds[..., None]
        self._household_moves.add(made.sum(axis=0), usual.sum(axis=0))
        self._own_moves.add(made, usual * self._household_moves.rate)

    def learn_sightings(self, caused: NDArray[np.float64], seconds: NDArray[np.float64]) -> None:
        """From the sightings caused, and the seconds for which they could have been: (people, spots, witnesses)."""
        caused, usual = caused * ~self._fixed, self._sightings * seconds * ~self._fixed
        self._household_sightings.add(caused.sum(axis=0), usual.sum(axis=0))
        usual *= self._household_sightings.rate
        self._restlessness.add(*(counts[:, self._fidgets].sum(axis=1) for counts in (caused, usual)))

    def learn_noise(self, uncaused: NDArray[np.float64], seconds: NDArray[np.float64]) -> None:
        """Likewise, (witnesses,)."""
        self._noisiness.add(uncaused, self._noise * seconds)
