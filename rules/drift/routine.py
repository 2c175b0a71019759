"""The whole shape of a day: how its activity is spread over rooms and hours, beside the shape of the first weeks."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from .memory import RoutineMemory
from .stretch import Reading, Stretch

BLOCK = 3  # hours
BLOCKS = 24 // BLOCK
PLACES = ("in the kitchen", "in the bathroom", "in the bedroom", "in the living rooms", "in the hall")
FEWEST_DAYS, REFERENCE_DAYS = 5, 28
LATELY = 0.25  # the weight of the newest day in the shape that a message describes


class Routine:
    """The reading is the total variation distance: the share of the day's activity that was elsewhere or elsewhen."""

    def __init__(self, resident: str | None, inferred: bool) -> None:
        self._resident, self._inferred = resident, inferred
        self._days = 0
        self._usual = np.zeros(len(PLACES) * BLOCKS)
        self._lately = np.zeros_like(self._usual)

    def remember(self) -> RoutineMemory:
        return RoutineMemory(self._resident, self._inferred, self._days, self._usual.tolist(), self._lately.tolist())

    @classmethod
    def recalled(cls, memory: RoutineMemory) -> Routine:
        routine = cls(memory.resident, memory.inferred)
        routine._days, routine._usual, routine._lately = memory.days, np.array(memory.usual), np.array(memory.lately)
        return routine

    def measure(self, day: Stretch, learn: bool) -> Reading:
        reading = Reading("routine", self._resident, None, day.roles.activity, inferred=self._inferred)
        shape = self._shape(day)
        if shape is None:
            return reading
        if self._days >= FEWEST_DAYS:
            reading = reading._replace(value=float(50 * np.abs(shape - self._usual).sum()))
        if learn:
            self._lately += LATELY * (shape - self._lately)
            if self._days < REFERENCE_DAYS:
                self._days += 1
                self._usual += (shape - self._usual) / self._days
        return reading._replace(detail=self._difference())

    def _shape(self, day: Stretch) -> NDArray[np.float64] | None:
        """(PLACES * BLOCKS,): sums to one."""
        roles, who = day.roles, self._resident if self._inferred else None
        block = (day.hours // BLOCK).astype(np.intp).clip(0, BLOCKS - 1)
        places = (roles.kitchen, roles.bathroom, roles.bedroom, roles.living, roles.hall)
        minutes = np.concatenate([np.bincount(block[day.active(place, who)], minlength=BLOCKS) for place in places])
        return minutes / minutes.sum() if minutes.any() else None

    def _difference(self) -> str:
        change = self._lately - self._usual
        cell = int(np.abs(change).argmax())
        place, block = divmod(cell, BLOCKS)
        hours = f"between {block * BLOCK:02}:00 and {(block + 1) * BLOCK:02}:00"
        return f"{'more' if change[cell] > 0 else 'less'} activity {PLACES[place]} {hours}"
