"""`inactivity` and `not_up`: nothing has stirred for longer than this home's silences last."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...home.alerts import Alert, Resolution
from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.stopwatch import Latest, Stopwatch
from ...occupancy.beds import Sleep
from ...occupancy.signs_of_life import FEWEST_TO_VARY
from ...sensors.roles import Mask, Senses, held
from ..phrases import capital, duration, sole_resident, the_sensor, when
from .inactivity_timeout.allowances import Allowances, Silence, began_at
from .inactivity_timeout.hazard import LONGEST_WAIT, Hazard
from .inactivity_timeout.timeout import BEDTIME, MORNING, InactivityTimeout
from .limit import Limit
from .rule import WAKING_HOURS, Episode, Rule, Scene

TOPIC = "inactivity"
RESTING_WAIT = 3 * HOUR  # the least, while a bed or a seat is taken
LONG_BLINDNESS = 20 * MINUTE  # enough to go out or to bed unseen
WAKING_WAIT = 4 * HOUR  # then this much of the waking day must be seen to pass


class Inactivity(Rule):
    def __init__(self, home: Home, senses: Senses, hazard: Hazard | None = None) -> None:
        self._home, self._senses, self._patience = home, senses, InactivityTimeout(home, hazard)
        self._quiet, self._waking, self._missed = Stopwatch(), Stopwatch(), Stopwatch()
        self._last_alive, self._last_lost, self._last_empty = Latest(), Latest(), Latest()
        self._sleep = Sleep(home, senses)
        self._lone = Limit(5 * HOUR, most=10 * HOUR)
        self._untouched = Limit(4 * HOUR, most=10 * HOUR, margin=1.5, at_first=7 * HOUR)
        self._not_in_bed = Limit(2 * HOUR, most=DAY, margin=1.5, at_first=np.inf)
        self._sitting_up = Limit(8 * HOUR, most=LONGEST_WAIT)
        self._allowances = Allowances()
        self._alerted: Silence | None = None  # the latest, unless that alert was about a lone sensor
        self.episodes = [Episode(TOPIC, self._lone, self._untouched, self._not_in_bed, self._sitting_up)]

    def check(self, scene: Scene) -> Iterator[Alert | Resolution]:
        life, senses = scene.life, self._senses
        seen, by_day = ~(life.unseen | scene.empty), scene.between(*WAKING_HOURS)
        quiet, ended = (ticks * TICK for ticks in self._quiet.laps(seen, life.alive))
        up_at_night = seen & ~life.out & ~by_day & self._sleep.beds_empty(scene)
        up = seen & ~life.out & by_day | up_at_night
        in_bed, should_be_up = self._sleep.in_bed(scene), self._sleep.should_be_up(scene, ended)

        if senses.wary_of_pets:  # doors, mats and taps alone leave gaps that the hazard model knows nothing of
            due = self._untouched.exceeded(scene, up, life.alive)
            due |= self._sitting_up.exceeded(scene, seen & ~life.out & self._sleep.sitting_up(scene), life.alive)
        else:
            due = quiet >= self._patience.waits(scene)
        # Two things that the hazard model cannot know: when this home is always up, and that its beds are empty.
        overslept = should_be_up & self._sleep.rising.known & (scene.clock - quiet < MORNING)
        due |= overslept & (in_bed | (not senses.wary_of_pets))
        bedless = self._not_in_bed.exceeded(scene, up_at_night, life.alive)
        due |= bedless

        # And reasons to wait longer: a caregiver's word, someone resting, or having lost track of where people are.
        due &= quiet >= self._allowances.waits(scene)
        due &= (quiet >= RESTING_WAIT) | ~held(scene.frame, senses.mats | senses.motion)
        due &= should_be_up | ~in_bed | (quiet >= LONGEST_WAIT)
        due &= ~self._lost_track(scene, seen, quiet, awake=seen & by_day | up_at_night, refuted=overslept | bedless)

        # One sensor that speaks on and on, with no other to bear it out, may be hiding a silence.
        lone = self._lone.exceeded(scene, up & (quiet < HOUR), life.varied | scene.empty)
        lone &= senses.telling.sum() >= FEWEST_TO_VARY

        yield from self.episodes[0].follow(
            scene,
            due=(due | lone) & seen & ~life.out,
            over=life.alive & ~lone,
            away=scene.empty,
            alert=lambda row: (
                self._silence(scene, row, quiet[row], in_bed[row]) if due[row] else self._alone(scene, row)
            ),
            ending=lambda row: self._ending(scene, row),
        )

    def accept(self, episode: Episode) -> None:
        if self._alerted:
            self._allowances.add(self._alerted)
            for limit in self._untouched, self._not_in_bed, self._sitting_up:
                limit.accept()
        else:
            self._lone.accept()

    def close_day(self) -> None:
        super().close_day()
        self._patience.rhythm.close_day()
        self._sleep.rising.close_day()
        self._allowances.measure()

    def _lost_track(self, scene: Scene, seen: Mask, quiet: NDArray[np.int64], awake: Mask, refuted: Mask) -> Mask:
        """(ticks,): people may have gone out or to bed unseen, so the last sign no longer says where they are.

        Blindness does not excuse a stillness that had already lasted longer than it, nor one that sleep does not
        explain. When a stay away ends, nobody need be home yet, so only waking hours count.
        """
        life, ends = scene.life, scene.frame.ends
        missed, last_sign = self._missed.run(~seen, life.alive) * TICK, self._last_alive.run(ends, life.alive)
        lost = self._last_lost.run(ends, ~seen & (missed >= np.maximum(quiet, LONG_BLINDNESS))) > last_sign
        absent = (self._last_empty.run(ends, scene.empty) > last_sign) | (life.last_sensor < 0)
        waking = self._waking.run(np.where(absent, seen & scene.between(*WAKING_HOURS), awake), life.alive) * TICK
        return (absent | lost & ~refuted) & (waking < WAKING_WAIT)

    def _silence(self, scene: Scene, row: int, quiet: int, in_bed: bool) -> Alert:
        home, now, resident = self._home, scene.time(row), sole_resident(self._home)
        began = float(began_at(scene)[row])
        self._alerted = Silence(began, now - quiet, now)
        if scene.life.last_sensor[row] < 0:
            message = f"No sign of life in the {duration(quiet)} since Kettleon began to watch."
            return Alert(now, TOPIC, "inactivity", "urgent", message, resident)
        key, last = list(home.sensors)[scene.life.last_sensor[row]], float(scene.life.last_sign[row])
        overnight = not MORNING <= began < BEDTIME - 2 * HOUR
        not_up = overnight and (in_bed or home.room_kind(home.sensors[key]) == "bedroom")
        who = home.resident_name(resident) if resident else "anyone"
        message = f"No sign of {who} {'getting up' if not_up else 'moving about'} for {duration(now - last)}."
        message += f" The last was at {when(home, last, now)}, from {the_sensor(home, key)}."
        message += (not_up and self._sleep.rising.in_words()) or self._usually(began)
        if in_bed and not not_up:
            message += " Someone seems to be in bed."
        if now - last - quiet >= LONG_BLINDNESS:
            message += f" For {duration(now - last - quiet)} of that time the home was not being watched."
        if self._senses.wary_of_pets:
            message += " Movement that could be a pet's is not counted."
        return Alert(now, TOPIC, "not_up" if not_up else "inactivity", "urgent", message, resident, evidence=(key,))

    def _usually(self, began: float) -> str:
        usual = self._patience.rhythm.usual_length(began)
        return f" At that time of day the home is seldom still for more than {duration(usual)}." if usual else ""

    def _alone(self, scene: Scene, row: int) -> Alert:
        home, now, column = self._home, scene.time(row), scene.life.last_sensor[row]
        key, self._alerted = list(home.sensors)[column], None
        last = float(scene.life.last_of(np.arange(len(home.sensors)) != column)[row])
        since = f"Since {when(home, last, now)}" if last > -np.inf else "Since Kettleon began to watch"
        message = f"{since}, only {the_sensor(home, key)} has reported anything."
        message += " Either someone has not moved from there, or it is firing by itself and nobody is moving at all."
        return Alert(now, TOPIC, "inactivity", "urgent", message, sole_resident(home), evidence=(key,))

    def _ending(self, scene: Scene, row: int) -> str:
        if self._alerted:
            self._alerted.end = scene.time(row)
        sensor = the_sensor(self._home, list(self._home.sensors)[scene.life.last_sensor[row]])
        moment = when(self._home, float(scene.life.last_sign[row]), scene.time(row))
        return f"Someone is moving about again. {capital(sensor)} fired at {moment}."
