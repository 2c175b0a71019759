"""The home's description for `replay` and `import`: the config first, then the database, and only then a guess."""

from __future__ import annotations

from pathlib import Path

from ..adapters.config_file import load_config
from ..daemon.recording import KnownHome
from ..home.config import Home
from ..store.database import Store
from ..store.description import find_home
from ..store.sensors import sensor_keys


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
    if KnownHome(given, earlier).is_guess:
        return KnownHome(given, earlier)
    given = given.model_copy(update={"residents": given.residents or earlier.residents})
    return KnownHome(given, earlier, frozenset(map(str.casefold, seen)))
