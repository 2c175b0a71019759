"""Sifts the sensors' stirs: people's from pets' and stray ones, and coming in from going out."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE
from ..home.frame import Edges, Frame
from ..home.stopwatch import Latest, Previous
from ..sensors.roles import Mask, Senses

DOORSTEP = 2 * MINUTE  # sensors may trail the door by this long as someone goes through it
ONE_PASSING = MINUTE  # a door that moves again within this time is being shut behind the same person
APPROACH = 10 * MINUTE  # someone who leaves has been seen indoors within this time; someone who arrives has not
ABSENCE = 13 * HOUR  # in a home left for longer than any night, one sensor alone is more likely wrong than right
FOLLOWS = 30 * MINUTE  # someone who is at home gives a second sign within this time
DAYTIME = 9 * HOUR, 21 * HOUR  # at other hours, a door may have been the last thing used on the way to bed
EARLY_START = 6 * HOUR  # the day begins at this hour for someone who has just used a door


class Sieve:
    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self.previous_stir = (-np.inf, -1)  # its time and sensor
        self._last_exit, self._last_opened, self._last_departure = Latest(), Latest(), Latest()
        self._last_stir, self._last_firm, self._exit_before = Latest(), Latest(), Previous()

    def sift(self, frame: Frame, edges: Edges, rows: NDArray[np.intp]) -> tuple[Mask, NDArray[np.float64]]:
        """Which stirs are signs of life, and for each tick when a door let someone in, or inf if it let them out."""
        senses = self._senses
        # The stir before this frame leads each array, so that the running maxima have a value for every tick.
        time = np.concatenate([[self.previous_stir[0]], edges.time])
        sensor = np.concatenate([[self.previous_stir[1]], edges.sensor])
        self.previous_stir = (float(time[-1]), int(sensor[-1]))
        at_exit = np.concatenate([[False], senses.exits[edges.sensor]])
        indoors = np.concatenate([[False], ~at_exit[1:]])

        last_exit = self._last_exit.run(time, at_exit)
        opening = at_exit & (time > self._exit_before.run(last_exit) + ONE_PASSING)
        last_opened = self._last_opened.run(time, opening)
        leaving = opening & (time < self._last_stir.run(time, indoors) + APPROACH)
        arrived = self._last_departure.run(time, leaving) < last_opened
        # Once people have left, motion with no door before it is a stray trigger until something bears it out.
        followed = time[1:] < time[:-1] + FOLLOWS
        if senses.lives_alone and senses.sure_of_doors:  # had they stayed in, they would have been seen sooner
            followed &= ~((time[:-1] < last_exit[1:] + DOORSTEP) & (time > last_exit + APPROACH)[1:])
        seconded = np.concatenate([[False], followed & (np.diff(sensor) != 0) | ~senses.motion[edges.sensor]])
        last_firm = self._last_firm.run(time, at_exit | seconded)
        clock = frame.time_of_day[rows]
        day_begins = np.where(time < last_exit + HOUR, EARLY_START, DAYTIME[0])[1:]
        by_day = (clock >= day_begins) & (clock < DAYTIME[1])
        doubtful = (by_day & ~followed & senses.sure_of_doors) | (time > last_firm + ABSENCE)[1:]
        stray = doubtful & ((last_firm < last_exit + DOORSTEP) & (time > last_firm))[1:]
        coming_in = arrived & (time < last_exit + DOORSTEP)  # then even motion is a person's
        arrived_at = np.where(arrived, last_opened, np.inf)[np.searchsorted(edges.time, frame.ends)]
        return ~stray & (senses.human[edges.sensor] | coming_in[1:]), arrived_at
