"""Mends frames, so that a missed "off" does not keep a bed taken all day, nor a missed "on" leave it empty all night.

A sensor that says "on" twice running has lost an "off", and how often that happens tells how poor the link is. A home
that loses nothing is left exactly as it is.
"""

from __future__ import annotations

from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from ...home.clock import DAY
from ...home.config import Home
from ...home.frame import Edges, Frame
from ..by_sensor import BySensor
from ..roles import Roles
from .change_point import OPPOSITE, REPEAT, UNHEARD, Silences, chance_of_change
from .spell_hazards import Spells, hour_of

LEAST_LOSS = 0.01  # below this share of the edges, mending would do more harm than good
PRIOR_EDGES = 50  # imagined, all of them heard
LOSS_MEMORY = 0.6  # from one review to the next
DOUBTFUL = 0.2, 0.8  # between these chances of an unheard change, the other sensors are left to decide


class Imputer:
    """Show it every frame, and call `learn` at each review."""

    def __init__(self, home: Home) -> None:
        roles = Roles(home)
        self._has_level = roles.stateful
        # Other sensors are seldom on for long, so a lost "on" of theirs hides little.
        self._is_mat = roles.mats
        self._edges = Edges(np.empty(0), np.empty(0, np.intp), np.empty(0, bool))  # a day's, and each sensor's last
        self._learned_until = -np.inf
        self._spells = Spells(home)
        self._repeats, self._heard = np.zeros(2), 0.0  # of "off" and of "on"; all edges

    @property
    def loss(self) -> float:
        """The share of recent edges that went unheard."""
        # Chance loses as many "ons" as "offs", whereas a sensor that retriggers repeats only its "on".
        return 2 * float(self._repeats.min()) / (self._heard + PRIOR_EDGES)

    @property
    def is_needed(self) -> bool:
        return self.loss >= LEAST_LOSS

    def note(self, frame: Frame) -> None:
        self._edges = Edges.join([self._edges, frame.edges[self._has_level[frame.edges.sensor]]])

    def learn(self, now: float) -> None:
        edges, successors = self._edges, self._successors()
        ends = np.append(edges.time, now)[successors]
        (new,) = ((successors >= 0) & (ends >= self._learned_until)).nonzero()
        is_whole = edges.on[successors[new]] != edges.on[new]
        self._repeats = LOSS_MEMORY * self._repeats + np.bincount(edges.on[new[~is_whole]], minlength=2)
        self._heard = LOSS_MEMORY * self._heard + len(new)
        whole = edges[new[is_whole]]
        self._spells.learn(whole.sensor, whole.on.astype(np.intp), whole.time, ends[new[is_whole]], self.loss)
        self._learned_until, self._edges = now, edges[ends >= now - DAY]

    def mend(self, frame: Frame, hindsight: bool) -> Frame:
        """`frame` with the levels that its sensors most likely had, and untrusted where that is in doubt.

        It lies within the last day and ends at the present. Its first hours only give the later ones their bearings.
        """
        if not self.is_needed:
            return frame
        edges, successors, hazards = self._edges, self._successors(), self._spells.hazards()
        latest = np.full((len(self._has_level), len(frame) + 1), -1)
        np.maximum.at(latest, (edges.sensor, np.searchsorted(frame.ends, edges.time, "right")), np.arange(len(edges)))
        latest = np.maximum.accumulate(latest[:, :-1], axis=1)
        may_mislead = (edges.on | self._is_mat[edges.sensor]) & hazards.known[edges.sensor]
        sensor, row = np.nonzero(np.append(may_mislead, False)[latest])
        edge, ends, cells = latest[sensor, row], frame.ends[row], (row, sensor)
        following = np.select([successors < 0, edges.on[successors] == edges.on], [UNHEARD, REPEAT], OPPOSITE)
        new, on = np.diff(edge, prepend=-1) != 0, edges.on[edge].astype(np.intp)
        silences = Silences(new, sensor, on, ends - edges.time[edge], hour_of(ends), following[edge])
        chance = chance_of_change(silences, hazards, self.loss, hindsight)

        flipped, quiet = chance > 0.5, frame.rises[cells] + frame.falls[cells] == 0
        level, held, trusted = frame.level.copy(), frame.held.copy(), frame.trusted.copy()
        level[cells] = np.where(flipped, 1 - on, level[cells])
        held[cells] = np.where(flipped & quiet, 1 - on, held[cells])
        trusted[cells] &= ~(quiet & (chance > DOUBTFUL[0]) & (chance < DOUBTFUL[1]))
        return replace(frame, level=level, held=held, trusted=trusted)

    def _successors(self) -> NDArray[np.intp]:
        """For each edge the position of that sensor's next, or -1."""
        grouped = BySensor(self._edges.sensor, np.ones(len(self._edges), bool))
        successors = np.full(len(self._edges) + 1, -1)  # each sensor's first edge succeeds the spare place at the end
        successors[grouped.previous(grouped.rows, np.full(len(self._has_level), -1))] = grouped.rows
        return successors[:-1]
