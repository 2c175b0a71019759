"""Runs jobs at intervals on APScheduler, each on a thread of its own, so that a slow one holds up no other."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping
from contextlib import contextmanager
from datetime import UTC, datetime, timedelta
from threading import Event, Thread
from typing import Any

from apscheduler.executors.pool import ThreadPoolExecutor
from apscheduler.schedulers.background import BackgroundScheduler
from apscheduler.triggers.base import BaseTrigger

_CLOCK_CHECKS = 10  # seconds between them


class _Interval(BaseTrigger):
    """Counts from now. APScheduler's own would list every run missed in a jump of years before it coalesced them."""

    def __init__(self, seconds: float) -> None:
        self.interval = timedelta(seconds=seconds)

    def get_next_fire_time(self, previous_fire_time: datetime | None, now: datetime) -> Any:
        return now + self.interval


@contextmanager
def scheduled(seconds_between: Mapping[Callable[[], None], float]) -> Iterator[BackgroundScheduler]:
    """Leaving waits for the jobs that are running."""
    scheduler = BackgroundScheduler(
        executors={"default": ThreadPoolExecutor(len(seconds_between))},
        # By default a job that is a second late is dropped, which on a busy Raspberry Pi could be every time.
        job_defaults={"coalesce": True, "max_instances": 1, "misfire_grace_time": None},
        timezone=UTC,
    )
    stopping = Event()

    def watch_clock() -> None:
        while not stopping.is_set():
            replan(scheduler)
            stopping.wait(_CLOCK_CHECKS)

    watcher = Thread(target=watch_clock, name="schedule", daemon=True)
    for job, seconds in seconds_between.items():
        scheduler.add_job(job, _Interval(seconds))
    scheduler.start()
    watcher.start()
    try:
        yield scheduler
    finally:
        stopping.set()
        watcher.join()
        scheduler.shutdown()


def replan(scheduler: BackgroundScheduler) -> None:
    """APScheduler plans on the wall clock, so after a jump back its jobs would wait for the old time to return."""
    for job in scheduler.get_jobs():
        if job.next_run_time > datetime.now(UTC) + job.trigger.interval:
            job.modify(next_run_time=datetime.now(UTC))
