"""Whether a resident who was marked as away is at home again. A guest for the afternoon must not pass for them."""

from __future__ import annotations

from collections import deque

import numpy as np

from ..home.clock import DAY, HOUR
from ..home.config import Home
from ..sensors.roles import Roles, any_of
from .attendance import OCCASION, OCCASIONS
from .head_count import HeadCounter
from .state import Occupancy

LEAVING = 3 * HOUR  # they may be marked as away before they have gone
STAYING = 12 * HOUR  # one more person is shown across this much time
WITH_OWN_THINGS = 3  # occasions that are enough, if their own things are in use in each


class ReturnReader:
    def __init__(self, household: Home, resident: str, since: float) -> None:
        """The `household` is those at home, and the `resident`."""
        roles = Roles(household)
        own = np.array([household.owner(sensor) == resident for sensor in household.sensors.values()], bool)
        self._counter, self._since, self._tags = HeadCounter(household, roles), since + LEAVING, own & roles.tags
        # A pet may take over an empty bed.
        self._beds, self._things = own & roles.beds & (not household.pets), own & roles.released_by_hand & ~roles.mats
        self._occasions: deque[int] = deque()
        self._with_own_things: set[int] = set()
        self.is_back = False

    def read(self, state: Occupancy) -> None:
        """The ticks are judged together, so ask `is_back` only at fixed times."""
        frame, life = state.frame, state.life
        telling = (frame.ends > self._since) & ~state.visitors & ~state.visits.present
        shown = self._counter.read(frame, life).proved & telling
        in_use = any_of(life.signs, self._things) | any_of(frame.level & frame.trusted, self._beds)
        came_home = any_of(frame.rises > 0, self._tags) & (frame.ends > self._since)
        self.is_back |= bool(came_home.any())
        for row in np.flatnonzero(shown).tolist():
            self._count(state.time(row) // OCCASION * OCCASION, bool(in_use[row]))

    def _count(self, occasion: int, with_own_things: bool) -> None:
        occasions = self._occasions
        if occasion not in occasions:
            occasions.append(occasion)
        while occasions[0] < occasion - DAY:
            self._with_own_things.discard(occasions.popleft())
        if with_own_things:
            self._with_own_things.add(occasion)
        is_staying = len(occasions) >= OCCASIONS and occasion >= occasions[0] + STAYING
        has_none = not self._beds.any()
        self.is_back |= len(self._with_own_things) >= WITH_OWN_THINGS or (
            is_staying and (has_none or bool(self._with_own_things))
        )
