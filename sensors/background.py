"""How often each sensor fires with nobody there, and so how little its firing says. The home is the teacher:

- People leave every room alone at some time of day, and a sensor that fires by itself does not. Its rate is at least
  that of its quietest hours on a typical day, counted while the other sensors are quiet.
- Outings show the rest, such as sunlight that sets a sensor off in bursts.
- Firing at the same minute every day, also in an empty home, is a timer's doing. Firing with a twin says nothing new,
  and nor does motion while a robot vacuum says that it is out.
"""

from __future__ import annotations

import math
from collections import deque
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, HOUR, MINUTE, TICK
from ..home.config import Home
from ..home.frame import Frame
from ..home.stopwatch import Latest, Stopwatch
from .roles import Mask, Roles, any_of, held

DAYS, FEWEST_DAYS = 14, 3  # remembered, and needed
BAND = 4 * HOUR
ALONE = 5 * MINUTE // TICK  # ticks on either side in which no other sensor fired
LEAST_EXPOSURE = 45 * MINUTE // TICK  # for a band of one day to count
OUTING, LONGEST_OUTING = 2 * HOUR // TICK, 2 * DAY // TICK  # between two uses of an outer door, with little between
OUTINGS, MOST_STRAYING, OFTEN = 14, 2, 0.4  # remembered; the sensors that may fire in one; the share in which one must
BURST = 10 * MINUTE // TICK  # a firing this soon after another is part of its burst
ON_SCHEDULE, ROUND_ABOUT = 0.85, 0.5  # of days: it fired within a minute of this time; the most for the hour around
SCHEDULE_DAYS, GONE = 7, 30 * MINUTE // TICK  # the second is since a door, with nothing else stirring
LONGEST_CLEANING, SETTLING = 3 * HOUR // TICK, 2 * MINUTE  # an entity may hang; and a run ends within a tick
TOGETHER, TWIN_SHARE, TWIN_FIRINGS = 2, 0.9, 30  # seconds; of each one's firings; the fewest that show it
_MINUTES = DAY // TICK


