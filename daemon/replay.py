"""Drives the engine on a recording's own clock."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from sqlalchemy import Connection

from ..home.activities import Label
from ..home.clock import tick_after
from ..home.config import Home
from ..home.events import Events, Gap
from ..store.database import Store
from ..store.description import find_home, save_home
from ..store.events import add_events, first_event_time, last_event_time
from ..store.gaps import save_gap
from ..store.labels import add_labels, rebuild_patches
from ..store.lock import pipeline_lock
from ..store.moves import backdate_arrivals
from ..store.outages import add_outages
from ..store.privacy import labels_without_private, without_private
from ..store.progress import mark_changed, read_progress
from .engine import Engine
from .snapshots import fingerprint


def replay(
    store: Store,
    home: Home,
    events: Events,
    labels: Sequence[Label] = (),
    gaps: Sequence[Gap] = (),
    until: float | None = None,
    on_progress: Callable[[float], object] = lambda share: None,
) -> int:
    """Stores the inputs, all or none, and runs the clock to `until` or past the last event.

    Returns how many events were new. If it is interrupted, the same call carries on from where it stopped.
    """
    with pipeline_lock(store.path), store.writing() as connection:
        describe(connection, home, events)
        events = without_private(connection, events)
        added = add_events(connection, events)
        add_labels(connection, labels_without_private(connection, labels))
        for gap in gaps:
            save_gap(connection, gap)
        first, last = first_event_time(connection), last_event_time(connection)
        if first is None or last is None:
            return added
        end = max(tick_after(last) if until is None else until, read_progress(connection).clock or 0)
        add_outages(connection, home, events, end)
    with Engine(store, home) as engine:
        engine.advance(end, lambda clock: on_progress((clock - first) / max(end - first, 1)))
    return added


def describe(connection: Connection, home: Home, events: Events) -> None:
    """Stores the description that came with these events. If it is a new one, all results are out of date."""
    stored, first = find_home(connection), first_event_time(connection)
    if stored == home:
        return
    save_home(connection, home)
    if len(events) and events.time[-1] < (read_progress(connection).clock or 0):
        backdate_arrivals(connection)
    rebuild_patches(connection)
    if stored and first is not None and fingerprint(stored) != fingerprint(home):
        mark_changed(connection, first)
