"""`not_returned`: everyone went out, and nobody has come back."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import Alert, Resolution
from ...home.clock import DAY, HOUR
from ...home.config import Home
from ...home.day_parts import DayPart
from ...home.phrases import duration, sole_resident, when
from ...home.stopwatch import Latest
from ...occupancy.state import Occupancy
from .limit import Limit
from .rule import Episode, Rule

EVENING_OUT = 4 * HOUR  # a door used nearer than this to the night may only have been locked
VISIT = 6 * HOUR  # a shorter stay in a home that had stood empty for a day may have been a neighbour's


class NotReturned(Rule):
    """Urgent for someone who lives alone. Where several live, they are out together, and it is a notice."""

    def __init__(self, home: Home) -> None:
        self._home, self._night = home, DayPart.between(home.alerts.night_from, home.alerts.night_until)
        self._long, self._late = Limit(12 * HOUR, most=36 * HOUR), Limit(HOUR, most=DAY, margin=1.5)
        self._last_deserted = Latest()
        self.episodes = [Episode("not_returned", self._long, self._late)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        life, frame = state.life, state.frame
        seen, over = ~life.unseen, ~life.out | state.away
        left_by_day = frame.ends - life.last_sign > self._night.elapsed(state.clock) + EVENING_OUT
        due = self._long.exceeded(state, seen, over | life.alive)
        due |= self._late.exceeded(state, seen & state.during(self._night) & left_by_day, over | life.alive)
        deserted = self._last_deserted.run(frame.ends, life.out & (frame.ends > life.last_sign + DAY))
        yield from self.episodes[0].follow(
            state,
            due,
            over=~life.out,
            away=state.away,
            alert=lambda row: self._alert(
                state, row, after_visit=bool(deserted[row] < life.last_sign[row] < deserted[row] + VISIT)
            ),
            ending=lambda _: "Someone is at home again.",
        )

    def _alert(self, state: Occupancy, row: int, after_visit: bool) -> Alert:
        home, now, resident = self._home, state.time(row), sole_resident(self._home)
        key, left = list(home.sensors)[state.life.last_sensor[row]], float(state.life.last_sign[row])
        who = f"{home.resident_name(resident)} seems" if resident else "Everyone seems"
        message = f"{who} to have gone out at {when(home, left, now)}, and there has been no sign of a return"
        message += f" for {duration(now - left)}."
        if usual := float(self._long.usual.highest):
            message += f" The longest outing in recent weeks took {duration(usual)}."
        message += " If this is planned, answer that it is expected."
        severity = "notice" if len(home.residents) > 1 or after_visit else "urgent"
        return Alert(now, "not_returned", "not_returned", severity, message, resident, evidence=(key,))
