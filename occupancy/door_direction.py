"""One outer door. Someone has come in by it if it opened with nobody near, and then something moved just inside."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf

from ..home.clock import MINUTE
from ..home.frame import Frame
from ..sensors.roles import Mask
from .event_filter import DOORSTEP, ONE_PASSING

NOBODY_NEAR = MINUTE  # someone who is about to go out has moved by the door within this time


class DoorDirection:
    def __init__(self, door: int, watching: Mask) -> None:
        """`watching` marks the on/off motion sensors that would see someone walk up to it."""
        self.door, self._watching = door, watching
        self._on_since: dict[int, float] = {}
        self._moved = self._arrived = -inf
        self._awaited_until = inf  # someone is expected inside, after an opening with nobody near

    def openings(self, frame: Frame) -> Iterator[tuple[float, bool]]:
        """When each was understood, and whether someone came in by it."""
        edges = frame.edges
        near = self._watching[edges.sensor] | (edges.sensor == self.door) & edges.on
        columns = (column[near].tolist() for column in (edges.time, frame.last_movements, edges.sensor, edges.on))
        for time, last_movement, sensor, on in zip(*columns, strict=True):
            yield from self._give_up(time)
            awaiting = self._awaited_until < inf
            if sensor != self.door:
                self._follow(time if on else last_movement, sensor, on)
                if on and awaiting:
                    self._awaited_until, self._arrived = inf, time
                    yield time, True
            elif not awaiting and time > self._arrived + ONE_PASSING:
                if self._watching.any() and not self._on_since and time > self._moved + NOBODY_NEAR:
                    self._awaited_until = time + DOORSTEP
                else:
                    yield time, False
        yield from self._give_up(frame.end)

    def _follow(self, time: float, sensor: int, on: bool) -> None:
        if on:
            self._on_since[sensor] = time
        elif (since := self._on_since.pop(sensor, None)) is not None:
            self._moved = max(self._moved, since, time)

    def _give_up(self, now: float) -> Iterator[tuple[float, bool]]:
        if self._awaited_until < now:
            yield self._awaited_until, False
            self._awaited_until = inf
