"""Whether everyone who shares a home is known to be in it: they were all shown there, and none can have left since."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.stopwatch import Latest, Previous, Stopwatch
from ..rule import Scene
from ..senses import Mask, Senses, any_of
from ..sieve import DOORSTEP
from .doors import Doors, Passings

PROOFS = 2  # ticks, since one may be a stray trigger; or occasions, where one may be a pet on the sofa
SETTING_OUT = 20 * MINUTE  # people who go out together have been counted within this time
# People who live together are shown together many times a day. One person with a pet on the sofa, or a cleaner, is not.
OCCASION, OCCASIONS = 30 * MINUTE, 7
APART = 10 * HOUR  # after this long with no count, they must be shown that often again


class Register(NamedTuple):
    """Each is (ticks,)."""

    last_counted: NDArray[np.float64]  # 0 until everyone has been
    together: Mask  # nobody is staying elsewhere
    all_in: Mask


class Attendance:
    def __init__(self, residents: int, senses: Senses) -> None:
        self._senses, self._couple, self.doors = senses, residents == 2, Doors(senses)
        self._last_counted, self._proofs, self._out_before = Latest(0), Stopwatch(), Previous(True)
        self._occasions, self._last_occasion, self._occasion_before = np.full(OCCASIONS, -np.inf), Latest(), Previous()
        self._last_often, self._last_apart = Latest(), Latest(0)
        self._last_parting, self._parting_before = Latest(), Previous()

    def read(self, scene: Scene) -> Register:
        last_counted = self._last_counted.run(scene.frame.ends, scene.everyone.counted)
        occasion = self._last_occasion.run(scene.frame.ends // OCCASION, scene.everyone.proved)
        new_occasion = occasion > self._occasion_before.run(occasion)
        together = self._together(scene, new_occasion, last_counted)
        passings = self.doors.read(scene)
        # One who comes home to another makes two, though it does not show that the other is well.
        joined = passings.came_in & ~self._out_before.run(scene.life.out) & self._couple
        proved = new_occasion if self._senses.wary_of_pets else scene.everyone.proved
        proofs = (proved + PROOFS * joined) * together
        all_in = self._proofs.run(proofs, self._may_have_left(scene, passings, last_counted)) >= PROOFS
        return Register(last_counted, together, all_in)

    def _together(self, scene: Scene, new: Mask, last_counted: NDArray[np.float64]) -> Mask:
        ends = scene.frame.ends
        times = np.concatenate([self._occasions, ends[new]])
        self._occasions = times[-OCCASIONS:]
        often = times[new.cumsum()] > ends - DAY
        return self._last_often.run(ends, often) >= self._last_apart.run(ends, ends > last_counted + APART)

    def _may_have_left(self, scene: Scene, passings: Passings, last_counted: NDArray) -> Mask:
        """Someone who goes out long after the last count, and leaves the home still behind them, has gone alone."""
        frame, life, senses = scene.frame, scene.life, self._senses
        _, last_way_out, last_way_in = passings
        setting_out = (last_way_out >= frame.ends - TICK) & (frame.ends < last_counted + SETTING_OUT)
        one_stayed = (last_way_out > last_way_in) & (life.last_sign > last_way_out + DOORSTEP)
        parting = self._last_parting.run(last_way_out, one_stayed)
        unwatched = life.unseen | any_of(~frame.trusted, senses.exits) | (not senses.exits.any())
        phone_left = any_of(frame.falls > 0, senses.tags)
        return setting_out | (parting > self._parting_before.run(parting)) | unwatched | phone_left | ~scene.ordinary
