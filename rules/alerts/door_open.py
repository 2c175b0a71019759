"""`door_open`: an outer door or the fridge has been left open."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import Alert, Resolution
from ...home.clock import HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.phrases import capital, the_sensor, when
from ...home.stopwatch import Stopwatch
from ...occupancy.state import Occupancy
from .limit import Limit
from .rule import Episode, Rule


class DoorOpen(Rule):
    def __init__(self, home: Home, key: str) -> None:
        self._home, self._key, self._column = home, key, list(home.sensors).index(key)
        self._limit = Limit(home.alerts.door_open_minutes * MINUTE, most=4 * HOUR)
        self._open = Stopwatch()
        self.episodes = [Episode(f"door_open:{key}", self._limit, excusable=True)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        frame, column = state.frame, self._column
        open_now = frame.level[:, column] & frame.available[:, column]
        shut = frame.available[:, column] & ~open_now | (frame.falls[:, column] > 0)
        due = self._limit.exceeded(state, open_now & ~state.visitors, shut)
        opened = frame.ends - self._open.run(~shut, shut) * TICK
        sensor = capital(the_sensor(self._home, self._key))

        def alert(row: int) -> Alert:
            now = state.time(row)
            message = f"{sensor} shows that the door has been open since {when(self._home, opened[row], now)}."
            return Alert(now, self.episodes[0].topic, "door_open", "notice", message, evidence=(self._key,))

        yield from self.episodes[0].follow(state, due, shut, alert, lambda _: f"{sensor} shows that it is shut again.")
