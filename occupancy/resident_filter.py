"""A belief, for each of those who share a home, that they are down: indoors, and no longer showing.

Each resident is in, out or down, and goes out or comes in only when an outer door is used. Every ten minutes the home
shows some cues: that anyone is about, that everyone is, and that each has used something of their own. How often a cue
shows when it can, by the time of day, and how often it shows falsely, are learned from the home. So a door explains an
absence that begins with it and not one that began before, and one stray count does not undo hours with none.
"""

from __future__ import annotations

import math
from itertools import product
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, HOUR, MINUTE, TICK
from ..home.day_parts import SMALL_HOURS
from ..home.frame import Frame
from ..sensors.roles import Mask, Roles, any_of, held
from .attendance import Attendance
from .doors import Doors
from .signs_of_life import SignsOfLife

IN, OUT, DOWN = range(3)
SLOT, BAND = 10 * MINUTE, 3 * HOUR
# These were chosen on the two ARAS homes and on simulated couples.
FALLS, RECOVERS, RETURNS_UNSEEN = 1e-5, 1e-4, 1e-5  # the chance in a slot
LEAVES, RETURNS = 0.4, 0.5  # the same, in one in which a door is used
OUT_WEIGHT = 1e-4  # a count is never quite sure, so some belief that one is out always lingers: it is discounted
EACH_FURTHER = 8  # resident makes all of them harder to show at once, so the odds are divided by this
SUREST = 10  # log odds; beyond it, someone who turns up again would take hours to be believed
TEMPERING = 0.5  # neighbouring slots repeat much the same evidence
FALSE_SHARE = 0.25  # of a cue's rate, until the home shows better: it shows with nobody behind it
PRIOR_SLOTS, KEPT_A_DAY = 40, 0.97


class Down(NamedTuple):
    """Each is (ticks,), as of the last whole slot."""

    log_odds: NDArray[np.float64]  # that someone is
    who: NDArray[np.intp]  # the likeliest
    sureness: NDArray[np.float64]  # that it is they, if it is anyone

    @classmethod
    def nobody(cls, ticks: int) -> Down:
        return cls(np.full(ticks, -np.inf), np.zeros(ticks, np.intp), np.zeros(ticks))


