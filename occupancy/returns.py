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
        self.met_at = -np.inf  # the latest time at which it had

    def add(self, moments: NDArray[np.int64]) -> None:
        times = self._times
        for occasion in np.unique(moments // OCCASION * OCCASION).tolist():
            if occasion not in times:
                times.append(occasion)
            while times[0] < occasion - self._within:
                times.popleft()
            if len(times) >= self._fewest and occasion >= times[0] + self._across:
                self.met_at = occasion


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
        self._slept, self._one_more = _Occasions(6, 0, DAY // 2), _Occasions(3, 0, DAY)
        self._staying = _Occasions(OCCASIONS, DAY // 2, DAY)
        self._using = _Occasions(4, DAY, 2 * DAY)  # more than it takes to pack them a bag
        self._has_come_home = False

    def read(self, state: Occupancy) -> None:
        frame, life, ends = state.frame, state.life, state.frame.ends
        telling = (ends > self._since) & ~state.visitors & ~state.visits.present
        count = self._counter.read(frame, life)
        shown = ends[(count.shown >= self._people) & telling]
        self._has_come_home |= bool((any_of(frame.rises > 0, self._tags) & (ends > self._since)).any())
        self._slept.add(ends[count.counted & telling & held(frame, self._beds)])
        self._using.add(ends[telling & any_of(life.signs, self._things)])
        self._one_more.add(shown)
        self._staying.add(shown)

    def is_back(self, now: int) -> bool:
        """One person may lie across two mats, so their bed alone is not enough."""
        if (self._beds | self._things).any():
            met_at = max(min(self._slept.met_at, self._one_more.met_at), self._using.met_at)
        else:
            met_at = self._staying.met_at
        return self._has_come_home or met_at > now - DAY
