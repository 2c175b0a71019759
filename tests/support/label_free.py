"""Small homes and scripted days for recognition with no labels. Hours count from a Monday's midnight, UTC."""

from dataclasses import replace

import numpy as np

from benchmarks.tracking import frame_of, recall_all
from kettleon.evaluation.simulator import Scenario, simulate
from kettleon.home.activities import CATEGORIES
from kettleon.home.clock import HOUR, TICK
from kettleon.home.config import Home
from kettleon.home.events import Event, Events, State
from kettleon.recognition.activity import LabelFree
from kettleon.sensors.hold_time import HoldTimes
from kettleon.sensors.sampler import Sampler

MONDAY = 1_704_672_000


def flat(pets=(), **more_sensors):
    """Mum and Dad share a bedroom, and each has a mat on the bed."""
    rooms = {kind: {"kind": kind} for kind in ("bedroom", "bathroom", "kitchen", "living", "hall")}
    sensors = {room: {"kind": "motion", "room": room} for room in rooms}
    sensors["door"] = {"kind": "door", "room": "hall", "object": "exit"}
    sensors["fridge"] = {"kind": "door", "room": "kitchen", "object": "fridge"}
    for owner in ("mum", "dad"):
        sensors[f"bed_{owner}"] = {"kind": "pressure", "room": "bedroom", "object": "bed", "owner": owner}
    return Home(residents={"mum": {}, "dad": {}}, pets=pets, rooms=rooms, sensors=sensors | more_sensors)


def at(hour):
    return MONDAY + round(hour * HOUR)


def held(sensor, start, end):
    return [Event(at(start), sensor, State.ON), Event(at(end), sensor, State.OFF)]


def blips(sensor, start, end, every=40):
    """Ten seconds on, every so many seconds."""
    moments = range(at(start), at(end), every)
    return [Event(t + later, sensor, state) for t in moments for later, state in ((0, State.ON), (10, State.OFF))]


def walk(hour, *sensors):
    """Past each sensor in turn, five seconds apart."""
    return [event for n, sensor in enumerate(sensors) for event in held(sensor, hour + n / 720, hour + (n + 0.8) / 720)]


def sample(home, events, hours, gaps=()):
    frame = Sampler(home).sample(Events.of(events), gaps, MONDAY, at(hours))
    return replace(frame, hold=HoldTimes(home).learn(frame))


def recalled(home, events, hours):
    return recall_all(LabelFree(home), sample(home, events, hours), home)


def lived(**scenario):
    """A simulation, its frame, and what is recalled of it."""
    life = simulate(Scenario(**scenario))
    frame = frame_of(life)
    return life, frame, recall_all(LabelFree(life.home), frame, life.home)


def names(categories):
    """(ticks, residents): the likeliest of each."""
    return np.array([category.value for category in CATEGORIES])[categories.argmax(axis=2)]


def between(start, end):
    return slice(round(start * HOUR / TICK), round(end * HOUR / TICK))


def causes_in(past, home, sensor, start, end):
    """Who is named for a sensor's edges between two hours."""
    edges = past.edges
    rows = (edges.sensor == list(home.sensors).index(sensor)) & (edges.time >= at(start)) & (edges.time < at(end))
    return {[*home.residents, None][cause] for cause in past.causes[rows]}
