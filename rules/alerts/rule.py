"""The parts that minute-by-minute rules are made of: what they see, and their episodes."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass
from datetime import time
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from ...home.alerts import Alert, FaultChange, Resolution
from ...home.clock import DAY, HOUR, MINUTE, TICK
from ...home.frame import Frame
from ...occupancy.head_count import Everyone
from ...occupancy.signs_of_life import Life
from ...sensors.roles import Mask
from .limit import Limit

WAKING_HOURS, SMALL_HOURS = (time(8), time(22)), (time(0), time(7))
MARKED_AWAY = "The home has been marked as empty."


@dataclass(frozen=True)
class Scene:
    """Some ticks of one day, with no caregiver's answer between them."""

    frame: Frame
    life: Life
    everyone: Everyone
    faults: Sequence[FaultChange]
    away: Mask  # a caregiver has said that nobody is home
    empty: Mask  # and nobody has come back early
    visitors: Mask
    paused: Mask  # blind at the family's request

    def time(self, row: int) -> int:
        return self.frame.start + (row + 1) * TICK

    def between(self, start: time, end: time) -> Mask:
        """(ticks,): the home's clocks show `start` or later, but not yet `end`."""
        begins, ends = seconds_of(start), seconds_of(end)
        begun, unended = self.clock >= begins, self.clock < ends
        return begun & unended if begins < ends else begun | unended

    @cached_property
    def clock(self) -> NDArray[np.int64]:
        """(ticks,): the time of day."""
        return self.frame.time_of_day

    @cached_property
    def ordinary(self) -> Mask:
        """(ticks,): fit to learn from."""
        return ~(self.away | self.visitors)


class Episode:
    """One alert when trouble becomes due, and no other until it has been over."""

    def __init__(self, topic: str, *limits: Limit, excusable: bool = False) -> None:
        """Only an `excusable` topic can be excused in advance: one expected silence says nothing of the next."""
        self.topic, self.limits, self._excusable = topic, limits, excusable
        self.open, self._excused_until = False, 0.0
        self.urgent = False  # an urgent alert stands
        self.ended_at = -np.inf

    def excuse(self, until: float) -> None:
        self._excused_until = until if self._excusable else 0

    def end(self, time: float, reason: str) -> Resolution:
        self.open, self.urgent, self.ended_at = False, False, time
        return Resolution(time, self.topic, reason)

    def follow(
        self,
        scene: Scene,
        due: Mask,
        over: Mask,
        alert: Callable[[int], Alert],
        ending: Callable[[int], str],
        away: Mask | bool = False,
        all_clear: Mask | None = None,
    ) -> Iterator[Alert | Resolution]:
        """`alert` and `ending` are given the row at which the episode began or ended.

        It ends when the sensors show it to be `over`, or a caregiver's word that people are `away` makes it moot.
        An urgent alert ends only with the `all_clear`: by default, it is over and a person has surely been seen.
        """
        moot, row = over | away, 0
        all_clear = over & scene.life.confirmed if all_clear is None else all_clear
        while np.count_nonzero(awaited := (all_clear if self.urgent else moot if self.open else due & ~moot)[row:]):
            row += int(awaited.argmax())
            if self.open:
                yield self.end(scene.time(row), ending(row) if over[row] or self.urgent else MARKED_AWAY)
                continue
            self.open = True
            if scene.time(row) > self._excused_until:
                raised = alert(row)
                self.urgent = raised.severity == "urgent"
                yield raised
            row += 1


class Rule:
    """Gives the same findings however time is cut into scenes."""

    episodes: list[Episode]

    def check(self, scene: Scene) -> Iterable[Alert | Resolution]:
        raise NotImplementedError

    def accept(self, episode: Episode) -> None:
        """A caregiver has called the episode's latest alert the new normal."""
        for limit in episode.limits:
            limit.accept()

    def close_day(self) -> None:
        for episode in self.episodes:
            for limit in episode.limits:
                limit.close_day()


def seconds_of(moment: time) -> int:
    return moment.hour * HOUR + moment.minute * MINUTE


def since(moment: time, wall_clock: NDArray | int) -> NDArray:
    """Seconds on the home's clock since it last showed `moment`."""
    return np.subtract(wall_clock, seconds_of(moment)) % DAY