class Background:
    """Show it every frame, none of which runs past midnight, and call `close_day` at each."""

    def __init__(self, home: Home) -> None:
        roles, count = Roles(home), len(home.sensors)
        self._exits, self._judged = roles.exits, roles.telling & ~roles.exits
        self._handled = roles.telling & ~(roles.motion | roles.exits)
        # Where there are few sensors, two of them are someone who stayed at home.
        self._most_straying = np.clip(self._judged.sum() // 3, 1, MOST_STRAYING)
        alike = roles.same_room & (roles.motion[:, None] == roles.motion)
        self._may_be_twins = np.triu(alike & (roles.mats[:, None] == roles.mats) & np.outer(*[roles.telling] * 2), 1)
        self._today: list[Frame] = []
        self._rates: deque[NDArray[np.float64]] = deque(maxlen=DAYS)  # (bands, sensors), NaN where too little was seen
        self._fired: deque[NDArray[np.uint8]] = deque(maxlen=DAYS)  # (sensors, packed minutes)
        self._firings, self._together = np.zeros(count), np.zeros((count, count))
        self._since_door: Mask | None = None  # (ticks, sensors): what has fired since an outer door was last used
        self._outings: deque[NDArray[np.int64]] = deque(maxlen=OUTINGS)  # see `_learn_from_outings`
        self._idle, self._cleaning, self._last_cleaning = Stopwatch(count), Stopwatch(), Latest()
        self._vacuums, self._motion = roles.vacuums, roles.motion
        self.per_hour, self._in_burst = np.zeros((2, count))  # the second is a chance for each tick
        self.schedule = np.zeros((_MINUTES, count), bool, order="F")
        self.twin_of = np.full(count, -1)  # an earlier sensor that says the same

    def chances(self, frame: Frame) -> NDArray[np.float32]:
        """(ticks, sensors): that each would fire in each tick with nobody there, or beside its twin."""
        self._today.append(frame)
        fired = frame.rises > 0
        chances = np.full_like(fired, self.per_hour * (TICK / HOUR), np.float32)
        if self._in_burst.any():
            idle, before = self._idle.laps(np.ones_like(fired), fired)
            np.maximum(chances, self._in_burst * (idle + before < BURST), out=chances)
        else:  # only the last ticks can matter to the next frame
            self._idle.run(~fired[-BURST:], fired[-BURST:])
        if self.schedule.any():
            chances[self.schedule[frame.time_of_day // TICK]] = 1
        if self.twin_of.max(initial=-1) >= 0:
            chances[frame.trusted[:, self.twin_of] & (self.twin_of >= 0)] = 1
        if self._vacuums.any():
            cleaning = held(frame, self._vacuums)
            cleaning &= self._cleaning.run(cleaning, ~cleaning) <= LONGEST_CLEANING
            chances[np.outer(self._last_cleaning.run(frame.ends, cleaning) > frame.ends - SETTLING, self._motion)] = 1
        return chances

    def close_day(self) -> None:
        frame, self._today = Frame.join(self._today), []
        fired = (frame.rises > 0) & frame.available
        self._learn_rates(frame, fired)
        self._learn_from_outings(fired)
        self._learn_schedule(frame, fired)
        self._learn_twins(frame)

    def _learn_rates(self, frame: Frame, fired: Mask) -> None:
        near = _within(fired & self._judged, ALONE, ALONE)
        exposed = (near.sum(axis=1, keepdims=True, dtype=np.int16) == near) & frame.available
        in_band = (frame.time_of_day // BAND == np.arange(DAY // BAND)[:, None]).astype(np.float32)
        exposure, firings = (in_band @ ticks.astype(np.float32) for ticks in (exposed, exposed & fired))
        self._rates.append(np.where(exposure >= LEAST_EXPOSURE, firings / np.maximum(exposure, 1), np.nan))
        rates = np.sort(self._rates, axis=0)  # NaNs go last
        days = np.count_nonzero(~np.isnan(rates), axis=0)
        typical = np.where(days > 0, np.take_along_axis(rates, days[None] // 2 % len(rates), 0)[0], np.inf)
        is_known = np.count_nonzero(days >= FEWEST_DAYS, axis=0) > DAY // BAND // 2
        self.per_hour = np.where(is_known & self._judged, typical.min(axis=0), 0) * (HOUR / TICK)

    def _learn_from_outings(self, fired: Mask) -> None:
        doors = np.flatnonzero(any_of(fired, self._exits))
        if self._since_door is not None:
            fired, doors = np.concatenate([self._since_door, fired]), np.append(0, doors + len(self._since_door))
        self._since_door = fired[doors[-1] :].copy() if len(doors) and len(fired) - doors[-1] < LONGEST_OUTING else None
        for left, back in pairwise(doors.tolist()):
            if back - left < OUTING:
                continue
            strays = fired[left + ALONE : back - ALONE]
            straying = strays.any(axis=0)
            if straying.sum() <= self._most_straying and not (straying & self._handled).any():
                in_burst = np.roll(_within(strays, BURST - 1, 0), 1, axis=0)
                # Ticks and firings outside bursts, and in them.
                self._outings.append(np.stack([~in_burst, strays & ~in_burst, in_burst, strays & in_burst]).sum(axis=1))
        if len(self._outings) >= FEWEST_DAYS:
            outings = np.array(self._outings)
            calm, onsets, bursting, repeats = outings.sum(axis=0)
            often = np.count_nonzero(outings[:, 1], axis=0) >= max(OFTEN * len(outings), FEWEST_DAYS)
            self.per_hour = np.maximum(self.per_hour, often * onsets / np.maximum(calm, 1) * (HOUR / TICK))
            self._in_burst = often * repeats / np.maximum(bursting, 1)

    def _learn_schedule(self, frame: Frame, fired: Mask) -> None:
        by_minute = np.zeros_like(self.schedule)
        by_minute[frame.time_of_day // TICK] = _within(fired, 1, 1)
        self._fired.append(np.packbits(by_minute.T, axis=1))
        if len(self._fired) >= SCHEDULE_DAYS:
            days = np.unpackbits(np.array(self._fired), axis=2).sum(axis=0, dtype=np.uint8).T
            regular = (days >= math.ceil(ON_SCHEDULE * len(self._fired))) & self._judged
            if regular.any():
                share = np.divide(days, len(self._fired), order="C")
                hourly = share.reshape(DAY // HOUR, HOUR // TICK, -1).mean(axis=1)
                around = (hourly + np.roll(hourly, 1, axis=0) + np.roll(hourly, -1, axis=0)) / 3
                regular &= (around < ROUND_ABOUT).repeat(HOUR // TICK, axis=0)
            if (regular & ~self.schedule).any():
                regular &= self.schedule | self._ran_unattended(frame, fired, regular)
            self.schedule = regular

    def _ran_unattended(self, frame: Frame, fired: Mask, regular: Mask) -> Mask:
        """(minutes, sensors): it kept its time today though people had gone out. Some people keep times too."""
        minutes, ticks = frame.time_of_day // TICK, np.arange(len(frame))
        others = (fired & ~regular[minutes]).any(axis=1)
        last_door, last_other = (np.maximum.accumulate(ticks * mask) for mask in (any_of(fired, self._exits), others))
        empty = (last_door > 0) & (last_other <= last_door + ALONE) & (ticks > last_door + GONE)
        ran = np.zeros_like(regular)
        ran[minutes] = _within(fired & empty[:, None], 1, 1)
        return ran

    def _learn_twins(self, frame: Frame) -> None:
        if not self._may_be_twins.any():
            return
        edges = frame.edges[frame.edges.on]
        self._firings = self._firings * (1 - 1 / DAYS) + np.bincount(edges.sensor, minlength=len(self._firings))
        self._together *= 1 - 1 / DAYS
        for lag in (1, 2, 3):  # a few others may fall between the two
            (close,) = (edges.time[lag:] - edges.time[:-lag] <= TOGETHER).nonzero()
            np.add.at(self._together, (edges.sensor[close + lag], edges.sensor[close]), 1)
        busier = np.maximum.outer(self._firings, self._firings)
        level = np.minimum.outer(self._firings, self._firings) >= TWIN_SHARE * busier
        twins = self._may_be_twins & level & (self._together + self._together.T >= TWIN_SHARE * busier)
        twins &= busier >= TWIN_FIRINGS
        self.twin_of = np.where(twins.any(axis=0), twins.argmax(axis=0), -1)


def _within(marked: Mask, before: int, after: int) -> Mask:
    """(ticks, sensors): marked in this tick, or within so many before or after it."""
    totals = np.zeros((before + 1 + len(marked) + after, marked.shape[1]), np.int8, order="F")
    totals[before + 1 :][: len(marked)] = marked
    np.add.accumulate(totals, axis=0, dtype=np.int8, out=totals)  # they may wrap round; their differences hold
    return totals[before + after + 1 :] != totals[: len(marked)]
