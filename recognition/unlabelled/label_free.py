"""Who is doing what, with no labels: a coupled HMM over the residents that adapts to the home.

Live, the HMM is filtered. With hindsight, the tracker first says who caused each event, and the HMM is then smoothed
with those names as hints.
"""

from __future__ import annotations

from functools import cached_property
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.beliefs import NOBODY
from ...home.clock import DAY, HOUR, TICK
from ...home.config import Home, Resident
from ...home.frame import Frame
from ..tracking import Tracker, Tracks
from . import attribution, company
from .channels import CueReader
from .coupling import coupling
from .factored import Factored
from .gates import HOURS, Gates
from .history import History
from .joint import Joint
from .layout import Layout, project
from .noisy_or import NoisyOr
from .novelty import Novelty, surprise
from .recollection import Recollection, stretches
from .roll_call import RollCall
from .routine import Routine, expected_changes
from .steps import Steps

RUN_UP = HOUR // 2  # hindsight begins this much early, so that it has its bearings by the start
SETTLES_AFTER = 3 * HOUR  # younger beliefs may yet change, and are learned from at the next review
DECIMALS = 4
LEADING = 0.65  # an instant lies between two ticks, and this is the weight of the one that leads up to it


class _Model(NamedTuple):
    """What follows from all that has been learned. It is large and soon rebuilt, so checkpoints leave it out."""

    engine: Joint | Factored
    changes: NDArray[np.float64]


class _Account(NamedTuple):
    history: History
    tracks: Tracks
    steps: Steps
    of_steps: NDArray[np.float64]  # (steps, residents, situations): smoothed beliefs
    of_ticks: NDArray[np.float64]  # (ticks, residents, situations): the same
    visited: NDArray[np.bool_]  # (ticks,)
    surprise: NDArray[np.float64]  # (ticks,)


class LabelFree:
    def __init__(self, home: Home) -> None:
        self._residents = len(home.residents)
        if not home.residents:  # follow one unnamed person, and report on nobody
            home = home.model_copy(update={"residents": {"": Resident()}})
        layout = self._layout = Layout(home)
        self._reader, self._gates = CueReader(layout.channels, layout.channel_of), Gates(layout)
        self._emissions, self._routine, self._tracker = NoisyOr(layout), Routine(layout), Tracker(home)
        self._roll_call, self._novelty, self._coupling = RollCall(layout), Novelty(), coupling(layout)
        self._state = self._model.engine.begin(np.full(layout.shape, 1 / layout.shape[1]))
        self._history: History | None = None
        self._learned_until = 0

    def advance(self, frame: Frame) -> NDArray[np.float64]:
        """(ticks, residents, CATEGORIES): what is believed at each of `frame.ends`."""
        cues, kinds = self._reader.read(frame), self._gates.kinds(frame)
        missed = self._roll_call.missed(cues)
        ticks = Steps.tick_by_tick(cues, self._gates.moves(self._model.changes, kinds, cues), missed)
        self._state, beliefs = self._model.engine.filter(self._state, ticks, frame.start // TICK)
        latest = History.of(frame, cues, kinds, missed, beliefs)
        self._history = latest if self._history is None else self._history.then(latest)
        return self._categories(self._layout.alike @ beliefs, frame.blind)

    def recall(self, start: int, mended: Frame | None = None) -> Recollection:
        """The time from tick `start`, at most a day ago, to the present. Changes nothing.

        `mended` replaces what the sensors were thought to say at the time. It covers that time and some hours before.
        """
        return self._recollect(start, self._account(start, mended))

    def review(self, start: int, mended: Frame | None = None) -> Recollection:
        """Recalls, then adapts to what was recalled and drops history older than a day."""
        account = self._account(start, mended)
        recollection = self._recollect(start, account)
        self._learn(account)
        self._history = self._past.since(self._past.end - DAY - RUN_UP)
        return recollection

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_model"}

    @cached_property
    def _model(self) -> _Model:
        if self._residents <= 2:
            return _Model(Joint(self._emissions, self._coupling), self._routine.changes())
        return _Model(Factored(self._emissions, self._coupling, self._layout), self._routine.changes())

    @property
    def _past(self) -> History:
        assert self._history is not None, "there is nothing to recall before the first frame"
        return self._history

    def _account(self, start: int, mended: Frame | None) -> _Account:
        layout, history = self._layout, self._past.since(start - RUN_UP)
        if mended:
            history = history.with_cues(CueReader(layout.channels, layout.channel_of).read(mended))
        tracks = attribution.follow(self._tracker, layout, self._emissions, history)
        hints = attribution.hints(layout, history, tracks)
        steps = Steps.of(history, self._gates, self._model.changes, breaks=hints.sum(axis=(1, 2)) > 0)
        (first,) = history.filtered(slice(1))
        of_steps = layout.alike @ self._model.engine.smooth(first, steps, hints[steps.first])
        of_ticks = of_steps.repeat(steps.lengths, axis=0)
        visited = company.visited(layout, history, of_ticks)
        surprises = surprise(self._emissions, steps, of_steps) * ~visited
        return _Account(history, tracks, steps, of_steps, of_ticks, visited, surprises)

    def _recollect(self, start: int, account: _Account) -> Recollection:
        layout, (history, tracks, _, _, of_ticks, visited, surprises) = self._layout, account
        first, first_edge = (start - history.start) // TICK, np.searchsorted(history.edges.time, start)
        at_instants = (1 - LEADING) * of_ticks + LEADING * np.vstack([of_ticks[:1], of_ticks[:-1]])
        categories = self._categories(at_instants[first:], history.blind[first:])
        rooms = attribution.rooms(layout, at_instants, history.blind)[first:, : self._residents]
        causes = attribution.causes(layout, self._emissions, history, tracks, of_ticks)[first_edge:]
        return Recollection(
            categories=categories,
            rooms=rooms,
            together=company.together(categories, rooms),
            edges=history.edges[first_edge:],
            causes=np.where(causes < self._residents, causes, NOBODY),
            visitors=stretches(start, visited[first:]),
            novel=stretches(start, self._novelty.ticks(surprises)[first:]),
        )

    def _learn(self, account: _Account) -> None:
        history, tracks, steps, beliefs, _, visited, surprises = account
        moments, until = np.arange(history.start, history.end, TICK), history.end - SETTLES_AFTER
        usable = (moments >= self._learned_until) & (moments < until) & ~history.blind & ~visited
        self._novelty.learn(surprises[usable])
        self._tracker.learn(history.edges, tracks.only(usable[history.edge_ticks[tracks.rows]]))

        rows = 1 + np.flatnonzero(usable[steps.first[1:]])
        ticks = steps.first[rows]
        self._emissions.learn(steps.cues.at(rows), beliefs[rows])
        before = self._layout.alike @ history.filtered(ticks - 1)
        flows = expected_changes(steps.moves.table[rows], before, beliefs[rows])
        self._routine.learn(history.kinds[ticks] % HOURS, flows, beliefs[rows] * steps.lengths[rows, None, None])
        self._learned_until = until
        del self._model

    def _categories(self, beliefs: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.float64]:
        categories = project(beliefs, self._layout.in_category)[:, : self._residents]
        categories[blind] = [category is Category.UNKNOWN for category in CATEGORIES]
        return categories.round(DECIMALS)
