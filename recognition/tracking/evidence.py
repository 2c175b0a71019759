"""What inference is given, and what it gives back."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import StepTransitions


class Evidence(NamedTuple):
    """A step ends in one of a few kinds of sighting, which happens if any person or the background sets it off."""

    start: NDArray[np.float64]  # (people, spots): the belief before the first step
    moves: StepTransitions  # the chance of each move in each step, together with that of going unseen
    sighting: NDArray[np.intp]  # (steps,)
    caused: NDArray[np.float64]  # (sightings, people, spots): how many times each is expected to set it off
    uncaused: NDArray[np.float64]  # (sightings,): the same for the background
    leanings: NDArray[np.float64] | None  # (steps, people, spots): factors from elsewhere


class Posterior(NamedTuple):
    filtered: NDArray[np.floating]  # (steps, people, spots): as each step ends, given those so far
    smoothed: NDArray[np.floating]  # (steps, people, spots): given all
    causing: NDArray[np.floating]  # (steps, people, spots): the part of `smoothed` in which they caused the sighting
    who: NDArray[np.float64]  # (steps, people): the chance that each caused the sighting
    repeats: dict[int, float]  # for the steps at which turns were followed: the chance that it was the same one's again
