"""Passages and goings from the order of the movements themselves, which on/off motion sensors tell.

A sensor that is still on from the way in says nothing new on the way out. But its "off", less its hold, dates the last
movement that it saw to within a second or two. Whoever came out moved in a doorway after they last moved inside.
"""

from __future__ import annotations

from collections import deque
from math import inf

import numpy as np

from ...home.frame import Frame
from ...home.stopwatch import Latest
from ...sensors.roles import Mask, Roles, believed, held
from ..signs_of_life import SignsOfLife
from .layout import LAG, PASSAGE, SETTLED, BathroomLayout, Passages

WAY_IN = 30  # seconds from the doorway, or from a thing put down or a seat left, to the first movement inside
WAY_OUT = 90  # seconds from the last movement inside to the next in a doorway
WAY_ON = 15  # and to the next in a room that had been still, for when the doorway missed them
JITTER = 5  # seconds by which a sensor's hold may vary
RECENT_SPELLS = 48  # more than can be reported outside during the hold of a sensor inside


class DatedMovements:
    def __init__(self, layout: BathroomLayout, roles: Roles) -> None:
        self._layout, self._roles = layout, roles
        inside = layout.inside | layout.moving
        self._holding = (layout.moving | layout.doorways) & roles.motion & roles.stateful
        self._inside, self._doorways, self._human = _numbers(inside), _numbers(layout.doorways), _numbers(roles.human)
        self._rooms = {sensor: room for room, mask in enumerate(layout.other_rooms) for sensor in _numbers(mask)}
        self._holds = _numbers(self._holding)
        self._on_since: dict[int, float] = {}
        self._room_stirred = [-inf] * len(layout.other_rooms)
        self._spells: deque[tuple[float, float]] = deque(maxlen=RECENT_SPELLS)  # see `_move_outside`
        self._moved = self._entered = self._glimpsed = self._left = self._in_doorway = self._person_outside = -inf
        self._set_out = -inf  # the latest sign of a person that a movement in a doorway has followed
        self._followed = False  # the last movement inside, by one on the way out
        self._last_moving, self._last_left = Latest(), Latest()

    def read(self, frame: Frame, life: SignsOfLife) -> Passages:
        edges, rows, roles, sound = frame.edges, frame.edge_ticks, self._roles, believed(frame)
        stirring = (
            sound
            & life.credible[rows]
            & roles.telling[edges.sensor]
            & (edges.on | self._layout.ended_by_hand[edges.sensor])
        )
        settling = edges.on & roles.mats[edges.sensor]
        used = stirring | self._holding[edges.sensor]
        columns = (
            column[used].tolist()
            for column in (edges.time, frame.last_movements, edges.sensor, stirring, sound, settling)
        )
        states = [self._state]
        for time, last, sensor, stirs, is_believed, settles in zip(*columns, strict=True):
            since = self._on_since.pop(sensor, None)
            if stirs:
                self._stir(time, sensor)
                if settles:  # whoever has just sat or lain down is on their way nowhere
                    self._person_outside = self._set_out = -inf
            elif is_believed and since is not None:
                self._go_off(since, max(since, last), sensor)
            states.append(self._state)
        newest = np.searchsorted(rows[used], np.arange(len(frame)), side="right")
        moved, entered, glimpsed, left, followed = np.array(states, np.float64)[newest].T
        # While a sensor inside is on, its last movement is recent but not yet dated.
        moving = held(frame, self._layout.moving)
        moved = np.maximum(moved, self._last_moving.run(frame.ends - LAG, moving))
        left = np.maximum(left, self._last_left.run(moved, (followed > 0) & ~moving))
        return Passages(moved, entered, glimpsed, left)

    @property
    def _state(self) -> tuple[float, float, float, float, bool]:
        return self._moved, self._entered, self._glimpsed, self._left, self._followed

    def _stir(self, time: float, sensor: int) -> None:
        if sensor in self._inside:
            self._stir_inside(time, sensor in self._human)
        else:
            self._stir_outside(time, sensor)
        if sensor in self._holds:
            self._on_since[sensor] = time

    def _stir_outside(self, time: float, sensor: int) -> None:
        if sensor in self._human:
            self._see_person_outside(time)
        if sensor in self._doorways:
            self._in_doorway, self._set_out = time, self._person_outside
            self._move_outside(time - WAY_OUT, time)
        elif (room := self._rooms.get(sensor)) is not None:
            if time > self._room_stirred[room] + SETTLED:
                self._move_outside(time - WAY_ON, time)
            self._room_stirred[room] = time

    def _go_off(self, since: float, last: float, sensor: int) -> None:
        if sensor in self._inside:
            if last > since + JITTER and sensor in self._human:  # a draught or a sunbeam does not last
                self._entered = max(self._entered, last)
            if last > self._moved:
                self._moved, self._followed = last, any(after < last < before for after, before in self._spells)
        else:
            self._in_doorway = max(self._in_doorway, last)
            self._move_outside(since - WAY_OUT, last)

    def _stir_inside(self, time: float, human: bool) -> None:
        """One sign out of nowhere is nobody. One that may be a pet's is a person's if a person has just set out."""
        walked_in = time < self._in_doorway + WAY_IN or self._on(self._doorways)
        if walked_in:
            self._glimpsed = time
        if (human and (walked_in or time < self._moved + PASSAGE)) or time < self._set_out + WAY_IN:
            self._entered = time
        if self._followed and not self._on(self._inside):  # one may go out and another come in within a tick
            self._left = self._moved
        self._moved, self._followed = time, False

    def _see_person_outside(self, time: float) -> None:
        """If they have come from the doorway, what still moves inside may be only the pet."""
        self._person_outside = time
        from_the_doorway = self._in_doorway > max(self._entered, time - WAY_IN)
        if self._roles.wary_of_pets and from_the_doorway and self._on(self._inside):
            self._entered = -inf

    def _on(self, sensors: set[int]) -> bool:
        return not sensors.isdisjoint(self._on_since)

    def _move_outside(self, after: float, before: float) -> None:
        """Someone who last moved inside between these times may be the one who has been seen."""
        self._spells.append((after, before))
        self._followed |= after < self._moved < before


def _numbers(sensors: Mask) -> set[int]:
    return set(np.flatnonzero(sensors).tolist())
