"""Who is in bed, as far as mats and bedroom sensors show it."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import MINUTE, TICK
from ..home.frame import Frame
from ..home.stopwatch import Stopwatch
from ..sensors.roles import Mask, Roles, all_of, any_of, held
from .signs_of_life import SignsOfLife

GOT_UP = 15 * MINUTE  # a shorter break is a turn in bed or a trip to the bathroom


class Beds(NamedTuple):
    """Each is (ticks,) unless it says otherwise. Beds are in the order of `Roles.beds`."""

    taken: Mask  # (ticks, beds): its mat is pressed, and believed
    risen: Mask  # (ticks, beds): it has been left for good
    unrisen: NDArray[np.int64]  # (ticks, beds): seconds since then
    slept: NDArray[np.int64]  # (ticks, beds): the seconds of lying in it that this tick's rising ended
    in_bed: Mask  # someone is: a mat or a radar in a bedroom holds them
    lay_down: Mask  # one did for some of the tick
    all_taken: Mask
    all_empty: Mask  # everyone's bed has a working mat, and nobody is on any mat: stillness at night is not sleep
    seated: Mask  # a seat is pressed, even one that is doubted for it: this may be a night on the sofa
    sitting_up: Mask  # and the beds are empty


class BedReader:
    def __init__(self, roles: Roles) -> None:
        self._roles, rooms = roles, roles.rooms[roles.beds]
        self._sleeping_places = roles.beds | (roles.room_kinds == "bedroom") & roles.motion
        self._in_one_room = (rooms[:, None] == rooms) & (rooms != "") | np.eye(len(rooms), dtype=bool)
        # (sensors, beds). Where someone lives alone, a sign from another room shows that they are not on the mat.
        elsewhere = (roles.rooms[:, None] != rooms) & ((roles.rooms != "") & ~roles.beds)[:, None]
        self._refuting = elsewhere & roles.lives_alone
        self._vacant, self._lying, self._unrisen = (Stopwatch(len(rooms)) for _ in range(3))

    def read(self, frame: Frame, life: SignsOfLife) -> Beds:
        roles = self._roles
        pressed, working = frame.level[:, roles.beds], frame.trusted[:, roles.beds]
        risen = (self._vacant.run(~pressed, pressed) * TICK >= GOT_UP) | life.signs @ self._refuting
        # A mat beside a working one may be doubted, as that on the unused side of a double bed comes to be.
        covered = (working @ self._in_one_room).all(axis=1) & (working.sum(axis=1) >= roles.people)
        seated, empty = any_of(frame.level, roles.seats), ~pressed.any(axis=1)
        return Beds(
            taken=pressed & working,
            risen=risen,
            unrisen=self._unrisen.run(~risen, risen) * TICK,
            slept=self._lying.laps(pressed, risen)[1] * TICK,
            in_bed=held(frame, self._sleeping_places),
            lay_down=any_of(frame.held > 0, self._sleeping_places),
            all_taken=all_of(frame.level & frame.trusted, roles.beds) & roles.all_have_beds,
            all_empty=covered & empty & ~seated,
            seated=seated,
            sitting_up=seated & empty & roles.all_have_beds,
        )