class ResidentFilter:
    def __init__(self, roles: Roles) -> None:
        self._roles, self._own = roles, [own & roles.telling for own in roles.owned.values()]
        states = np.array([each for each in product(range(3), repeat=len(self._own)) if each.count(DOWN) <= 1])
        self._down, present = states == DOWN, states == IN
        self._able = np.column_stack([present.any(axis=1), present.all(axis=1), present])  # (states, cues)
        shut = [[1 - FALLS, 0, FALLS], [RETURNS_UNSEEN, 1, 0], [RECOVERS, 0, 1]]
        used = [[1 - LEAVES, LEAVES, FALLS], [RETURNS, 1 - RETURNS, 0], [RECOVERS, 0, 1]]
        self._moves = [np.array(one)[states[:, None], states].prod(axis=2) for one in (shut, used)]
        self._anyone_down = self._down.any(axis=1)
        self._belief = self._anywhere = ~self._anyone_down / np.count_nonzero(~self._anyone_down)
        self._well = (
            (self._anywhere > 0) * np.where(present.all(axis=1), 1, OUT_WEIGHT) * EACH_FURTHER ** (len(self._own) - 2)
        )
        self._sums = np.column_stack([self._anyone_down, self._well, np.ones(len(states))])
        # (unable and able, bands, cues): slots, and those in which the cue showed
        self._slots, self._shown = np.zeros((2, 2, DAY // BAND, self._able.shape[1]))
        self._chances = np.full(self._slots.shape, 0.5)
        self._unfinished = np.zeros((0, 2 * self._able.shape[1] + 3), bool)  # the ticks of the slot under way

    def read(
        self, frame: Frame, life: SignsOfLife, doors: Doors, attendance: Attendance, empty: Mask, ordinary: Mask
    ) -> Down:
        roles, in_bed = self._roles, frame.level & frame.trusted & self._roles.beds
        cues = [life.alive | held(frame, roles.mats), attendance.counted]
        cues += [any_of(life.signs | in_bed, own) for own in self._own]
        # Someone who spends the night on the sofa is in no bed, and keeps too still to be counted.
        dozing = any_of(frame.level, roles.seats) & SMALL_HOURS.holds(frame.time_of_day)
        hidden = [life.unseen, life.unseen | dozing | any_of(~frame.available, roles.mats)]
        hidden += [dozing | any_of(~frame.available, own | roles.mats) for own in self._own]
        way_out = doors.used | doors.unguarded | any_of(frame.falls > 0, roles.tags)
        ticks = np.vstack([self._unfinished, np.column_stack([*cues, *hidden, way_out, empty, ~ordinary])])
        rows = np.flatnonzero(frame.ends % SLOT == 0)
        bounds = [0, *(rows + 1 + len(self._unfinished)).tolist()]
        self._unfinished, beliefs = ticks[bounds[-1] :], self._belief[None]
        if len(rows):
            slots = np.logical_or.reduceat(ticks[: bounds[-1]], bounds[:-1])
            beliefs = np.vstack([beliefs, self._follow(slots, (frame.time_of_day[rows] - TICK) % DAY // BAND)])
        latest = rows.searchsorted(np.arange(len(frame)), side="right")
        return Down._make(column[latest] for column in self._summarise(beliefs))

    def close_day(self) -> None:
        """A cue says nothing by its absence at a time of day at which it has never shown."""
        slots, shown = self._slots, self._shown
        usual = shown[1].sum(axis=0) / (slots[1].sum(axis=0) + PRIOR_SLOTS)
        able = (shown[1] + PRIOR_SLOTS * usual) / (slots[1] + PRIOR_SLOTS)
        able = np.minimum(able, 2 * shown[1] / (slots[1] + PRIOR_SLOTS))
        unable = (shown[0].sum(axis=0) + 4 * PRIOR_SLOTS * FALSE_SHARE * usual) / (
            slots[0].sum(axis=0) + 4 * PRIOR_SLOTS
        )
        self._chances = np.stack([np.minimum(unable, able), able]).clip(1e-3, 1 - 1e-3)
        slots *= KEPT_A_DAY
        shown *= KEPT_A_DAY

    def _follow(self, slots: Mask, bands: NDArray[np.int64]) -> NDArray[np.float64]:
        """(slots, states): the belief after each. It learns from the ordinary ones."""
        cues, hidden = np.hsplit(slots[:, :-3], 2)
        way_out, empty, unusual = slots[:, -3:].T
        chances = self._chances[:, bands]
        unable, able = np.where(hidden, 1, np.where(cues, chances, 1 - chances))
        fits = np.where(self._able, able[:, None], unable[:, None]).prod(axis=2) ** TEMPERING
        beliefs = np.array(list(map(self._step, fits, way_out.tolist(), empty.tolist())))

        well = beliefs * (self._well > 0)
        weights = np.stack([_totals(well, ~self._able), _totals(well, self._able)], axis=1)
        weights *= ~(hidden | unusual[:, None])[:, None]
        np.add.at(self._slots.swapaxes(0, 1), bands, weights)
        np.add.at(self._shown.swapaxes(0, 1), bands, weights * cues[:, None])
        return beliefs

    def _step(self, fit: NDArray[np.float64], way_out: bool, empty: bool) -> NDArray[np.float64]:
        belief = self._anywhere if empty else self._belief.dot(self._moves[way_out]) * fit
        down, well, total = belief.dot(self._sums).tolist()
        if down > (most := well * math.exp(SUREST)):
            belief = np.where(self._anyone_down, belief * (most / down), belief)
            total = belief.sum()
        self._belief = belief / total
        return self._belief

    def _summarise(self, beliefs: NDArray[np.float64]) -> Down:
        down = _totals(beliefs, self._down) + 1e-300
        anyone, well = down.sum(axis=1), (beliefs * self._well).sum(axis=1) + 1e-300
        return Down(np.log(anyone / well), down.argmax(axis=1), down.max(axis=1) / anyone)


def _totals(beliefs: NDArray[np.float64], states: Mask) -> NDArray[np.float64]:
    """`beliefs @ states`, but with last bits that do not depend on how many beliefs there are."""
    return (beliefs[:, :, None] * states).sum(axis=1)
