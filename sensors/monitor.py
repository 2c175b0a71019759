"""Judges which sensors can be believed: it stops trusting one early, and calls it faulty only when sure."""

from __future__ import annotations

from dataclasses import replace
from functools import reduce
from operator import or_

import numpy as np

from ..home.alerts import Doubt, FaultChange, FaultKind
from ..home.clock import HOUR, TICK, cut_at_reviews, local, next_review
from ..home.config import Home
from ..home.frame import Frame
from ..home.stopwatch import Stopwatch
from .background import Background
from .flapping import Flapping
from .frozen import Frozen
from .hold_time import HoldTimes
from .roles import Roles
from .silent import Silent
from .stuck import Stuck
from .suspicion import Suspicion

UNAVAILABLE_SURE = 2 * HOUR // TICK
_FAULTS: tuple[FaultKind | None, ...] = (
    None,
    "silent",
    "frozen",
    "unavailable",
    "stuck",
    "flapping",
)  # later ones prevail


class Monitor:
    """Learns only at local midnight, so that it judges alike wherever frames are cut."""

    def __init__(self, home: Home) -> None:
        self._zone = home.zone
        self._sensors = tuple(home.sensors)
        self._stuck, self._chatter, self._silent = Stuck(home), Flapping(home), Silent(home)
        self._frozen = Frozen(home)
        hazards = Roles(home).hazards
        self._judged = ~hazards | hazards.all()
        self._holds, self.background = HoldTimes(home), Background(home)
        self._still, self._unavailable = Stopwatch(len(home.sensors)), Stopwatch(len(home.sensors))
        self._fault = np.zeros(len(home.sensors), np.int8)  # positions in _FAULTS
        self.doubts: dict[str, Doubt] = {}  # of the sensors that were within reach as the last frame ended

    def judge(self, frame: Frame) -> tuple[Frame, list[FaultChange]]:
        """The frame with what is known of the sensors filled in, and each change in their sure faults."""
        if not self._sensors or not len(frame):
            return frame, []
        trusted, background, changes = [], [], []
        for start, end in cut_at_reviews(frame.start, frame.end, self._zone):
            part = frame.between(start, end)
            suspicions = self._suspect(part)
            trusted.append(part.trusted & ~reduce(or_, (suspicion.doubted for suspicion in suspicions)))
            background.append(self.background.chances(replace(part, trusted=trusted[-1])))
            changes += self._changes(part, suspicions)
            self.doubts = {
                self._sensors[column]: Doubt(fault, end - TICK * int(suspicion.age[-1, column]))
                for fault, suspicion in zip(_FAULTS[1:], suspicions, strict=True)
                for column in (suspicion.doubted[-1] & part.available[-1]).nonzero()[0]
                if fault
            }
            if end == next_review(start, self._zone) and local(end, self._zone).hour < 12:
                for check in (self._stuck, self._chatter, self._silent, self.background):
                    check.close_day()
        frame = replace(frame, trusted=np.concatenate(trusted), background=np.concatenate(background))
        return replace(frame, hold=self._holds.learn(frame)), changes

    def _suspect(self, frame: Frame) -> tuple[Suspicion, ...]:
        """In the order of _FAULTS."""
        changed = (frame.rises > 0) | (frame.falls > 0)
        still = self._still.run(np.ones_like(changed), changed)
        stuck, flapping = self._stuck.check(frame, changed), self._chatter.check(frame, still)
        silent = self._silent.check(frame, still, frame.trusted & ~stuck.doubted & ~flapping.doubted)
        # When most sensors go at once, the fault lies with the hub or the network, and is none of theirs.
        alone = ~frame.available
        if alone.any():
            alone &= (frame.available[:, self._judged].mean(axis=1) > 1 / 3)[:, None]
        lost = self._unavailable.run(alone, frame.available)
        frozen = self._frozen.check(frame, still, self.background.per_hour)
        return silent, frozen, Suspicion(~frame.available, lost >= UNAVAILABLE_SURE, lost), stuck, flapping

    def _changes(self, frame: Frame, suspicions: tuple[Suspicion, ...]) -> list[FaultChange]:
        if not any(map(np.count_nonzero, (self._fault, *(suspicion.sure for suspicion in suspicions)))):
            return []
        fault = np.zeros((len(frame) + 1, len(self._sensors)), np.int8, order="F")
        fault[0] = self._fault
        for position, suspicion in enumerate(suspicions, start=1):
            fault[1:][suspicion.sure] = position
        self._fault = fault[-1].copy()
        changes = []
        for row, column in np.argwhere(fault[1:] != fault[:-1]).tolist():
            position, time = int(fault[row + 1, column]), frame.start + (row + 1) * TICK
            age = int(suspicions[position - 1].age[row, column]) if position else 0
            changes.append(FaultChange(time, self._sensors[column], _FAULTS[position], time - age * TICK))
        return changes
