"""The outer doors: when each was used, which way people went, and which doors lead anywhere."""

from __future__ import annotations

from collections.abc import Iterator
from math import inf
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import MINUTE, TICK
from ..home.frame import Frame
from ..home.stopwatch import Previous
from ..sensors.roles import Mask, Roles, all_of, any_of
from .event_filter import DOORSTEP, ONE_PASSING
from .signs_of_life import SignsOfLife

NOBODY_NEAR = MINUTE  # someone who is about to go out has moved by the door within this time
# People come home by the doors that they leave by. One that seldom lets anyone in leads to the bins or a balcony.
LEAST_SHARE_OF_ARRIVALS, FEWEST_USES = 0.15, 6
_KEPT_A_DAY = 0.97


class Doors(NamedTuple):
    """Each is (ticks,) unless it says otherwise."""

    moved: Mask  # (ticks, outer doors): its sensor, which is believed, saw it move
    used: Mask  # one of them did
    watched: Mask  # there are outer doors with sensors, and all are believed
    homecoming: Mask  # the home was empty, and someone has just come in
    back_indoors: Mask  # (ticks, outer doors): someone has been shown inside since it was last used
    # Of the doors that lead away:
    came_in: Mask
    ways_out: NDArray[np.intp]  # the other openings, by each of which someone may have left
    unguarded: Mask  # anyone could pass unseen: one stands open or is doubted, or none has a sensor


class DoorReader:
    def __init__(self, roles: Roles) -> None:
        self._roles, self._leading_away, self._out_before = roles, roles.exits, Previous(False)
        self._directions = [DoorDirection(door, roles.watching[door]) for door in np.flatnonzero(roles.exits).tolist()]
        # (2, sensors): arrivals, and openings of any kind
        self._today, self._lately = np.zeros((2, len(roles.exits)), np.int64), np.zeros((2, len(roles.exits)))

    def read(self, frame: Frame, life: SignsOfLife) -> Doors:
        roles, exits = self._roles, self._roles.exits
        away, trusted = self._leading_away[exits], frame.trusted[:, exits]  # the tables here are (ticks, outer doors)
        opened, came_in, back_indoors = np.zeros_like(trusted, np.intp), np.zeros_like(trusted), np.empty_like(trusted)
        all_in_bed = all_of(frame.level & frame.trusted, roles.beds_in_use) & roles.all_have_beds
        for number, direction in enumerate(self._directions):
            back_indoors[:, number] = self._shown_inside(life, direction.door) | all_in_bed
            for time, arrival in direction.openings(frame):
                cell = int(time - frame.start) // TICK, number
                opened[cell] += 1
                came_in[cell] |= arrival
        after_stillness = (opened > 0) & life.arrived[:, None]
        arrivals = np.where(roles.watching[exits].any(axis=1), came_in, after_stillness)
        self._today[:, exits] += [arrivals.sum(axis=0), opened.sum(axis=0)]
        homecoming = self._out_before.run(life.out) & life.arrived
        came_in |= (opened > 0) & homecoming[:, None]
        moved = (frame.rises[:, exits] + frame.falls[:, exits] > 0) & trusted
        stands_open = (frame.held[:, exits] >= 1) & roles.stateful[exits]
        return Doors(
            moved=moved,
            used=np.logical_or.reduce(moved, axis=1),
            watched=all_of(frame.trusted, exits),
            homecoming=homecoming,
            back_indoors=back_indoors,
            came_in=any_of(came_in, away),
            ways_out=(opened - came_in) @ away,
            unguarded=any_of(stands_open | ~trusted, away) | (not away.any()),
        )

    def close_day(self) -> None:
        arrivals, uses = self._lately = _KEPT_A_DAY * self._lately + self._today
        self._today[:] = 0
        self._leading_away = self._roles.exits & ((uses < FEWEST_USES) | (arrivals >= LEAST_SHARE_OF_ARRIVALS * uses))
        if not self._leading_away.any():  # then it is the arrivals that cannot be seen here
            self._leading_away = self._roles.exits

    def _shown_inside(self, life: SignsOfLife, door: int) -> Mask:
        """The sensors beside a door may trail it as someone goes out."""
        roles, last_used = self._roles, life.latest[:, door]
        beside = roles.same_room[door] & roles.motion
        further = ~(beside | roles.beds) & (np.arange(len(beside)) != door)
        return (life.last_of(further) > last_used) | (life.last_of(beside) > last_used + DOORSTEP)


class DoorDirection:
    """Someone has come in by a door if it opened with nobody near, and then something moved just inside."""

    def __init__(self, door: int, watching: Mask) -> None:
        """`watching` marks the on/off motion sensors that would see someone walk up to it."""
        self.door, self._watching = door, watching
        self._on_since: dict[int, float] = {}
        self._moved = self._arrived = -inf
        self._awaited_until = inf  # someone is expected inside, after an opening with nobody near

    def openings(self, frame: Frame) -> Iterator[tuple[float, bool]]:
        """When each was understood, and whether someone came in by it."""
        edges = frame.edges
        (near,) = (self._watching[edges.sensor] | (edges.sensor == self.door) & edges.on).nonzero()
        columns = (column[near].tolist() for column in (edges.time, frame.last_movements, edges.sensor, edges.on))
        for time, last_movement, sensor, on in zip(*columns, strict=True):
            if self._awaited_until < time:
                yield self._give_up()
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
        if self._awaited_until < frame.end:
            yield self._give_up()

    def _follow(self, time: float, sensor: int, on: bool) -> None:
        if on:
            self._on_since[sensor] = time
        elif (since := self._on_since.pop(sensor, None)) is not None:
            self._moved = max(self._moved, since, time)

    def _give_up(self) -> tuple[float, bool]:
        opening, self._awaited_until = (self._awaited_until, False), inf
        return opening
