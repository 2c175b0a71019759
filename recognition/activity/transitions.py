"""How long each state lasts and what follows it, hour by hour: the usual habits, bent to this home's own.

Three sets of factors on the usual chances are learned: for what follows what, for what begins at each hour, and for
what ends at each hour. That takes days where a full table for each hour would take years. Weekdays and weekends each
have their own hours, and borrow a little from the other's.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from ..hmm.adaptive_rate import AdaptiveRate
from . import priors
from .activity_states import ActivityState, StateKind, StateSpace
from .transition_constraints import HOURS, SLOTS

MOST_CHANGE = 0.9  # in one tick

_APART = (np.arange(HOURS)[:, None] - np.arange(HOURS) + HOURS / 2) % HOURS - HOURS / 2
_ALIKE = np.kron([[1, priors.OTHER_DAYS], [priors.OTHER_DAYS, 1]], (1 - abs(_APART) / 3).clip(0))  # (SLOTS, SLOTS)


def usual_changes(resident: str, states: Sequence[ActivityState]) -> NDArray[np.float64]:
    """(HOURS, before, after): the chance in a tick of each change of state."""
    asleep, out = np.array([(state.asleep, state.out) for state in states]).T
    cooking, eating = (np.array([s.category is c for s in states]) for c in (Category.COOKING, Category.EATING))
    possible = ~(np.outer(out | asleep, out) | np.outer(asleep, asleep) | np.eye(len(out), dtype=bool))
    appeal = np.array([_appeal(resident, state) for state in states]).T[:, None]
    follows = appeal * possible * np.where(np.outer(cooking, eating), priors.MEAL_AFTER_COOKING, 1)
    minutes = np.array([_minutes(state) for state in states]).T
    changes = follows / follows.sum(axis=2, keepdims=True) / minutes[..., None]
    on_mat = np.array([state.kind is StateKind.ASLEEP for state in states])
    changes[:, np.outer(on_mat, asleep & ~on_mat)] = (
        priors.ROLLS_OFF * _by_hour(priors.SLEEP_MINUTES)[:, None] / max(priors.SLEEP_MINUTES)
    )
    changes[:, np.outer(asleep & ~on_mat, on_mat)] = 1 / priors.MINUTES[StateKind.OFF_THE_MAT] / on_mat.sum()
    return changes


def _minutes(state: ActivityState) -> NDArray[np.float64]:
    if state.asleep:
        return _by_hour(priors.SLEEP_MINUTES)
    return _by_hour(priors.BUSY_MINUTES.get(state.category) or priors.MINUTES[state.kind])


def _appeal(resident: str, after: ActivityState) -> NDArray[np.float64]:
    if after.category is Category.BATHROOM:
        return _by_hour(priors.BATHROOM_APPEAL)
    if after.asleep:
        rhythm = priors.BEDTIME
    elif after.category in (Category.COOKING, Category.EATING):
        rhythm = priors.MEALTIME
    else:
        rhythm = priors.OUTING if after.out else 1 if after.kind is StateKind.WALKING else priors.DAYTIME
    return (
        _by_hour(rhythm)
        * priors.APPEAL.get(after.kind, 1)
        * (1 if after.owner in (resident, None) else priors.NOT_THEIRS)
    )


def _by_hour(values: float | Sequence[float]) -> NDArray[np.float64]:
    rhythm = np.atleast_1d(values)
    hours = np.linspace(0, HOURS, len(rhythm), endpoint=False)
    return np.exp(np.interp(np.arange(HOURS) + 0.5, hours, np.log(rhythm), period=HOURS))


class TransitionModel:
    def __init__(self, space: StateSpace) -> None:
        everyone = zip(space.home.residents, space.states, strict=True)
        by_hour = np.stack([usual_changes(*own) for own in everyone], axis=1, dtype=np.float32)
        self._usual = by_hour[np.arange(SLOTS) % HOURS]
        self._follows, self._begins, self._ends = (
            AdaptiveRate(np.ones(shape), priors.PRIOR_CHANGES, priors.MEMORY_CHANGES, priors.TRANSITION_REACH)
            for shape in (self._usual.shape[1:], self._usual.shape[:3], self._usual.shape[:3])
        )
        named = [state.asleep or state.out or state.owner for state in space.states[0]]
        self._personal = np.where(np.array(named, bool), 1, priors.PERSONAL)

    def changes(self) -> NDArray[np.float64]:
        """(SLOTS, residents, before, after): the chance in a tick of each change, and of none."""
        changes = self._usual * self._follows.rate
        changes *= self._begins.rate[:, :, None]
        changes *= self._ends.rate[..., None]
        leaving = changes.sum(axis=3)
        hasty = (leaving > MOST_CHANGE).nonzero()
        changes[hasty] /= leaving[hasty][:, None] / MOST_CHANGE
        leaving[hasty] = changes[hasty].sum(axis=1)
        np.einsum("srkk->srk", changes)[:] += 1 - leaving
        return changes

    def learn(self, slots: NDArray[np.intp], flows: NDArray[np.float64], spent: NDArray[np.float64]) -> None:
        """From the changes (steps, residents, before, after) made, and ticks (steps, residents, states) spent."""
        (passed,) = np.bincount(slots).nonzero()  # only a few of the slots have anything to teach
        in_slot, alike = np.equal(passed[:, None], slots, order="F").astype(np.float64), _ALIKE[:, passed]
        usual = self._usual[passed]
        made, usual = _mixed(in_slot, flows) * (usual > 0), _mixed(in_slot, spent)[..., None] * usual
        self._follows.add(*(self._pooled(counts.sum(axis=0, keepdims=True))[0] for counts in (made, usual)))
        usual *= self._follows.rate
        for tally, summed in ((self._begins, "srij->srj"), (self._ends, "srij->sri")):
            tally.add(*(self._pooled(_mixed(alike, np.einsum(summed, counts))) for counts in (made, usual)))

    def _pooled(self, counts: NDArray[np.float64]) -> NDArray[np.float64]:
        """Residents are on the second axis, and states on the last."""
        return self._personal * counts + (1 - self._personal) * (counts.sum(axis=1, keepdims=True) / counts.shape[1])


def _mixed(weights: NDArray, tables: NDArray[np.float64]) -> NDArray[np.float64]:
    """`np.tensordot(weights, tables, 1)`, without its overhead."""
    shape = tables.shape[1:]
    return weights.dot(tables.reshape(len(tables), math.prod(shape))).reshape(len(weights), *shape)


def expected_changes(moves: NDArray, before: NDArray[np.float64], after: NDArray[np.float64]) -> NDArray[np.float64]:
    """(steps, residents, before, after), from the filtered belief before each step and the smoothed one in it."""
    joint = np.einsum("sri,srj->srij", before, after / (before[:, :, None] @ moves)[:, :, 0])
    joint *= moves
    return joint
