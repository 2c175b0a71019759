"""Synthetic changes of habit, made to a real recording from some day on. They suit sensors that only say ON."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import NamedTuple

import numpy as np
from numpy.random import Generator
from numpy.typing import NDArray

from kettleon.home.alerts import Direction, MeasureName
from kettleon.home.clock import DAY, HOUR, MINUTE
from kettleon.home.events import Event, Events, State
from kettleon.sensors.roles import Mask, Roles

from ..recorded_home import RecordedHome


class UnchangedRecording:
    """A recording, and when its change is to begin: a local midnight."""

    def __init__(self, recording: RecordedHome, onset: int) -> None:
        self.events, self.onset, self.roles = recording.events, onset, Roles(recording.home)
        self.keys = list(recording.home.sensors)
        self.day = ((self.events.time - onset) // DAY).astype(np.intp)  # (events,): negative before the onset
        self.hour = (self.events.time - onset) % DAY / HOUR

    def of(self, sensors: Mask) -> Mask:
        """(events,)."""
        return np.isin(self.events.names, np.array(self.keys)[sensors])[self.events.sensor]

    def first(self, sensors: Mask) -> list[str]:
        return np.array(self.keys)[sensors][:1].tolist()


class HabitChange(NamedTuple):
    what: str
    measure: MeasureName | None  # None if only a pattern can tell it
    direction: Direction
    days: int  # in which it is to be found
    make: Callable[[UnchangedRecording, Generator], Events]


def _night_trips(trips: int, every: int, original: UnchangedRecording, random: Generator) -> Events:
    roles = original.roles
    walk = [*original.first(roles.bedroom), *original.first(roles.hall), *original.first(roles.bathroom)]
    days = [day for day in np.unique(original.day).tolist() if day >= 0 and day % every == 0]
    starts = [original.onset + day * DAY + hour * HOUR for day in days for hour in random.uniform(0.5, 5.5, trips)]
    there_and_back = [(15 * step, key) for step, key in enumerate(walk)] + [
        (240 - 15 * s, k) for s, k in enumerate(walk)
    ]
    added = [Event(start + later, key, State.ON) for start in starts for later, key in there_and_back]
    return Events.of([*original.events.rows(), *added])


def _skipped(original: UnchangedRecording, random: Generator, share: float | NDArray[np.float64]) -> Mask:
    """(events,): in a half hour that is left out."""
    half_hour = ((original.events.time - original.events.time[0]) // (30 * MINUTE)).astype(np.intp)
    return (random.random(half_hour[-1] + 1)[half_hour] < share) & (original.day >= 0)


def _less_kitchen(at_once: float, daily: float, original: UnchangedRecording, random: Generator) -> Events:
    share = 1 - (1 - at_once) * (1 - daily) ** original.day.astype(np.float64)
    return original.events[~(_skipped(original, random, share) & original.of(original.roles.kitchen))]


def _less_movement(original: UnchangedRecording, random: Generator) -> Events:
    daytime = (original.hour >= 9) & (original.hour < 21)
    return original.events[~(_skipped(original, random, 0.6) & daytime)]


def _later_rising(at_once: float, daily: float, original: UnchangedRecording, _: Generator) -> Events:
    """All is still until some hours after the day's first use of the kitchen."""
    first_use = np.full(original.day[-1] + 1, 11.0)
    morning = original.of(original.roles.kitchen) & (original.hour >= 4) & (original.day >= 0)
    np.minimum.at(first_use, original.day[morning], original.hour[morning])
    rising = first_use[original.day.clip(0)] + at_once + daily * original.day
    return original.events[~((original.day >= 0) & (original.hour >= 4) & (original.hour < rising))]


def _earlier_bed(original: UnchangedRecording, _: Generator) -> Events:
    """The day rooms, hall and bathroom fall still two hours before the last use of a day room."""
    evening, hour = (
        ((original.events.time - original.onset - 2 * HOUR) // DAY).astype(np.intp),
        (original.hour - 2) % 24,
    )
    last_use = np.full(evening[-1] + 1, 18.0)
    used = original.of(original.roles.kitchen | original.roles.living) & (evening >= 0)
    np.maximum.at(last_use, evening[used], hour[used])
    return original.events[~((evening >= 0) & (hour > last_use[evening.clip(0)] - 2))]


def _days_in_the_bedroom(original: UnchangedRecording, random: Generator) -> Events:
    roles = original.roles
    moved = _skipped(original, random, 0.8) & original.of(roles.living | roles.hall)
    added = [
        Event(time, key, State.ON) for time in original.events.time[moved] for key in original.first(roles.bedroom)
    ]
    return Events.of([*original.events[~moved].rows(), *added])


def _stays(
    area: str, hours: tuple[float, float], times: int, minutes: int, original: UnchangedRecording, random: Generator
) -> Events:
    """So many more stays a day in one part of the home, each begun between those hours."""
    days = [day for day in np.unique(original.day).tolist() if day >= 0]
    starts = [original.onset + day * DAY + hour * HOUR for day in days for hour in random.uniform(*hours, times)]
    keys = original.first(getattr(original.roles, area))
    added = [Event(at + minute * MINUTE, key, State.ON) for at in starts for minute in range(minutes) for key in keys]
    return Events.of([*original.events.rows(), *added])


def _still_afternoons(original: UnchangedRecording, _: Generator) -> Events:
    return original.events[~((original.day >= 0) & (original.hour >= 13) & (original.hour < 16))]


CHANGES = (
    HabitChange("two more trips a night", "night_bathroom", "up", 7, partial(_night_trips, 2, 1)),
    HabitChange("four more trips every other night", "night_bathroom", "up", 14, partial(_night_trips, 4, 2)),
    HabitChange("half the kitchen use", "kitchen_use", "down", 7, partial(_less_kitchen, 0.5, 0)),
    HabitChange("2% less kitchen use each day", "kitchen_use", "down", 35, partial(_less_kitchen, 0, 0.02)),
    HabitChange("up two hours later", "wake_time", "up", 7, partial(_later_rising, 2, 0)),
    HabitChange("up five minutes later each day", "wake_time", "up", 28, partial(_later_rising, 0, 5 / 60)),
    HabitChange("to bed two hours earlier", "bed_time", "down", 7, _earlier_bed),
    HabitChange("still for 60% of the daytime", "movement", "down", 7, _less_movement),
    HabitChange("days spent in the bedroom", "routine", "up", 14, _days_in_the_bedroom),
    HabitChange("ten more bathroom visits a day", "day_bathroom", "up", 7, partial(_stays, "bathroom", (8, 21), 10, 3)),
    HabitChange("in the kitchen each night", None, "up", 7, partial(_stays, "kitchen", (1.5, 4), 1, 15)),
    HabitChange("still from 13:00 to 16:00", None, "down", 7, _still_afternoons),
)
