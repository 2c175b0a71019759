"""The stored past as frames, for training and for other work outside the pipeline."""

from __future__ import annotations

from collections import Counter
from collections.abc import Sequence

from sqlalchemy import Connection

from ..home.activities import Label
from ..home.clock import DAY, tick_floor
from ..home.config import Home
from ..home.frame import Frame
from ..sensors.recording import as_learned
from ..sensors.sampler import Sampler
from ..store.events import first_event_time, read_events
from ..store.gaps import read_gaps

# These bound the time and memory of a fit, however many labels a home gathers.
RECENT_DAYS = 60
RARE_DAYS = 20
RARE_EXAMPLES = 5


def read_frame(connection: Connection, home: Home, start: int, end: int) -> Frame:
    """The ticks from `start` to `end`, with the sensors' wiring and health judged from that time alone."""
    return as_learned(home, [sample_frame(connection, home, start, end)]).frames[0]


def sample_frame(connection: Connection, home: Home, start: int, end: int) -> Frame:
    """The ticks from `start` to `end`, with the sensors read as the config says."""
    return Sampler(home).sample(read_events(connection, start, end), read_gaps(connection, start, end), start, end)


def choose_labels(labels: Sequence[Label]) -> list[Label]:
    """Those of the newest labelled days, and of older days that hold an activity which has been rare since."""
    by_day: dict[float, list[Label]] = {}
    for label in labels:
        by_day.setdefault(label.start // DAY, []).append(label)
    chosen: list[list[Label]] = []
    examples: Counter[str] = Counter()
    for day in sorted(by_day, reverse=True):
        has_rare = any(examples[label.activity] < RARE_EXAMPLES for label in by_day[day])
        if len(chosen) < RECENT_DAYS + RARE_DAYS * has_rare:
            chosen.append(by_day[day])
            examples.update(label.activity for label in by_day[day])
    return [label for day in reversed(chosen) for label in day]


def frames_around(connection: Connection, home: Home, labels: Sequence[Label], cutoff: int) -> list[Frame]:
    """Sampled stretches that cover the labels, each with a day before it to warm up and some hours after."""
    first = first_event_time(connection)
    stretches: list[list[int]] = []
    for label in labels if first is not None else ():
        start, end = tick_floor(max(label.start - DAY, first or 0)), tick_floor(min(label.end + DAY / 8, cutoff))
        if stretches and start <= stretches[-1][1]:
            stretches[-1][1] = max(end, stretches[-1][1])
        elif start < end:
            stretches.append([start, end])
    return [sample_frame(connection, home, start, end) for start, end in stretches]
