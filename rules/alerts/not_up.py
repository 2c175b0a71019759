"""`not_up`: one person's bed is still taken long after they usually rise, whoever else is about."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import Alert, Resolution
from ...home.clock import HOUR
from ...home.config import Home
from ...home.phrases import capital, sole_resident, someone, the_sensor, when
from ...occupancy.state import Occupancy
from ...sensors.roles import Roles
from .inactivity import RESTING_WAIT
from .limit import Limit
from .rising import Rising
from .rule import Episode, Rule

A_NIGHT = 3 * HOUR


class NotUp(Rule):
    def __init__(self, home: Home, roles: Roles, key: str) -> None:
        self._home, self._key, self._column = home, key, list(home.sensors).index(key)
        self._bed = int(roles.beds[: self._column].sum())
        self._resident = home.owner(home.sensors[key]) or sole_resident(home)
        self._rising, self._limit = Rising(grace=2 * HOUR), Limit(12 * HOUR, most=16 * HOUR, margin=1.15)
        self.episodes = [Episode(f"not_up:{key}", self._limit)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        beds, available = state.beds, state.frame.available[:, self._column]
        taken, risen = beds.taken[:, self._bed], beds.risen[:, self._bed]
        due = self._limit.exceeded(state, taken, risen | state.empty)
        due &= self._rising.overdue(state, rose=(beds.slept[:, self._bed] >= A_NIGHT) & available)
        # A home in which nothing stirs is the concern of the inactivity rule, which would otherwise be repeated.
        due &= taken & (state.frame.ends < state.life.last_sign + RESTING_WAIT)
        yield from self.episodes[0].follow(
            state,
            due,
            over=risen & available,
            away=state.empty,
            alert=lambda row: self._alert(state.time(row), state.time(row) - int(beds.unrisen[row, self._bed])),
            ending=lambda _: f"{someone(self._home, self._resident)} seems to be up now.",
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
