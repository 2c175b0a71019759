"""The reasons to think that someone is in a bathroom, and when they last moved there."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import MINUTE, TICK
from ...home.frame import Frame
from ...home.stopwatch import Latest, Previous, Stopwatch
from ...sensors.roles import Mask, Roles, any_of, held
from ..signs_of_life import SignsOfLife
from .layout import BathroomLayout
from .movements import DatedMovements
from .triggers import TriggerOrder

SWING = 10  # seconds for which a closing door still sets off the sensors behind it
SLOW_DOOR = 30  # seconds that a door elsewhere may take to shut behind someone
LOST_TRACK = 10 * MINUTE  # of blindness, in which they may well have come out


class Bathroom(NamedTuple):
    """Each is (ticks,)."""

    seen: Mask  # a sensor inside is available
    moved: NDArray[np.float64]  # when something last did there
    stirred: Mask  # that was in this tick
    witness: NDArray[np.intp]  # the sensor inside that spoke last
    # Four reasons to think that someone is inside:
    not_seen_out: Mask
    shut_in: Mask
    seated: Mask
    nowhere_else: Mask  # what walked in may be the pet, but the people are nowhere else to be found
    # And that nobody is lying there:
    clear: Mask
    surely_clear: Mask  # and not just because the room was lost from sight


class BathroomReader:
    def __init__(self, roles: Roles, room: str) -> None:
        self._roles, self._layout = roles, (layout := BathroomLayout(roles, room))
        self._passages = (DatedMovements if layout.can_date else TriggerOrder)(layout, roles)
        self._witnesses = layout.inside | layout.moving & layout.can_date
        self._moved_before, self._lost = Previous(), Stopwatch()
        self._last_refuted, self._last_unwatched, self._last_sat, self._last_elsewhere = (Latest() for _ in range(4))

    def read(self, frame: Frame, life: SignsOfLife, empty: Mask, visitors: Mask) -> Bathroom:
        """`empty` and `visitors` are a caregiver's word on the whole home."""
        roles, layout, never = self._roles, self._layout, np.zeros(len(frame), bool)
        moved, entered, glimpsed, left = self._passages.read(frame, life)
        stirred, seen = moved > self._moved_before.run(moved), any_of(frame.available, self._witnesses)
        elsewhere = self._all_elsewhere(frame, life, moved, visitors)
        lost_track = (self._lost.run(~seen, seen) * TICK >= LOST_TRACK) | empty
        refuted = elsewhere | lost_track
        last_refuted = self._last_refuted.run(moved, refuted)
        present = entered > last_refuted

        not_seen_out, shut_in, seated, nowhere_else = present & (entered > left), never, never, never
        if layout.doors.any():
            moved_since = life.last_of(layout.inside) > life.last_of(layout.doors) + SWING
            shut_in = present & moved_since & ~any_of(frame.level, layout.doors)
        if layout.seats.any():
            # Once everyone has been shown elsewhere, a sensor that stays on is stuck, until it next goes on.
            sat = self._last_sat.run(frame.ends, any_of(frame.rises > 0, layout.seats))
            stuck = self._last_elsewhere.run(frame.ends, elsewhere) > sat
            seated = (any_of(frame.level, layout.seats) | ~seen) & ~refuted & ~stuck
        if layout.can_date and roles.wary_of_pets and not roles.lives_alone:
            found = (life.last_stir(layout.outside) >= frame.ends - TICK) | life.out | held(frame, layout.mats)
            nowhere_else = (glimpsed > np.maximum(left, last_refuted)) & ~found
        clear = stirred | ~(not_seen_out | shut_in | seated | nowhere_else)
        if roles.wary_of_pets:  # the pet looking in shows nothing
            clear &= any_of(life.signs, layout.inside | layout.doors) | refuted
        unwatched = lost_track | any_of(~frame.available, layout.seats | layout.doors)
        surely_clear = clear & (stirred | elsewhere | (self._last_unwatched.run(moved, unwatched) < moved))
        witness = np.where(self._witnesses, life.stirs if layout.can_date else life.latest, -np.inf).argmax(axis=1)
        return Bathroom(seen, moved, stirred, witness, not_seen_out, shut_in, seated, nowhere_else, clear, surely_clear)

    def _all_elsewhere(self, frame: Frame, life: SignsOfLife, moved: NDArray[np.float64], visitors: Mask) -> Mask:
        """(ticks,): everyone who lives here is on a mat in another room, but for one who has just been seen in one."""
        roles, layout = self._roles, self._layout
        on_mats = (frame.level[:, layout.mats] & frame.trusted[:, layout.mats]).sum(axis=1)
        about = life.last_of(layout.outside & ~layout.mats) > np.maximum(moved + SLOW_DOOR, frame.ends - TICK - 1)
        out = life.out
        if layout.can_date and not roles.lives_alone:  # the door shows that one has gone; only phones, that all have
            out = out & roles.all_tagged & ~any_of(frame.level, roles.tags)
        return (on_mats + about * roles.lives_alone >= roles.people) & ~visitors | out
