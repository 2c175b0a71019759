"""Upkeep: the nightly routines, retention and backup."""

from __future__ import annotations

from ..home.clock import DAY, HOUR, local
from ..home.config import Config
from ..store.backup import back_up_nightly, backup_folder
from ..store.database import Store
from ..store.erasure import forget_before
from ..store.progress import read_progress
from ..store.service import read_service, write_service
from . import routines
from .job_failures import JobFailures

NIGHTLY_AT = 2.5 * HOUR  # after midnight


def run_nightly_jobs(store: Store, config: Config, failures: JobFailures, now: float) -> None:
    """Call it often: it works once for each local day, from 02:30 on.

    Going by the day, not the hour, it runs once when the clocks change, and late when the night was missed.
    """
    day = local(now - NIGHTLY_AT, config.zone).date()
    with store.reading() as connection:
        state, clock = read_service(connection), read_progress(connection).clock
    if clock is None or (state and state.tidied_on == day):
        return
    with failures.watching("Finding routines"):
        routines.refresh(store, now)
    settings = config.storage
    if settings.keep_days:
        forget_before(store, min(now, clock) - settings.keep_days * DAY)
    if settings.backups:
        back_up_nightly(store, backup_folder(store.path, settings.backup_folder), day, settings.backups)
    with store.writing() as connection:
        write_service(connection, tidied_on=day)
