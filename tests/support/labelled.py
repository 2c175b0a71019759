"""A toy flat in which each activity of each resident has a sensor of its own, as rows of every unit."""

from functools import cache

import numpy as np

from kettleon.home.config import Home, Sensor
from kettleon.home.events import Event, Events, State
from kettleon.home.frame import Edges
from kettleon.recognition.features.events import event_rows
from kettleon.recognition.features.segments import segment_rows
from kettleon.recognition.features.ticks import TickFeatures
from kettleon.recognition.models.recogniser import NOT_INVOLVED, Labelled, Recogniser
from kettleon.sensors.sampler import Sampler

SENSORS = 7  # the last is always silent
ACTIVITIES = 5  # 1 to 3 are done; 0 is for those with no part in an event, and 4 never happens
STEPS, STAY = 240, 20


@cache
def toy(unit, seed):
    random = np.random.default_rng(seed)
    doing = np.stack([random.permutation(np.arange(STEPS // STAY) % 3).repeat(STAY) for _ in range(2)], axis=1)
    sensor = doing + np.array([0, 3])
    return {"tick": _ticks, "event": _events, "segment": _segments}[unit](sensor, doing + 1, random)


def _ticks(sensor, labels, random):
    home = Home(sensors={str(number): Sensor(kind="motion") for number in range(SENSORS)})
    events = Events.of(
        Event(60 * tick + second, str(number), state)
        for tick, numbers in enumerate(sensor)
        for number in numbers
        for second, state in ((random.uniform(0, 20), State.ON), (random.uniform(30, 50), State.OFF))
    )
    return Labelled(TickFeatures(SENSORS).advance(Sampler(home).sample(events, [], 0, 60 * STEPS)), labels)


def _events(sensor, labels, random):
    caused = np.eye(2, dtype=bool)[random.integers(2, size=STEPS)]
    edges = Edges(5.0 * np.arange(STEPS), sensor[caused], np.ones(STEPS, bool))
    return Labelled(event_rows(edges, SENSORS, edges.time), np.where(caused, labels, NOT_INVOLVED))


def _segments(sensor, labels, random):
    def segment(own):
        numbers = np.where(random.random(20) < 0.9, own, random.integers(3, 6, 20))
        return Edges(np.sort(random.uniform(0, 600, 20)), numbers, random.random(20) < 0.5)

    segments = [segment(own) for own in sensor[::8, 0]]
    return Labelled(segment_rows(segments, SENSORS, random.uniform(0, 86400, len(segments))), labels[::8, :1])


class Parrot(Recogniser):
    """Right only on rows that it was trained on."""

    def learn(self, sequences):
        self.seen = {
            row.tobytes(): own for rows, labels in sequences for row, own in zip(rows.values, labels, strict=True)
        }

    def filter(self, rows, state=None):
        unseen = np.full(self.residents, self.activities - 1)
        return np.eye(self.activities)[np.array([self.seen.get(row.tobytes(), unseen) for row in rows.values])], None
