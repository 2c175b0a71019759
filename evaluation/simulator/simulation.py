"""Lives a scenario a day at a time, and gathers what the sensors said beside what was true."""

from __future__ import annotations

from array import array
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from ...home.activities import Label
from ...home.clock import HOUR
from ...home.config import Home
from ...home.events import Events
from .actor import Actor, Stop, Use
from .faults import Reports, echoed, reports
from .files import write_home
from .floor_plan import PLANS, build_home
from .resident import Bookings, SimulatedResident
from .routine import live_day, shared_day
from .scenario import Scenario, check_known
from .sensors import PET, VACUUM, VISITOR, SimulatedSensors
from .stimuli import STIMULUS
from .visitors_and_pet import cat_day, vacuum_run, visitors


class StepFunction:
    """A name, such as a room's, that holds from each start until the next."""

    def __init__(self) -> None:
        self._starts = array("d")
        self._names: list[str] = []

    def extend(self, changes: Iterable[tuple[float, str]]) -> None:
        for start, name in changes:
            if not self._names or name != self._names[-1]:
                self._starts.append(round(start, 3))
                self._names.append(str(name))

    def at(self, times: ArrayLike) -> NDArray[np.str_]:
        return np.array(self._names)[np.searchsorted(self._starts, times, "right").clip(1) - 1]

    def spans(self, until: float) -> Iterator[tuple[str, float, float]]:
        for name, start, end in zip(self._names, self._starts, [*self._starts[1:], until], strict=True):
            if start < min(end, until):
                yield name, start, min(end, until)


class TrueCollapse(NamedTuple):
    """A collapse as it came about."""

    resident: str
    room: str | None
    start: float
    end: float


@dataclass(frozen=True)
class Simulation:
    home: Home
    start: float
    end: float
    events: Events  # `names` are in the order of `home.sensors`
    causes: NDArray[np.int8]  # for each event, a position in `home.residents`, PET, VISITOR, VACUUM or NOBODY
    labels: list[Label]  # by start; each resident's cover all of the time, with no overlap
    concurrent: list[Label]  # what residents did beside their main activity, or had broken off
    visits: list[tuple[float, float]]  # for each visitor, from arriving to leaving
    collapses: list[TrueCollapse]
    _activities: list[StepFunction]
    _rooms: list[StepFunction]

    def activities_at(self, times: ArrayLike) -> NDArray[np.str_]:
        """Shape (times, residents)."""
        return np.column_stack([track.at(times) for track in self._activities])

    def rooms_at(self, times: ArrayLike) -> NDArray[np.str_]:
        """Shape (times, residents): keys of `home.rooms`, or "outside"."""
        return np.column_stack([track.at(times) for track in self._rooms])

    def write(self, folder: str | Path) -> None:
        """Writes events.txt, home.yaml and labels.csv."""
        write_home(Path(folder), self.home, self.events, self.labels)


def simulate(scenario: Scenario | None = None) -> Simulation:
    """The same scenario always gives the same home."""
    scenario = scenario or Scenario()
    world = _World(scenario)
    # One day more, since a day's last night belongs to the next.
    felt = (part for day in range(scenario.days + 1) for part in world.live(day))
    events, causes = _events(chain(felt, world.phones()), world.home, scenario)
    twins = {_twin_of(key): world.home.sensors[key] for key in scenario.twins}
    end = scenario.time(scenario.days)
    tracks = zip(scenario.keys, world.activities, strict=True)
    labels = [Label(key, *span) for key, track in tracks for span in track.spans(end)]
    concurrent = [label for resident in world.residents for label in resident.concurrent if label.start < end]
    return Simulation(
        home=world.home.model_copy(update={"sensors": world.home.sensors | twins}),
        start=scenario.time(0),
        end=end,
        events=events,
        causes=causes,
        labels=sorted(labels, key=lambda label: label.start),
        concurrent=sorted((c._replace(end=min(c.end, end)) for c in concurrent), key=lambda label: label.start),
        visits=[(arrival, min(leaving, end)) for arrival, leaving in world.visits if arrival < end],
        collapses=[
            TrueCollapse(resident.key, stop.room, stop.start, min(stop.start + stop.seconds, end))
            for resident in world.residents
            for stop in resident.stops
            if stop.start < end
        ],
        _activities=world.activities,
        _rooms=world.rooms,
    )


