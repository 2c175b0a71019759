"""Signs of life: the changes of a sensor that only a person would cause, and whether the last of them led outdoors."""

from __future__ import annotations

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE
from ..home.config import Home, Sensor
from ..home.frame import Edges, Frame
from ..home.stopwatch import Latest, Previous

DOORSTEP = 2 * MINUTE  # sensors may trail the door by this long as someone goes through it
ONE_PASSING = MINUTE  # a door that moves again within this time is being shut behind the same person
APPROACH = 10 * MINUTE  # someone who leaves has been seen indoors within this time; someone who arrives has not
ABSENCE = 16 * HOUR  # in a home left for this long, one sensor alone is more likely wrong than right
FOLLOWS = 30 * MINUTE  # someone who is at home gives a second sign within this time
DAYTIME = 9 * HOUR, 21 * HOUR  # at other hours, a door may have been the last thing used on the way to bed
TAG_LEAD = 15 * MINUTE  # a phone is reported away no sooner than this before the last sign of someone leaving
UNSEEN_SHARE = 2 / 3  # with this share of its sensors unavailable, a home's silence means nothing
_OUT_OF_A_PETS_WAY = ("tap", "toilet", "shower")

Mask = NDArray[np.bool_]


@dataclass(frozen=True)
class Life:
    """What is known as each tick ends. Times are -inf until there has been such a sign."""

    signs: Mask  # (ticks, sensors)
    latest: NDArray[np.float64]  # (sensors, ticks): when each last gave a sign
    stirs: NDArray[np.float64]  # (sensors, ticks): the same, but with what may have been a pet or a stray trigger
    alive: Mask  # (ticks,): some sensor gave a sign
    varied: Mask  # (ticks,): a stir came from another sensor than the one before it
    last_sensor: NDArray[np.intp]  # (ticks,): which gave the latest sign, or -1
    last_sign: NDArray[np.float64]  # (ticks,)
    last_exit: NDArray[np.float64]  # (ticks,)
    arrived: Mask  # (ticks,): the latest use of an outer door followed stillness indoors
    out: Mask  # (ticks,): the latest signs were those of going out, and nothing showed that anyone stayed
    unseen: Mask  # (ticks,): too few sensors are available for silence to mean anything

    def last_of(self, sensors: Mask) -> NDArray[np.float64]:
        return self.latest[sensors].max(axis=0, initial=-np.inf)

    def last_stir(self, sensors: Mask) -> NDArray[np.float64]:
        return self.stirs[sensors].max(axis=0, initial=-np.inf)


class Senses:
    """What a home's sensors can tell of people, as masks of shape (sensors,)."""

    def __init__(self, home: Home) -> None:
        sensors = list(home.sensors.values())
        kinds = np.array([sensor.kind for sensor in sensors], str)
        objects = np.array([sensor.object or "" for sensor in sensors], str)
        self.stateful = np.array([sensor.reports == "state" for sensor in sensors], bool)
        self.motion, self.tags = kinds == "motion", kinds == "presence"
        self.exits = objects == "exit"
        self.mats = (kinds == "pressure") & self.stateful
        self.beds = self.mats & (objects == "bed")
        self.sure_of_doors = bool(self.stateful[self.exits].all())  # a pulse sensor misses some openings
        rooms = np.array([sensor.room or "" for sensor in sensors], str)
        # (sensors, sensors): for an outer door, the sensors that would see someone walk up to it
        self.watching = (rooms[:, None] == rooms) & np.outer(self.exits, self.motion & self.stateful & ~self.exits)
        self.telling = np.array([_tells_of_people(sensor) for sensor in sensors], bool)
        by_hand = self.telling & (~self.motion | np.isin(objects, _OUT_OF_A_PETS_WAY) | self.exits)
        # Motion may be the pet's, so it is set aside wherever anything else indoors can speak for the people.
        self.wary_of_pets = bool(home.pets and (by_hand & ~self.exits & ~self.beds).any())
        self.human = by_hand if self.wary_of_pets else self.telling
        self.released_by_hand = np.isin(kinds, ("door", "pressure", "item"))  # the others go off by themselves
        tagged = {sensor.owner for sensor in sensors if sensor.kind == "presence"}
        self.all_tagged = bool(tagged) and (len(home.residents) <= 1 or tagged >= set(home.residents))


