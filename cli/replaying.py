"""Runs a replay with a progress bar, and prints what came of it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path

from ..daemon.replay import replay
from ..home.activities import Label
from ..home.config import Home
from ..home.errors import KettleonError
from ..home.events import Events
from ..store.database import Store
from ..store.progress import read_progress
from .summary import summary


@contextmanager
def progress_bar(task: str) -> Iterator[Callable[[float], object]]:
    """Gives a function that takes the share done. It draws only on a terminal."""
    if not sys.stderr.isatty():
        yield lambda share: None
        return
    from rich.console import Console
    from rich.progress import Progress

    with Progress(console=Console(stderr=True), transient=True) as bar:
        number = bar.add_task(task, total=1)
        yield lambda share: bar.update(number, completed=share)


def replay_and_summarise(
    database: Path, home: Home, events: Events, labels: Sequence[Label] = (), until: float | None = None
) -> None:
    with Store(database, "create") as store:
        with store.reading() as connection:
            clock_before = read_progress(connection).clock
        with progress_bar("Replaying") as on_progress:
            added = replay(store, home, events, labels, until=until, on_progress=on_progress)
        print(f"{len(events):,} events, {added:,} of them new to {database}; {len(labels):,} labels")
        if clock_before is not None:
            print("Where this database had run before, `live_activities` and `alerts` keep what was said then.")
        print("\n".join(summary(store, home)))
        with store.reading() as connection:
            failures = read_progress(connection).failures
    if failures:
        raise KettleonError(f"these results are incomplete, because of a bug in: {', '.join(failures)}")
