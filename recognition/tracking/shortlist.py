"""Narrows a problem to the states in which somebody might well be as each step ends. That is about half of them.

Nobody is crossing a room whose sensor is silent for minutes before and after, or is on a mat that is not pressed.
Within a step, paths still run through every state, so a walk that the sensors missed remains possible.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence

import numpy as np
from numpy.typing import NDArray

from ..hmm.factorial import StepTransitions
from . import priors
from .location_states import LocationState
from .observations import ObservationSteps
from .problem import TrackingProblem, TrackPosterior
from .sensor_groups import Modality, SensorGroup

PLAUSIBLE = 6  # nats against a state, within which it is listed
FEWEST = 16  # listed states. Fewer would save little, and a home with few mats needs them.
BUSIEST = 0.1  # the share of steps at which there is not room for all such states
GRACE = 2  # seconds added to every silence, so that of states that fit equally the restful ones come first
BLOCK = 64  # steps whose moves are gathered at once, since the indices are larger than the moves
LEAST = 1e-12


class Shortlist:
    def __init__(self, states: Sequence[LocationState], groups: Sequence[SensorGroup], intruding: NDArray) -> None:
        """`intruding` (residents, states) flags those that are another's."""

        def shows(group: SensorGroup, state: LocationState) -> bool:
            is_watching_room = group.modality is Modality.MOTION and group.room == state.room
            return is_watching_room or group in (state.at, state.watching)

        self._shows = np.array([[shows(group, state) for group in groups] for state in states])
        self._unwelcome = intruding * np.where([state.in_bed for state in states], -np.log(priors.USES_ANOTHERS), 1)
        self._unwelcome += 1e-9 * np.arange(len(states))  # with no ties, the fastest sort gives one order everywhere

    def states(self, observed: ObservationSteps, rates: NDArray[np.float64]) -> NDArray[np.intp]:
        """(steps, residents, listed), from the rates (tracks, states, groups) of detection."""
        residents, states = self._unwelcome.shape
        shown = (rates[:residents] * self._shows).reshape(residents * states, -1)
        against = ((_silences(observed) + GRACE) @ shown.T).reshape(-1, residents, states) + self._unwelcome
        plausible = np.sort((against < PLAUSIBLE).sum(axis=2), axis=None)
        count = max(plausible[int((1 - BUSIEST) * len(plausible))], min(states, FEWEST))
        return against.argsort(axis=2)[:, :, :count]


def infer_among(
    listed: NDArray[np.intp], problem: TrackingProblem, infer: Callable[[TrackingProblem], TrackPosterior]
) -> TrackPosterior:
    """Solves the problem as if only the states `listed` (steps, residents, listed) could be. Pets keep their first."""
    start, (table, order), detection, caused, uncaused, soft_evidence = problem
    (tracks, states), steps = start.shape, np.arange(len(order))
    _, residents, count = listed.shape
    cells = np.tile(np.arange(count), (len(steps), tracks, 1))  # within (tracks, states)
    cells[:, :residents] = listed
    cells += states * np.arange(tracks)[:, None]
    in_steps = cells + start.size * steps[:, None, None]
    rows = states * (cells[np.maximum(steps - 1, 0), :residents] + start.size * order[:, None, None])
    moves = np.empty((*cells.shape, count), table.dtype)
    moves[:, residents:] = table[order, residents:, :count, :count]
    for block in (slice(first, first + BLOCK) for first in range(0, len(steps), BLOCK)):
        moves[block, :residents] = table.take(rows[block, :, :, None] + listed[block, :, None])
    narrowed = TrackingProblem(
        start.take(cells[0]) + LEAST,
        StepTransitions(moves, steps),
        steps,
        caused.take(cells + start.size * detection[:, None, None]),
        uncaused[detection],
        None if soft_evidence is None else soft_evidence.take(in_steps),
    )
    filtered, smoothed, causing, who, repeats = infer(narrowed)

    def widened(beliefs: NDArray) -> NDArray[np.float32]:
        whole = np.zeros(len(steps) * start.size, np.float32)
        whole[in_steps] = beliefs
        return whole.reshape(len(steps), tracks, states)

    return TrackPosterior(widened(filtered), widened(smoothed), widened(causing), who, repeats)


def _silences(observed: ObservationSteps) -> NDArray[np.float64]:
    """(steps, groups): the seconds for which each could have spoken, back or on to its nearest detection."""
    idle = ((observed.trusted & ~observed.on) * observed.seconds[:, None]).cumsum(axis=0)
    spoke = observed.group[:, None] == np.arange(idle.shape[1])
    last = np.maximum.accumulate(np.where(spoke, idle, -np.inf))
    following = np.minimum.accumulate(np.where(spoke, idle, np.inf)[::-1])[::-1]
    return np.minimum(np.minimum(idle - last, following - idle), idle[-1])
