"""Drives the engine on a recording's own clock."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from ..home.activities import Label
from ..home.clock import tick_after
from ..home.config import Home
from ..home.events import Events, Gap
from ..store.database import Store
from ..store.description import find_home
from ..store.events import add_events, first_event_time, last_event_time
from ..store.gaps import save_gap
from ..store.labels import add_labels
from ..store.progress import mark_changed, read_progress
from .engine import Engine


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
    with store.reading() as connection:
        described_anew = find_home(connection) not in (None, home)
    with Engine(store, home) as engine:
        with store.writing() as connection:
            added = add_events(connection, events)
            add_labels(connection, labels)
            for gap in gaps:
                save_gap(connection, gap)
            first, last = first_event_time(connection), last_event_time(connection)
            if first is None or last is None:
                return added
            if described_anew:
                mark_changed(connection, first)
            end = max(tick_after(last) if until is None else until, read_progress(connection).clock or 0)
        engine.advance(end, lambda clock: on_progress((clock - first) / max(end - first, 1)))
    return added
