"""What can be said only once a night or a day is over: its outings, its visits to the bathroom, and the night's rest.

The rest is the one stretch in which the signs of rest most outweigh the signs of being up. Each tick scores for or
against, and the best stretch is the maximum subarray (Bentley, Programming Pearls, 1984). It is the likeliest path of
an awake, asleep, awake model: a trip to the bathroom does not end the night, but breakfast does.
"""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ..home.clock import HOUR, MINUTE, TICK
from ..home.day_parts import NIGHT, ONE_VISIT
from ..home.runs import runs
from ..sensors.roles import Mask, Roles, any_of
from .event_filter import DOORSTEP

SHORTEST_OUTING, SHORTEST_REST = 15 * MINUTE, 2 * HOUR
# The scores were set by judgement, while looking at the TIHM homes.
# What a still minute says for rest, by the hour: little in the evening's armchair, most in the small hours.
HOURS, STILLNESS = (-6, -2, 6, 10, 18), (0.2, 1.0, 1.0, 0.4, 0.2)
# What a minute of activity says against it, in still minutes.
IN_NIGHT_ROOM, IN_DAY_ROOM = 12.0, 30.0
# In the dead of night even a snack in the kitchen only breaks the rest.
DEAD_OF_NIGHT, WEIGHT = (-1, 1, 4, 6), (1.0, 0.2, 0.2, 1.0)
# And what a minute with an empty bed says, while something stirs and while nothing does.
UP, ROLLED_OFF = 3.0, 0.15


class PastOccupancy:
    """The hindsight answers that go with `Occupancy`. Arrays are (ticks,) unless they say otherwise."""

    def __init__(
        self,
        roles: Roles,
        *,
        hours: NDArray[np.float64],  # on the home's clock from midnight, and negative on the evening before
        fired: Mask,  # (ticks, sensors): a person set it off
        noisy: Mask,  # (ticks, sensors): it also fires by itself
        beds_taken: Mask,  # (ticks, beds): as `Beds.taken`
        door_used: Mask,  # as `Doors.used`
        all_away: Mask,  # as recognition believes
        asleep: Mask,  # likewise, of someone who lives alone
        awake: Mask,  # and at home
        begins_still: bool,  # nothing has stirred since before the night
    ) -> None:
        self.roles, self.hours, self.fired, self._beds_taken = roles, hours, fired, beds_taken
        self._noisy = noisy
        self.stirred = any_of(fired, roles.activity)
        # Recognition sees through stray firings, and tells a night out from locking up. But where doors miss
        # openings it cannot tell being out from being still, and the sensors alone are the steadier guide.
        self._asleep, self._awake, away = (said & roles.sure_of_doors for said in (asleep, awake, all_away))
        self.out = self._outings(door_used, all_away, begins_still) | away
        # The rows at which each starts, and those at which each ends.
        self.bathroom_visits = runs(any_of(fired, roles.bathroom), ONE_VISIT // TICK)

    def in_bed(self, beds: Mask) -> Mask:
        """One of the beds among these sensors is taken."""
        return any_of(self._beds_taken, beds[self.roles.beds])

    def rest_from_stillness(self) -> slice | None:
        """When the whole home was at rest. Recognition tells a quiet evening, or a turn in bed, for what it is."""
        roles = self.roles
        score = np.interp(self.hours, HOURS, STILLNESS)
        day_rooms = roles.activity & ~(roles.bedroom | roles.bathroom | roles.hall)
        up = any_of(self.fired, roles.activity & (roles.objects != "bed")) & ~self._asleep
        up |= any_of(self.fired & ~self._noisy, day_rooms)  # a sound sensor there outranks recognition
        silence = up.cumsum()  # each is taken whole, since only the clock says when within it someone dropped off
        score[self._awake & ~np.isin(silence, silence[self._asleep])] = -ROLLED_OFF
        score[self.out] = -1
        score[up] = -IN_NIGHT_ROOM
        score[up & any_of(self.fired, day_rooms)] = -IN_DAY_ROOM
        return _best_stretch(np.where(score < 0, score * np.interp(self.hours, DEAD_OF_NIGHT, WEIGHT), score))

    def rest_from_lying(self, lying: Mask) -> slice | None:
        """When someone was in bed. A mat that clears in a still home may only have been rolled off."""
        against = np.where(self.stirred | self.out, -UP, -ROLLED_OFF)
        return _best_stretch(np.where(lying, np.interp(self.hours, HOURS, STILLNESS), against))

    def _outings(self, door_used: Mask, all_away: Mask, begins_still: bool) -> Mask:
        """Silences with an outer door at both ends. At night, a door and then silence is someone locking up."""
        out, doors, reach = np.zeros(len(door_used), bool), np.flatnonzero(door_used), 1 + DOORSTEP // TICK
        starts, ends = runs(~self.stirred & ~self.in_bed(self.roles.beds))
        by_day = ~NIGHT.holds(self.hours[starts] * HOUR)
        possible = ((ends - starts) * TICK >= SHORTEST_OUTING) & (by_day | ((starts == 0) & begins_still))
        starts, ends = starts[possible], ends[possible]
        left = doors.searchsorted(starts) > doors.searchsorted(starts - reach)
        back = doors.searchsorted(ends + reach) > doors.searchsorted(ends)
        if len(ends) and ends[-1] == len(out):
            back[-1] = all_away[-1]
        if len(starts) and starts[0] == 0:
            left[0] = all_away[0]
        for start, end in zip(starts[left & back], ends[left & back], strict=True):
            out[start:end] = True
        return out


def _best_stretch(score: NDArray[np.float64]) -> slice | None:
    total = np.concatenate([[0], score.cumsum()])
    end = int((total - np.minimum.accumulate(total)).argmax())
    start = int(total[: end + 1].argmin())
    return slice(start, end) if (end - start) * TICK >= SHORTEST_REST else None
