"""The latest that someone usually gets up."""

from __future__ import annotations

from ...home.clock import HOUR, MINUTE
from ...home.usual import Usual
from ...sensors.roles import Mask
from .limit import FIRST_DAYS
from .rule import Scene

EARLIEST, AT_FIRST, LATEST, EVENING = 7 * HOUR, 11 * HOUR, 14 * HOUR, 21 * HOUR


class Rising:
    def __init__(self, grace: int) -> None:
        self._grace, self._usual = grace, Usual()

    def overdue(self, scene: Scene, rose: Mask) -> Mask:
        """Learns from the ticks at which a night's rest ended, and marks those at which it is too late to be asleep."""
        clock = scene.clock
        due_from = max(float(self._usual.highest), EARLIEST if self.known else AT_FIRST) + self._grace
        for moment in clock[rose & scene.ordinary & (clock < LATEST)]:
            self._usual.note(moment, alarming=moment >= due_from)
        return (clock >= due_from) & (clock < EVENING)

    def in_words(self) -> str:
        hours, minutes = divmod(int(self._usual.highest) // MINUTE, HOUR // MINUTE)
        return f" The latest start to a day in recent weeks was {hours:02}:{minutes:02}." if self.known else ""

    def close_day(self) -> None:
        self._usual.close_day()

    @property
    def known(self) -> bool:
        return self._usual.days >= FIRST_DAYS and bool(self._usual.highest)
