"""Who is in bed, as far as mats and bedroom sensors show it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE, TICK
from ..home.frame import Frame
from ..home.stopwatch import Latest, Stopwatch
from ..sensors.roles import Mask, Roles, any_of, held
from .signs_of_life import SignsOfLife

LONGEST_SLEEP = 14 * HOUR  # with no sign of life at all; a longer stillness at home is something else
GOT_UP = 15 * MINUTE  # a shorter break is a turn in bed or a trip to the bathroom
SPARE_SHARE = 1 / 4  # a mat that has been lain on for less of the most used one's time is nobody's usual place


class Beds(NamedTuple):
    """Each is (ticks,) unless it says otherwise. Beds are in the order of `Roles.beds`."""

    taken: Mask  # (ticks, beds): its mat is pressed, and believed
    risen: Mask  # (ticks, beds): it has been left for good
    unrisen: NDArray[np.int64]  # (ticks, beds): seconds since then
    slept: NDArray[np.int64]  # (ticks, beds): the seconds of lying in it that this tick's rising ended
    in_bed: Mask  # someone is: a mat or a radar in a bedroom holds them
    lay_down: Mask  # one did for some of the tick
    all_empty: Mask  # everyone's bed has a working mat, and nobody is on any mat: stillness at night is not sleep
    seated: Mask  # a seat is pressed, even one that is doubted for it: this may be a night on the sofa
    sitting_up: Mask  # and the beds are empty
    left_on: Mask  # (ticks, sensors): a mat that is still pressed, though the only resident has been seen to leave it


class BedReader:
    def __init__(self, roles: Roles) -> None:
        self._roles, rooms = roles, roles.rooms[roles.beds]
        self._sleeping_places = roles.beds | (roles.room_kinds == "bedroom") & roles.motion
        self._in_one_room = (rooms[:, None] == rooms) & (rooms != "") | np.eye(len(rooms), dtype=bool)
        # (sensors, beds). Where someone lives alone, a sign from another room shows that they are not on the mat.
        elsewhere = (roles.rooms[:, None] != rooms) & ((roles.rooms != "") & ~roles.beds)[:, None]
        self._refuting = elsewhere & roles.lives_alone
        self._vacant, self._lying, self._unrisen, self._lain = (Stopwatch(len(rooms)) for _ in range(4))
        self._left_mats = LeftMats(roles)

    def read(self, frame: Frame, life: SignsOfLife) -> Beds:
        roles = self._roles
        pressed, working = frame.level[:, roles.beds], frame.trusted[:, roles.beds]
        risen = (self._vacant.run(~pressed, pressed) * TICK >= GOT_UP) | life.signs @ self._refuting
        lain = self._lain.run(pressed & working, np.zeros_like(pressed)) * roles.beds_in_use[roles.beds]
        # A guest's bed comes to be doubted for its silence, as may a mat beside a working one.
        spare = lain < SPARE_SHARE * lain.max(axis=1, keepdims=True, initial=0)
        covered = (working @ self._in_one_room | spare).all(axis=1) & (working.sum(axis=1) >= roles.people)
        seated, empty = any_of(frame.level, roles.seats), ~pressed.any(axis=1)
        return Beds(
            taken=pressed & working,
            risen=risen,
            unrisen=self._unrisen.run(~risen, risen) * TICK,
            slept=self._lying.laps(pressed, risen)[1] * TICK,
            in_bed=held(frame, self._sleeping_places),
            lay_down=any_of(frame.held > 0, self._sleeping_places),
            all_empty=covered & roles.all_have_beds & empty & ~seated,
            seated=seated,
            sitting_up=seated & empty & roles.all_have_beds,
            left_on=self._left_mats.read(frame, life),
        )


class LeftMats:
    """Finds the mats that have stuck, or have a bag on them, by where someone who lives alone is seen meanwhile."""

    def __init__(self, roles: Roles) -> None:
        self._roles, self._mats = roles, np.flatnonzero(roles.mats & roles.stateful & roles.lives_alone)
        rooms = roles.rooms[self._mats]
        # Both are (sensors, mats).
        self._elsewhere = (roles.rooms[:, None] != rooms) & (roles.rooms != "")[:, None] & (rooms != "")
        self._elsewhere &= ~roles.mats[:, None]
        self._watching = (roles.rooms[:, None] == rooms) & roles.motion[:, None]
        self._changed, self._let_in, self._left, self._gone, self._seen = (Latest() for _ in range(5))

    def read(self, frame: Frame, life: SignsOfLife) -> Mask:
        left_on, mats, now = np.zeros_like(frame.level), self._mats, frame.ends[:, None]
        if not len(mats):
            return left_on
        changed = self._changed.run(now, frame.rises[:, mats] + frame.falls[:, mats] > 0)
        # Whoever comes in while it is pressed may be a carer, so what they do says nothing of the mat.
        let_in = self._let_in.run(frame.ends, life.arrived & any_of(life.signs, self._roles.exits))
        elsewhere = life.signs @ self._elsewhere
        left = self._left.run(now, elsewhere & (let_in[:, None] <= changed))
        is_back = self._seen.run(now, (frame.rises > 0) @ self._watching) > self._gone.run(now, elsewhere)
        left_on[:, mats] = frame.level[:, mats] & (left > changed) & ~is_back
        return left_on
