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
from . import priors
from .location_states import LocationState
from .prior_rates import usual_detections, usual_moves, usual_noise
from .sensor_groups import Modality, SensorGroup


class LearnedRates:
    def __init__(self, home: Home, states: Sequence[LocationState], groups: Sequence[SensorGroup]) -> None:
        self._moves = np.array([usual_moves(home, resident, states) for resident in home.residents], np.float32)
        self._detections = np.array(
            [[[usual_detections(r, state, g) for g in groups] for state in states] for r in home.residents],
            np.float32,
        )
        self._noise = np.array([usual_noise(home, group) for group in groups])
        stays = np.array([not state.fleeting for state in states])
        sees = np.array([[g.modality is Modality.MOTION and g.room == state.room for g in groups] for state in states])
        # What people do in rooms of their own cannot be compared, since the sensors differ too.
        common = np.array([home.rooms[group.room].owner is None for group in groups])
        self._shows_restlessness = stays[:, None] & sees & common
        # Rates that only mean "at once" are left alone: EM would raise them until they explained everything.
        self._fixed = (~stays[:, None] & sees) | [[g in (state.at, state.watching) for g in groups] for state in states]

        # A way that is thought unlikely has less of a prior, and so is soon learned if people take it.
        weight, *rest = priors.HOUSEHOLD_MOVES
        shares = (self._moves / self._moves.sum(axis=2, keepdims=True)).mean(axis=0)
        self._household_moves = AdaptiveRate(np.ones(shares.shape), weight * shares + 1e-6, *rest)
        self._own_moves = AdaptiveRate(np.ones(self._moves.shape), *priors.OWN_MOVES)
        self._household_detections = AdaptiveRate(np.ones(self._fixed.shape), *priors.HOUSEHOLD)
        residents = len(home.residents)
        self._restlessness = AdaptiveRate(
            np.ones(residents), *(priors.RESTLESSNESS if residents > 2 else priors.RESTLESSNESS_OF_TWO)
        )
        self._noisiness = AdaptiveRate(np.ones(len(groups)), *priors.HOUSEHOLD)

    @property
    def moves(self) -> NDArray[np.float64]:
        """(people, state before, state after), a second."""
        return self._moves * self._household_moves.rate * self._own_moves.rate

    @property
    def detections(self) -> NDArray[np.float64]:
        """(people, states, groups), a second."""
        own = np.where(self._shows_restlessness, self._restlessness.rate[:, None, None], 1)
        return self._detections * self._household_detections.rate * own

    @property
    def noise(self) -> NDArray[np.float64]:
        """(groups,), a second."""
        return self._noise * self._noisiness.rate

    def learn_moves(self, made: NDArray[np.float64], seconds: NDArray[np.float64]) -> None:
        """From the moves made, and the seconds (people, states) spent."""
        usual = self._moves * seconds[..., None]
        self._household_moves.add(made.sum(axis=0), usual.sum(axis=0))
        self._own_moves.add(made, usual * self._household_moves.rate)

    def learn_detections(self, caused: NDArray[np.float64], seconds: NDArray[np.float64]) -> None:
        """From the detections caused, and the seconds for which they could have been: (people, states, groups)."""
        caused, usual = caused * ~self._fixed, self._detections * seconds * ~self._fixed
        self._household_detections.add(caused.sum(axis=0), usual.sum(axis=0))
        usual *= self._household_detections.rate
        self._restlessness.add(*(counts[:, self._shows_restlessness].sum(axis=1) for counts in (caused, usual)))

    def learn_noise(self, uncaused: NDArray[np.float64], seconds: NDArray[np.float64]) -> None:
        """Likewise, (groups,)."""
        self._noisiness.add(uncaused, self._noise * seconds)
