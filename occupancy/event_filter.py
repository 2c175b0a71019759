"""Tells people's stirs from pets' and stray ones, and coming in from going out."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE
from ..home.day_parts import NIGHT, WAKING_HOURS
from ..home.frame import Edges, Frame
from ..home.stopwatch import Latest, Previous
from ..sensors.roles import Mask, Roles

DOORSTEP = 2 * MINUTE  # sensors may trail the door by this long as someone goes through it
ONE_PASSING = MINUTE  # a door that moves again within this time is being shut behind the same person
APPROACH = 10 * MINUTE  # someone who leaves has been seen indoors within this time; someone who arrives has not
ABSENCE = 13 * HOUR  # in a home left for longer than any night, one sensor alone is more likely wrong than right
FOLLOWS = 30 * MINUTE  # someone who is at home gives a second sign within this time


class EventFilter:
    def __init__(self, roles: Roles) -> None:
        self._roles = roles
        self.previous_stir = (-np.inf, -1)  # its time and sensor
        self._last_exit, self._last_opened, self._last_departure = Latest(), Latest(), Latest()
        self._last_stir, self._last_firm, self._exit_before = Latest(), Latest(), Previous()

    def apply(self, frame: Frame, edges: Edges, rows: NDArray[np.intp]) -> tuple[Mask, NDArray[np.float64]]:
        """Which stirs are signs of life, and for each tick when a door let someone in, or inf if it let them out."""
        roles = self._roles
        # The stir before this frame leads each array, so that the running maxima have a value for every tick.
        time = np.concatenate([[self.previous_stir[0]], edges.time])
        sensor = np.concatenate([[self.previous_stir[1]], edges.sensor])
        self.previous_stir = (float(time[-1]), int(sensor[-1]))
        at_exit = np.concatenate([[False], roles.exits[edges.sensor]])
        indoors = np.concatenate([[False], ~at_exit[1:]])

        last_exit = self._last_exit.run(time, at_exit)
        opening = at_exit & (time > self._exit_before.run(last_exit) + ONE_PASSING)
        last_opened = self._last_opened.run(time, opening)
        leaving = opening & (time < self._last_stir.run(time, indoors) + APPROACH)
        arrived = self._last_departure.run(time, leaving) < last_opened
        # Once people have left, motion with no door before it is a stray trigger until something bears it out.
        followed = time[1:] < time[:-1] + FOLLOWS
        if roles.lives_alone and roles.sure_of_doors:  # had they stayed in, they would have been seen sooner
            followed &= ~((time[:-1] < last_exit[1:] + DOORSTEP) & (time > last_exit + APPROACH)[1:])
        seconded = np.concatenate([[False], followed & (sensor[1:] != sensor[:-1]) | ~roles.motion[edges.sensor]])
        last_firm = self._last_firm.run(time, at_exit | seconded)
        clock = frame.time_of_day
        # At night a door may have been the last thing used on the way to bed. Whoever has just used one is up.
        by_day = np.where((time < last_exit + HOUR)[1:], ~NIGHT.holds(clock)[rows], WAKING_HOURS.holds(clock)[rows])
        doubtful = (by_day & ~followed & roles.sure_of_doors) | (time > last_firm + ABSENCE)[1:]
        stray = doubtful & ((last_firm < last_exit + DOORSTEP) & (time > last_firm))[1:]
        coming_in = arrived & (time < last_exit + DOORSTEP)  # then even motion is a person's
        arrived_at = np.where(arrived, last_opened, np.inf)[np.searchsorted(edges.time, frame.ends)]
        return ~stray & (roles.human[edges.sensor] | coming_in[1:]), arrived_at
