"""`overstay`: someone has stopped moving in a bathroom, and there is reason to think that they are still in it.

There are several such reasons, each timed against its own past in this home. One that often misleads here, such as a
door sensor wired the other way round, soon earns a limit so long that it no longer matters.
"""

from __future__ import annotations

from collections.abc import Iterator

import numpy as np

from ...home.alerts import Alert, Resolution
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Home
from ...home.day_parts import WAKING_HOURS
from ...home.phrases import duration, sole_resident, someone, the_room, the_sensor, when
from ...occupancy.bathroom.layout import BathroomLayout
from ...occupancy.state import Occupancy
from ...sensors.roles import Roles
from .limit import Limit
from .rule import Episode, Rule

VANISHED_FOR = 110 * MINUTE
DOOR_TRIAL_DAYS = 2  # enough to see whether a shut door means anything here


class Overstay(Rule):
    def __init__(self, home: Home, roles: Roles, room: str) -> None:
        self._home, self._room = home, room
        layout, limit = BathroomLayout(roles, room), home.alerts.overstay_minutes * MINUTE
        self._seated = Limit(limit, most=2 * HOUR)
        self._shut_in = Limit(limit, most=DAY, margin=2, at_first=np.inf, first_days=DOOR_TRIAL_DAYS)
        # Pulse sensors rest after each report, and so miss people passing. For someone who lives alone the inactivity
        # rule does better with them; in a shared home nothing else can, so they are used once they have been tried.
        least = limit if layout.is_watched or not roles.lives_alone else np.inf
        margin, at_first = 2 if layout.can_date else 3, 0 if layout.is_watched else np.inf
        self._not_seen_out = Limit(least, most=DAY, margin=margin, at_first=at_first)
        # Even they show something, if by day the bathroom was the last place in which anything stirred.
        self._vanished = Limit(max(limit, VANISHED_FOR), most=DAY, margin=3, at_first=np.inf)
        self._nowhere_else = Limit(limit, most=DAY)
        self._limits = self._seated, self._shut_in, self._not_seen_out, self._nowhere_else, self._vanished
        self.episodes = [Episode(f"overstay:{room}", *self._limits)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        inside, room = state.bathrooms[self._room], the_room(self._home, self._room)
        began_by_day = WAKING_HOURS.holds(state.clock - (state.frame.ends - inside.moved).clip(0, DAY))
        vanished = inside.not_seen_out & began_by_day & (state.life.last_sign <= inside.moved)
        reasons = inside.seated, inside.shut_in, inside.not_seen_out, inside.nowhere_else, vanished
        timers = zip(self._limits, reasons, strict=True)
        yield from self.episodes[0].follow(
            state,
            due=np.any(
                [limit.exceeded(state, inside.seen, inside.stirred | ~holds) for limit, holds in timers], axis=0
            ),
            over=inside.clear,
            all_clear=inside.surely_clear & state.life.confirmed,
            alert=lambda row: self._alert(state.time(row), float(inside.moved[row]), int(inside.witness[row])),
            ending=lambda row: (
                f"There is movement in {room} again."
                if inside.stirred[row]
                else f"Nobody seems to be in {room} any more."
            ),
        )

    def _alert(self, now: int, moved: float, witness: int) -> Alert:
        home, resident, key = self._home, sole_resident(self._home), list(self._home.sensors)[witness]
        message = (
            f"{someone(home, resident)} may need help in {the_room(home, self._room)}. Nothing has moved there "
            f"for {duration(now - moved)}, since {when(home, moved, now)}, and nobody was seen to come out. "
            f"Based on {the_sensor(home, key)}."
        )
        return Alert(now, self.episodes[0].topic, "overstay", "urgent", message, resident, evidence=(key,))
