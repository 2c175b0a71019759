"""Sensors that say nothing while those that they agree with carry on.

Each quarter of an hour in which something else changed adds the surprise, -log P(silent | the others), to a silent
sensor's account. Slots are far from independent, so the account is judged against those that the same sensor has run
up before and then cleared. While the whole home is still, no account grows.
"""

from __future__ import annotations

from collections import deque

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, HOUR, MINUTE, TICK
from ..home.config import Home
from ..home.frame import Frame
from ..home.roles import senses_hazards
from ..home.stopwatch import Latest, Stopwatch
from ..home.usual import MEMORY_DAYS, Usual
from .agreement import Agreement
from .roles import Roles
from .suspicion import Suspicion

SLOT = 15 * MINUTE
NAT = 1000  # accounts are kept in whole thousandths
DOUBT_SURPRISE, SURE_SURPRISE = 8 * NAT, 40 * NAT
DOUBT_MARGIN, SURE_MARGIN = 1.5, 4  # times what the sensor has run up before
DOUBT_DAYS, SURE_DAYS = 3, 6  # of learning first
SURE_SILENCE = 36 * HOUR // TICK
OWNERS_ABSENCE = 14 * DAY // TICK  # for this long, someone's only sensor may be idle because they are away
LEAST_EXPECTED = 0.04  # of a room's motion sensor or a bed, so that one that never worked is noticed too
REFIT_DAYS = 7
FEWEST_SLOTS = 8  # in use, for a day to count


class Silent:
    def __init__(self, home: Home) -> None:
        sensors = list(home.sensors.values())
        self._judged = Roles(home).telling
        daily = [(s.kind, s.object) in (("motion", None), ("pressure", "bed")) for s in sensors]
        self._least_expected = LEAST_EXPECTED * np.array(daily)
        owners = [home.owner(sensor) if len(home.residents) > 1 else None for sensor in sensors]
        groups = [(owner, None if owner else sensor.room) for owner, sensor in zip(owners, sensors, strict=True)]
        groups = [(None, None) if senses_hazards(s) else group for s, group in zip(sensors, groups, strict=True)]
        self._group = np.array([groups.index(group) if any(group) else -1 - i for i, group in enumerate(groups)])
        lone = [owner and owners.count(owner) == 1 for owner in owners]
        self._sure_silence = np.where(np.array(lone, bool), OWNERS_ABSENCE, SURE_SILENCE)
        self._account = Stopwatch(len(sensors))
        self._last_excused = [Latest() for _ in sensors]
        self._usual = Usual(len(sensors))
        self._agreement: Agreement | None = None
        self._today: list[NDArray[np.uint8]] = []
        self._past: deque[NDArray[np.uint8]] = deque(maxlen=MEMORY_DAYS)  # (slots, 2, packed sensors) for each day

    def check(self, frame: Frame, still: NDArray[np.int64], sound: NDArray[np.bool_]) -> Suspicion:
        """Both are (ticks, sensors): the ticks since each last changed, and whether the other checks pass it."""
        doubt_from = np.maximum(DOUBT_SURPRISE, DOUBT_MARGIN * self._usual.often)
        sure_from = np.maximum(SURE_SURPRISE, SURE_MARGIN * self._usual.highest)
        slot_ends = frame.ends % SLOT == 0
        accounts = self._account.reading[None]
        if slot_ends.any():
            changed = still[slot_ends] < SLOT // TICK
            active, known = changed | frame.level[slot_ends], sound[slot_ends]
            accounts = np.concatenate([accounts, self._settle(changed, active, known, sure_from)])
        doubted, sure = np.zeros_like(sound), np.zeros_like(sound)
        if self._usual.days >= DOUBT_DAYS:
            for column in np.flatnonzero((accounts >= doubt_from).any(axis=0)):
                account = accounts[slot_ends.cumsum(), column]
                owing = (still[:, column] >= SLOT // TICK) & ~frame.level[:, column] & (account >= doubt_from[column])
                excused = owing & self._unvisited(still, column)
                doubted[:, column] = owing & ~excused
                # Someone who is just home has had no time to use everything.
                settled = frame.ends > self._last_excused[column].run(frame.ends, excused) + DAY
                overdue = (account >= sure_from[column]) & (still[:, column] >= self._sure_silence[column])
                sure[:, column] = doubted[:, column] & settled & overdue & (self._usual.days >= SURE_DAYS)
        return Suspicion(doubted, sure, still)

    def close_day(self) -> None:
        """Only days on which the home was in use count, so a holiday leaves what was learned as it was."""
        today, self._today = self._today, []
        if sum(map(len, today)) < FEWEST_SLOTS:
            return
        self._past.append(np.concatenate(today))
        self._usual.close_day()
        if self._usual.days < REFIT_DAYS or self._usual.days % REFIT_DAYS == 0:
            slots = np.unpackbits(np.concatenate(self._past), axis=2, count=len(self._judged)).astype(bool)
            self._agreement = Agreement.fit(slots[:, 0], slots[:, 1])

    def _settle(self, changed: NDArray, active: NDArray, known: NDArray, sure_from: NDArray) -> NDArray[np.int64]:
        """Takes in whole slots, (slots, sensors), and returns the accounts after each."""
        known = known & self._judged
        in_use = np.count_nonzero(changed & known, axis=1) > 0
        surprise = np.zeros(active.shape, np.int64)
        if self._agreement:
            expected = np.maximum(self._agreement.expect(active, known), self._least_expected)
            surprise = np.rint(-NAT * np.log1p(-expected)).astype(np.int64) * (known & in_use[:, None])
        accounts, cleared = self._account.laps(surprise, active)
        self._usual.note((cleared * (cleared < sure_from)).max(axis=0))
        self._today.append(np.packbits(np.stack([active, known & (accounts < sure_from)], axis=1)[in_use], axis=2))
        return accounts

    def _unvisited(self, still: NDArray[np.int64], column: np.intp) -> NDArray[np.bool_]:
        """(ticks,): the other sensors of its room, or of its owner, stopped too. That is people's doing."""
        others = self._group == self._group[column]
        others[column] = False
        own, theirs = still[:, column], still[:, others].min(axis=1, initial=np.iinfo(np.int64).max)
        return (theirs > own // 2) & (theirs < own + DAY // TICK)
