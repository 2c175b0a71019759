"""The states in a file, as columns, since there may be millions."""

from __future__ import annotations

from array import array
from collections import defaultdict
from collections.abc import Callable, Iterator
from itertools import count
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.events import Gap
from ..home_assistant.states import Report

Wanted = Callable[[str], bool]  # is given an entity id


class StatesTable:
    def __init__(self) -> None:
        self._kinds: defaultdict[tuple[str, str | None, bool], int] = defaultdict(count().__next__)
        self._kind_of = array("i")

    def add(self, entity: str, state: str | None, fresh: bool = False) -> None:
        self._kind_of.append(self._kinds[entity, state, fresh])

    def reports(self, time: NDArray[np.float64], rows: NDArray[np.intp]) -> Iterator[Report]:
        kinds = list(self._kinds)
        return (Report(float(time[row]), *kinds[self._kind_of[row]]) for row in rows)

    def distinct(self) -> Iterator[tuple[str, str | None]]:
        return ((entity, state) for entity, state, _ in self._kinds)


class Recorded(NamedTuple):
    states: StatesTable  # of the wanted entities
    time: NDArray[np.float64]  # for each of them; NaN if it comes from a clock that was not set
    statistics: NDArray[np.bool_]  # rows that are not states at all
    last_seen: float  # the file's latest sign that Home Assistant was running
    downtime: list[Gap]
