"""`not_up`: one person's bed is still taken long after they usually rise, whoever else is about."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...home.alerts import Alert, Resolution
from ...home.clock import HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.stopwatch import Latest, Stopwatch
from ...sensors.roles import Senses, any_of
from ..phrases import capital, sole_resident, someone, the_sensor, when
from .inactivity import RESTING_WAIT
from .limit import Limit
from .rising import Rising
from .rule import Episode, Rule, Scene

GOT_UP = 15 * MINUTE  # a shorter break is a turn in bed or a trip to the bathroom
A_NIGHT = 3 * HOUR


class NotUp(Rule):
    def __init__(self, home: Home, senses: Senses, key: str) -> None:
        self._home, self._key, self._column = home, key, list(home.sensors).index(key)
        bed = home.sensors[key]
        self._resident = home.owner(bed) or sole_resident(home)
        # Where someone lives alone, a sign from another room shows that it is not they who press the mat.
        elsewhere = np.array([sensor.room not in (bed.room, None) for sensor in home.sensors.values()], bool)
        self._refuting = elsewhere & ~senses.beds & (len(home.residents) == 1)
        self._vacant, self._lying, self._last_up = Stopwatch(), Stopwatch(), Latest()
        self._rising, self._limit = Rising(grace=2 * HOUR), Limit(12 * HOUR, most=16 * HOUR, margin=1.15)
        self.episodes = [Episode(f"not_up:{key}", self._limit)]

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        frame, life = scene.frame, scene.life
        taken, available = frame.level[:, self._column], frame.available[:, self._column]
        up = (self._vacant.run(~taken, taken) * TICK >= GOT_UP) | any_of(life.signs, self._refuting)
        _, lain = self._lying.laps(taken, up)
        since = self._last_up.run(frame.ends, up | np.isinf(self._last_up.value) & (frame.ends == frame.ends[0]))
        due = self._limit.exceeded(scene, taken & available, up | scene.empty)
        due &= self._rising.overdue(scene, rose=(lain * TICK >= A_NIGHT) & available)
        # A home in which nothing stirs is the concern of the inactivity rule, which would otherwise be repeated.
        due &= taken & frame.trusted[:, self._column] & (frame.ends < life.last_sign + RESTING_WAIT)
        name = someone(self._home, self._resident)
        yield from self.episodes[0].follow(
            scene,
            due,
            over=up & available,
            away=scene.empty,
            alert=lambda row: self._alert(scene.time(row), float(since[row])),
            ending=lambda _: f"{name} seems to be up now.",
        )

    def close_day(self) -> None:
        super().close_day()
        self._rising.close_day()

    def _alert(self, now: int, since: float) -> Alert:
        home = self._home
        message = f"{someone(home, self._resident)} does not seem to have got up."
        message += f" {capital(the_sensor(home, self._key))} has been pressed since {when(home, since, now)}."
        message += self._rising.in_words()
        return Alert(now, self.episodes[0].topic, "not_up", "urgent", message, self._resident, evidence=(self._key,))
