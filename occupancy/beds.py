"""Whether sleep would explain a silence."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE
from ..home.config import Home
from ..home.stopwatch import Latest
from ..rules.alerts.inactivity_timeout.timeout import MORNING
from ..rules.alerts.rising import Rising
from ..rules.alerts.rule import SMALL_HOURS, Scene
from ..sensors.roles import Mask, Senses, any_of, held

NIGHTS_SLEEP = 9 * HOUR + 30 * MINUTE  # allowed to someone who went to bed in the small hours
DOZING = 2 * HOUR  # a rest in bed still belongs to the night when it begins this much later in the morning
LIE_IN = 90 * MINUTE


class Sleep:
    def __init__(self, home: Home, senses: Senses) -> None:
        self._senses = senses
        in_bedroom = np.array([home.room_kind(sensor) == "bedroom" for sensor in home.sensors.values()], bool)
        self._in_bed = senses.beds | in_bedroom & senses.motion  # a radar holds for as long as someone lies there
        rooms = np.array([sensor.room or key for key, sensor in home.sensors.items()], str)[senses.beds]
        self._in_one_room, self._sleepers = rooms[:, None] == rooms, max(len(home.residents), 1)
        self.rising, self._last_rest, self._last_up_late = Rising(grace=LIE_IN), Latest(), Latest()

    def in_bed(self, scene: Scene) -> Mask:
        return held(scene.frame, self._in_bed)

    def beds_empty(self, scene: Scene) -> Mask:
        """Everyone's bed has a working mat, and nobody is on any mat: then stillness at night is not sleep.

        A mat beside a working one may be doubted, as that on the unused side of a double bed comes to be.
        """
        frame, senses = scene.frame, self._senses
        working = frame.trusted[:, senses.beds]
        covered = (working @ self._in_one_room).all(axis=1) & (working.sum(axis=1) >= self._sleepers)
        return covered & ~any_of(frame.level, senses.mats)

    def sitting_up(self, scene: Scene) -> Mask:
        """A seat is taken and the beds are not, which may be a night on the sofa."""
        level, senses = scene.frame.level, self._senses
        return any_of(level, senses.seats) & ~any_of(level, senses.beds) & senses.all_have_beds

    def should_be_up(self, scene: Scene, ended: NDArray[np.int64]) -> Mask:
        """Takes in the scene. `ended` is (ticks,): the seconds of silence that each tick brought to an end."""
        frame = scene.frame
        rested, from_bed = ended >= HOUR, (frame.held[:, self._in_bed] > 0).any(axis=1)
        unrested = frame.ends > self._last_rest.run(frame.ends, rested) + NIGHTS_SLEEP
        up_late = self._last_up_late.run(frame.ends, scene.between(*SMALL_HOURS) & scene.life.alive & unrested)
        from_the_night = scene.clock - ended < MORNING + DOZING * from_bed
        return self.rising.overdue(scene, rested & from_the_night) & (frame.ends > up_late + NIGHTS_SLEEP)
