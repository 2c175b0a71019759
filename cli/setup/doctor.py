"""The doctor's checks of this machine: the config, the database, the disk and the service."""

from __future__ import annotations

import os
import shutil
import time
from collections.abc import Iterator
from pathlib import Path

from ...adapters.config_file.edit import holds_secrets
from ...daemon.alert_sender import Directory
from ...daemon.config_in_use import OTHER_CONFIG, use_of
from ...daemon.history import read_frame
from ...home.check import Check, guarded
from ...home.clock import DAY, HOUR
from ...home.config import Config
from ...home.errors import ConfigError
from ...home.phrases import capital
from ...recognition.models import registry
from ...sensors.placement import weakest_room
from ...store.backup import backup_folder, nightly_backups
from ...store.database import Store
from ...store.progress import read_progress
from ...store.status import read_status
from ...web.server import check_settings
from ..service_config import service_config
from .blind_spots import blind_spots
from .broker_checks import examine_brokers
from .home_assistant_checks import examine_home_assistant

LEAST_FREE, AMPLE_FREE = 100e6, 1e9  # bytes
RECENT = 14 * DAY


def examine(path: Path | None, database: Path | None) -> Iterator[Check]:
    """One check that fails does not keep the others from running."""
    config, database, settings = service_config(path, database)
    assert path is not None
    yield Check("ok", "config", f"Residents: {len(config.residents)}. Sensors: {len(config.sensors)}.")
    yield from guarded("config", _in_use(config, database))
    if problem := registry.missing_extra(config.recognition.model):
        yield Check(
            "FAILED", "model", "Labels teach nothing, since a library is not installed.", f"{capital(problem)}."
        )
    yield from _secrecy(config, path, database)
    yield from guarded("connection", examine_home_assistant(config, settings, database))
    yield from guarded("alerts", _delivery(config))
    yield from guarded("sharing", examine_brokers(config, database))
    yield from guarded("page", _page(config))
    yield from guarded("disk", _disk(database))
    yield from guarded("database", _database(config, database))
    yield from guarded("coverage", _coverage(config, database))


def _in_use(config: Config, database: Path) -> Iterator[Check]:
    use = use_of(config, database)
    if use == "other":
        raise ConfigError(OTHER_CONFIG)
    if use == "same":
        yield Check("ok", "config", "The running service is using it.")
    else:
        yield Check("note", "config", f"No service is running on {database}, so it is not in use yet.")


def _secrecy(config: Config, path: Path, database: Path) -> Iterator[Check]:
    token = config.home_assistant and config.home_assistant.token_file
    for file in (path if holds_secrets(config) else None, token, config.web.password_file, database):
        if file and os.access(file, os.F_OK) and file.stat().st_mode & 0o004:
            yield Check("warning", "privacy", f"Anyone on this machine can read {file}.", "Run `chmod o-r` on it.")


def _delivery(config: Config) -> Iterator[Check]:
    Directory.of(config, None)
    if not config.notify.caregivers:
        yield Check("warning", "alerts", "No caregiver is named, so alerts reach no phone.", "See `notify.caregivers`.")
        return
    yield Check("ok", "alerts", f"For {', '.join(config.notify.caregivers)}.", "`kettleon alerts test` tries them.")
    if not any("://" in channel for channel in _channels(config)):
        yield Check("warning", "alerts", "Every channel needs Home Assistant; add an Apprise URL for when it is down.")
    if not config.notify.heartbeat_url:
        yield Check(
            "note", "heartbeat", "With none, nobody hears if this machine itself stops.", "See `notify.heartbeat_url`."
        )


def _page(config: Config) -> Iterator[Check]:
    if config.web.enabled:
        check_settings(config.web)
        yield Check("ok", "page", f"On {config.web.host}, port {config.web.port}.")


def _disk(database: Path) -> Iterator[Check]:
    if not os.access(database.parent, os.W_OK):
        yield Check("FAILED", "disk", f"The database's folder {database.parent} is missing, or may not be written.")
        return
    free = shutil.disk_usage(database.parent).free
    level = "FAILED" if free < LEAST_FREE else "warning" if free < AMPLE_FREE else "ok"
    yield Check(
        level, "disk", f"{free / 1e6:,.0f} MB free.", "Make room, or set `storage.keep_days`." * (level != "ok")
    )


def _database(config: Config, database: Path) -> Iterator[Check]:
    if not os.access(database, os.F_OK):
        yield Check("note", "database", f"There is none yet at {database}; `kettleon run` makes it.")
        return
    with Store(database, "read") as store, store.reading() as connection:
        if connection.exec_driver_sql("PRAGMA quick_check(1)").scalar() != "ok":
            yield Check("FAILED", "database", f"{database} is damaged.", "Stop Kettleon and restore a backup.")
            return
        status = read_status(connection, time.time())
    yield Check("ok", "database", f"{database} is whole ({database.stat().st_size / 1e6:.1f} MB).")
    yield Check("ok" if status.is_current else "warning", "service", status.headline)
    yield from (Check("FAILED", "service", problem) for problem in status.problems)
    if status.clock and status.clock > time.time() + HOUR:
        yield Check(
            "FAILED", "clock", "Results lie in the future.", "If the clock is right, run `kettleon erase --future`."
        )
    for sensor in status.faults:
        yield Check("warning", "sensors", f"{sensor.sensor} seems {sensor.fault or sensor.state}.")
    backups = nightly_backups(database, backup_folder(database, config.storage.backup_folder))
    yield (
        Check("ok", "backup", f"The newest is {backups[-1]}.") if backups else Check("note", "backup", "There is none.")
    )


def _coverage(config: Config, database: Path) -> Iterator[Check]:
    yield from (Check("note", "coverage", sentence) for sentence in blind_spots(config))
    frame = None
    if os.access(database, os.R_OK):
        with Store(database, "read") as store, store.reading() as connection:
            origin, clock, *_ = read_progress(connection)
            if origin is not None and clock is not None and origin < clock:
                frame = read_frame(connection, config, int(max(origin, clock - RECENT)), int(clock))
    yield Check("note", "coverage", str(weakest_room(config, frame)))


def _channels(config: Config) -> list[str]:
    return [channel.get_secret_value() for person in config.notify.caregivers.values() for channel in person.channels]
