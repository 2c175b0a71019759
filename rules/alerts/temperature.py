"""`temperature`: a room has been too cold or too hot for too long.

The limits are published ones. Below 16 °C the risk of respiratory illness rises, and below 12 °C that of strokes and
heart attacks. The Heatwave Plan for England keeps a cool room below 26 °C, and the WHO advises at most 32 °C by day.
"""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.alerts import Alert, Resolution, Severity
from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.config import Home
from ...home.phrases import capital, the_room, the_sensor, when
from ...home.roles import thermometers
from ...home.stopwatch import Stopwatch
from ...home.temperature import SCALES, UNITS, from_celsius, in_words
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask
from .limit import Limit
from .rule import Episode, Rule

BACK_FOR = 30 * MINUTE  # a reading that hovers about a limit is one episode


class Extreme(NamedTuple):
    """In degrees Celsius."""

    word: str
    sign: int
    notice: float
    urgent: float


COLD, HOT = Extreme("cold", -1, 16, 12), Extreme("hot", +1, 26, 32)


class Temperature(Rule):
    def __init__(self, home: Home, key: str, extreme: Extreme) -> None:
        self._home, self._key, self._extreme = home, key, extreme
        self._column, self._thermometer = list(home.sensors).index(key), thermometers(home).index(key)
        sensor = home.sensors[key]
        given = sensor.too_cold if extreme is COLD else sensor.too_hot
        # (units,): a limit from the config is in the sensor's own unit, and moves the urgent one with it.
        self._notice_at = np.array([from_celsius(extreme.notice, unit) if given is None else given for unit in UNITS])
        self._urgent_at = self._notice_at + np.array([(extreme.urgent - extreme.notice) * SCALES[u] for u in UNITS])
        self._notice_after, self._urgent_after = Limit(6 * HOUR, most=DAY), Limit(HOUR, most=HOUR)
        self._clocks = [(Stopwatch(), Stopwatch(), Stopwatch()) for _ in range(2)]
        self.episodes = [
            Episode(f"very_{extreme.word}:{key}", self._urgent_after),
            Episode(f"too_{extreme.word}:{key}", self._notice_after),
        ]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        units = state.frame.unit[:, self._thermometer]
        severe = self._extreme.sign * (state.frame.reading[:, self._thermometer] - self._urgent_at[units]) > 0
        yield from self._follow(state, 0, "urgent", self._urgent_at[units], True)
        yield from self._follow(state, 1, "notice", self._notice_at[units], ~severe)

    def _follow(
        self, state: Occupancy, number: int, severity: Severity, limits: NDArray, allowed: Mask | bool
    ) -> Iterator[Alert | Resolution]:
        home, frame, extreme, episode = self._home, state.frame, self._extreme, self.episodes[number]
        readings, seen = frame.reading[:, self._thermometer], frame.available[:, self._column]
        excess = extreme.sign * (readings - limits)
        beyond, within = seen & (excess > 0), seen & (excess <= 0)
        back, troubled, lasted = self._clocks[number]
        over = back.run(within, beyond) * TICK >= BACK_FOR
        began = frame.ends - lasted.run(troubled.run(beyond, over) > 0, over) * TICK
        due = episode.limits[0].exceeded(state, beyond, over) & beyond & allowed
        room = home.sensors[self._key].room
        place = capital(the_room(home, room) if room else the_sensor(home, self._key))

        def degrees(values: NDArray, row: int) -> str:
            return in_words(float(values[row]), UNITS[frame.unit[row, self._thermometer]])

        def alert(row: int) -> Alert:
            now, side = state.time(row), "below" if extreme.sign < 0 else "above"
            message = f"{place} is at {degrees(readings, row)}, which is too {extreme.word}."
            message += f" It went {side} {degrees(limits, row)} at {when(home, began[row], now)}."
            return Alert(now, episode.topic, "temperature", severity, message, evidence=(self._key,))

        def ending(row: int) -> str:
            return f"{place} is now at {degrees(readings, row)}."

        yield from episode.follow(state, due, over, alert, ending, away=state.empty, all_clear=over)
