"""A stretch of whole ticks, as the configured sensors saw it."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, fields
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from .clock import DAY, TICK


def ticks_since(start: int, times: NDArray[np.float64]) -> NDArray[np.intp]:
    """The tick in which each time falls, from `start` on. Whole numbers are divided many times faster."""
    return (times - start).astype(np.intp) // TICK


@dataclass(frozen=True)
class Edges:
    """Each moment at which a sensor went on or off, with thresholds and inversion applied.

    In order of time, then of sensor. A pulse, or a changed reading with no threshold, is an "on" that no "off" follows.
    """

    time: NDArray[np.float64]
    sensor: NDArray[np.intp]  # position in `Home.sensors`
    on: NDArray[np.bool_]

    def __len__(self) -> int:
        return len(self.time)

    def __getitem__(self, rows: slice | NDArray[np.bool_] | NDArray[np.intp]) -> Edges:
        if isinstance(rows, np.ndarray) and rows.dtype == bool:
            (rows,) = rows.nonzero()  # once, for all three
        return Edges(self.time[rows], self.sensor[rows], self.on[rows])

    @classmethod
    def join(cls, parts: Sequence[Edges]) -> Edges:
        return cls(*map(np.concatenate, zip(*((part.time, part.sensor, part.on) for part in parts), strict=True)))


@dataclass(frozen=True)
class Frame:
    """Row `i` covers `start + i * TICK` up to, but without, `ends[i]`; what it shows is known at `ends[i]`.

    Columns are in the order of `Home.sensors`. Each lies together in memory, since NumPy is slow on short rows; a table
    that is made beside them is fastest in the same order, as `np.zeros_like` gives it.
    """

    start: int
    edges: Edges
    rises: NDArray[np.int32]  # (ticks, sensors): times it went on
    falls: NDArray[np.int32]  # (ticks, sensors): times it went off
    held: NDArray[np.float32]  # (ticks, sensors): the share of the tick for which it was on
    level: NDArray[np.bool_]  # (ticks, sensors): on as the tick ends
    available: NDArray[np.bool_]  # (ticks, sensors): neither `unavailable` nor in a gap
    trusted: NDArray[np.bool_]  # (ticks, sensors): available, and not thought faulty
    blind: NDArray[np.bool_]  # (ticks,): no sensor is available
    wall_clock: NDArray[np.int64]  # (ticks,): the home's local time at `ends`, in seconds since 1970
    hold: NDArray[np.float32]  # (ticks, sensors): seconds that a motion sensor stays on, or rests, after a movement
    background: NDArray[np.float32]  # (ticks, sensors): the chance that it fires with nobody there
    reading: NDArray[np.float64]  # (ticks, thermometers): the latest as the tick ends; NaN if there is none
    unit: NDArray[np.int8]  # (ticks, thermometers): of that reading, as a position in `temperature.UNITS`

    def __len__(self) -> int:
        return len(self.blind)

    @property
    def end(self) -> int:
        return self.start + len(self) * TICK

    @cached_property
    def ends(self) -> NDArray[np.int64]:
        return np.arange(self.start + TICK, self.end + 1, TICK, dtype=np.int64)

    @cached_property
    def time_of_day(self) -> NDArray[np.int64]:
        """Seconds since local midnight, at `ends`."""
        return self.wall_clock % DAY

    @cached_property
    def edge_ticks(self) -> NDArray[np.intp]:
        """The row in which each edge falls."""
        return ticks_since(self.start, self.edges.time)

    @property
    def last_movements(self) -> NDArray[np.float64]:
        """For each edge, the time less its sensor's hold: for an "off", when something last moved."""
        return self.edges.time - self.hold[self.edge_ticks, self.edges.sensor]

    def between(self, start: float, end: float) -> Frame:
        """The ticks from `start` to `end`, as far as this frame has them."""
        if start <= self.start and end >= self.end:
            return self
        first, last = (int(min(max(moment - self.start, 0), len(self) * TICK) // TICK) for moment in (start, end))
        low, high = self.edges.time.searchsorted([self.start + first * TICK, self.start + last * TICK])
        columns = (getattr(self, name)[first:last] for name in _PER_TICK)
        return Frame(self.start + first * TICK, self.edges[low:high], *columns)

    @classmethod
    def join(cls, parts: Sequence[Frame]) -> Frame:
        """Frames that follow one another, as one."""
        if len(parts) == 1:
            return parts[0]
        columns = (np.concatenate([getattr(part, name) for part in parts]) for name in _PER_TICK)
        return cls(parts[0].start, Edges.join([part.edges for part in parts]), *columns)


_PER_TICK = [field.name for field in fields(Frame) if field.name not in ("start", "edges")]
