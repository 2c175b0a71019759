"""Boils a frame down to cues: yes-or-no questions about each tick that are close to independent.

Twelve motion sensors in one room are one witness, not twelve, so sensors that play the same part form one channel.
A stove that was hot a minute ago is no news when it is still hot, so each question is asked given the tick before
(an autoregressive HMM). A question about a sensor that cannot be trusted is not asked, which marginalises it out.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home, ObjectKind, Sensor, SensorKind
from ...home.frame import Frame

WEIGHT_ON_MAT = 0.4  # share of a tick; less is somebody getting up, or brushing past


class Cue(IntEnum):
    STARTS = 0  # it was idle: is it active?
    GOES_ON = 1  # it was active: is it still?
    STIRS = 2  # a mat that stays pressed: did it flicker? Sleepers lie stiller than readers.


class Channel(NamedTuple):
    kind: SensorKind
    room: str | None
    object: ObjectKind | None
    owner: str | None
    mat: str | None  # each mat is a place of its own, and so a channel of its own

    @classmethod
    def of(cls, home: Home, key: str, sensor: Sensor) -> Channel:
        is_mat = sensor.kind == "pressure" and sensor.reports == "state"
        return cls(sensor.kind, sensor.room, sensor.object, home.owner(sensor), key if is_mat else None)

    @property
    def tells_absence(self) -> bool:
        """A person entity. Its channel is active while that person is reported to be out."""
        return self.kind == "presence" and self.room is None


class Cues(NamedTuple):
    asked: NDArray[np.bool_]  # (ticks, Cue * channels)
    yes: NDArray[np.bool_]  # (ticks, Cue * channels)

    def at(self, rows: slice | NDArray[np.intp]) -> Cues:
        return Cues(self.asked[rows], self.yes[rows])


class Channels:
    def __init__(self, home: Home) -> None:
        own = [Channel.of(home, key, sensor) for key, sensor in home.sensors.items()]
        self.all = tuple(dict.fromkeys(own))
        self.of_sensor = np.array([self.all.index(channel) for channel in own], np.intp)
        self._members = np.eye(len(self.all), dtype=np.float32)[self.of_sensor]
        self._mat = np.array([channel.mat is not None for channel in self.all], bool)
        self._absence = np.array([channel.tells_absence for channel in self.all], bool)

    def __len__(self) -> int:
        return len(self.all)

    def active(self, frame: Frame) -> NDArray[np.bool_]:
        """(ticks, channels)"""
        in_use = np.where(self._mat[self.of_sensor], frame.held > WEIGHT_ON_MAT, (frame.held > 0) | (frame.rises > 0))
        return self._any(in_use & frame.trusted) ^ self._absence

    def cues(self, frame: Frame, before: NDArray[np.bool_]) -> Cues:
        """`before` says which channels were active in the tick before the frame."""
        trusted = self._any(frame.trusted)
        active = self.active(frame) & trusted
        was = np.vstack([before, active[:-1]])
        asked = np.hstack([trusted & ~was, trusted & was, active & was & self._mat])
        return Cues(asked, asked & np.hstack([active, active, self._any(frame.rises > 0)]))

    def _any(self, of_sensors: NDArray[np.bool_]) -> NDArray[np.bool_]:
        return of_sensors.astype(np.float32) @ self._members > 0
