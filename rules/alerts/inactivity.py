"""`inactivity` and `not_up`: nothing has stirred for longer than this home's silences last."""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...home.alerts import Alert, Resolution
from ...home.check_ins import ASKING_TIME
from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.day_parts import NIGHT, WAKING_HOURS
from ...home.phrases import capital, duration, sole_resident, the_sensor, when
from ...home.stopwatch import Latest, Stopwatch
from ...occupancy.signs_of_life import FEWEST_TO_VARY
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask, Roles, any_of, held
from .check_in import CheckIn
from .inactivity_timeout.allowances import Allowances, Silence, began_at
from .inactivity_timeout.hazard import LONGEST_WAIT, Hazard
from .inactivity_timeout.timeout import InactivityTimeout
from .limit import Limit
from .rising import HouseholdRising
from .rule import Episode, Rule

TOPIC = "inactivity"
RESTING_WAIT = 3 * HOUR  # the least, while a bed or a seat is taken
EARLY_TO_BED = 2 * HOUR
KEEPS_FIRING = 20 * MINUTE  # at least once in this time
ASKED_SOONER = 2 / 3  # with pets, the share of the limit after which a check-in comes
LONG_BLINDNESS = 20 * MINUTE  # enough to go out or to bed unseen
WAKING_WAIT = 4 * HOUR  # then this much of the waking day must be seen to pass
DEEDS = {
    "fridge": "open the fridge",
    "cupboard": "open the cupboard",
    "tap": "run the tap",
    "toilet": "flush the toilet",
}


