"""Where the activity model and the tracker meet.

The tracker knows the order of events within a tick and which rooms are next to each other, so where it runs it says
where everybody is, and the activity model is told. Elsewhere the activity model places people and names events itself.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES
from ...home.beliefs import NOBODY
from ...home.roles import Role
from ..tracking import LocationEstimate
from . import priors
from .activity_states import SOCIABLE, StateSpace, project
from .history import FilterHistory
from .noisy_or import NoisyOr

SURE, SURE_OF_A_TRACK = 0.6, 0.75  # below this nobody is named: a wrong name is worse than none
MAIN_USE = 0.5  # of the chance that a thing is used in the activity that uses it most
UNPLACED_SHARE = 0.5  # being in no room in particular is the vaguer answer, and must be the likelier by far

_IS_SOCIABLE = np.array([category in SOCIABLE for category in CATEGORIES])


def hints(space: StateSpace, tracked: LocationEstimate) -> NDArray[np.float64]:
    """(ticks, residents, states), in nats: how well each agrees with where the resident was tracked."""
    out, vague = ~space.at_home, priors.NO_ROOM * space.unplaced
    agrees = np.concatenate([out + vague, space.in_room + vague, space.unplaced + priors.OUT_IF_LOST * out], axis=2)
    during = (tracked.places + np.vstack([tracked.places[1:], tracked.places[-1:]])) / 2
    return priors.HINT_POWER * np.log(project(during, agrees.swapaxes(1, 2)) + priors.HINT_DOUBT)


def doubted(categories: NDArray[np.float64], places: NDArray[np.float64]) -> NDArray[np.float64]:
    """Gives (ticks, residents, CATEGORIES) back the doubt about who is who, which hints repeated each tick wear away.

    Each resident takes on what another is doing, as far as they may be the one in that other's place.
    """
    likeliest = places.argmax(axis=2)
    together = likeliest[:, :, None] == likeliest[:, None]
    instead = np.take_along_axis(places, likeliest[:, None], axis=2) * ~together / together.sum(axis=1, keepdims=True)
    return (1 - instead.sum(axis=2, keepdims=True)) * categories + instead @ categories


def causes(
    space: StateSpace,
    emissions: NoisyOr,
    history: FilterHistory,
    tracked: LocationEstimate | None,
    beliefs: NDArray[np.float64],
) -> NDArray[np.float64]:
    """(edges, residents): the chance that each caused each edge. What is missing from one is the background's."""
    shares = _shares(space, emissions, history, beliefs)
    if tracked:
        shares[tracked.followed] = tracked.who
    if tracked and space.shape[0] >= priors.CROWD:
        shares += priors.SECOND_OPINION * (_shares(space, emissions, history, history.filtered(slice(None))) - shares)
    return (space.alike.T @ shares.T * history.believable).T


def signs(space: StateSpace, emissions: NoisyOr) -> NDArray[np.float64]:
    """(residents, CATEGORIES, sensors), in nats: how much likelier each category makes a sensor's use than is usual.

    A thing speaks only for what it is mainly used in: the stove is within reach of whoever eats, but is no sign of it.
    Outer doors have no cues, and so speak for nothing that is done at home.
    """
    count = len(space.channels)
    learned, expected = (
        (chances[:, :, None, :count] * space.in_category[..., None]).max(axis=1)
        for chances in (emissions.caused, emissions.prior)
    )
    usual = emissions.caused[:, :, :count].mean(axis=1, keepdims=True) + emissions.uncaused[:count]
    is_main = space.sees_all | (expected >= MAIN_USE * expected.max(axis=1, keepdims=True))
    is_asked = np.array([channel.role is not Role.EXIT for channel in space.channels], bool)
    return (np.log(np.maximum(learned / usual, 1)) * (is_main & is_asked))[:, :, space.channel_of]


def named(shares: NDArray[np.float64], tracked: bool) -> NDArray[np.intp]:
    """For each edge, the position of the resident who caused it, or NOBODY."""
    causes = np.full(len(shares), NOBODY)
    for resident, own in enumerate(shares.T):  # to be sure takes more than half, so at most one is
        causes = np.where(own > (SURE_OF_A_TRACK if tracked else SURE), resident, causes)
    return causes


def places(space: StateSpace, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
    """The activity model's own answer, laid out as `LocationEstimate.places`."""
    return project(beliefs, np.concatenate([~space.at_home, space.in_room, space.unplaced], axis=2))


def rooms(places: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.intp]:
    """(ticks, residents), or -1. Somebody who is in no known room is taken to be where they last were."""
    weights = np.append(np.ones(places.shape[2] - 1), UNPLACED_SHARE)
    best = (places * weights).argmax(axis=2) - 1
    best[blind] = -1
    placed = best < places.shape[2] - 2
    last = np.maximum.accumulate(np.arange(len(best))[:, None] * placed)
    return np.where(placed, best, -1)[last, np.arange(best.shape[1])]


def together(categories: NDArray[np.float64], rooms: NDArray[np.intp]) -> NDArray[np.bool_]:
    """(ticks, residents): doing the same as another resident, in the same room."""
    doing = categories.argmax(axis=2)
    both = np.ascontiguousarray((rooms * len(CATEGORIES) + doing).T)
    return ((both[:, None] == both).sum(axis=1) > 1).T & (rooms >= 0) & _IS_SOCIABLE[doing]


def _shares(
    space: StateSpace, emissions: NoisyOr, history: FilterHistory, beliefs: NDArray[np.float64]
) -> NDArray[np.float64]:
    """`causes`, by the activity model alone."""
    channel, count = space.channel_of[history.edges.sensor], len(space.channels)
    by_resident = project(beliefs, emissions.caused[:, :, :count]).swapaxes(0, 1)
    rates = by_resident.reshape(len(by_resident), -1).take(history.edge_ticks * count + channel, axis=1)
    return (rates / (rates.sum(axis=0) + emissions.uncaused[channel])).T  # NumPy is slow on short rows
