"""What corrections make of a day's measures.

A measure changes only if the corrections change what the day's activities say of it. A resident's trips and times are
then read off the corrected activities, so that they agree with the page. An amount moves by the time corrected.
"""

from __future__ import annotations

from collections.abc import Iterable, Mapping, Sequence
from datetime import date, datetime, time, timedelta
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .activities import Category
from .alerts import MeasureName
from .clock import HOUR, MINUTE, TICK, at_local, local
from .config import Home
from .day_parts import DAWN, EVENING, ONE_VISIT, SETTLING
from .roles import SensorRoles
from .runs import runs

Values = Mapping[tuple[MeasureName, str | None], float | None]


class CategorySpan(NamedTuple):
    resident: str
    category: str
    start: float
    end: float


def measured_time(home: Home, day: date) -> tuple[int, int]:
    """From the evening before, since a night belongs to the day on which it ends."""
    return at_local(day - timedelta(days=1), EVENING, home.zone), at_local(day + timedelta(days=1), 0, home.zone)


class CorrectedDay:
    def __init__(
        self,
        home: Home,
        day: date,
        measured: Values,
        estimates: Sequence[CategorySpan],
        corrections: Sequence[CategorySpan],
    ) -> None:
        self._home, self._measured, self._midnight = home, measured, datetime.combine(day, time(), home.zone)
        self._start, self._end = measured_time(home, day)
        self._residents = sorted({span.resident for span in (*estimates, *corrections)})
        self._before, self._after = self._by_tick(estimates), self._by_tick([*estimates, *corrections])

    def value(self, name: MeasureName, resident: str | None) -> float | None:
        measured = self._measured.get((name, resident))
        before, after = (self._read(name, resident, doing) for doing in (self._before, self._after))
        if before == after:
            return measured
        if name in ("bed_time", "wake_time", "medication_time"):
            return after and round(after, 2)
        if measured is None or after is None:  # of time that could not be seen, a correction is only a part
            return None
        is_read_off = before is None or (name == "night_bathroom" and resident)
        return round(after if is_read_off else max(measured + after - (before or 0), 0), 2)

    def _read(self, name: MeasureName, resident: str | None, doing: NDArray[np.str_]) -> float | None:
        """What these activities say of a measure. None if nothing, as of those that are the sensors' word alone."""
        own = doing[[resident in (None, key) for key in self._residents]]
        today = slice(self._row(0), None)
        match name:
            case "bed_time" | "wake_time" if resident and (rest := self._rest(resident, own)):
                return self._hours(rest.start if name == "bed_time" else rest.stop)
            case "sleep_duration" if resident and (rest := self._rest(resident, own)):
                return np.count_nonzero(own[:, rest] == Category.SLEEPING) * TICK / HOUR
            case "night_bathroom":
                return self._trips(resident, doing)
            case "time_out":
                return np.count_nonzero((own[:, today] == Category.AWAY).all(axis=0)) * TICK / HOUR
            case "kitchen_use" if resident:
                return self._share_of_cooking(own, doing)
            case "medication_time":
                taken = np.flatnonzero((own[:, self._row(DAWN) :] == Category.MEDICATION).any(axis=0))
                return self._hours(self._row(DAWN) + int(taken[0])) if len(taken) else None
        return None

    def _rest(self, resident: str, own: NDArray[np.str_]) -> slice | None:
        """From the first to the last spell in bed that touches the rest as measured, or else the small hours."""
        night = self._measured_rest(resident) or slice(self._row(0), self._row(DAWN))
        starts, ends = runs((own == Category.SLEEPING).any(axis=0), SETTLING // TICK)
        touching = (starts < night.stop) & (ends > night.start)
        return slice(int(starts[touching][0]), int(ends[touching][-1])) if touching.any() else None

    def _measured_rest(self, resident: str | None) -> slice | None:
        bed, up = self._measured.get(("bed_time", resident)), self._measured.get(("wake_time", resident))
        return None if bed is None or up is None else slice(self._row(bed), self._row(up))

    def _trips(self, resident: str | None, doing: NDArray[np.str_]) -> float | None:
        """The household's are those of the residents who have no bed sensor."""
        with_bed = SensorRoles(self._home).measured_apart("night_bathroom")
        own = doing[[key == resident if resident else key not in with_bed for key in self._residents]]
        rest = (resident and self._rest(resident, own)) or self._measured_rest(resident)
        if not rest:
            return None
        starts, ends = runs((own == Category.BATHROOM).any(axis=0), ONE_VISIT // TICK)
        margin = SETTLING // TICK
        return float(np.count_nonzero((starts >= rest.start + margin) & (ends <= rest.stop - margin)))

    def _share_of_cooking(self, own: NDArray[np.str_], doing: NDArray[np.str_]) -> float:
        """In minutes. A correction can say whose the time in the kitchen was; that it was in use, the sensors say."""
        in_use = (self._before == Category.COOKING).any(axis=0) & (self._after == Category.COOKING).any(axis=0)
        in_use[: self._row(0)] = False
        cooks = np.count_nonzero(doing[:, in_use] == Category.COOKING, axis=0)
        return float(((own[:, in_use] == Category.COOKING) / cooks).sum() * TICK / MINUTE)

    def _by_tick(self, spans: Iterable[CategorySpan]) -> NDArray[np.str_]:
        """(residents, ticks): the category. Where two overlap, the later holds."""
        shape = len(self._residents), (self._end - self._start) // TICK
        doing = np.full(shape, Category.UNKNOWN.value, f"U{max(map(len, Category))}")
        for resident, category, start, end in spans:
            first, last = (max(round((moment - self._start) / TICK), 0) for moment in (start, end))
            doing[self._residents.index(resident), first:last] = category
        return doing

    def _row(self, hours: float) -> int:
        """`hours` are on the home's clock, from the day's midnight."""
        return round(((self._midnight + timedelta(hours=hours)).timestamp() - self._start) / TICK)

    def _hours(self, row: int) -> float:
        clock = local(self._start + row * TICK, self._home.zone).replace(tzinfo=None)
        return (clock - self._midnight.replace(tzinfo=None)) / timedelta(hours=1)
