"""Whether a resident who was marked as away is at home again. A guest for the afternoon must not pass for them."""

from __future__ import annotations

from collections import deque

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, HOUR
from ..home.config import Home
from ..sensors.roles import Roles, any_of, held
from .attendance import OCCASION, OCCASIONS
from .head_count import HeadCounter
from .state import Occupancy

LEAVING = 3 * HOUR  # they may be marked as away before they have gone


class _Occasions:
    """Whether something has been seen in enough half hours, spread over enough time."""

    def __init__(self, fewest: int, across: int, within: int) -> None:
        self._across, self._within, self._fewest = across, within, fewest
        self._times: deque[int] = deque()

    def suffice(self, moments: NDArray[np.int64]) -> bool:
        times, enough = self._times, False
        for occasion in np.unique(moments // OCCASION * OCCASION).tolist():
            if occasion not in times:
                times.append(occasion)
            while times[0] < occasion - self._within:
                times.popleft()
            enough |= len(times) >= self._fewest and occasion >= times[0] + self._across
        return enough


class ReturnReader:
    def __init__(self, household: Home, resident: str, since: float) -> None:
        """The `household` is those at home, and the `resident`."""
        roles = Roles(household)
        # Anyone may open the door of another's room, but the bed in it is its owner's.
        owners = [household.owner(s) if s.object == "bed" else s.owner for s in household.sensors.values()]
        own = np.array([owner == resident for owner in owners], bool)
        self._counter, self._people, self._since = HeadCounter(household, roles), roles.people, since + LEAVING
        self._tags, self._things = own & roles.tags, own & roles.released_by_hand & ~roles.mats
        self._beds = own & roles.beds & (not household.pets)  # a pet may take over an empty bed
        self._in_bed, self._counted = _Occasions(3, 0, DAY), _Occasions(OCCASIONS, DAY // 2, DAY)
        self._using = _Occasions(4, DAY, 2 * DAY)  # more than it takes to pack them a bag
        self.is_back = False

    def read(self, state: Occupancy) -> None:
        """The ticks are judged together, so ask `is_back` only at fixed times."""
        frame, life, ends = state.frame, state.life, state.frame.ends
        telling = (ends > self._since) & ~state.visitors & ~state.visits.present
        shown = (self._counter.read(frame, life).shown >= self._people) & telling
        self.is_back |= bool((any_of(frame.rises > 0, self._tags) & (ends > self._since)).any())
        self.is_back |= self._in_bed.suffice(ends[shown & held(frame, self._beds)])
        self.is_back |= self._using.suffice(ends[telling & any_of(life.signs, self._things)])
        if not (self._beds | self._things).any():
            self.is_back |= self._counted.suffice(ends[shown])
