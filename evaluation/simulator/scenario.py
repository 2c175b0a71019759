"""What to simulate. Days count from 0, the day of `start`; hours are those of the home's clocks."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from datetime import date, timedelta
from random import Random
from typing import Literal, NamedTuple, get_args
from zoneinfo import ZoneInfo

import numpy as np

from ...home.clock import HOUR, at_local
from ...home.errors import InputError
from ...home.spelling import suggestion

ROLES = ("mum", "dad", "gran", "grandad", "aunt", "uncle")

PlanName = Literal["house", "bungalow", "flat"]
Habit = Literal[
    "wake_time", "bed_time", "medication_time",  # hours later
    "night_bathroom",  # more trips a night
    "kitchen_use", "time_out", "movement",  # a share of the usual: -0.5 halves it
    "missed_medication", "hobby",  # a chance for each dose, or each day; a hobby is an activity never seen before
]  # fmt: skip


class Change(NamedTuple):
    """A habit moves `by` so much from `day` on: at once, or evenly over `over_days`."""

    habit: Habit
    day: int
    by: float
    resident: str | None = None  # None is everyone
    over_days: int = 0
    days: float = math.inf  # after which the old habit returns


class Absence(NamedTuple):
    """Out from the morning of `day` to the afternoon `days` later. With no resident, a holiday for all and the pet."""

    day: int
    days: int
    resident: str | None = None


class Visit(NamedTuple):
    day: int
    hour: float = 10
    hours: float = 2  # those who stay the night sleep in the living room
    people: int = 1
    every_days: int = 0  # 7 for a weekly cleaner
    cleaning: bool = False


class Collapse(NamedTuple):
    """Someone stops moving: where they are, or on reaching `room`. If they are out then, it happens once home."""

    day: int
    hour: float
    resident: str | None = None  # None is everyone
    room: str | None = None
    hours: float = math.inf


class Commute(NamedTuple):
    """Out from Monday to Friday, at work or a day centre; later to bed and to rise at weekends."""

    resident: str
    leaves: float = 8.5
    returns: float = 17
    lie_in: float = 1.5  # hours


class Vacuum(NamedTuple):
    """A robot that starts within some minutes of `hour`, and takes the rooms in a new order each time."""

    hour: float = 11
    minutes: float = 50
    every_days: int = 1
    entity: bool = False  # it has a sensor of its own, `vacuum`, that is on while it runs


FaultKind = Literal[
    "dead", "stuck", "frozen", "inverted", "lost", "flapping",
    "ghosts", "periodic", "bursts", "radar",  # it fires with nobody moving
    "sticky", "pulsing", "cycling", "dropouts",  # it tells of a use, but not of how long it lasts
]  # fmt: skip


class Fault(NamedTuple):
    """Faults of one sensor act in the order given: a hob that is `stuck` and then `cycling` was left on."""

    kind: FaultKind
    sensor: str | tuple[str, ...] | None  # None is every sensor that is prone to it
    day: float = 0
    days: float = math.inf
    rate: float | None = None  # times an hour; for `lost` and `sticky`, a share

    @property
    def sensors(self) -> tuple[str, ...]:
        return (self.sensor,) if isinstance(self.sensor, str) else tuple(self.sensor or ())


@dataclass(frozen=True)
class Scenario:
    days: int = 14
    residents: int = 2
    seed: int = 0
    start: date = date(2024, 1, 8)
    timezone: str = "UTC"
    shared_bedrooms: bool = True  # residents share in twos
    sensors: int | None = None  # fewer than the usual set keeps the most useful; more adds motion sensors
    pulse: bool = False  # sensors only ever say ON
    presence: bool = False  # each resident's phone tells when it is at home; these come on top of `sensors`
    pet: bool = False
    visits: Sequence[Visit] = ()
    absences: Sequence[Absence] = ()
    changes: Sequence[Change] = ()
    collapses: Sequence[Collapse] = ()
    faults: Sequence[Fault] = ()
    plan: PlanName = "house"
    commutes: Sequence[Commute] = ()
    twins: Sequence[str] = ()  # each of these sensors is also reported under a second id, which ends in `_twin`
    vacuum: Vacuum | None = None

    def __post_init__(self) -> None:
        if not 1 <= self.residents <= len(ROLES) or self.days < 1 or (self.sensors is not None and self.sensors < 1):
            raise InputError(f"a scenario needs 1 to {len(ROLES)} residents, and at least one day and one sensor")
        personal = (*self.absences, *self.changes, *self.collapses, *self.commutes)
        check_known("resident", [part.resident for part in personal], self.keys)
        check_known("plan", [self.plan], get_args(PlanName))
        check_known("kind of fault", [fault.kind for fault in self.faults], get_args(FaultKind))

    @property
    def keys(self) -> tuple[str, ...]:
        return ROLES[: self.residents]

    def time(self, day: float, hour: float = 0) -> float:
        """UTC seconds for a day and an hour of it."""
        whole_days, hour = divmod(day * 24 + hour, 24)
        return at_local(self.start + timedelta(whole_days), int(hour), ZoneInfo(self.timezone)) + hour % 1 * HOUR

    def chance(self, *purpose: object) -> Random:
        """Each purpose draws from its own stream, so a change to a scenario leaves the days before it as they were."""
        return Random(repr((self.seed, *purpose)))

    def generator(self, *purpose: object) -> np.random.Generator:
        return np.random.default_rng(self.chance(*purpose).getrandbits(64))


def check_known(what: str, names: Sequence[str | None], known: Sequence[str]) -> None:
    for name in names:
        if name is not None and name not in known:
            raise InputError(f"the scenario has no {what} '{name}'; {suggestion(name, known)}")
