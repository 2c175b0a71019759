"""Boils a frame down to cues: yes-or-no questions about each tick that are close to independent.

Twelve motion sensors in one room count as one, not twelve, so sensors that play the same part form one channel.
A stove that was hot a minute ago is no news when it is still hot, and false triggers come in spells, so each question
is asked given the channel's recent past (an autoregressive HMM). A question about a sensor that cannot be trusted is
not asked, which marginalises it out.
"""

from __future__ import annotations

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.config import Home, ObjectKind, Sensor, SensorKind
from ...home.frame import Frame
from ...home.roles import Role, role_of

WEIGHT_ON_MAT = 0.4  # share of a tick; less is somebody getting up, or brushing past
RECENT_TICKS = 10
LEFT_ON_TICKS = 45  # after this long, an open door or a running appliance says nothing about where people are


class Cue(IntEnum):
    STARTS = 0  # it has long been idle: is it active?
    RESUMES = 1  # it has just gone idle: is it active again?
    GOES_ON = 2  # it was active: is it still?
    STIRS = 3  # a mat that stays pressed: did it flicker? Sleepers lie stiller than readers.
    STIRS_AGAIN = 4  # the same, after a recent flicker


class SensorChannel(NamedTuple):
    role: Role
    kind: SensorKind  # a contact and a plug on one thing are apart
    room: str | None
    object: ObjectKind | None
    owner: str | None
    pulse: bool
    mat: str | None  # each mat is a place of its own, and so a channel of its own

    @classmethod
    def of(cls, home: Home, key: str, sensor: Sensor) -> SensorChannel:
        role = role_of(sensor)
        return cls(
            role,
            sensor.kind,
            sensor.room,
            sensor.object,
            home.owner(sensor),
            sensor.reports == "pulse",
            key if role in (Role.BED, Role.SEAT) else None,
        )

    @property
    def tells_absence(self) -> bool:
        """A person entity. Its channel is active while that person is reported to be out."""
        return self.role is Role.TAG and self.room is None


class Cues(NamedTuple):
    """Both are (ticks, Cue * channels): flags, or counts where ticks are taken together."""

    asked: NDArray
    yes: NDArray

    def at(self, rows: NDArray[np.intp]) -> Cues:
        return Cues(self.asked[rows], self.yes[rows])

    @property
    def active(self) -> NDArray[np.bool_]:
        """(ticks, channels)"""
        return _of(self.yes, Cue.STARTS) | _of(self.yes, Cue.RESUMES) | _of(self.yes, Cue.GOES_ON)

    @property
    def fresh(self) -> NDArray[np.bool_]:
        """(ticks, channels): it has just become active, or lately gone idle."""
        return (_of(self.yes, Cue.STARTS) | _of(self.asked, Cue.RESUMES) | self.denied(Cue.GOES_ON)).astype(bool)

    def denied(self, cue: Cue) -> NDArray[np.bool_]:
        """(ticks, channels): asked, and answered no."""
        return _of(self.asked, cue) > _of(self.yes, cue)


def _of(answers: NDArray, cue: Cue) -> NDArray:
    channels = answers.shape[1] // len(Cue)
    return answers[:, cue * channels : (cue + 1) * channels]


class CueReader:
    """It works on (channels, ticks), so each cue lies together in memory, as each sensor does in a frame."""

    def __init__(self, channels: tuple[SensorChannel, ...], channel_of: NDArray[np.intp]) -> None:
        self._members = np.eye(len(channels), dtype=np.float32)[channel_of]
        self._mat = np.array([channel.mat is not None for channel in channels], bool)[:, None]
        self._absence = np.array([channel.tells_absence for channel in channels], bool)[:, None]
        self._exit = np.array([channel.role is Role.EXIT for channel in channels], bool)[:, None]
        self._mat_sensors = self._mat[channel_of, 0]
        self._history = np.zeros((3, len(channels), LEFT_ON_TICKS), bool)  # of being active, idle, and rising

    def read(self, frame: Frame) -> Cues:
        """The cues of the next frame. Outer doors have none: they constrain the transitions."""
        trusted = self._any(frame.trusted) & ~self._exit
        rose = self._any((frame.rises > 0) & frame.trusted)
        on = self._mat_sensors & (frame.held > WEIGHT_ON_MAT) | ~self._mat_sensors & frame.level
        active = ((self._any(on & frame.trusted) | (rose & ~self._mat)) ^ self._absence) & trusted
        history = np.concatenate([self._history, [active, ~active, rose]], axis=2)
        self._history, was = history[..., len(frame) :].copy(), history[0, :, LEFT_ON_TICKS - 1 : -1]
        totals = np.zeros((*history.shape[:2], history.shape[2] + 1), np.int8)  # they may wrap round; differences hold
        np.add.accumulate(history.view(np.int8), axis=2, dtype=np.int8, out=totals[..., 1:])

        def within(ticks: int, thing: int) -> NDArray[np.bool_]:
            """It happened in so many ticks before each."""
            return totals[thing, :, LEFT_ON_TICKS:-1] != totals[thing, :, LEFT_ON_TICKS - ticks : -1 - ticks]

        goes_on = was & (self._mat | self._absence | within(LEFT_ON_TICKS, 1))
        resumes, stays, stirred = ~was & within(RECENT_TICKS, 0), active & was & self._mat, within(RECENT_TICKS, 2)
        asked = np.array([~was & ~resumes, resumes, goes_on, stays & ~stirred, stays & stirred]) & trusted
        yes = asked & [active, active, active, rose, rose]
        return Cues(*(answers.reshape(len(Cue) * len(active), len(frame)).T for answers in (asked, yes)))

    def _any(self, of_sensors: NDArray[np.bool_]) -> NDArray[np.bool_]:
        """(channels, ticks), from (ticks, sensors)."""
        return self._members.T @ of_sensors.T.astype(np.float32) > 0
