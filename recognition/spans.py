"""Turns tick-by-tick probabilities into spans."""

from __future__ import annotations

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray

from ..home.activities import Category, Span
from ..home.clock import TICK
from ..home.config import Home
from ..home.frame import Frame


def to_spans(
    home: Home, frame: Frame, names: Sequence[str], categories: Sequence[Category], chances: NDArray[np.float64]
) -> list[Span]:
    spans = []
    for position, resident in enumerate(home.residents):
        best = chances[:, position].argmax(axis=1)
        starts = np.flatnonzero(np.diff(best, prepend=-1))
        ends = np.append(starts[1:], len(best))
        confidence = (np.add.reduceat(chances[:, position].max(axis=1), starts) / (ends - starts)).round(2)
        for first, last, name, sure in zip(
            starts.tolist(), ends.tolist(), best[starts], confidence.tolist(), strict=True
        ):
            start, end = frame.start + first * TICK, frame.start + last * TICK
            spans.append(Span(resident, names[name], categories[name], start, end, sure))
    return spans
