"""The job that looks for routines in the last weeks. It runs beside the pipeline, and needs no lock."""

from __future__ import annotations

from datetime import timedelta

from ..home.clock import at_local, local
from ..recognition.routines.discovery import METHODS, discover
from ..recognition.routines.room_windows import LENGTH
from ..store.database import Store
from ..store.description import read_home
from ..store.progress import read_progress
from ..store.routines import save_discovery
from .history import read_frame

DAYS = 28


def refresh(store: Store, now: float, method: str = "map") -> None:
    """Replaces the stored routines with those of the weeks before `now`, or before the record ends."""
    with store.reading() as connection:
        home, progress = read_home(connection), read_progress(connection)
        if progress.origin is None or progress.clock is None or not home.sensors:
            return
        end = int(min(now, progress.clock) // LENGTH) * LENGTH
        first_day = local(end - 1, home.zone).date() - timedelta(days=DAYS - 1)
        start = max(at_local(first_day, 0, home.zone), int(progress.origin // LENGTH) * LENGTH)
        if end <= start:
            return
        frame = read_frame(connection, home, start, end)
    discovery = discover(home, frame, METHODS[method])
    with store.writing() as connection:
        save_discovery(connection, discovery)
