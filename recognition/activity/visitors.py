"""Finds the stretches in which more people seemed present than live here."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..tracking import LocationEstimate
from . import priors
from .activity_states import StateSpace
from .history import FilterHistory
from .transition_constraints import may_have_opened


def visited(
    space: StateSpace,
    history: FilterHistory,
    beliefs: NDArray[np.float64],
    surplus: NDArray,
    tracked: LocationEstimate | None,
    staying: bool,
) -> NDArray[np.bool_]:
    """(ticks,): stretches from one use of an outer door to another in which signs of more people add up.

    The signs are more places in use at once than residents and pets could fill, sightings that the tracker could give
    to no resident, and the `surplus` (ticks,) of movement over what the residents' doings would cause.
    Visitors who were `staying` as the history begins need no door to come in by.
    """
    seated, afoot = space.occupied(history.cues.active)
    people = seated.sum(axis=1) + np.maximum(afoot.sum(axis=1) - len(space.home.pets), 0)
    crowded = people > beliefs.reshape(len(beliefs), -1) @ space.at_home.ravel().astype(np.float64) + 0.5
    evidence = priors.CROWDED * crowded + priors.LIVELIER * surplus.clip(-1, 1) + priors.EVERY_TICK
    if tracked:
        evidence += priors.UNEXPLAINED * tracked.unexplained.clip(0, 1)
    return _best_stretches(evidence, np.flatnonzero(may_have_opened(history.kinds)), staying)


def _best_stretches(evidence: NDArray[np.float64], doors: NDArray[np.intp], staying: bool) -> NDArray[np.bool_]:
    """Viterbi over two states that change only at `doors`. Each stretch has a cost, and the last may be open."""
    turns, found = np.append(doors, len(evidence)), np.zeros(len(evidence), bool)
    alone: tuple[float, tuple[int, ...]] = 0, ()  # the best score with nobody there, and where its stretches turn
    # The same with visitors, less the evidence so far.
    in_company: tuple[float, tuple[int, ...]] = 0 if staying else -np.inf, (0,)
    for tick, so_far in zip(turns.tolist(), np.append(0, evidence.cumsum())[turns].tolist(), strict=True):
        if in_company[0] + so_far > alone[0]:
            alone = in_company[0] + so_far, (*in_company[1], tick)
        if alone[0] - priors.ENOUGH - so_far > in_company[0]:
            in_company = alone[0] - priors.ENOUGH - so_far, (*alone[1], tick)
    for start, end in zip(alone[1][::2], alone[1][1::2], strict=True):
        found[start:end] = True
    return found
