"""What inference is given about a window, and what it gives back. A track is a resident or, last, the pets."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import StepTransitions


class TrackingProblem(NamedTuple):
    """A step ends in one of a few kinds of detection, which happens if any track or the background sets it off."""

    start: NDArray[np.float64]  # (tracks, states): the belief before the first step
    moves: StepTransitions  # the chance of each move in each step, together with that of going unseen
    detection: NDArray[np.intp]  # (steps,)
    caused: NDArray[np.float64]  # (detections, tracks, states): how many times each is expected to set it off
    uncaused: NDArray[np.float64]  # (detections,): the same for the background
    soft_evidence: NDArray[np.float64] | None  # (steps, tracks, states): factors from elsewhere


class TrackPosterior(NamedTuple):
    filtered: NDArray[np.floating]  # (steps, tracks, states): as each step ends, given those so far
    smoothed: NDArray[np.floating]  # (steps, tracks, states): given all
    causing: NDArray[np.floating]  # (steps, tracks, states): the part of `smoothed` in which they caused the detection
    who: NDArray[np.float64]  # (steps, tracks): the chance that each caused the detection
    repeats: dict[int, float]  # by the step at which a bathroom visit begins: the chance of the same visitor again
