"""The times at which Home Assistant's recorder wrote nothing, though it may have been running.

Where every entity waits for a person, a stalled recorder looks just like someone lying still, and that must raise an
alert. So only entities that report by themselves day and night, as thermometers do, can show a stall.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Sensor
from ...home.events import Gap
from ...home.gap_reasons import STALLED
from ...home.roles import tells_of_people

_SELF_REPORTING_DOMAINS = ("sensor.", "climate.", "weather.", "sun.")
SHORTEST_STALL = HOUR
_STEADY = 30 * MINUTE  # entities that fall quiet for longer on most days may be following people
_FAR_LONGER = 6  # times the longest pause of a usual day


def self_reporting(sensors: Mapping[str, Sensor]) -> Callable[[str], bool]:
    """A test of whether an entity may report by itself. A meter that the home uses to tell of people does not."""
    telling = {key: sensor for key, sensor in sensors.items() if tells_of_people(sensor)}
    names = {name.lower() for key, sensor in telling.items() for name in (key, *sensor.formerly)}
    return lambda entity: entity.startswith(_SELF_REPORTING_DOMAINS) and entity not in names


def find_stalls(written: NDArray[np.float64], routine: NDArray[np.float64]) -> list[Gap]:
    """`written` holds the times of any rows, and `routine` those of entities that report by themselves."""
    routine = np.unique(routine)
    if (usual := _longest_usual_pause(routine)) > _STEADY:
        return []
    times, limit = np.union1d(written, routine), max(_FAR_LONGER * usual, SHORTEST_STALL)
    stalls = []
    for row in np.flatnonzero(np.diff(times) > limit).tolist():
        start, end = times[row : row + 2].tolist()
        # A thermometer whose battery ran out some time before has nothing to say of this silence.
        if ((start - limit < routine) & (routine <= start)).any():
            stalls.append(Gap(start, end, STALLED))
    return stalls


def outside(stall: Gap, known: Iterable[Gap]) -> Iterator[Gap]:
    """The long parts of a stall that no other gap accounts for."""
    start, end = stall.start, stall.end or np.inf
    for first, last in [*sorted((gap.start, gap.end or np.inf) for gap in known), (end, end)]:
        if min(first, end) - start >= SHORTEST_STALL:
            yield Gap(start, min(first, end), stall.reason)
        start = max(start, last)


def _longest_usual_pause(times: NDArray[np.float64]) -> float:
    """The median, over whole days, of each one's longest pause."""
    day = (times - times[:1]) // DAY
    firsts = np.flatnonzero(np.diff(day, prepend=-1))
    if len(firsts) < 2:
        return np.inf
    longest = np.maximum.reduceat(np.diff(times[: firsts[-1] + 1]), firsts[:-1])
    return float(np.quantile(longest, 0.5, method="lower"))
