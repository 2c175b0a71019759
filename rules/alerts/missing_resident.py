"""One of those who share a home has dropped out of sight, while the others keep it from going still.

It is `inactivity` if they cannot have gone out, and otherwise `not_returned`, which in a shared home is a notice.
With a check-in, the others are first asked to look.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...home.alerts import Alert, Resolution
from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.day_parts import SMALL_HOURS, WAKING_HOURS
from ...home.phrases import duration, listed, the_sensor, when
from ...home.stopwatch import Latest, Stopwatch
from ...occupancy.state import Occupancy
from ...sensors.roles import Roles, any_of, held
from .check_in import CheckIn
from .limit import Limit
from .rule import Episode, Rule

TOPIC = "roll_call"  # stored with alerts and answers
LATELY = HOUR  # a home with no sign for longer, and nobody on a mat, is the concern of the inactivity rule
# Log odds that someone is down: to raise the alarm, to call it off, to ask, and to stop asking.
SURE, DOUBTED, ASK, WELL = 9.5, 7, 2.5, -1
UNCOUNTED = 90 * MINUTE  # the least before an alarm, since a count outweighs any habit
NAMED = 0.9999  # a wrong name is worse than none
RECOUNTS = 3  # ticks that must show everyone before a family is told that all is well


class MissingResident(Rule):
    def __init__(self, home: Home, roles: Roles) -> None:
        self._home, self._roles = home, roles
        indoors, anywhere = _least_hours(home, roles)
        self._down = Limit(TICK, most=DAY, margin=1.5)
        self._indoors = Limit(indoors * HOUR, most=2 * DAY, margin=1.5, at_first=np.inf)
        self._out_of_bed = Limit(2 * HOUR, most=DAY, margin=1.5, at_first=np.inf)
        self._out_all_night = Limit(2 * HOUR, most=DAY, margin=1.5, at_first=np.inf)
        self._anywhere = Limit(anywhere * HOUR, most=2 * DAY, at_first=np.inf)
        self._last_together, self._last_beds_sound, self._recounts = Latest(), Latest(), Stopwatch()
        self._check_in = CheckIn(home, TOPIC)
        self.check_ins = [self._check_in]
        limits = self._down, self._indoors, self._out_of_bed, self._out_all_night, self._anywhere
        self.episodes = [Episode(TOPIC, *limits)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        frame, life, roles, odds = state.frame, state.life, self._roles, state.down.log_odds
        counted, last_counted, together, all_in = state.attendance

        # A bed that nobody has come to is soon doubted, so the beds are judged as they were at the last count.
        beds_sound = counted & ~any_of(~frame.trusted, roles.beds) & roles.all_have_beds
        sleepers_count = self._last_beds_sound.run(frame.ends, beds_sound) >= last_counted
        countable = state.during(WAKING_HOURS) | sleepers_count
        countable &= ~(life.out | life.unseen | any_of(~frame.available, roles.mats))

        # While someone may be out, they cannot be counted: that time is left out, and the time before it is kept.
        urgent = self._indoors.exceeded(state, countable & all_in, counted | state.empty) & all_in
        # Someone may be spending the night on the sofa, and be counted no more for having kept so still.
        bedless = countable & state.during(SMALL_HOURS) & ~state.beds.seated
        urgent |= self._out_of_bed.exceeded(state, bedless, counted | ~all_in)
        were_together = self._last_together.run(frame.ends, counted & together) >= last_counted
        explained = counted | ~were_together | state.empty
        missing = self._anywhere.exceeded(state, countable, explained)
        missing |= self._out_all_night.exceeded(state, bedless, explained)
        others_about = held(frame, roles.mats) | (frame.ends < life.last_sign + LATELY)
        down = self._down.exceeded(state, (odds >= SURE) & (frame.ends >= last_counted + UNCOUNTED), odds < DOUBTED)
        urgent = urgent & others_about | down & (others_about | life.out)  # then they have been left behind
        due = urgent | missing & ~all_in & others_about

        recounted = (self._recounts.run(counted, due) >= RECOUNTS) & counted & together
        worried = (odds >= ASK + np.log(self._check_in.reluctance)) & others_about & ~(due | life.out | state.empty)
        asking = self._check_in.follow(state, worried, counted | (odds < WELL), lambda row: self._question(state, row))
        yield from asking.findings
        yield from self.episodes[0].follow(
            state,
            due=due,
            over=recounted,
            away=state.empty,
            alert=lambda row: self._alert(state, row, bool(urgent[row]), asking.in_words(row)),
            ending=lambda _: "Everyone seems to be at home and about again.",
        )

    def _who(self, state: Occupancy, row: int) -> str | None:
        down = state.down
        is_sure = down.log_odds[row] >= ASK and down.sureness[row] >= NAMED
        return self._roles.residents[down.who[row]] if is_sure else None

    def _question(self, state: Occupancy, row: int) -> str:
        who = self._who(state, row)
        unseen = f"{self._home.resident_name(who)} has" if who else "One of you has"
        return (
            f"{unseen} not been seen for a while. Would someone please look, and make sure that everyone is all right?"
        )

    def _alert(self, state: Occupancy, row: int, urgent: bool, asked: str) -> Alert:
        home, now, last_counted = self._home, state.time(row), float(state.attendance.last_counted[row])
        names = listed([home.resident_name(key) for key in home.residents])
        message = f"The sensors have not shown {'both' if len(home.residents) == 2 else 'all of'} {names} at home"
        message += (
            f" for {duration(now - last_counted)}, since {when(home, last_counted, now)}." if last_counted else "."
        )
        who = self._who(state, row) if urgent else None
        if not urgent:
            message += " One may be out, or need help."
        elif state.life.out[row]:
            message += (
                f" Someone has gone out since, and {home.resident_name(who) if who else 'one'} may be left behind."
            )
        else:
            message += f" Nobody seems to be out, so {home.resident_name(who) if who else 'one'} may need help."
        beds, taken = self._roles.beds, state.frame.level[row]
        at_night = (beds & taken).any() and not state.during(WAKING_HOURS)[row]
        clear = tuple(key for key, is_clear in zip(home.sensors, beds & ~taken, strict=True) if is_clear and at_night)
        if clear:
            message += f" Nobody is on {listed([the_sensor(home, key) for key in clear], 'or')}."
        if urgent:
            return Alert(now, TOPIC, "inactivity", "urgent", message + asked, who, evidence=clear)
        return Alert(now, TOPIC, "not_returned", "notice", message + asked, evidence=clear)


def _least_hours(home: Home, roles: Roles) -> tuple[int, int]:
    """With no count, when all are indoors and when one may be out. The harder people are to count, the longer."""
    if roles.seats.any() and len(home.residents) == 2:
        return (6 if home.pets else 5), 8
    if roles.seats.any() and len(home.residents) == 3 and not home.pets:
        return 10, 13
    return 12, 16
