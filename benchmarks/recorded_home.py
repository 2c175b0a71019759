"""A home's description and its events, read from a folder."""

from __future__ import annotations

from pathlib import Path
from typing import NamedTuple

from kettleon.adapters.casas import read_logs
from kettleon.adapters.config_file import load_config
from kettleon.home.clock import tick_after, tick_floor
from kettleon.home.config import Home, Sensor
from kettleon.home.events import Events


class RecordedHome(NamedTuple):
    name: str
    home: Home
    events: Events

    @classmethod
    def read(cls, folder: Path) -> RecordedHome:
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
