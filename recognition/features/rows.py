"""What every recogniser sees: one row for each tick, event or labelled segment."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY

Unit = Literal["tick", "event", "segment"]

BLANK = -1.0  # stands for every measure of a sensor that is not trusted; real measures are never negative
LONG_AGO = float(DAY)  # ages stop here, which is also the age of what never happened
AGE = 0  # the first measure is always the seconds since the sensor's last edge
LATEST_SENSORS = 3

_PER_ROW = ("counts", "measures", "context", "trusted")


@dataclass(frozen=True)
class Rows:
    """To hide sensors from a model, as when training it to do without them, call `without`."""

    unit: Unit
    counts: NDArray[np.int32]  # (rows, sensors, 2): times that each went off and on within the row
    measures: NDArray[np.float32]  # (rows, sensors, measures)
    context: NDArray[np.float32]  # (rows, facts): what belongs to no one sensor; the hour of the day comes first
    trusted: NDArray[np.bool_]  # (rows, sensors)

    def __len__(self) -> int:
        return len(self.counts)

    def __getitem__(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Rows:
        return Rows(self.unit, *(getattr(self, name)[rows] for name in _PER_ROW))

    @classmethod
    def join(cls, parts: Sequence[Rows]) -> Rows:
        return cls(parts[0].unit, *(np.concatenate([getattr(part, name) for part in parts]) for name in _PER_ROW))

    def without(self, sensors: NDArray[np.bool_]) -> Rows:
        """The same rows with more sensors blank; `sensors` is (sensors,) or (rows, sensors)."""
        return replace(self, trusted=self.trusted & ~sensors)

    @property
    def frequencies(self) -> NDArray[np.int32]:
        """(rows, 2 * sensors): the sensor-state counts of Phua 2011. Column `2 * sensor + 1` counts the ons."""
        return (self.counts * self.trusted[:, :, None]).reshape(len(self), 2 * self.counts.shape[1])

    @cached_property
    def values(self) -> NDArray[np.float32]:
        """(rows, features): each sensor's measures, then the latest trusted sensors and their ages, then `context`."""
        rows, sensors, measures = self.measures.shape
        own = np.where(self.trusted[:, :, None], self.measures, np.float32(BLANK)).reshape(rows, sensors * measures)
        ages = np.where(self.trusted, self.measures[:, :, AGE], np.float32(LONG_AGO))
        latest = np.argsort(ages, axis=1, kind="stable")[:, :LATEST_SENSORS]
        latest_ages = np.take_along_axis(ages, latest, axis=1)
        latest = np.where(latest_ages < LONG_AGO, latest, BLANK)
        return np.concatenate([own, latest, latest_ages, self.context], axis=1, dtype=np.float32)
