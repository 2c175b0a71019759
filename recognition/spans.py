"""Turns tick-by-tick probabilities into spans that say how sure they are, where they took place and why."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.activities import CATEGORIES, DOOR_REACH, Category, Span
from ..home.beliefs import NOBODY
from ..home.clock import TICK
from ..home.config import Home
from ..home.frame import Frame, ticks_since
from ..home.stopwatch import carry_on
from ..sensors.roles import Mask, Roles
from .activity import SmoothedBeliefs
from .hmm.factorial import differs
from .supervised.vocabulary import Vocabulary

UNSURE = 0.25  # when no category is likelier than this, the answer is `unknown`
MOST_EVIDENCE = 3
UNCLAIMED = 0.3  # the weight of a sensor in the resident's room that nobody is known to have set off
FAINT = 0.1  # of the strongest evidence; anything weaker is left out

_UNKNOWN, _AWAY = CATEGORIES.index(Category.UNKNOWN), CATEGORIES.index(Category.AWAY)
_NOWHERE = {Category.UNKNOWN, Category.AWAY}
_UNTOUCHED = NOBODY - 1  # the sensor did not go on in this tick
_CLAIMS = np.array([0, UNCLAIMED, 1])  # the weights of a sensor that is idle, in use near them, and in their hands


def decide(vocabulary: Vocabulary, chances: NDArray[np.float64]) -> tuple[NDArray[np.intp], NDArray[np.float64]]:
    """(ticks, residents) activities and the probability of each, from (ticks, residents, names) `chances`."""
    activity = chances.argmax(axis=2)
    confidence = chances[np.arange(len(chances))[:, None], np.arange(chances.shape[1]), activity]  # `max` is slower
    doubtful = confidence < UNSURE
    if doubtful.any():
        of_likeliest_category = (chances[doubtful] @ vocabulary.membership).max(axis=1).round(6)
        activity[doubtful] = np.where(of_likeliest_category < UNSURE, _UNKNOWN, activity[doubtful])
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
        is_new = differs(activity[:, position])
        (starts,), in_span = is_new.nonzero(), is_new.cumsum() - 1
        lengths, away = np.bincount(in_span), categories[starts, position] == _AWAY
        cells = in_span * len(rooms) + past.rooms[ticks, actor] % len(rooms)  # of (spans, rooms), where -1 is the last
        columns = (
            activity[starts, position].tolist(),
            (frame.start + starts * TICK).tolist(),
            (frame.start + (starts + lengths) * TICK).tolist(),
            (np.add.reduceat(confidence[:, position], starts) / lengths).round(2).tolist(),
            sensors.evidence(position, actor, categories[:, position], starts, away),
            np.bincount(cells, minlength=len(starts) * len(rooms)).reshape(-1, len(rooms)).argmax(axis=1).tolist(),
            (np.add.reduceat(past.together[:, position], starts, dtype=np.intp) * 2 > lengths).tolist(),
        )
        for name, start, end, sure, evidence, room, together in zip(*columns, strict=True):
            category = vocabulary.categories[name]
            span = resident, vocabulary.names[name], category, start, end, sure
            if category not in _NOWHERE:
                spans.append(Span(*span, evidence, rooms[room], together))
            elif category is Category.AWAY:
                spans.append(Span(*span, evidence))
            else:
                spans.append(Span(*span))
    return spans


def _actor(resident: int, seen: NDArray[np.float64]) -> NDArray[np.intp]:
    """(ticks,): whom the label-free model saw doing what this resident is said to do, given its belief for each.

    It is another resident where labels have taught that the label-free model mixes the two up.
    """
    actor, doubted = np.full(len(seen), resident), seen[:, resident] < FAINT
    if doubted.any():
        actor[doubted] = np.where(seen[doubted].max(axis=1) > 0.5, seen[doubted].argmax(axis=1), resident)
    return actor


class _SupportingSensors:
    """Which sensors speak for what a resident does: those that they set off, as far as that is a sign of this activity
    rather than of another, and for an absence the outer doors."""

    def __init__(self, home: Home, roles: Roles, frame: Frame, doors_moved: Mask, past: SmoothedBeliefs) -> None:
        sensors, residents, rooms = list(home.sensors.values()), list(home.residents), list(home.rooms)
        self._names = np.array(list(home.sensors), object)
        self._rooms, self._seen, self._signs = past.rooms, past.categories, past.signs
        self._room = np.array([rooms.index(sensor.room) if sensor.room else len(rooms) for sensor in sensors], np.int16)
        owners = [home.owner(sensor) for sensor in sensors]
        self._owner = np.array([residents.index(owner) if owner in residents else NOBODY for owner in owners])
        self._active = ((frame.held > 0) | (frame.rises > 0)) & frame.trusted
        self._tags, self._mats, self._exits = roles.tags, roles.mats, roles.exits
        self._door_uses = np.zeros((len(frame) + 1, self._exits.sum()))
        np.cumsum(doors_moved, axis=0, out=self._door_uses[1:])
        self._trusted = frame.trusted

        # Whoever last turned a sensor on is taken to be the one who keeps it on.
        on = np.flatnonzero(past.edges.on)
        holder = np.full_like(frame.level, _UNTOUCHED, np.int8)
        holder[ticks_since(frame.start, past.edges.time[on]), past.edges.sensor[on]] = past.causes[on]
        self._holder = carry_on(holder, holder != _UNTOUCHED, NOBODY)

    def evidence(
        self,
        resident: int,
        actor: NDArray[np.intp],
        category: NDArray[np.intp],
        starts: NDArray[np.intp],
        away: NDArray[np.bool_],
    ) -> list[tuple[str, ...]]:
        """For the spans that begin at the rows `starts`. `actor` and `category` are (ticks,)."""
        own, rows = self._owner == resident, np.arange(len(actor))
        in_their_room = np.equal(self._rooms[rows, actor, None].astype(np.int16), self._room, order="F")
        nearby = own | (in_their_room & (self._owner == NOBODY))
        is_free = (self._holder == NOBODY) | ~self._mats  # a seat holds one, but two may use a room or a thing
        is_used, is_held = self._active & ~self._tags, self._holder == actor.astype(np.int8)[:, None]
        used = np.maximum((is_used & is_held).view(np.uint8) * 2, is_used & nearby & is_free)  # a place in `_CLAIMS`
        used[1:] = np.maximum(used[1:], used[:-1])  # an instant is judged by the ticks on both sides of it
        # Where a taught model overrules the label-free one, it has gone by the sensors that misled that one.
        overruled, category = self._seen[rows, actor, category] < FAINT, category.copy()
        category[overruled] = self._seen[overruled, actor[overruled]].argmax(axis=1)
        strength = np.add.reduceat(_CLAIMS.take(used) * self._signs[actor, category], starts)

        ticks = len(self._active)
        before = np.maximum(starts[away] - DOOR_REACH // TICK, 0)
        after = np.minimum(np.append(starts[1:], ticks)[away] + DOOR_REACH // TICK, ticks)
        strength[away] = 0
        if (tags := self._tags & own).any():
            strength[np.ix_(away, tags)] = np.add.reduceat((self._trusted & ~self._active)[:, tags], starts)[away]
        strength[np.ix_(away, self._exits)] = self._door_uses[after] > self._door_uses[before]

        strongest = np.argsort(-strength, axis=1, kind="stable")[:, :MOST_EVIDENCE]
        top = strength[np.arange(len(starts))[:, None], strongest]
        kept = np.count_nonzero(top > FAINT * top[:, :1], axis=1).tolist()
        return [tuple(names[:count]) for names, count in zip(self._names[strongest].tolist(), kept, strict=True)]
