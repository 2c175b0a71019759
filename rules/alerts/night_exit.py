"""`night_exit`: an outer door was used after people had gone to bed, and nobody has come back in.

Going out at night is never learned as normal unless a caregiver says so. Only false alarms teach: those that ended with
someone stirring indoors although the door had not moved again.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np
from numpy.typing import NDArray

from ...home.alerts import Alert, Resolution
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Home
from ...home.day_parts import DayPart
from ...home.phrases import capital, sole_resident, someone, the_sensor, when
from ...home.stopwatch import Latest, Previous
from ...occupancy.event_filter import DOORSTEP
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask, Roles
from .limit import Limit
from .rule import Episode, Rule

OUTSIDE_FOR = 10 * MINUTE
UNSEEN_WAY_BACK = 40 * MINUTE  # the most allowed where people often get from this door to a seat unseen
SETTLED = HOUR  # this much stillness at night means that people had gone to bed
DEEP_NIGHT = 2 * HOUR  # this far into the night, someone who lives alone should have


class NightExit(Rule):
    def __init__(self, home: Home, roles: Roles, key: str) -> None:
        self._home, self._roles, self._key = home, roles, key
        self._column = list(home.sensors).index(key)
        self._door = int(roles.exits[: self._column].sum())
        self._night = DayPart.between(home.alerts.night_from, home.alerts.night_until)
        self._stir_before, self._all_in_before, self._last_all_in = Previous(), Previous(False), Latest()
        self._last_came_in = Latest()
        self._last_woke, self._last_leaving, self._last_back, self._last_excused = (Latest() for _ in range(4))
        self._any_hour, self._nights = Limit(OUTSIDE_FOR, most=UNSEEN_WAY_BACK), Limit(OUTSIDE_FOR, most=DAY)
        self.episodes = [Episode(f"night_exit:{key}", self._any_hour, self._nights)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        life, back = state.life, state.doors.back_indoors[:, self._door]
        last_used, used = life.latest[:, self._column], life.signs[:, self._column]
        if self._roles.all_have_beds and not self._roles.lives_alone:
            back = back & self._all_accounted_for(state, used, last_used)
        explained = state.doors.homecoming | state.visits.left
        left = self._last_leaving.run(last_used, used & self._bedtime(state) & ~explained & state.ordinary)
        returned = left <= self._last_back.run(last_used, back)
        over = returned | (left <= self._last_excused.run(last_used, ~state.ordinary))
        due = self._nights.exceeded(state, ~life.unseen, over | used, teaches=~used)
        due &= self._any_hour.exceeded(state, ~life.unseen, back | used, teaches=~state.doors.used)
        yield from self.episodes[0].follow(
            state,
            due,
            over,
            alert=lambda row: self._alert(state.time(row), float(last_used[row])),
            ending=lambda _: "Someone is moving about indoors again.",
            all_clear=returned & life.confirmed,
        )

    def _all_accounted_for(self, state: Occupancy, used: Mask, last_used: NDArray[np.float64]) -> Mask:
        """(ticks,). Whoever moves indoors may be the other: if all were in as the door opened, all must show again."""
        all_were_in = self._last_all_in.run(last_used, used & (self._all_in_before.run(state.attendance.all_in) > 0))
        came_in = self._last_came_in.run(state.frame.ends, state.doors.came_in)
        return (
            (all_were_in < last_used) | (state.attendance.last_counted > last_used + DOORSTEP) | (came_in > last_used)
        )

    def _bedtime(self, state: Occupancy) -> Mask:
        """(ticks,): it is night, and this is not just a late evening."""
        ends, into_night = state.frame.ends, self._night.elapsed(state.clock)
        stir = state.life.last_of(~self._roles.beds)
        woke = self._last_woke.run(ends, stir > self._stir_before.run(stir) + SETTLED)
        unattended = self._roles.lives_alone | state.beds.taken.any(axis=1)
        return state.during(self._night) & ((woke >= ends - into_night) | unattended & (into_night >= DEEP_NIGHT))

    def _alert(self, now: int, used: float) -> Alert:
        home, resident = self._home, sole_resident(self._home)
        message = (
            f"{someone(home, resident)} may have gone out in the night. {capital(the_sensor(home, self._key))} fired "
            f"at {when(home, used, now)}, and nobody has been seen to come back in."
        )
        return Alert(now, self.episodes[0].topic, "night_exit", "urgent", message, resident, evidence=(self._key,))
