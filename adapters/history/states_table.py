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
from ..home_assistant.states import StateReport

Wanted = Callable[[str], bool]  # is given an entity id
Word = tuple[str, str | None, bool]  # a StateReport without its time


class StatePool:
    """What entities said. They say the same few things again and again, so each is kept once."""

    def __init__(self) -> None:
        self._numbers: defaultdict[Word, int] = defaultdict(count().__next__)
        self._said = array("i")

    def add(self, entity: str, state: str | None, fresh: bool = False) -> None:
        self._said.append(self._numbers[entity, state, fresh])

    def columns(self) -> tuple[list[Word], NDArray[np.int32]]:
        return list(self._numbers), np.frombuffer(self._said, np.int32)


class StatesTable(NamedTuple):
    """A row for each state of a wanted entity."""

    words: list[Word]
    word: NDArray[np.int32]  # index into `words`
    time: NDArray[np.float64]
    statistics: NDArray[np.bool_]  # rows that are not states at all
    routine: NDArray[np.float64]  # when the entities that report by themselves were written
    written: NDArray[np.float64]  # when any were, as far as is known
    last_seen: float = -np.inf  # the latest sign, from any entity, that Home Assistant was running
    downtime: list[Gap] | None = None  # None if the file keeps no record of it

    def reports(self, rows: NDArray[np.intp]) -> Iterator[StateReport]:
        return (StateReport(float(self.time[row]), *self.words[self.word[row]]) for row in rows)
