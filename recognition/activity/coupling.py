"""How residents bear on one another: nats added to each tick for each pair of states.

Under a noisy-OR a second person on an occupied seat, or where no sensor looks, costs nothing, and one person's
doings would be shared out among two. These terms say that such hiding is rare, and that where a motion sensor would
tell, people like company.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from . import priors
from .activity_states import SOCIABLE, ActivityState, StateKind, StateSpace


def coupling(space: StateSpace) -> NDArray[np.float64]:
    """(residents, residents, states, states). A resident's terms with themself are those of being alone."""
    everyone = space.states
    costs = np.array([[[[_shared(a, b) for b in other] for a in one] for other in everyone] for one in everyone], float)
    watched = set(np.array(list(space.home.rooms))[space.watched])
    sociable = np.array([[s.category in SOCIABLE and s.room in watched for s in own] for own in everyone])
    in_room = space.in_room & sociable[:, :, None]
    costs -= priors.COMPANY / max(len(everyone) - 1, 1) * (in_room[:, None] @ in_room.swapaxes(1, 2))
    for resident, own in enumerate(everyone):
        costs[resident, resident] = np.diag([_alone(state, state.room in watched) for state in own])
    return -costs


def _shared(one: ActivityState, other: ActivityState) -> float:
    if StateKind.MOTIONLESS in (one.kind, other.kind):
        return priors.MOTIONLESS_UNHEEDED * (one.kind is not other.kind and not (one.out or other.out))
    if one.seat and one.seat.mat and one.seat == other.seat:
        return priors.SAME_SEAT * (one.seat.object != "sofa" and not (one.asleep and other.asleep))
    return priors.BESIDE_A_SLEEPER * (one.room is not None and one.room == other.room and one.asleep != other.asleep)


def _alone(state: ActivityState, watched: bool) -> float:
    if state.out or state.asleep:
        return 0
    if state.kind is StateKind.SETTLED and state.category is Category.EATING:
        return priors.UNSEEN  # meals end, and this must not become the place for every long quiet
    return priors.UNSEEN * (state.kind in (StateKind.STILL, StateKind.SETTLED) and not watched)
