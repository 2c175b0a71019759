"""What every minute-by-minute rule is made of."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Sequence

import numpy as np

from ...home.alerts import Alert, Resolution
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask
from .check_in import CheckIn
from .limit import Limit

MARKED_AWAY = "The home has been marked as empty."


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
        state: Occupancy,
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
        all_clear = over & state.life.confirmed if all_clear is None else all_clear
        while np.count_nonzero(awaited := (all_clear if self.urgent else moot if self.open else due & ~moot)[row:]):
            row += int(awaited.argmax())
            if self.open:
                yield self.end(state.time(row), ending(row) if over[row] or self.urgent else MARKED_AWAY)
                continue
            self.open = True
            if state.time(row) > self._excused_until:
                raised = alert(row)
                self.urgent = raised.severity == "urgent"
                yield raised
            row += 1


class Rule:
    """Gives the same findings however time is cut."""

    episodes: list[Episode]
    check_ins: Sequence[CheckIn] = ()

    def check(self, state: Occupancy) -> Iterable[Alert | Resolution]:
        raise NotImplementedError

    def remark(self, alert: Alert) -> str:
        """Words to add to another rule's alert, which was raised in the ticks that this one last checked."""
        return ""

    def accept(self, episode: Episode) -> None:
        """A caregiver has called the episode's latest alert the new normal."""
        for limit in episode.limits:
            limit.accept()

    def close_day(self) -> None:
        for episode in self.episodes:
            for limit in episode.limits:
                limit.close_day()
        for check_in in self.check_ins:
            check_in.close_day()
