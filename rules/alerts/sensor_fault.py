"""`sensor_fault`: a sensor is surely not working."""

from __future__ import annotations

from collections.abc import Iterator

from ...home.alerts import CLOSING, Alert, FaultChange, FaultKind, Resolution
from ...home.clock import DAY, tick_after
from ...home.config import Home
from ...home.phrases import capital, the_sensor, when
from ..detector import Detector, Observation

SOUND_FOR = DAY  # a fault that returns within this time is one episode
_TROUBLES: dict[FaultKind, str] = {
    "silent": "has reported nothing since {}, though the home has been in use. Check its battery and its position.",
    "stuck": "has been on without a break since {}. Unless it is right, it is stuck.",
    "flapping": "has been switching without a rest since {}. Check its mounting, its battery or its threshold.",
    "unavailable": "has been out of reach since {}. Check its battery and its connection.",
}


class SensorFaults(Detector):
    def __init__(self, home: Home) -> None:
        self._home = home
        self._told_of: set[str] = set()
        self._mended: dict[str, float] = {}  # when each episode will be over, if its fault stays away

    def watch(self, observation: Observation) -> Iterator[Alert | Resolution]:
        for change in observation.faults:
            yield from self._close(change.time)
            if change.fault is None:
                self._mended[change.sensor] = change.time + SOUND_FOR
                continue
            self._mended.pop(change.sensor, None)
            if change.sensor not in self._told_of:
                self._told_of.add(change.sensor)
                yield self._alert(change, _TROUBLES[change.fault])
        yield from self._close(observation.occupancy.frame.end)
        for answer in observation.answers:
            if answer.kind in CLOSING and answer.topic and answer.topic.startswith(_topic("")):
                yield Resolution(tick_after(answer.time), answer.topic, CLOSING[answer.kind])

    def _close(self, now: float) -> Iterator[Resolution]:
        for key in [key for key, moment in self._mended.items() if moment <= now]:
            self._told_of.discard(key)
            message = f"{capital(the_sensor(self._home, key))} is working again."
            yield Resolution(self._mended.pop(key), _topic(key), message)

    def _alert(self, change: FaultChange, trouble: str) -> Alert:
        home, key = self._home, change.sensor
        message = f"{capital(the_sensor(home, key))} {trouble.format(when(home, change.since, change.time))}"
        message += " Kettleon is doing without it."
        return Alert(change.time, _topic(key), "sensor_fault", "notice", message, evidence=(key,))


def _topic(sensor: str) -> str:
    return f"sensor_fault:{sensor}"
