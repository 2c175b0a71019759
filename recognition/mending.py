"""Puts back the edges that a poor radio link lost, so that a missed "off" does not keep a chair taken all day.

A sensor that says "on" twice running has lost an "off". From how often that happens, and from how long each sensor
usually stays on and off, Bayes' rule tells when a long "on" has more likely ended unheard. With hindsight the next
edge settles whether it did. A home that loses nothing is left exactly as it is.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ..home.clock import DAY, TICK
from ..home.config import Home
from ..home.frame import Edges, Frame

LEAST_LOSS = 0.01  # below this share of the edges, mending would do more harm than good
FEWEST_SPELLS = 10  # that a sensor must have shown before its habits are relied on
PRIOR_EDGES = 50  # imagined, all of them heard
LOSS_MEMORY, SPELL_MEMORY = 0.6, 0.99  # from one review to the next
_BOUNDS = 2 ** np.arange(0, 18.5, 0.5)  # seconds: spells are counted in bins that end here, the last at three days
_WIDTHS = np.diff(_BOUNDS, prepend=0)
_MIDDLES = _BOUNDS - _WIDTHS / 2
_BLUR = np.exp(-0.5 * np.subtract.outer(np.arange(len(_BOUNDS)), np.arange(len(_BOUNDS))) ** 2)


class Mender:
    """Show it every frame, and call `learn` at each review."""

    def __init__(self, home: Home) -> None:
        self._has_level = np.array([sensor.reports == "state" for sensor in home.sensors.values()], bool)
        self._edges = Edges(np.empty(0), np.empty(0, np.intp), np.empty(0, bool))  # a day's, and each sensor's last
        self._learned_until = -np.inf
        self._spells = np.zeros((len(home.sensors), 2, len(_BOUNDS)))  # how long each stayed off, and on
        self._repeats, self._heard = np.zeros(2), 0.0  # of "off" and of "on"; all edges

    @property
    def loss(self) -> float:
        """The share of recent edges that went unheard."""
        # Chance loses as many "ons" as "offs", whereas a sensor that retriggers repeats only its "on".
        return 2 * float(self._repeats.min()) / (self._heard + PRIOR_EDGES)

    def note(self, frame: Frame) -> None:
        self._edges = Edges.join([self._edges, frame.edges[self._has_level[frame.edges.sensor]]])

    def learn(self, now: float) -> None:
        edges, (opening, closing) = self._edges, self._pairs()
        new = edges.time[closing] >= self._learned_until
        opening, closing = opening[new], closing[new]
        sensor, on = edges.sensor[opening], edges.on[opening].astype(np.intp)
        whole = edges.on[closing] != on
        self._spells *= SPELL_MEMORY
        bins = _bins(edges.time[closing] - edges.time[opening])
        np.add.at(self._spells, (sensor[whole], on[whole], bins[whole]), 1)
        self._repeats = LOSS_MEMORY * self._repeats + np.bincount(on[~whole], minlength=2)
        self._heard = LOSS_MEMORY * self._heard + len(opening)

        self._learned_until = now
        self._edges = edges[(np.append(edges.time, now)[self._successors()] >= now - DAY)]

    def mend(self, frame: Frame, hindsight: bool) -> Frame:
        """`frame`, which lies within the last day, with the levels that its sensors most likely had."""
        if self.loss < LEAST_LOSS:
            return frame
        edges = self._edges
        spells = (self._spells + 0.01) @ _BLUR
        spells /= spells.sum(axis=2, keepdims=True)
        lasts = np.where(edges.on, self._patience(spells)[edges.sensor], np.inf)
        if hindsight:
            opening, closing = self._pairs()
            lasts[opening] = np.inf
            apart = edges.time[closing] - edges.time[opening]
            lost = (edges.on[opening] == edges.on[closing]) & (apart > TICK)
            sensor, on = edges.sensor[opening[lost]], edges.on[opening[lost]].astype(np.intp)
            lasts[opening[lost]] = _split(apart[lost], spells[sensor, on], spells[sensor, 1 - on])
        lasts[self._spells.sum(axis=2).min(axis=1)[edges.sensor] < FEWEST_SPELLS] = np.inf

        latest = np.full((len(frame) + 1, len(self._spells)), -1)
        rows = np.searchsorted(frame.ends, edges.time, side="right")
        np.maximum.at(latest, (rows, edges.sensor), np.arange(len(edges)))
        latest = np.maximum.accumulate(latest[:-1], axis=0)
        flipped = frame.ends[:, None] > np.append(edges.time + lasts, np.inf)[latest]
        level = np.where(flipped, ~np.append(edges.on, False)[latest], frame.level)
        quiet = (frame.rises == 0) & (frame.falls == 0)
        return replace(frame, level=level, held=np.where(flipped & quiet, level, frame.held))

    def _patience(self, spells: NDArray[np.float64]) -> NDArray[np.float64]:
        """(sensors,): how long an "on" is believed. Had it ended unheard, the "off" spell would have lasted as long."""
        still_off, still_on = spells[:, :, ::-1].cumsum(axis=2)[:, :, ::-1].swapaxes(0, 1)
        stale = self.loss * still_off > (1 - self.loss) * still_on
        return np.where(stale.any(axis=1), _BOUNDS[stale.argmax(axis=1)], np.inf)

    def _pairs(self) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """The positions of each two edges of one sensor that follow one another."""
        order = np.argsort(self._edges.sensor, kind="stable")
        same = np.diff(self._edges.sensor[order]) == 0
        return order[:-1][same], order[1:][same]

    def _successors(self) -> NDArray[np.intp]:
        """For each edge the position of that sensor's next, or -1."""
        successors = np.full(len(self._edges), -1)
        opening, closing = self._pairs()
        successors[opening] = closing
        return successors


def _bins(seconds: NDArray[np.float64]) -> NDArray[np.intp]:
    return np.searchsorted(_BOUNDS[:-1], seconds)


def _split(total: NDArray[np.float64], first: NDArray[np.float64], second: NDArray[np.float64]) -> NDArray[np.float64]:
    """(pairs,): the median length of the first of two spells that together last `total`.

    `first` and `second` are their (pairs, bins) distributions. The shorter spell is tried at the middle of every bin.
    """
    rest = total[:, None] - _MIDDLES
    possible, bins = rest >= _MIDDLES, _bins(rest)
    first_short = possible * first * np.take_along_axis(second / _WIDTHS, bins, axis=1)
    second_short = possible * second * np.take_along_axis(first / _WIDTHS, bins, axis=1)
    lengths = np.hstack([np.broadcast_to(_MIDDLES, rest.shape), rest[:, ::-1]])
    so_far = np.hstack([first_short, second_short[:, ::-1]]).cumsum(axis=1)
    return lengths[np.arange(len(total)), (so_far >= so_far[:, -1:] / 2).argmax(axis=1)]
