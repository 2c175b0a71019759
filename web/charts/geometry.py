"""What the charts share: a stretch of time laid from left to right, and SVG paths on a grid of cells."""

from __future__ import annotations

from datetime import date, timedelta, tzinfo
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.clock import HOUR, at_local, local

_MOST_MARKS = 9
_MARK_STEP = HOUR // 4  # every zone's hours begin on one of these


class Window(NamedTuple):
    start: float
    end: float

    @classmethod
    def of_days(cls, first: date, last: date, zone: tzinfo) -> Window:
        return cls(at_local(first, 0, zone), at_local(last + timedelta(days=1), 0, zone))

    def share(self, moment: float) -> float:
        return min(max((moment - self.start) / (self.end - self.start), 0), 1)

    def touches(self, start: float, end: float) -> bool:
        return start < self.end and end > self.start

    def position(self, start: float, end: float) -> str:
        """CSS that places a box over that time."""
        left, right = self.share(start), self.share(end)
        return f"left:{left:.3%};width:{right - left:.3%}"

    def clock_changes(self, zone: tzinfo) -> list[int]:
        """The moments at which the clocks went forward or back."""
        return [at for at in self._steps() if local(at - 1, zone).utcoffset() != local(at, zone).utcoffset()]

    def _steps(self) -> range:
        return range(-int(-self.start // _MARK_STEP) * _MARK_STEP, int(self.end), _MARK_STEP)

    def hour_marks(self, zone: tzinfo) -> list[tuple[float, str]]:
        """Shares and labels. They follow the local clock, also on a day of 23 or 25 hours."""
        every = 1 if self.end - self.start < _MOST_MARKS * HOUR else 3
        times = ((moment, local(moment, zone)) for moment in self._steps())
        return [(self.share(at), f"{time:%H:%M}") for at, time in times if time.minute == 0 and time.hour % every == 0]


def runs(cells: NDArray[np.bool_], height: float = 1) -> str:
    """Fills the true cells of a (rows, columns) grid. `height` under 1 leaves a space between the rows."""
    steps = np.diff(cells.astype(np.int8), prepend=0, append=0)
    (rows, starts), (_, ends) = np.nonzero(steps > 0), np.nonzero(steps < 0)
    boxes = zip(starts.tolist(), rows.tolist(), (ends - starts).tolist(), strict=True)
    return "".join(f"M{left} {top}h{width}v{height}h-{width}z" for left, top, width in boxes)
