"""How many people the sensors show at once, since one person cannot be in two rooms.

A mat that stays pressed holds someone, and a sign from another room is then someone else's. Motion alone shows a second
person when a room stirs that nobody has walked to.
"""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE, TICK
from ..home.config import Home
from ..home.frame import Frame
from ..home.stopwatch import Latest, Previous, Stopwatch
from ..sensors.roles import Mask, Roles, any_of
from .signs_of_life import SignsOfLife

LONGEST_SITTING = 3 * HOUR  # a seat pressed for longer, with no break, does not show that its sitter is well
AGAIN_WITHIN = 10 * MINUTE  # someone who is in a room moves again within this time, and a sunbeam does not
STAYED = 2 * MINUTE  # whoever was seen in a room this long after the passages and the other room has stayed there


class HeadCount(NamedTuple):
    """The ticks, (ticks,), that show as many people as live in a shared home. Most do not, even with all at home."""

    counted: Mask
    proved: Mask  # with no help from two mats that one person may lie across, or a machine that starts by itself
    shown: NDArray[np.intp]  # how many each tick shows as surely as that


class HeadCounter:
    def __init__(self, home: Home, roles: Roles) -> None:
        sensors = list(home.sensors.values())
        self._roles, self._residents = roles, len(home.residents)
        self._rooms = np.array([[sensor.room == room for room in home.rooms] for sensor in sensors], np.float32)
        self._rooms = self._rooms.reshape(len(sensors), len(home.rooms))
        self._passages = np.array([room.kind == "hall" for room in home.rooms.values()], bool)
        # A motion sensor in a passage also sees into the rooms that open on to it, and a pet may jump on a mat.
        within_a_pets_reach = (roles.mats | roles.motion & (not roles.wary_of_pets)) & bool(home.pets)
        self._placing = ~(roles.motion & (self._rooms @ self._passages > 0)) & ~within_a_pets_reach
        self._proving = self._placing & ~roles.appliances
        # A pet is a second body too, and a pulse sensor rests while people walk past it.
        self._follows_walks = self._residents == 2 and not home.pets and bool(roles.stateful[roles.motion].all())
        self._last_stirred, self._last_busy = (Latest(np.full(len(home.rooms), -np.inf)) for _ in range(2))
        self._last_seen, self._seen_before, self._seated = Latest(), Previous(), Stopwatch(int(roles.seats.sum()))

    def read(self, frame: Frame, life: SignsOfLife) -> HeadCount:
        pressed, signs = self._pressed(frame), self._borne_out(frame, life)
        resting = self._in_rooms(pressed)
        about, surely_about = (
            (self._in_rooms(signs & sensors) & ~resting).any(axis=1) for sensors in (self._placing, self._proving)
        )
        proved = surely_about & (resting.sum(axis=1) >= self._residents - 1)
        if self._follows_walks:
            proved |= self._unreached(frame, life, signs) & any_of(signs, self._proving)
        return HeadCount(
            proved | (pressed.sum(axis=1) + about >= self._residents), proved, resting.sum(axis=1) + surely_about
        )

    def _pressed(self, frame: Frame) -> Mask:
        """(ticks, sensors): the mats that hold someone."""
        pressed, seats = (
            (frame.held >= 1) & frame.trusted & (frame.background < 1) & self._roles.mats,
            self._roles.seats,
        )
        pressed[:, seats] &= self._seated.run(pressed[:, seats], ~pressed[:, seats]) * TICK < LONGEST_SITTING
        return pressed

    def _borne_out(self, frame: Frame, life: SignsOfLife) -> Mask:
        """(ticks, sensors): the signs of life, but for motion in a room that has been still, which may be a stray."""
        lately = _before(self._last_stirred, frame, self._in_rooms(life.signs)) > frame.ends[:, None] - AGAIN_WITHIN
        return life.signs & (~self._roles.motion | (self._rooms @ lately.T.astype(np.float32) > 0).T)

    def _unreached(self, frame: Frame, life: SignsOfLife, signs: Mask) -> Mask:
        """(ticks,): after a still minute one room stirs, and someone was last seen in another."""
        busy = self._in_rooms(life.signs | (frame.held > 0) & frame.trusted & self._roles.motion)
        before = _before(self._last_busy, frame, busy)
        last_on_the_way = np.where(busy | self._passages, before, -np.inf).max(axis=1, initial=-np.inf)
        last_anywhere = before.max(axis=1, initial=-np.inf)
        last_seen = self._last_seen.run(frame.ends, any_of(signs, self._roles.telling))
        stayed = (self._seen_before.run(last_seen) >= last_on_the_way + STAYED) & (last_anywhere < frame.ends - TICK)
        return stayed & (busy.sum(axis=1) == 1) & ~any_of(busy, self._passages)

    def _in_rooms(self, sensors: Mask) -> Mask:
        """From (ticks, sensors) to (ticks, rooms)."""
        return (self._rooms.T @ sensors.T.astype(np.float32) > 0).T


def _before(latest: Latest, frame: Frame, rooms: Mask) -> NDArray[np.float64]:
    """(ticks, rooms): the end of the last earlier tick in which each room was marked."""
    before = np.empty_like(rooms, np.float64)
    before[0] = latest.value
    before[1:] = latest.run(frame.ends[:, None], rooms)[:-1]
    return before
