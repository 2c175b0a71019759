"""How residents bear on one another: nats added to each tick for each pair of states.

Under a noisy-OR a second person on an occupied seat, or where no sensor looks, costs nothing, and one person's
doings would be shared out among two. These terms say that such hiding is rare, and that where a motion sensor would
tell, people like company.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import Category
from .activity_states import SOCIABLE, ActivityState, StateKind, StateSpace

SAME_SEAT = 0.3
SAME_SOFA = 0.03
SAME_BATHROOM = 0.5
SAME_KITCHEN = 0.05
BESIDE_A_SLEEPER = 0.05
COMPANY = 0.06  # a gain, shared among the others
MOTIONLESS_UNHEEDED = 0.1  # while another resident is at home
UNSEEN = 0.04  # awake, and where no sensor looks


def coupling(space: StateSpace) -> NDArray[np.float64]:
    """(residents, residents, states, states). A resident's terms with themself are those of being alone."""
    everyone = space.states
    costs = np.array([[[[_shared(a, b) for b in other] for a in one] for other in everyone] for one in everyone], float)
    watched = set(np.array(list(space.home.rooms))[space.watched])
    sociable = np.array([[s.category in SOCIABLE and s.room in watched for s in own] for own in everyone])
    in_room = space.in_room & sociable[:, :, None]
    costs -= COMPANY / max(len(everyone) - 1, 1) * (in_room[:, None] @ in_room.swapaxes(1, 2))
    for resident, own in enumerate(everyone):
        costs[resident, resident] = np.diag([_alone(state, state.room in watched) for state in own])
    return -costs


def _shared(one: ActivityState, other: ActivityState) -> float:
    if StateKind.MOTIONLESS in (one.kind, other.kind):
        return MOTIONLESS_UNHEEDED * (one.kind is not other.kind and not (one.out or other.out))
    if one.seat and one.seat.mat and one.seat == other.seat:
        return (SAME_SOFA if one.seat.object == "sofa" else SAME_SEAT) * (not (one.asleep and other.asleep))
    if one.room is None or one.room != other.room:
        return 0
    if one.category is other.category:
        return {Category.BATHROOM: SAME_BATHROOM, Category.COOKING: SAME_KITCHEN}.get(one.category, 0)
    return BESIDE_A_SLEEPER * (one.asleep != other.asleep)


def _alone(state: ActivityState, watched: bool) -> float:
    if state.out or state.asleep:
        return 0
    if state.kind is StateKind.SETTLED and state.category is Category.EATING:
        return UNSEEN  # meals end, and this must not become the place for every long quiet
    return UNSEEN * (state.kind in (StateKind.STILL, StateKind.SETTLED) and not watched)
