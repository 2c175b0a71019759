"""Recorded homes, and the part of the pipeline that the urgent rules depend on."""

from __future__ import annotations

from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

import numpy as np

from ...adapters.casas import read_logs
from ...adapters.config_file import load_config
from ...health.monitor import Monitor
from ...health.sampler import Sampler
from ...home.alerts import Alert
from ...home.beliefs import Beliefs
from ...home.clock import cut_at_reviews, tick_after, tick_floor
from ...home.config import Home, Sensor
from ...home.events import Events
from ...rules.detector import Observation
from ...rules.detectors import lookout
from ...rules.silence.hazard import Hazard

_NO_BELIEFS = Beliefs((), np.empty((0, 0), np.intp), np.empty((0, 0)), np.empty((0, 0, 0)))


class Recording(NamedTuple):
    name: str
    home: Home
    events: Events

    @classmethod
    def read(cls, folder: Path) -> Recording:
        """From a folder with `home.yaml` and `events.txt`."""
        home = load_config(folder / "home.yaml").home
        return cls(folder.name, home, read_logs([folder / "events.txt"], home.zone).events)

    @property
    def sensors(self) -> list[Sensor]:
        """One for each of `events.names`."""
        known = {key.casefold(): sensor for key, sensor in self.home.sensors.items()}
        return [known.get(name.casefold(), Sensor(kind="item")) for name in self.events.names]

    @property
    def start(self) -> int:
        return tick_floor(self.events.time[0])

    @property
    def end(self) -> int:
        return tick_after(self.events.time[-1])


class Observer:
    """Sampling and sensor health. Recognition is left out, since no urgent rule waits for it."""

    def __init__(self, home: Home, start: int) -> None:
        self.clock, self._zone = start, home.zone
        self._sampler, self._monitor = Sampler(home), Monitor(home)

    def advance(self, events: Events, until: int) -> Iterator[Observation]:
        for start, end in cut_at_reviews(self.clock, until, self._zone):
            frame, faults = self._monitor.judge(self._sampler.sample(events, (), start, end))
            self.clock, never = end, np.zeros(len(frame), bool)
            yield Observation(frame, _NO_BELIEFS, faults, (), away=never, visitors=never)


class Watcher:
    """An observer and the minute-by-minute rules. A deep copy carries on from the same moment."""

    def __init__(self, home: Home, start: int, hazard: Hazard | None = None) -> None:
        self._observer, self._lookout = Observer(home, start), lookout(home, hazard)

    def advance(self, events: Events, until: int) -> list[Alert]:
        findings = (found for seen in self._observer.advance(events, until) for found in self._lookout.watch(seen))
        return [finding for finding in findings if isinstance(finding, Alert)]
