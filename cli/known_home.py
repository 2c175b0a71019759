"""The home's description for `replay` and `import`: the config first, then the database, and only then a guess."""

from __future__ import annotations

from collections.abc import Collection
from pathlib import Path
from typing import NamedTuple, TypeVar

from ..adapters.config_file import load_config
from ..home.config import Home, Room, Sensor
from ..home.errors import InputError
from ..home.limits import MAX_SENSORS
from ..home.spelling import listed
from ..store.database import Store
from ..store.description import find_home
from ..store.residents import is_stand_in
from ..store.sensors import sensor_keys

_Part = TypeVar("_Part", Room, Sensor)


class KnownHome(NamedTuple):
    given: Home  # with no sensors, or no residents, where a guess may add to them
    earlier: Home = Home()  # as the database has it
    passed_over: frozenset[str] = frozenset()  # sensors, in lower case, that an earlier config left out

    @property
    def is_guess(self) -> bool:
        """Whether no config has described the stored home."""
        return _are_stand_ins(self.earlier)

    def completed(self, guess: Home, names_residents: bool = False) -> Home:
        given, earlier = self.given, self.earlier
        residents = given.residents or earlier.residents or guess.residents
        if names_residents and not given.residents:
            residents = earlier.residents | guess.residents if _are_stand_ins(guess) else guess.residents
        if given.sensors:
            return given.model_copy(update={"residents": residents})
        taken = {name.casefold() for key, sensor in earlier.sensors.items() for name in (key, *sensor.formerly)}
        new = {key: sensor for key, sensor in guess.sensors.items() if key.casefold() not in taken | self.passed_over}
        if len(earlier.sensors) + len(new) > MAX_SENSORS:
            raise InputError(f"with these, the home has over {MAX_SENSORS} sensors; choose among them in a config")
        new_rooms = {key: room for key, room in guess.rooms.items() if key in {sensor.room for sensor in new.values()}}
        rooms = _owned_by(residents, earlier.rooms)
        rooms |= {key: room for key, room in new_rooms.items() if key not in rooms} | given.rooms
        sensors = _owned_by(residents, earlier.sensors) | new
        return given.model_copy(update={"residents": residents, "rooms": rooms, "sensors": sensors})

    def additions(self, home: Home) -> list[str]:
        """Sentences for what a guess has added in `home`."""
        new = [f"{key} ({sensor.kind})" for key, sensor in home.sensors.items() if key not in self.earlier.sensors]
        sentences = [f"New sensors, from their names: {listed(new)}."] if new and not self.given.sensors else []
        return sentences + [f"Residents: {', '.join(home.residents)}."] * (not self.given.residents)


def known_home(config: Path | None, database: Path) -> KnownHome:
    given = load_config(config).home if config else None
    earlier, seen = None, []
    if database.is_file():
        with Store(database, "create") as store, store.reading() as connection:
            earlier, seen = find_home(connection), sensor_keys(connection).values()
    if earlier is None:
        return KnownHome(given or Home())
    given = given or earlier.model_copy(update={"residents": {}, "sensors": {}})
    if not given.sensors and earlier.simulated:
        given = given.model_copy(update={"simulated": True})
    if _are_stand_ins(earlier):
        return KnownHome(given, earlier)
    given = given.model_copy(update={"residents": given.residents or earlier.residents})
    return KnownHome(given, earlier, frozenset(map(str.casefold, seen)))


def _are_stand_ins(home: Home) -> bool:
    return all(is_stand_in(key, resident.name) for key, resident in home.residents.items())


def _owned_by(residents: Collection[str], parts: dict[str, _Part]) -> dict[str, _Part]:
    return {
        key: part if part.owner in residents else part.model_copy(update={"owner": None}) for key, part in parts.items()
    }
