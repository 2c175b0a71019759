"""Whether everyone who shares a home is known to be in it: they were all shown there, and any who left are back."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, HOUR, MINUTE
from ..home.config import Home, Sensor
from ..home.stopwatch import Latest, Previous, Stopwatch
from ..rules.alerts.rule import Scene
from ..sensors.roles import Mask, Senses, any_of
from .absence_tally import SETTING_OUT, Comings, Outings
from .doors import Doors
from .event_filter import DOORSTEP
from .signs_of_life import Life

PROOFS = 2  # ticks, since one may be a stray trigger; or sittings, where one may be a pet's. An arrival is one too.
# People who live together are shown together many times a day. One person with a pet on the sofa, or a cleaner, is not.
OCCASION, OCCASIONS = 30 * MINUTE, 7
APART = 10 * HOUR  # after this long with no count, they must be shown that often again
ONE_ROUND = HOUR  # all are counted when each has handled a thing of their own within this time
TALLY_KEPT = DAY  # after so long, a door is likelier to have been misread than someone to have lain unnoticed


class Register(NamedTuple):
    """Each is (ticks,)."""

    counted: Mask
    last_counted: NDArray[np.float64]  # 0 until everyone has been
    together: Mask  # nobody is staying elsewhere
    all_in: Mask


class Attendance:
    def __init__(self, home: Home, senses: Senses) -> None:
        self._senses, self.doors, self._outings = senses, Doors(senses), Outings(len(home.residents))
        owners = np.array([_user(home, sensor) or "" for sensor in home.sensors.values()], str)
        self._own = [(owners == resident) & senses.released_by_hand for resident in home.residents]
        self._last_counted, self._last_way_out, self._proofs = Latest(0), Latest(), Stopwatch()
        self._occasions, self._last_occasion, self._occasion_before = np.full(OCCASIONS, -np.inf), Latest(), Previous()
        self._last_often, self._last_apart = Latest(), Latest(0)
        self._last_sitting, self._sitting_before, self._handled_before = Latest(), Previous(), Previous()

    def read(self, scene: Scene) -> Register:
        frame, life, senses = scene.frame, scene.life, self._senses
        handled = self._each_used(life, ~senses.mats)
        counted = (handled > self._handled_before.run(handled)) & (handled > frame.ends - ONE_ROUND)
        counted |= scene.everyone.counted
        last_counted = self._last_counted.run(frame.ends, counted)
        together = self._together(scene, last_counted)
        came_in, ways_out, unwatched = self.doors.read(scene)
        lost = unwatched | life.unseen | any_of(frame.falls > 0, senses.tags) | ~scene.ordinary
        lost |= frame.ends > self._last_vouched(scene, last_counted) + TALLY_KEPT

        everyone = self._all_shown(scene, came_in, lost | (ways_out > 0)) & together
        indoors = np.where(everyone, len(self._own), scene.everyone.shown.clip(max=len(self._own) - 1))
        indoors *= frame.ends > life.last_exit + DOORSTEP  # until then it may be whoever is going or coming
        setting_out = (ways_out > 0) & (frame.ends < last_counted + SETTING_OUT)
        out = self._outings.most(Comings(frame.ends, came_in, ways_out, indoors, life.alive, lost | setting_out))
        return Register(counted, last_counted, together, out == 0)

    def _together(self, scene: Scene, last_counted: NDArray[np.float64]) -> Mask:
        ends = scene.frame.ends
        occasion = self._last_occasion.run(ends // OCCASION, scene.everyone.proved)
        new = occasion > self._occasion_before.run(occasion)
        times = np.concatenate([self._occasions, ends[new]])
        self._occasions = times[-OCCASIONS:]
        often = times[new.cumsum()] > ends - DAY
        return self._last_often.run(ends, often) >= self._last_apart.run(ends, ends > last_counted + APART)

    def _last_vouched(self, scene: Scene, last_counted: NDArray[np.float64]) -> NDArray[np.float64]:
        """A pet can make up the count, but does not use the things of someone whose bed has a mat."""
        sleepers = [own for own in self._own if self._senses.wary_of_pets and (own & self._senses.beds).any()]
        return np.min([last_counted, *map(scene.life.last_of, sleepers)], axis=0)

    def _all_shown(self, scene: Scene, came_in: Mask, may_have_left: Mask) -> Mask:
        """(ticks,): since anyone may have left, all have been counted enough, or each has used a thing of their own."""
        life, proved = scene.life, scene.everyone.proved
        if self._senses.wary_of_pets:
            sitting = self._last_sitting.run(life.last_of(self._senses.mats), proved)
            proved = sitting > self._sitting_before.run(sitting)
        by_count = proved & (self._proofs.run(proved.astype(np.intp) + came_in, may_have_left) >= PROOFS)
        last_way_out = self._last_way_out.run(scene.frame.ends, may_have_left)
        return by_count | (self._each_used(life, self._senses.telling) > last_way_out)

    def _each_used(self, life: Life, things: Mask) -> NDArray[np.float64]:
        """(ticks,): the time since which every resident has used one of these that is their own."""
        return np.min([life.last_of(own & things) for own in self._own], axis=0)


def _user(home: Home, sensor: Sensor) -> str | None:
    """Anyone may open the door of another's room, but the bed in it is its owner's."""
    return home.owner(sensor) if sensor.object == "bed" else sensor.owner
