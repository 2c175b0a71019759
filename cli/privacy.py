"""Pausing and erasing, on the command line."""

from __future__ import annotations

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import tzinfo
from pathlib import Path

from ..adapters.timestamps import parse_time
from ..home.clock import local
from ..home.errors import InputError, StoreError
from ..home.events import Events
from ..home.phrases import count
from ..store import erasure, privacy
from ..store.backup import back_up_nightly, backup_folder, nightly_backups
from ..store.database import Store
from ..store.description import read_home
from ..store.lock import PipelineBusyError, pipeline_lock
from ..store.progress import read_progress
from ..store.service import read_service
from .alerts import end_time
from .terminal import when


def start_pause(database: Path, length: str | None, until: str | None) -> str:
    now = time.time()
    with Store(database) as store, store.writing() as connection:
        zone = read_home(connection).zone
        end = end_time(length, until, zone, now)
        privacy.pause(connection, now, end)
    ending = when(end, zone) if end else "`kettleon resume`"
    return f"Paused until {ending}. Nobody is watched, and only alarms are recorded and sent."


def end_pause(database: Path) -> str:
    with Store(database) as store, store.writing() as connection:
        return "The pause has ended." if privacy.resume(connection, time.time()) else "Kettleon was not paused."


def erase_stretch(
    database: Path, since: str | None, until: str | None, backups: Path | None, confirm: Callable[[str], None]
) -> str:
    with Store(database) as store:
        with store.reading() as connection:
            zone = read_home(connection).zone
            start = parse_time(since, zone) if since else erasure.DAWN_OF_TIME
            end = min(parse_time(until, zone), time.time()) if until else time.time()
            if start >= end:
                raise InputError("--since must lie before --until, and in the past")
            extent = erasure.measure_extent(connection, start, end)
        what = count(extent.events, "event")
        what += f" from {when(start, zone) if since else 'the start'} to {when(end, zone)}"
        besides = _besides(extent)
        confirm("\n".join([f"This erases {what}, and all that came of them.", *besides, "It cannot be undone. Go on?"]))
        erasure.erase(store, start, end)
        folder = backup_folder(database, backups)
        try:
            _wipe(store)
        finally:
            replaced = _replace_backups(store, folder, zone)
        _rework_recording(store)
    return "\n".join(
        [
            f"Erased {what}.{' The nightly backups held them too, and were replaced by a new one.' * replaced}",
            *besides,
            f"Logs, Home Assistant's own history, messages already sent and copies outside {folder} are untouched.",
        ]
    )


def erase_future_results(database: Path, confirm: Callable[[str], None]) -> str:
    with Store(database) as store, pipeline_lock(database):
        with store.reading() as connection:
            present = when(time.time(), read_home(connection).zone)
            count = erasure.count_events(connection, time.time(), erasure.END_OF_TIME)
        confirm(f"Is it really {present}? Then {count:,} later events, and all later results, will be erased.")
        erasure.erase_future(store, time.time())
    return f"Erased everything after {present}."


def _besides(extent: erasure.Extent) -> list[str]:
    lines = {
        "Alerts raised in that time, which go": extent.alerts,
        "Later alerts that tell of it, which lose their text": extent.quoting_alerts,
        "Corrections and labels inside it, which go": extent.labels,
        "Corrections and labels that reach outside it, which lose only that time": extent.cut_labels,
    }
    return [f"  {words}: {count:,}" for words, count in lines.items() if count]


def _wipe(store: Store) -> None:
    try:
        erasure.wipe(store)
    except StoreError as error:
        raise StoreError(
            f"no query shows them now, but they are still in the file: {error}, then erase again"
        ) from error


def _rework_recording(store: Store) -> None:
    """A service does this for itself, and must: only it can send an alert that comes of it."""
    from ..daemon.replay import replay
    from .replay import progress_bar

    with store.reading() as connection:
        home, clock, service = read_home(connection), read_progress(connection).clock, read_service(connection)
    if clock is not None and service is None:
        with suppress(PipelineBusyError), progress_bar("Working out the rest again") as on_progress:
            replay(store, home, Events.of([]), until=clock, on_progress=on_progress)


def _replace_backups(store: Store, folder: Path, zone: tzinfo) -> bool:
    if not nightly_backups(store.path, folder):
        return False
    try:
        back_up_nightly(store, folder, local(time.time(), zone).date(), keep=1)
    except StoreError as error:
        raise StoreError(f"it is erased from the database, but still in the backups in {folder}: {error}") from error
    return True