class Inactivity(Rule):
    def __init__(self, home: Home, roles: Roles, hazard: Hazard | None = None) -> None:
        self._home, self._roles, self._timeout = home, roles, InactivityTimeout(home, hazard)
        self._waking, self._missed = Stopwatch(), Stopwatch()
        self._last_alive, self._last_lost, self._last_empty = Latest(), Latest(), Latest()
        self._rising = HouseholdRising()
        self._lone = Limit(5 * HOUR, most=10 * HOUR)
        self._confined = Limit(90 * MINUTE, most=5 * HOUR)
        self._untouched = Limit(4 * HOUR, most=10 * HOUR, margin=1.5, at_first=7 * HOUR)
        self._not_in_bed = Limit(2 * HOUR, most=DAY, margin=1.5, at_first=np.inf)
        self._sitting_up = Limit(8 * HOUR, most=LONGEST_WAIT)
        self._allowances, self._up = Allowances(), Stopwatch()
        self._check_in, self._question = CheckIn(home, TOPIC, sole_resident(home)), _question(home, roles)
        self.check_ins = [self._check_in]
        self._alerted: Silence | None = None  # the latest, unless that alert was about a lone sensor
        self.episodes = [
            Episode(TOPIC, self._lone, self._confined, self._untouched, self._not_in_bed, self._sitting_up)
        ]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        life, roles, seen, quiet = state.life, self._roles, state.watched, state.still
        by_day = state.during(WAKING_HOURS)
        up_at_night = seen & ~life.out & ~by_day & state.beds.all_empty
        up = seen & ~life.out & by_day | up_at_night
        in_bed, should_be_up = state.beds.in_bed, self._rising.should_be_up(state)

        if roles.wary_of_pets:  # doors, mats and taps alone leave gaps that the hazard model knows nothing of
            due = self._untouched.exceeded(state, up, life.alive)
            due |= self._sitting_up.exceeded(state, seen & ~life.out & state.beds.sitting_up, life.alive)
            ask = unanswered_due = self._up.run(up, life.alive) * TICK >= self._untouched_before_asking()
        else:
            waits = self._timeout.waits(state, self._check_in)
            due, ask, unanswered_due = (quiet >= wait for wait in waits)
        # Two things that the hazard model cannot know: when this home is always up, and that its beds are empty.
        overslept = should_be_up & self._rising.known & (state.clock - quiet < NIGHT.end)
        due |= overslept & (in_bed | (not roles.wary_of_pets))
        bedless = self._not_in_bed.exceeded(state, up_at_night, life.alive)
        due |= bedless

        # And reasons to wait longer: a caregiver's word, someone resting, or having lost track of where people are.
        least = np.maximum(self._allowances.waits(state), RESTING_WAIT * held(state.frame, roles.mats | roles.motion))
        least = np.maximum(least, LONGEST_WAIT * (in_bed & ~should_be_up))
        owed = self._lost_track(state, awake=seen & by_day | up_at_night, refuted=overslept | bedless)
        owed = np.maximum(owed, least - quiet)
        due &= owed <= 0

        ask = ask & ~due & (owed <= ASKING_TIME) & self._timeout.may_ask(state) & bool(self._question)
        asking = self._check_in.follow(state, ask, life.alive, lambda _: self._question)
        self._timeout.life_tables.censor(state.clock[asking.prompted])
        due |= asking.unanswered & unanswered_due & (owed <= 0)
        yield from asking.findings

        # One sensor that speaks on and on, with no other to bear it out, may be hiding a silence.
        turning_over = ~by_day & roles.beds[life.last_sensor]  # on a mat that may only feel movement
        lone = self._lone.exceeded(state, up & (quiet < HOUR) & ~turning_over, life.varied | state.empty)
        # Nobody stays in a bathroom for long, whether or not something there keeps firing.
        there = roles.bathroom & roles.motion
        elsewhere, in_bathroom = any_of(life.signs, ~there), life.last_of(there) > life.last_of(~there)
        lone |= self._confined.exceeded(state, seen & in_bathroom & (quiet < KEEPS_FIRING), elsewhere | state.empty)
        lone &= roles.telling.sum() >= FEWEST_TO_VARY

        yield from self.episodes[0].follow(
            state,
            due=(due | lone) & seen & ~life.out,
            over=life.alive & ~lone,
            away=state.empty,
            alert=lambda row: (
                self._silence(state, row, quiet[row], in_bed[row], asking.in_words(row))
                if due[row]
                else self._alone(state, row)
            ),
            ending=lambda row: self._ending(state, row),
        )

    def accept(self, episode: Episode) -> None:
        if self._alerted:
            self._allowances.add(self._alerted)
            for limit in self._untouched, self._not_in_bed, self._sitting_up:
                limit.accept()
        else:
            self._lone.accept()
            self._confined.accept()

    def close_day(self) -> None:
        super().close_day()
        self._timeout.life_tables.close_day()
        self._rising.close_day()
        self._allowances.measure()

    def _untouched_before_asking(self) -> float:
        limit = self._untouched.seconds
        return min(ASKED_SOONER * self._check_in.reluctance * limit, limit - ASKING_TIME)

    def _lost_track(self, state: Occupancy, awake: Mask, refuted: Mask) -> NDArray[np.int64]:
        """(ticks,): the seconds still to wait, if people may have gone out or to bed unseen since the last sign.

        Blindness does not excuse a stillness that had already lasted longer than it, nor one that sleep does not
        explain. When a stay away ends, nobody need be home yet, so only waking hours count.
        """
        life, ends, seen = state.life, state.frame.ends, state.watched
        missed, last_sign = self._missed.run(~seen, life.alive) * TICK, self._last_alive.run(ends, life.alive)
        lost = self._last_lost.run(ends, ~seen & (missed >= np.maximum(state.still, LONG_BLINDNESS))) > last_sign
        absent = (self._last_empty.run(ends, state.empty) > last_sign) | (life.last_sensor < 0)
        waking = self._waking.run(np.where(absent, seen & state.during(WAKING_HOURS), awake), life.alive) * TICK
        return (absent | lost & ~refuted) * (WAKING_WAIT - waking)

    def _silence(self, state: Occupancy, row: int, quiet: int, in_bed: bool, asked: str) -> Alert:
        home, now, resident = self._home, state.time(row), sole_resident(self._home)
        began = float(began_at(state)[row])
        self._alerted = Silence(began, now - quiet, now)
        if state.life.last_sensor[row] < 0:
            message = f"No sign of life in the {duration(quiet)} since Kettleon began to watch.{asked}"
            return Alert(now, TOPIC, "inactivity", "urgent", message, resident)
        key, last = list(home.sensors)[state.life.last_sensor[row]], float(state.life.last_sign[row])
        overnight = not NIGHT.end <= began < NIGHT.start - EARLY_TO_BED
        not_up = overnight and (in_bed or home.room_kind(home.sensors[key]) == "bedroom")
        who = home.resident_name(resident) if resident else "anyone"
        message = f"No sign of {who} {'getting up' if not_up else 'moving about'} for {duration(now - last)}."
        message += f" The last was at {when(home, last, now)}, from {the_sensor(home, key)}.{asked}"
        message += (not_up and self._rising.in_words()) or self._usually(began)
        if in_bed and not not_up:
            message += " Someone seems to be in bed."
        if now - last - quiet >= LONG_BLINDNESS:
            message += f" For {duration(now - last - quiet)} of that time the home was not being watched."
        if self._roles.wary_of_pets:
            message += " Movement that could be a pet's is not counted."
        return Alert(now, TOPIC, "not_up" if not_up else "inactivity", "urgent", message, resident, evidence=(key,))

    def _usually(self, began: float) -> str:
        usual = self._timeout.life_tables.usual_length(began)
        return f" At that time of day the home is seldom still for more than {duration(usual)}." if usual else ""

    def _alone(self, state: Occupancy, row: int) -> Alert:
        home, now, column = self._home, state.time(row), state.life.last_sensor[row]
        key, self._alerted = list(home.sensors)[column], None
        last = float(state.life.last_of(np.arange(len(home.sensors)) != column)[row])
        since = f"Since {when(home, last, now)}" if last > -np.inf else "Since Kettleon began to watch"
        message = f"{since}, only {the_sensor(home, key)} has reported anything."
        message += " Either someone has not moved from there, or it is firing by itself and nobody is moving at all."
        return Alert(now, TOPIC, "inactivity", "urgent", message, sole_resident(home), evidence=(key,))

    def _ending(self, state: Occupancy, row: int) -> str:
        if self._alerted:
            self._alerted.end = state.time(row)
        sensor = the_sensor(self._home, list(self._home.sensors)[state.life.last_sensor[row]])
        moment = when(self._home, float(state.life.last_sign[row]), state.time(row))
        return f"Someone is moving about again. {capital(sensor)} fired at {moment}."


def _question(home: Home, roles: Roles) -> str:
    """It asks for what the sensors would count. Empty if, with pets about, there is nothing of the kind indoors."""
    opening = "Hello, this is Kettleon. If all is well, please"
    if not roles.wary_of_pets:
        return f"{opening} walk into another room, so that I know."
    things = roles.objects[roles.human]
    return next((f"{opening} {deed}, so that I know." for thing, deed in DEEDS.items() if thing in things), "")
