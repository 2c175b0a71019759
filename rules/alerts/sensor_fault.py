"""`sensor_fault`: a sensor is surely not working."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import groupby

from ...home.alerts import CLOSING, Alert, FaultChange, FaultKind, Resolution
from ...home.clock import DAY, tick_after
from ...home.config import Home
from ...home.phrases import capital, listed, the_sensor, when
from ..detector import Detector, Observation

SOUND_FOR = DAY  # a fault that returns within this time is one episode
_TOPIC = "sensor_fault"
_TROUBLES: dict[FaultKind, str] = {
    "silent": "has reported nothing since {}, though the home has been in use. Check its battery and its position.",
    "frozen": "have all kept their last state since about {}, though the home is in use. Check their hub.",
    "stuck": "has been on without a break since {}. Unless it is right, it is stuck.",
    "flapping": "has been switching without a rest since {}. Check its mounting, its battery or its threshold.",
    "unavailable": "has been out of reach since {}. Check its battery and its connection.",
}


class SensorFaults(Detector):
    """One alert for each sensor, but one in all for those that froze together."""

    def __init__(self, home: Home) -> None:
        self._home = home
        self._faulty: dict[str, set[str]] = {}  # for each open episode, by its topic
        self._endings: dict[str, Resolution] = {}  # how each will end, if its fault stays away

    def watch(self, observation: Observation) -> Iterator[Alert | Resolution]:
        for time, at_once in groupby(observation.faults, key=lambda change: change.time):
            yield from self._close(time)
            changes = list(at_once)
            for change in changes:
                if change.fault:
                    yield from self._begin(change, [each.sensor for each in changes if each.fault == "frozen"])
                else:
                    self._mend(change)
        yield from self._close(observation.occupancy.frame.end)
        for answer in observation.answers:
            if answer.kind in CLOSING and answer.topic and answer.topic.startswith(_TOPIC):
                yield Resolution(tick_after(answer.time), answer.topic, CLOSING[answer.kind])

    def _begin(self, change: FaultChange, frozen: list[str]) -> Iterator[Alert]:
        home, key = self._home, change.sensor
        topic, keys = (_TOPIC, frozen) if change.fault == "frozen" else (f"{_TOPIC}:{key}", [key])
        is_news = topic not in self._faulty and not any(key in faulty for faulty in self._faulty.values())
        if is_news and change.fault:
            self._faulty[topic] = set()
            named = capital(listed([the_sensor(home, each) for each in keys]))
            trouble = _TROUBLES[change.fault].format(when(home, change.since, change.time))
            message = f"{named} {trouble} Kettleon is doing without {'them' if len(keys) > 1 else 'it'}."
            yield Alert(change.time, topic, "sensor_fault", "notice", message, evidence=tuple(keys))
        if topic in self._faulty:
            self._faulty[topic].add(key)
            self._endings.pop(topic, None)

    def _mend(self, change: FaultChange) -> None:
        for topic, faulty in self._faulty.items():
            if change.sensor in faulty:
                faulty.remove(change.sensor)
                if not faulty:
                    which = (
                        "The sensors are" if topic == _TOPIC else f"{capital(the_sensor(self._home, change.sensor))} is"
                    )
                    self._endings[topic] = Resolution(change.time + SOUND_FOR, topic, f"{which} working again.")

    def _close(self, now: float) -> Iterator[Resolution]:
        for topic in [topic for topic, ending in self._endings.items() if ending.time <= now]:
            del self._faulty[topic]
            yield self._endings.pop(topic)
