"""`left_on`: a hob, an oven or a tap is on, and nobody has been near it for a long time."""

from __future__ import annotations

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from ...home.alerts import Alert, Resolution
from ...home.clock import MINUTE, TICK
from ...home.config import Home, ObjectKind, Sensor
from ...home.phrases import capital, duration, the_room, when
from ...home.stopwatch import Stopwatch
from ...occupancy.state import Occupancy
from ...sensors.roles import Roles, any_of, held
from .limit import Limit
from .rule import Episode, Rule

CYCLE = 20 * MINUTE  # the longest that a thermostat rests
LONGEST_ALONE = 115 * MINUTE  # so that it is told within two hours
ABOUT_FOR = 30 * MINUTE  # after a sign of someone anywhere in the home


class Allowance(NamedTuple):
    alone: int  # the least time unattended; it rises to what this home does, such as a slow roast
    rest: int  # it is off once it has been so for this long


ALLOWANCES: dict[ObjectKind | None, Allowance] = {
    "hob": Allowance(60 * MINUTE, CYCLE),
    "stove": Allowance(90 * MINUTE, CYCLE),
    "oven": Allowance(90 * MINUTE, CYCLE),
    "tap": Allowance(30 * MINUTE, TICK),
}


def can_be_left_on(sensor: Sensor) -> bool:
    return sensor.kind == "appliance" and sensor.object in ALLOWANCES and sensor.reports == "state"


class LeftOn(Rule):
    """The sensor's word counts even while it is doubted: one that is stuck or restless looks just like this."""

    def __init__(self, home: Home, roles: Roles, key: str) -> None:
        sensor = home.sensors[key]
        self._home, self._key, self._column = home, key, list(home.sensors).index(key)
        allowance = ALLOWANCES[sensor.object]
        self._rest, self._limit = allowance.rest, Limit(allowance.alone, most=LONGEST_ALONE - CYCLE)
        # Other appliances may be running by themselves too. With no motion sensor in its room, anywhere will do.
        people, here = roles.human & ~roles.appliances, roles.rooms == sensor.room
        self._room = sensor.room if (people & here & roles.motion).any() else None
        self._people, self._still = people, Stopwatch()
        self._near = people & here if self._room else people
        self._present = self._near & (roles.motion | roles.seats) & here
        self._off, self._ticks_on, self._used, self._alone = Stopwatch(), Stopwatch(), Stopwatch(), Stopwatch()
        self._start, self._on_for = 0, np.zeros(0, np.int64)  # of the latest frame
        self.episodes = [Episode(f"left_on:{key}", self._limit)]

    def check(self, state: Occupancy) -> Iterator[Alert | Resolution]:
        home, frame = self._home, state.frame
        seen = frame.available[:, self._column]
        drawing = seen & (frame.held[:, self._column] > 0)
        off = self._off.run(seen & ~drawing, drawing) * TICK >= self._rest
        drawn = self._ticks_on.run(drawing, off) * TICK
        on = drawn > 0
        self._start, self._on_for = frame.start, self._used.run(on, off) * TICK * seen
        fired = (frame.rises > 0) & frame.trusted
        attended = any_of(fired, self._near) | held(frame, self._present)
        due = self._limit.exceeded(state, on & seen, attended | off) & drawing
        alone, thing = self._alone.run(on & seen, attended | off) * TICK, capital(_the_thing(home, self._key))

        if self._rest == CYCLE:  # something may be simmering, so while people are about it gets all the time there is
            about = self._still.run(np.ones(len(frame), bool), any_of(fired, self._people)) * TICK < ABOUT_FOR
            due &= ~about | (alone >= LONGEST_ALONE - CYCLE * (drawn < self._on_for))

        def alert(row: int) -> Alert:
            now, where = state.time(row), f"in {the_room(home, self._room)}" if self._room else "about"
            message = f"{thing} has been on since {when(home, now - self._on_for[row], now)},"
            message += f" and nobody has been seen {where} for {duration(alone[row])}."
            return Alert(now, self.episodes[0].topic, "left_on", "urgent", message, evidence=(self._key,))

        # Whoever walks past may not notice it, so only its being off ends the alert.
        yield from self.episodes[0].follow(state, due, off, alert, lambda _: f"{thing} is off.", all_clear=off)

    def remark(self, alert: Alert) -> str:
        """Whoever goes to look should know."""
        if alert.kind not in ("inactivity", "not_up", "overstay", "night_exit", "not_returned"):
            return ""
        is_on = self._on_for[int(alert.time - self._start) // TICK - 1] > 0
        return f" {capital(_the_thing(self._home, self._key))} is on." if is_on else ""


def _the_thing(home: Home, key: str) -> str:
    """Such as "the hob" or, where there are several, "the bathroom tap"."""
    sensor = home.sensors[key]
    has_peers = sum(other.object == sensor.object for other in home.sensors.values()) > 1
    return f"{the_room(home, sensor.room)} {sensor.object}" if has_peers and sensor.room else f"the {sensor.object}"
