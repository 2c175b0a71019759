"""What recognition takes from the account of occupancy, and the answers which that account rules out.

An HMM must give all its belief to some state, however badly each fits, and a taught model has never been shown a
collapse. So whichever model speaks, belief in what occupancy contradicts is withdrawn afterwards, except as far as
the home's own labels have contradicted occupancy.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.activities import CATEGORIES, Category
from ..home.clock import HOUR, TICK
from ..home.frame import Frame
from ..occupancy.bathroom.layout import BathroomLayout
from ..occupancy.beds import LONGEST_SLEEP
from ..occupancy.event_filter import DOORSTEP
from ..occupancy.state import Occupancy
from ..sensors.roles import Mask, Roles
from .models.recogniser import UNLABELLED

FADES_FROM, FADED_BY = HOUR, 2 * HOUR  # of stillness, over which belief in being up and about is withdrawn
PRIOR_TICKS = 60  # imagined, in which what seemed plain was so

_SLEEPING, _AWAY, _BATHROOM, _UNKNOWN = (
    CATEGORIES.index(category) for category in (Category.SLEEPING, Category.AWAY, Category.BATHROOM, Category.UNKNOWN)
)


class Leeway(NamedTuple):
    """How far a home's labels have contradicted occupancy."""

    mistaken: NDArray[np.float64]  # the share of the time in which `in_bathroom` was, and `out`
    stillness: NDArray[np.float64]  # (names,): the longest that each went on with no sign of life, in seconds

    @classmethod
    def none(cls, names: int) -> Leeway:
        return cls(np.zeros(2), np.zeros(names))

    @classmethod
    def learn(cls, evidence: OccupancyEvidence, activity: NDArray[np.intp], membership: NDArray[np.float64]) -> Leeway:
        """From (ticks, residents) labels. Unlabelled time counts as agreeing, since families correct only mistakes."""
        labelled, category = activity != UNLABELLED, membership.argmax(axis=1)[activity]
        mistaken = [
            np.count_nonzero(plain & (labelled & (category != own)).any(axis=1)) / (plain.sum() + PRIOR_TICKS)
            for plain, own in evidence.plain
        ]
        ticks = np.arange(len(activity))[:, None]
        began = np.maximum.accumulate(ticks * (np.diff(activity, axis=0, prepend=UNLABELLED) != 0), axis=0)
        still = np.minimum(evidence.still[:, None], (ticks - began) * TICK).clip(max=LONGEST_SLEEP)
        counted = labelled & ((category != _SLEEPING) | evidence.beds_empty[:, None])
        stillness = np.zeros(len(membership))
        np.maximum.at(stillness, activity[counted], still[counted])
        return cls(np.array(mistaken), stillness)


