"""Turns tick-by-tick probabilities into spans that say how sure they are, where they took place and why."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.activities import CATEGORIES, DOOR_REACH, Category, Span
from ..home.beliefs import NOBODY
from ..home.clock import TICK
from ..home.config import Home
from ..home.frame import Frame
from ..sensors.roles import Mask, Roles
from .activity import SmoothedBeliefs
from .supervised.vocabulary import Vocabulary

UNSURE = 0.25  # when no category is likelier than this, the answer is `unknown`
MOST_EVIDENCE = 3
UNCLAIMED = 0.3  # the weight of a sensor in the resident's room that nobody is known to have set off
FAINT = 0.1  # of the strongest evidence; anything weaker is left out

_UNKNOWN = CATEGORIES.index(Category.UNKNOWN)


def decide(vocabulary: Vocabulary, chances: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """(ticks, residents) activities and the probability of each, from (ticks, residents, names) `chances`."""
    activity = chances.argmax(axis=2)
    confidence = np.take_along_axis(chances, activity[:, :, None], axis=2)[:, :, 0]  # thrice as fast as `max`
    doubtful = confidence < UNSURE
    activity[doubtful] = np.where(
        (chances[doubtful] @ vocabulary.membership).max(axis=1).round(6) < UNSURE, _UNKNOWN, activity[doubtful]
    )
    return activity, np.where(activity == _UNKNOWN, 0, confidence)


def to_spans(
    home: Home,
    roles: Roles,
    frame: Frame,
    doors_moved: Mask,
    past: SmoothedBeliefs,
    vocabulary: Vocabulary,
    chances: NDArray[np.float64],
) -> list[Span]:
    """Each resident's spans in time order. `frame`, `doors_moved`, `past` and `chances` cover the same ticks."""
    activity, confidence = decide(vocabulary, chances)
    rooms, sensors = [*home.rooms, None], _SupportingSensors(home, roles, frame, doors_moved, past)
    categories, ticks = vocabulary.membership.argmax(axis=1)[activity], np.arange(len(frame))
    spans = []
    for position, resident in enumerate(home.residents):
        actor = _actor(position, past.categories[ticks, :, categories[:, position]])
        starts = np.flatnonzero(np.diff(activity[:, position], prepend=-1))
        lengths = np.diff(starts, append=len(frame))
        away = np.array([vocabulary.categories[name] is Category.AWAY for name in activity[starts, position]])
        columns = (
            activity[starts, position].tolist(),
            (frame.start + starts * TICK).tolist(),
            (lengths * TICK).tolist(),
            (np.add.reduceat(confidence[:, position], starts) / lengths).round(2).tolist(),
            sensors.evidence(position, actor, categories[:, position], starts, away),
            np.add.reduceat(np.eye(len(rooms))[past.rooms[ticks, actor]], starts).argmax(axis=1).tolist(),
            (np.add.reduceat(past.together[:, position], starts, dtype=np.intp) * 2 > lengths).tolist(),
        )
        for name, start, seconds, sure, evidence, room, together in zip(*columns, strict=True):
            category = vocabulary.categories[name]
            span = resident, vocabulary.names[name], category, start, start + seconds, sure
            if category is Category.UNKNOWN:
                spans.append(Span(*span))
            elif category is Category.AWAY:
                spans.append(Span(*span, evidence))
            else:
                spans.append(Span(*span, evidence, rooms[room], together))
    return spans


def _actor(resident: int, seen: NDArray[np.float64]) -> NDArray[np.intp]:
    """(ticks,): whom the label-free model saw doing what this resident is said to do, given its belief for each.

    It is another resident where labels have taught that the label-free model mixes the two up.
    """
    mistaken = (seen[:, resident] < FAINT) & (seen.max(axis=1) > 0.5)
    return np.where(mistaken, seen.argmax(axis=1), resident)


class _SupportingSensors:
    """Which sensors speak for what a resident does: those that they set off, as far as that is a sign of this activity
    rather than of another, and for an absence the outer doors."""

    def __init__(self, home: Home, roles: Roles, frame: Frame, doors_moved: Mask, past: SmoothedBeliefs) -> None:
        sensors, residents, rooms = list(home.sensors.values()), list(home.residents), list(home.rooms)
        self._names = np.array(list(home.sensors), object)
        self._rooms, self._seen, self._signs = past.rooms, past.categories, past.signs
        self._room = np.array([rooms.index(sensor.room) if sensor.room else len(rooms) for sensor in sensors])
        owners = [home.owner(sensor) for sensor in sensors]
        self._owner = np.array([residents.index(owner) if owner in residents else NOBODY for owner in owners])
        self._active = ((frame.held > 0) | (frame.rises > 0)) & frame.trusted
        self._tags, self._mats, self._exits = roles.tags, roles.mats, roles.exits
        self._door_uses = np.zeros((len(frame) + 1, self._exits.sum()))
        np.cumsum(doors_moved, axis=0, out=self._door_uses[1:])
        self._trusted = frame.trusted

        # Whoever last turned a sensor on is taken to be the one who keeps it on.
        on = np.flatnonzero(past.edges.on)
        latest = np.full(frame.held.shape, -1)
        latest[((past.edges.time[on] - frame.start) // TICK).astype(np.intp), past.edges.sensor[on]] = on
        self._holder = np.append(past.causes, NOBODY)[np.maximum.accumulate(latest, axis=0)]

    def evidence(
        self,
        resident: int,
        actor: NDArray[np.intp],
        category: NDArray[np.intp],
        starts: NDArray[np.intp],
        away: NDArray[np.bool_],
    ) -> list[tuple[str, ...]]:
        """For the spans that begin at the rows `starts`. `actor` and `category` are (ticks,)."""
        own = self._owner == resident
        room = np.take_along_axis(self._rooms, actor[:, None], axis=1)
        nearby = own | ((room == self._room) & (self._owner == NOBODY))
        is_free = (self._holder == NOBODY) | ~self._mats  # a seat holds one, but two may use a room or a thing
        is_used, is_held = self._active & ~self._tags, self._holder == actor[:, None]
        used = np.maximum(is_used & is_held, UNCLAIMED * (is_used & nearby & is_free))
        used[1:] = np.maximum(used[1:], used[:-1])  # an instant is judged by the ticks on both sides of it
        # Where a taught model overrules the label-free one, it has gone by the sensors that misled that one.
        seen, rows = self._seen[np.arange(len(actor)), actor], np.arange(len(actor))
        category = np.where(seen[rows, category] < FAINT, seen.argmax(axis=1), category)
        strength = np.add.reduceat(used * self._signs[actor, category], starts)

        ticks = len(self._active)
        before = np.maximum(starts[away] - DOOR_REACH // TICK, 0)
        after = np.minimum(np.append(starts[1:], ticks)[away] + DOOR_REACH // TICK, ticks)
        strength[away] = np.add.reduceat(self._trusted & ~self._active & self._tags & own, starts)[away]
        strength[np.ix_(away, self._exits)] = self._door_uses[after] > self._door_uses[before]

        strongest = np.argsort(-strength, axis=1, kind="stable")[:, :MOST_EVIDENCE]
        top = np.take_along_axis(strength, strongest, axis=1)
        kept = np.count_nonzero(top > FAINT * top[:, :1], axis=1).tolist()
        return [tuple(names[:count]) for names, count in zip(self._names[strongest].tolist(), kept, strict=True)]
