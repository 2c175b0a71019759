"""The last day and a half, tick by tick: enough to measure a whole night or a whole day."""

from __future__ import annotations

from dataclasses import dataclass, fields

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.beliefs import NOBODY, Hindsight
from ...home.clock import HOUR, TICK
from ...sensors.roles import Mask, Roles
from ..detector import Observation

KEPT = 32 * HOUR // TICK  # from 18:00 to the next midnight but one, on the longest day of the year
STILL = NOBODY - 1  # in `Diary.causes`: the sensor did not go on


@dataclass(frozen=True)
class Diary:
    """Row `i` is the tick that starts at `start + i * TICK`."""

    end: int
    causes: NDArray[np.int8]  # (ticks, sensors): the resident who set it off, NOBODY, or STILL
    trusted: Mask  # (ticks, sensors)
    occupied: Mask  # (ticks, beds)
    doing: NDArray[np.int8]  # (ticks, residents): index into CATEGORIES
    wall_clock: NDArray[np.int64]  # (ticks,): local time as the tick starts
    set_aside: Mask  # (ticks,): a caregiver has said that the home is empty, or has guests
    crowded: Mask  # (ticks,): more people seemed present than live here

    @classmethod
    def of(cls, observation: Observation, roles: Roles) -> Diary:
        frame = observation.occupancy.frame
        return cls(
            end=frame.end,
            causes=((frame.rises > 0) & frame.trusted).astype(np.int8) + np.int8(STILL),
            trusted=frame.trusted,
            occupied=(frame.held[:, roles.beds] > 0.5) & frame.trusted[:, roles.beds],
            doing=np.full((len(frame), len(roles.residents)), CATEGORIES.index(Category.UNKNOWN), np.int8),
            wall_clock=frame.wall_clock - TICK,
            set_aside=~observation.occupancy.ordinary,
            crowded=np.zeros(len(frame), bool),
        )

    def __len__(self) -> int:
        return len(self.wall_clock)

    @property
    def start(self) -> int:
        return self.end - len(self) * TICK

    def followed_by(self, later: Diary) -> Diary:
        first = max(len(self) + len(later) - KEPT, 0)
        return Diary(
            later.end, *(np.concatenate([getattr(self, name)[first:], getattr(later, name)]) for name in _PER_TICK)
        )

    def since(self, start: float) -> Diary:
        rows = self._rows(start, self.end)
        return Diary(self.end, *(getattr(self, name)[rows] for name in _PER_TICK))

    def revise(self, hindsight: Hindsight, roles: Roles) -> None:
        """Writes in recognition's latest account of who did what."""
        edges = hindsight.edges
        named = edges.on & (hindsight.causes != NOBODY) & (edges.time >= self.start)
        rows, sensors = ((edges.time[named] - self.start) // TICK).astype(np.intp), edges.sensor[named]
        revised = self._rows(hindsight.start, hindsight.end)
        np.minimum(self.causes[revised], NOBODY, out=self.causes[revised])
        fired = self.causes[rows, sensors] != STILL
        self.causes[rows[fired], sensors[fired]] = hindsight.causes[named][fired]
        for span in hindsight.spans:
            if span.resident in roles.owned:
                column = roles.residents.index(span.resident)
                self.doing[self._rows(span.start, span.end), column] = CATEGORIES.index(span.category)
        self.crowded[revised] = False
        for start, end in hindsight.visitors:
            self.crowded[self._rows(start, end)] = True

    def fired(self, roles: Roles) -> Mask:
        """(ticks, sensors): went on. While everyone is asleep or out, what a pet can set off is put down to it."""
        fired = self.causes != STILL
        if roles.tripped_by_pets.any() and roles.residents:
            asleep = self.is_doing(Category.SLEEPING)
            for column, owned in enumerate(roles.owned.values()):
                if owned[roles.beds].any():  # an empty bed outranks recognition, which may have learned to doubt it
                    asleep[:, column] &= self.in_bed(owned, roles)
            nobody_up = (asleep | self.is_doing(Category.AWAY)).all(axis=1)
            fired[np.ix_(nobody_up, roles.tripped_by_pets)] = False
        return fired

    def in_bed(self, beds: Mask, roles: Roles) -> Mask:
        """(ticks,): one of the beds among these sensors is occupied."""
        return np.logical_or.reduce(self.occupied[:, beds[roles.beds]], axis=1)

    def was_still(self, start: float, end: float) -> bool:
        return bool((self.causes[self._rows(start, end)] == STILL).all())

    def is_doing(self, category: Category) -> Mask:
        """(ticks, residents)."""
        return self.doing == CATEGORIES.index(category)

    def _rows(self, start: float, end: float) -> slice:
        return slice(max(int(start - self.start) // TICK, 0), max(int(end - self.start) // TICK, 0))


_PER_TICK = [field.name for field in fields(Diary) if field.name != "end"]
