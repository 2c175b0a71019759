"""What recognition hands on: beliefs as of each tick, and the same time seen with hindsight."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from .activities import CATEGORIES, Category, Question, Span
from .frame import Edges

NOBODY = -1  # in place of a resident's position: unsure, a pet or a visitor


@dataclass(frozen=True)
class Beliefs:
    """Row `i` is what was believed at `frame.ends[i]`. Residents are in the order of `Home.residents`."""

    names: tuple[str, ...]
    activity: NDArray[np.intp]  # (ticks, residents): index into `names`
    confidence: NDArray[np.float64]  # (ticks, residents)
    rooms: tuple[str | None, ...]  # (residents,): where each is doing that at the last tick


@dataclass(frozen=True)
class Hindsight:
    """The best account of the time from `start` to `end`, the present. It replaces earlier accounts of that time."""

    start: int
    end: int
    spans: Sequence[Span]  # for each resident, they cover the whole time with no overlap
    edges: Edges  # all those of this time
    causes: NDArray[np.intp]  # for each edge, a position in `Home.residents`, or NOBODY
    concurrent: Sequence[Span] = ()  # what residents did beside their main activity, or had broken off
    questions: Sequence[Question] = ()
    visitors: Sequence[tuple[float, float]] = ()  # when more people seemed present than live here
    novel: Sequence[tuple[float, float]] = ()  # when nothing that the model knows fitted
    names: Sequence[str] = ()  # all that its model can give, with those of the CATEGORIES first

    @property
    def category_names(self) -> dict[Category, str]:
        return dict(zip(CATEGORIES, self.names, strict=False))