class Signs:
    def __init__(self, senses: Senses) -> None:
        self._senses = senses
        self._latest, self._stirs = (np.full(len(senses.exits), -np.inf) for _ in range(2))
        self._last_sensor, self._went = -1, False
        self._last_exit, self._last_departure, self._last_stir = Latest(), Latest(), Latest()
        self._last_firm, self._last_tag_left = Latest(), Latest()
        self._last_opened, self._exit_before = Latest(), Previous()
        self._previous_stir = (-np.inf, -1)

    def read(self, frame: Frame) -> Life:
        senses, ticks = self._senses, np.arange(len(frame))
        edges, rows = frame.edges, frame.edge_ticks
        cell = rows, edges.sensor
        believed = frame.trusted[cell] | ~frame.available[cell]  # an event from within a gap is still evidence
        stirring = believed & senses.telling[edges.sensor] & (edges.on | senses.released_by_hand[edges.sensor])
        edges, rows = edges[stirring], rows[stirring]
        varied = np.bincount(rows[np.diff(edges.sensor, prepend=self._previous_stir[1]) != 0], minlength=len(frame)) > 0
        counts, arrived_at = self._sift(frame, edges, rows)
        latest = stirs = _latest(self._stirs, edges, rows, len(frame))
        if not counts.all() or (self._latest != self._stirs).any():
            edges, rows = edges[counts], rows[counts]
            latest = _latest(self._latest, edges, rows, len(frame))
        self._latest, self._stirs = latest[:, -1].copy(), stirs[:, -1].copy()
        signs = np.zeros(frame.level.shape, bool)
        signs[rows, edges.sensor] = True

        sensor = np.concatenate([[self._last_sensor], edges.sensor])
        self._last_sensor = int(sensor[-1])
        newest = np.searchsorted(rows, ticks, side="right")  # 0 until this frame has a sign
        last_exit = latest[senses.exits].max(axis=0, initial=-np.inf)
        last_indoors = latest[~senses.exits].max(axis=0, initial=-np.inf)
        last_sign = np.maximum(last_exit, last_indoors)

        # Mats are read as the last sign is given: doubting one later does not take its occupant out of the house.
        went = (last_indoors < last_exit + DOORSTEP) & (last_indoors < arrived_at) & ~held(frame, senses.mats)
        # Nobody leaves by a watched door without being seen to go to it, so the door alone changes nothing.
        watched = (frame.trusted[rows] & senses.watching[edges.sensor]).any(axis=1)
        decisive = rows[~(watched & (went & (arrived_at < np.inf))[rows])]
        went = np.concatenate([[self._went], went[decisive]])[np.searchsorted(decisive, ticks, side="right")]
        self._went = bool(went[-1])
        return Life(
            signs=signs,
            latest=latest,
            stirs=stirs,
            alive=np.bincount(rows, minlength=len(frame)) > 0,
            varied=varied,
            last_sensor=sensor[newest],
            last_sign=last_sign,
            last_exit=last_exit,
            arrived=arrived_at < np.inf,
            out=went | self._tags_left(frame, last_sign),
            unseen=(~frame.available[:, senses.telling]).sum(axis=1) >= UNSEEN_SHARE * senses.telling.sum(),
        )

    def _sift(self, frame: Frame, edges: Edges, rows: NDArray[np.intp]) -> tuple[Mask, NDArray[np.float64]]:
        """Which stirs are signs of life, and for each tick when a door let someone in, or inf if it let them out."""
        senses = self._senses
        # The stir before this frame leads each array, so that the running maxima have a value for every tick.
        time = np.concatenate([[self._previous_stir[0]], edges.time])
        sensor = np.concatenate([[self._previous_stir[1]], edges.sensor])
        self._previous_stir = (float(time[-1]), int(sensor[-1]))
        at_exit = np.concatenate([[False], senses.exits[edges.sensor]])
        indoors = np.concatenate([[False], ~at_exit[1:]])

        last_exit = self._last_exit.run(time, at_exit)
        opening = at_exit & (time > self._exit_before.run(last_exit) + ONE_PASSING)
        last_opened = self._last_opened.run(time, opening)
        leaving = opening & (time < self._last_stir.run(time, indoors) + APPROACH)
        arrived = self._last_departure.run(time, leaving) < last_opened
        # Once people have left, motion with no door before it is a stray trigger until something bears it out.
        followed = time[1:] < time[:-1] + FOLLOWS
        seconded = np.concatenate([[False], followed & (np.diff(sensor) != 0) | ~senses.motion[edges.sensor]])
        last_firm = self._last_firm.run(time, at_exit | seconded)
        clock = frame.time_of_day[rows]
        by_day = (clock >= DAYTIME[0]) & (clock < DAYTIME[1])
        doubtful = (by_day & ~followed & senses.sure_of_doors) | (time > last_firm + ABSENCE)[1:]
        stray = doubtful & ((last_firm < last_exit + DOORSTEP) & (time > last_firm))[1:]
        coming_in = arrived & (time < last_exit + DOORSTEP)  # then even motion is a person's
        arrived_at = np.where(arrived, last_opened, np.inf)[np.searchsorted(edges.time, frame.ends)]
        return ~stray & (senses.human[edges.sensor] | coming_in[1:]), arrived_at

    def _tags_left(self, frame: Frame, last_sign: NDArray[np.float64]) -> Mask:
        """Everyone's phone or tag is away, and went about when the signs stopped. One lying at home says nothing."""
        tags = self._senses.tags
        if not self._senses.all_tagged:
            return np.zeros(len(frame), bool)
        left_at = self._last_tag_left.run(frame.ends, any_of(frame.falls > 0, tags))
        return ~any_of(frame.level, tags) & (left_at > last_sign - TAG_LEAD)


def any_of(table: Mask, sensors: Mask) -> Mask:
    """(ticks,): the table, which is (ticks, sensors), holds for one of these sensors."""
    return np.logical_or.reduce(table[:, sensors], axis=1)


def held(frame: Frame, sensors: Mask) -> Mask:
    """(ticks,): one of these sensors is on, and believed."""
    return any_of(frame.level & frame.trusted, sensors)


def _latest(before: NDArray[np.float64], edges: Edges, rows: NDArray[np.intp], ticks: int) -> NDArray[np.float64]:
    """(sensors, ticks): the time of each sensor's latest edge."""
    latest = np.repeat(before[:, None], ticks, axis=1)
    np.maximum.at(latest, (edges.sensor, rows), edges.time)
    return np.maximum.accumulate(latest, axis=1, out=latest)


def _tells_of_people(sensor: Sensor) -> bool:
    """A phone may lie anywhere, and a fridge's motor starts by itself."""
    return sensor.kind != "presence" and (sensor.kind, sensor.object) != ("appliance", "fridge")
