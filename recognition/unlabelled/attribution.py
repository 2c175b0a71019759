"""Where the activity model and the tracker meet.

Each knows what the other cannot. The activity model knows who is out or pressing a mat, and when nobody could have
caused an event. The tracker knows the order of events within a tick, and which sensors are next to each other.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.beliefs import NOBODY
from ...home.clock import TICK
from ..tracking import Tracker, Tracks
from .history import History
from .layout import Layout, project
from .noisy_or import NoisyOr

SURE = 0.6  # below this nobody is named: a wrong name is worse than none
HUMAN = 0.5  # the least chance that a resident caused an event, for it to be tracked
HINT_FROM = 0.9  # weaker leanings of the tracker would add up, tick after tick, to false certainty
HINT_NATS = 2.0
TRACKER_SHARE = 0.75  # of the last word on who caused an event
CROWD, TRACKER_SHARE_IN_A_CROWD = 4, 0.35  # with so many residents its particles are too few, and too sure
NEIGHBOURS = 0.5  # the weight of the ticks on both sides of an edge, against its own
UNPLACED_SHARE = 0.5  # being in no room in particular is the vaguer answer, and must be the likelier by far


def follow(tracker: Tracker, layout: Layout, emissions: NoisyOr, history: History) -> Tracks:
    """Tracks the residents through the history, leaving out what the filter put down to noise or a pet."""
    if not tracker.can_follow:
        return Tracks(np.zeros(0, np.intp), np.zeros((0, layout.shape[0])))
    filtered, channel = history.filtered(slice(None)), layout.channel_of[history.edges.sensor]
    human = history.believable & (_shares(layout, emissions, history, filtered).sum(axis=1) > HUMAN)
    free = _at_edges(history, project(filtered, layout.free_for), channel)
    near = project(filtered[:1], layout.beside)[0][:, layout.channel_of]
    return tracker.track(history.edges, human, free, near)


def hints(layout: Layout, history: History, tracks: Tracks) -> NDArray[np.float64]:
    """(ticks, residents, situations), in nats: for being at a place whose events the tracker is sure were one's own."""
    if not len(tracks.rows):
        return np.zeros((len(history), *layout.shape))
    shape = (len(history), len(layout.channels))
    places = layout.place_of[layout.channel_of[history.edges.sensor[tracks.rows]]]
    cells = history.edge_ticks[tracks.rows] * shape[1] + places
    theirs = np.zeros((shape[0] * shape[1], layout.shape[0]))
    np.maximum.at(theirs, cells, ((tracks.who - HINT_FROM) / (1 - HINT_FROM)).clip(0))
    return HINT_NATS * project(theirs.reshape(*shape, layout.shape[0]).swapaxes(1, 2), layout.beside.swapaxes(1, 2))


def causes(
    layout: Layout, emissions: NoisyOr, history: History, tracks: Tracks, beliefs: NDArray[np.float64]
) -> NDArray[np.intp]:
    """For each edge, the position of the resident who caused it, or NOBODY."""
    shares = _shares(layout, emissions, history, beliefs)
    tracked, who = tracks.spread(history.edges)
    human = shares[tracked].sum(axis=1, keepdims=True)
    say = TRACKER_SHARE if layout.shape[0] < CROWD else TRACKER_SHARE_IN_A_CROWD
    shares[tracked] = (1 - say) * shares[tracked] + say * human * who
    shares = shares @ layout.alike
    return np.where((shares.max(axis=1) > SURE) & history.believable, shares.argmax(axis=1), NOBODY)


def rooms(layout: Layout, beliefs: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.intp]:
    """(ticks, residents), or -1. Somebody whose situation has no room is taken to be where they last were."""
    in_room = project(beliefs, layout.in_room)
    out, unplaced = 1 - project(beliefs, layout.at_home), project(beliefs, layout.unplaced)
    best = np.concatenate([out, in_room, UNPLACED_SHARE * unplaced], axis=2).argmax(axis=2) - 1
    best[blind] = -1
    placed = best < in_room.shape[2]
    last = np.maximum.accumulate(np.arange(len(best))[:, None] * placed)
    return np.take_along_axis(np.where(placed, best, -1), last, axis=0)


def _shares(layout: Layout, emissions: NoisyOr, history: History, beliefs: NDArray[np.float64]) -> NDArray[np.float64]:
    """(edges, residents): the chance that each caused the edge. What is missing from one is the background's."""
    channel, count = layout.channel_of[history.edges.sensor], len(layout.channels)
    rates = _at_edges(history, project(beliefs, emissions.caused[:, :, :count]), channel)
    return rates / (rates.sum(axis=1) + emissions.uncaused[channel])[:, None]


def _at_edges(history: History, table: NDArray[np.float64], channel: NDArray[np.intp]) -> NDArray[np.float64]:
    """Reads (ticks, residents, channels) at each edge. The ticks on both sides count too: edges mark changes."""
    ticks, into = history.edge_ticks, (history.edges.time % TICK / TICK)[:, None]
    before, during, after = (table[(ticks + shift).clip(0, len(history) - 1), :, channel] for shift in (-1, 0, 1))
    return (during + NEIGHBOURS * (before * (1 - into) + after * into)) / (1 + NEIGHBOURS)
