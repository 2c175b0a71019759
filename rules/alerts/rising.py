"""The latest that someone usually gets up, and whether sleep would still explain a silence."""

from __future__ import annotations

from ...home.clock import HOUR, MINUTE
from ...home.day_parts import NIGHT, SMALL_HOURS
from ...home.stopwatch import Latest
from ...home.usual import Usual
from ...occupancy.state import Occupancy
from ...sensors.roles import Mask
from .limit import FIRST_DAYS

AT_FIRST, LATEST = 11 * HOUR, 14 * HOUR  # the rising assumed in the first week, and the latest that is learned
NIGHTS_SLEEP = 9 * HOUR + 30 * MINUTE  # allowed to someone who went to bed in the small hours
DOZING = 2 * HOUR  # a rest in bed still belongs to the night when it begins this much later in the morning
LIE_IN = 90 * MINUTE


class Rising:
    def __init__(self, grace: int) -> None:
        self._grace, self._usual = grace, Usual()

    def overdue(self, state: Occupancy, rose: Mask) -> Mask:
        """Learns from the ticks at which a night's rest ended, and marks those at which it is too late to be asleep."""
        clock = state.clock
        due_from = max(float(self._usual.highest), NIGHT.end if self.known else AT_FIRST) + self._grace
        for moment in clock[rose & state.ordinary & (clock < LATEST)]:
            self._usual.note(moment, alarming=moment >= due_from)
        return (clock >= due_from) & (clock < NIGHT.start)

    def in_words(self) -> str:
        hours, minutes = divmod(int(self._usual.highest) // MINUTE, HOUR // MINUTE)
        return f" The latest start to a day in recent weeks was {hours:02}:{minutes:02}." if self.known else ""

    def close_day(self) -> None:
        self._usual.close_day()

    @property
    def known(self) -> bool:
        return self._usual.days >= FIRST_DAYS and bool(self._usual.highest)


class HouseholdRising(Rising):
    """Learned from the whole home's stillness, so it needs no mat."""

    def __init__(self) -> None:
        super().__init__(grace=LIE_IN)
        self._last_rest, self._last_up_late = Latest(), Latest()

    def should_be_up(self, state: Occupancy) -> Mask:
        """Takes in the ticks."""
        ends, ended = state.frame.ends, state.stillness_ended
        rested = ended >= HOUR
        unrested = ends > self._last_rest.run(ends, rested) + NIGHTS_SLEEP
        up_late = self._last_up_late.run(ends, state.during(SMALL_HOURS) & state.life.alive & unrested)
        from_the_night = state.clock - ended < NIGHT.end + DOZING * state.beds.lay_down
        return self.overdue(state, rested & from_the_night) & (ends > up_late + NIGHTS_SLEEP)
