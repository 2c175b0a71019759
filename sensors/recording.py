"""Frames for a stretch of the past, judged as the pipeline would have judged them from that time alone."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from ..home.clock import cut_at_reviews
from ..home.config import Home
from ..home.events import Events, Gap
from ..home.frame import Frame
from .monitor import Monitor
from .sampler import Sampler


def judged_frames(home: Home, events: Events, gaps: Sequence[Gap], start: int, end: int) -> Iterator[Frame]:
    """From the tick `start` to the tick `end`, cut at each review."""
    sampler, monitor = Sampler(home), Monitor(home)
    for stretch in cut_at_reviews(start, end, home.zone):
        yield monitor.judge(sampler.sample(events, gaps, *stretch))[0]
