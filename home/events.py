"""What sensors reported, exactly as they reported it."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from .gap_reasons import PRIVATE


class State(IntEnum):
    """The numbers are stored, so they never change. Only the first three are things that happened in the home."""

    OFF = 0
    ON = 1
    READING = 2
    UNAVAILABLE = 3
    # A level of unknown age, such as the one that a sensor announces after a restart.
    FOUND_OFF = 4
    FOUND_ON = 5
    FOUND_READING = 6


class Event(NamedTuple):
    time: float
    sensor: str
    state: State
    reading: float | None = None


@dataclass(frozen=True)
class Events:
    """Events in time order, as columns."""

    names: tuple[str, ...]
    time: NDArray[np.float64]
    sensor: NDArray[np.int32]  # index into `names`
    state: NDArray[np.int8]
    reading: NDArray[np.float64]  # NaN unless the state is a reading

    @classmethod
    def of(cls, events: Iterable[Event]) -> Events:
        """Sorts by time; events of one instant keep their order."""
        rows = sorted(events, key=lambda event: event.time)
        index = {name: number for number, name in enumerate(dict.fromkeys(event.sensor for event in rows))}
        return cls(
            names=tuple(index),
            time=np.array([event.time for event in rows], np.float64),
            sensor=np.array([index[event.sensor] for event in rows], np.int32),
            state=np.array([event.state for event in rows], np.int8),
            reading=np.array([event.reading for event in rows], np.float64),
        )

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Events:
        return Events(self.names, self.time[rows], self.sensor[rows], self.state[rows], self.reading[rows])

    def between(self, start: float, end: float) -> Events:
        first, last = np.searchsorted(self.time, [start, end])
        return self[first:last]

    def rows(self) -> Sequence[Event]:
        columns = (self.time, self.sensor, self.state, self.reading)
        return [
            Event(time, self.names[sensor], State(state), None if np.isnan(reading) else reading)
            for time, sensor, state, reading in zip(*(column.tolist() for column in columns), strict=True)
        ]


class Gap(NamedTuple):
    """Time that Kettleon could not see. It never counts as silence."""

    start: float
    end: float | None  # None while it lasts
    reason: str

    @property
    def requested(self) -> bool:
        """The family asked for it, so it is no cause for alarm."""
        return self.reason in PRIVATE


LEVEL_OF = {State.OFF: State.FOUND_OFF, State.ON: State.FOUND_ON, State.READING: State.FOUND_READING}


def as_level(event: Event) -> Event:
    return event._replace(state=LEVEL_OF.get(event.state, event.state))
