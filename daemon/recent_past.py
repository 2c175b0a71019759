"""The last days as the sampler gave them, for the pipeline to go over again once it knows its sensors better."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from ..home.alerts import Answer
from ..home.frame import Frame
from ..sensors.roles import Mask
from .snapshots import pack, unpack

REVIEWS = 16  # eight days, which is more than the rules take to leave their first week behind


class Sampled(NamedTuple):
    """Some ticks, with the sensors read as the config describes them."""

    frame: Frame
    away: Mask
    visitors: Mask
    paused: Mask
    answers: Sequence[Answer]


class RecentPast:
    def __init__(self) -> None:
        self._open: list[Sampled] = []
        self._closed: deque[bytes] = deque(maxlen=REVIEWS)  # packed, since frames are mostly zeros

    def add(self, ticks: Sampled) -> None:
        self._open.append(ticks)

    def close(self) -> Frame:
        """Call at each review. Returns the time since the one before."""
        (frames, away, visitors, paused, answers), self._open = zip(*self._open, strict=True), []
        modes = (np.concatenate(mode) for mode in (away, visitors, paused))
        joined = Sampled(Frame.join(frames), *modes, answers=[answer for some in answers for answer in some])
        self._closed.append(pack(joined))
        return joined.frame

    def __iter__(self) -> Iterator[Sampled]:
        """Each ends at a review."""
        return (unpack(packed) for packed in self._closed)