class OccupancyEvidence(NamedTuple):
    """Each begins with (ticks,), and is as known when the tick ends. It is small enough to keep for hindsight."""

    doors_moved: Mask  # (ticks, outer doors)
    door_used: Mask
    door_watched: Mask
    all_in: Mask
    last_used: NDArray[np.float64]  # (ticks, residents): when a thing of their own last was, or inf if they have none
    absent: Mask  # (ticks, residents): a caregiver has marked them as away
    out: Mask  # plainly: everyone went, and every way back in is watched
    in_bathroom: Mask  # someone who lives alone is on a seat there, or has not come out by a way that is watched
    beds_empty: Mask
    left_on: Mask  # (ticks, sensors): as `Beds.left_on`
    still: NDArray[np.int64]  # seconds

    @classmethod
    def of(cls, occupancy: Occupancy, roles: Roles) -> OccupancyEvidence:
        life, doors, beds = occupancy.life, occupancy.doors, occupancy.beds
        # In a shared home a door shows that someone has gone, but not that all have.
        out = life.out & doors.watched & (occupancy.frame.ends > life.last_exit + DOORSTEP)
        out &= roles.lives_alone and roles.sure_of_doors
        in_bathroom = np.zeros(len(out), bool)
        for key, room in occupancy.bathrooms.items() if roles.lives_alone else ():
            inside = room.seated | room.not_seen_out & BathroomLayout(roles, key).is_watched
            in_bathroom |= inside & room.seen & ~occupancy.visitors
        last_used = np.full((len(out), len(roles.owned)), np.inf, order="F")
        for resident, own in enumerate(roles.owned.values()):
            if (own & roles.human).any():
                last_used[:, resident] = life.last_of(own)
        absent = np.full_like(last_used, [key in occupancy.absent for key in roles.residents], bool)
        last_used[absent] = -np.inf
        return cls(
            doors_moved=doors.moved,
            door_used=doors.used,
            door_watched=doors.watched,
            all_in=occupancy.attendance.all_in & (not occupancy.absent),
            last_used=last_used,
            absent=absent,
            out=out,
            in_bathroom=in_bathroom,
            beds_empty=beds.all_empty,
            left_on=beds.left_on,
            still=occupancy.still,
        )

    @classmethod
    def join(cls, parts: Sequence[OccupancyEvidence]) -> OccupancyEvidence:
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def at(self, rows: slice | NDArray[np.intp]) -> OccupancyEvidence:
        return self._make(column[rows] for column in self)

    def telling(self, frame: Frame) -> Frame:
        """These ticks' frame, with no trust in a mat left on, or in what would have fired with nobody there."""
        return replace(frame, trusted=frame.trusted & ~self.left_on & (frame.background < 1))

    @property
    def plain(self) -> tuple[tuple[Mask, int], ...]:
        """When it settles each of these categories."""
        return (self.in_bathroom, _BATHROOM), (self.out, _AWAY)

    def constrain(
        self, chances: NDArray[np.float64], membership: NDArray[np.float64], leeway: Leeway | None = None
    ) -> NDArray[np.float64]:
        """Puts people where they plainly are, and gives `unknown` what a long stillness leaves in doubt.

        `chances` are (ticks, residents, names). `membership` is the vocabulary's, which begins with the categories.
        """
        mistaken, stillness = leeway or Leeway.none(len(membership))
        chances = chances.astype(np.float64, order="C")
        for (plain, category), share in zip(self.plain, mistaken, strict=True):
            if plain.any():
                chances[plain] = _within(chances[plain], membership, category, share)
        if self.absent.any():
            chances = np.where(self.absent[:, :, None], np.eye(chances.shape[2])[_AWAY], chances)
        (rows,) = (self.still > FADES_FROM).nonzero()
        if not len(rows):
            return chances
        still, beds_empty = self.still[rows, None], self.beds_empty[rows, None]
        credible = np.interp(still - np.maximum(stillness, FADES_FROM), (0, FADED_BY - FADES_FROM), (1, 0))
        may_sleep = np.interp(still, (LONGEST_SLEEP - FADES_FROM, LONGEST_SLEEP), (1, 0))
        credible = np.where(~beds_empty & (membership[:, _SLEEPING] > 0), may_sleep, credible)
        chances[rows] = _withdrawn(chances[rows], np.maximum(credible, membership[:, _AWAY]), to=_UNKNOWN)
        return chances


def _within(
    chances: NDArray[np.float64], membership: NDArray[np.float64], category: int, mistaken: float
) -> NDArray[np.float64]:
    """Given word of the category, which is `mistaken` so often. Names within it keep their proportions."""
    weighed = chances * np.maximum(membership[:, category], min(mistaken / (1 - mistaken), 1))
    weighed[:, :, category] += weighed.sum(axis=2) == 0
    return weighed / weighed.sum(axis=2, keepdims=True)


def _withdrawn(chances: NDArray[np.float64], credible: NDArray[np.float64], to: int) -> NDArray[np.float64]:
    """Each name keeps the share (ticks, names) of its chance that is `credible`, and the name `to` gets the rest."""
    kept = chances * credible[:, None]
    kept[:, :, to] += (chances - kept).sum(axis=2)
    return kept
