"""Passages and goings from the order in which sensors go on, which is all that pulse sensors tell."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.frame import Frame
from ...home.stopwatch import Latest, Previous
from ...sensors.roles import Mask, Roles, any_of, held
from ..signs_of_life import SignsOfLife
from .layout import LAG, PASSAGE, SETTLED, BathroomLayout, Passages


class TriggerOrder:
    def __init__(self, layout: BathroomLayout, roles: Roles) -> None:
        self._layout, self._moving_is_human = layout, not roles.wary_of_pets
        self._last_moving, self._last_entered, self._last_left = Latest(), Latest(), Latest()
        self._moved_before, self._stirred_before = Previous(), [Previous() for _ in layout.other_rooms]

    def read(self, frame: Frame, life: SignsOfLife) -> Passages:
        layout = self._layout
        last_in, last_doorway = life.last_of(layout.inside), life.last_stir(layout.doorways)
        moved = np.maximum(last_in, self._last_moving.run(frame.ends - LAG, held(frame, layout.moving)))
        moved_before = self._moved_before.run(moved)
        # One sign out of nowhere is a draught or a sunbeam, but motion that lasts is someone, or a pet.
        entering = any_of(life.signs, layout.inside) & (np.maximum(moved_before, last_doorway) > last_in - PASSAGE)
        lasting = (moved > moved_before) & (moved > last_in) & self._moving_is_human
        entered = self._last_entered.run(moved, entering | lasting)
        return Passages(moved, entered, entered, self._last_left.run(moved, self._passed(life, moved, last_doorway)))

    def _passed(self, life: SignsOfLife, moved: NDArray[np.float64], last_doorway: NDArray[np.float64]) -> Mask:
        """(ticks,): soon after the last movement inside, a doorway stirred, or a room that had been still."""
        passed = (last_doorway > moved) & (last_doorway < moved + PASSAGE)
        for room, previous in zip(self._layout.other_rooms, self._stirred_before, strict=True):
            last = life.last_stir(room)
            passed |= (last > moved) & (last < moved + PASSAGE) & (last > previous.run(last) + SETTLED)
        return passed
