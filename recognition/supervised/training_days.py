"""Runs the first pass over the past, and cuts what it believed into days to learn from."""

from __future__ import annotations

from collections.abc import Iterator
from itertools import pairwise
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES
from ...home.clock import DAY, TICK, cut_at_reviews
from ...home.config import Home
from ...home.frame import Frame
from ...occupancy.state import OccupancyReader
from ...sensors.recording import JudgedPast
from ..first_pass import FirstPass
from ..occupancy_evidence import OccupancyEvidence
from .context_features import REACH, Scene, context_features

_Kept = dict[bool, tuple[NDArray[np.intp], NDArray[np.float32]]]  # for each view, some instants and their inputs


class TrainingDay(NamedTuple):
    """Up to a local day of instants, as they looked at the time and with hindsight."""

    live: Scene
    later: Scene
    kept: _Kept
    rows: slice = slice(0)  # its place in the arrays of `TrainingSet`

    def scene(self, hindsight: bool) -> Scene:
        return self.later if hindsight else self.live

    def inputs(self, hindsight: bool, instants: NDArray[np.intp], keep: bool) -> NDArray[np.float32]:
        """Of these instants, counted from its first and in order. Those that it is to `keep` serve the next fit too."""
        if hindsight in self.kept:
            known, inputs = self.kept.pop(hindsight)
            places = np.searchsorted(known, instants)
            if np.array_equal(np.append(known, -1)[places], instants):
                self.kept[hindsight] = instants, inputs[places]
                return self.kept[hindsight][1]
        inputs = np.ascontiguousarray(context_features(self.scene(hindsight), instants))
        if keep:
            self.kept[hindsight] = instants, inputs
        return inputs


class ReplayedStretch:
    """Frames follow one another, and all but the last end at a review. Where they are cut changes nothing."""

    def __init__(self, home: Home) -> None:
        self._zone, self._reader, self._first_pass = home.zone, OccupancyReader(home), FirstPass(home)
        self._imputed: list[Frame] = []
        self._evidence: list[OccupancyEvidence] = []
        # Live at the end of each tick, and with hindsight at its start.
        self._live, self._later = np.empty((2, 0, len(home.residents), len(CATEGORIES)))
        self._kept: dict[int, _Kept] = {}  # by the end of each day

    def extend(self, frame: Frame) -> None:
        self._kept = {end: kept for end, kept in self._kept.items() if end + REACH <= frame.start}
        origin, more = frame.start - len(self._live) * TICK, [(0, len(frame)), (0, 0), (0, 0)]
        self._live, self._later = np.pad(self._live, more), np.pad(self._later, more)
        for start, end in cut_at_reviews(frame.start, frame.end, self._zone):
            first, last = ((moment - origin) // TICK for moment in (start, end))
            self._live[first:last] = self._first_pass.advance(self._reader.read(frame.between(start, end))).beliefs
            scene, _ = self._first_pass.review()
            self._later[last - len(scene.beliefs) : last] = scene.beliefs
            self._imputed.append(scene.frame.between(start, end))
            self._evidence.append(scene.occupancy.at(slice(first - last, None)))
        self._imputed, self._evidence = [Frame.join(self._imputed)], [OccupancyEvidence.join(self._evidence)]

    def days(self) -> Iterator[TrainingDay]:
        if len(self._live) < 2:
            return
        (frame,), (evidence,) = self._imputed, self._evidence
        midnights = np.flatnonzero(np.diff(frame.wall_clock[:-1] // DAY) > 0) + 2
        for first, last in pairwise([1, *midnights.tolist(), len(frame)]):
            start, end = frame.start + first * TICK, frame.start + last * TICK
            around = frame.between(start - TICK - REACH, end + REACH)
            offset, skipped = (start - around.start) // TICK, (around.start - frame.start) // TICK
            occupancy = evidence.at(slice(skipped, skipped + len(around)))
            yield TrainingDay(
                Scene(around, occupancy, offset, self._live[first - 1 : last - 1], False),
                Scene(around, occupancy, offset, self._later[first:last], True),
                self._kept.setdefault(end, {}),
            )


def replay_days(past: JudgedPast) -> Iterator[TrainingDay]:
    for frame in past.frames:
        if len(frame):
            stretch = ReplayedStretch(past.home)
            stretch.extend(frame)
            yield from stretch.days()