class _World:
    def __init__(self, scenario: Scenario) -> None:
        self._scenario = scenario
        self.home = build_home(scenario)
        faulty = [key for fault in scenario.faults for key in fault.sensors]
        check_known("sensor", [*faulty, *scenario.twins], list(self.home.sensors))
        check_known("room", [collapse.room for collapse in scenario.collapses], list(self.home.rooms))
        self._sensors = SimulatedSensors(scenario, self.home)
        self._bathrooms: Bookings = {key: [] for key, room in self.home.rooms.items() if room.kind == "bathroom"}
        self._cat = Actor(PLANS[scenario.plan], scenario.time(0), "living", scenario.chance("cat"), opens_doors=False)
        self.residents = [SimulatedResident(scenario, key, self._bathrooms) for key in scenario.keys]
        self.activities, self.rooms = ([StepFunction() for _ in self.residents] for _ in range(2))
        self.visits: list[tuple[float, float]] = []
        for resident in self.residents:
            resident.stops_ahead = [
                Stop(scenario.time(c.day, c.hour), min(c.hours, (scenario.days + 3) * 24) * HOUR, c.room)
                for c in sorted(scenario.collapses, key=lambda collapse: collapse[:2])
                if c.resident in (None, resident.key)
            ]

    def live(self, day: int) -> Iterator[NDArray]:
        """The day's stimuli."""
        scenario, shared = self._scenario, shared_day(self._scenario, day)
        for bookings in self._bathrooms.values():
            bookings.clear()
        for number, resident in enumerate(self.residents):
            live_day(resident, scenario, day, shared)
            self.activities[number].extend((stay.start, stay.activity) for stay in resident.stays)
            self.rooms[number].extend((stay.start, stay.room) for stay in resident.stays)
            yield from self._trace(resident, number, day)
        for visitor in visitors(scenario, self.home, day):
            self.visits.append((visitor.uses[0].start, visitor.now))
            yield from self._trace(visitor, VISITOR, day, len(self.visits))
        if scenario.pet:
            cat_day(self._cat, scenario, self.home, day)
            yield from self._trace(self._cat, PET, day)
        if scenario.vacuum and day % scenario.vacuum.every_days == 0:
            yield from self._trace(vacuum_run(scenario.vacuum, scenario, self.home, day), VACUUM, day)
        yield self._sensors.noise(scenario.time(day), scenario.generator("noise", day))

    def phones(self) -> Iterator[NDArray]:
        """The stimuli of phones that are at home when the simulation ends."""
        for number, resident in enumerate(self.residents):
            yield self._sensors.of_uses([Use(resident.phone_home_since, np.inf, f"phone_{resident.key}")], number)

    def _trace(self, actor: Actor, cause: int, *purpose: int) -> Iterator[NDArray]:
        yield self._sensors.of_stays(actor.stays, cause, self._scenario.generator("movements", cause, *purpose))
        yield from self._sensors.of_breathing(actor.stays, cause, self._scenario.generator("radar", cause, *purpose))
        yield self._sensors.of_uses(actor.uses, cause)
        actor.stays, actor.uses = [], []


def _events(felt: Iterable[NDArray], home: Home, scenario: Scenario) -> tuple[Events, NDArray[np.int8]]:
    """Five years give tens of millions, so each column is let go as soon as it has been used."""
    said = _by_sensor(felt, home, scenario)
    said |= {_twin_of(key): echoed(said[key], scenario.generator("twin", key)) for key in scenario.twins}
    names = tuple(said)
    sensor = np.repeat(np.arange(len(said), dtype=np.int32), [len(each.time) for each in said.values()])
    time, on, cause = (np.concatenate(column) for column in zip(*said.values(), strict=True))
    del said
    order = np.argsort(time.round(3, out=time), kind="stable")
    time, sensor, on, cause = time[order], sensor[order], on[order], cause[order]
    del order
    return Events(names, time, sensor, on.view(np.int8), np.full(len(time), np.nan)), cause


def _by_sensor(parts: Iterable[NDArray], home: Home, scenario: Scenario) -> dict[str, Reports]:
    gathered = bytearray()
    for part in parts:
        gathered += part.tobytes()
    felt = np.frombuffer(gathered, STIMULUS)
    order = np.argsort(felt["sensor"], kind="stable")
    groups = np.split(order, np.bincount(felt["sensor"], minlength=len(home.sensors)).cumsum()[:-1])
    return {
        key: reports(key, sensor, felt[rows], scenario)
        for (key, sensor), rows in zip(home.sensors.items(), groups, strict=True)
    }


def _twin_of(key: str) -> str:
    return f"{key}_twin"
