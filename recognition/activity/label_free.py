"""Who is doing what, with no labels: a coupled HMM over the residents that adapts to the home.

Live, the HMM is filtered. With hindsight, the tracker first says where everybody was and who caused each event, and the
HMM is then smoothed with those places as hints.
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
from ..tracking import IncrementalTracker, LocationEstimate, Tracker, TrackingTrace
from . import attribution, company
from .channels import CueReader
from .coupling import coupling
from .factored import Factored
from .gates import HOURS, Gates
from .history import History
from .joint import Joint
from .layout import Layout, project
from .noisy_or import NoisyOr
from .novelty import Novelty, misfit
from .recollection import Recollection, stretches
from .roll_call import RollCall
from .routine import Routine, expected_changes
from .steps import Steps, differs

RUN_UP = HOUR // 2  # hindsight begins this much early, so that it has its bearings by the start
SETTLES_AFTER = 3 * HOUR  # younger beliefs may yet change, and are learned from at the next review
DECIMALS = 4
LEADING = 0.65  # an instant lies between two ticks, and this is the weight of the one that leads up to it


class _Model(NamedTuple):
    """What follows from all that has been learned. It is large and soon rebuilt, so checkpoints leave it out."""

    engine: Joint | Factored
    changes: NDArray[np.float64]
    incremental: IncrementalTracker | None


class _Account(NamedTuple):
    history: History
    tracked: LocationEstimate | None
    steps: Steps
    of_steps: NDArray[np.float64]  # (steps, residents, situations): smoothed beliefs
    of_ticks: NDArray[np.float64]  # (ticks, residents, situations): the same
    visited: NDArray[np.bool_]  # (ticks,)
    surprise: NDArray[np.float64]  # (ticks,)
    afoot: NDArray[np.bool_]  # (ticks, rooms other than halls): residents were on their feet there


class LabelFree:
    def __init__(self, home: Home) -> None:
        self._residents = len(home.residents)
        if not home.residents:  # follow one unnamed person, and report on nobody
            home = home.model_copy(update={"residents": {"": Resident()}})
        layout = self._layout = Layout(home)
        self._reader, self._gates = CueReader(layout.channels, layout.channel_of), Gates(layout)
        self._emissions, self._routine = NoisyOr(layout), Routine(layout)
        self._tracker = Tracker(home) if Tracker.suits(home) else None
        self._roll_call, self._novelty, self._coupling = RollCall(layout), Novelty(), coupling(layout)
        self._state = self._model.engine.begin(np.full(layout.shape, 1 / layout.shape[1]))
        self._history: History | None = None
        self._learned_until = 0
        self._visits: list[tuple[float, float]] = []  # as the last review saw them

    def advance(self, frame: Frame) -> NDArray[np.float64]:
        """(ticks, residents, CATEGORIES): what is believed at each of `frame.ends`."""
        cues, kinds = self._reader.read(frame), self._gates.kinds(frame)
        missed = self._roll_call.missed(cues)
        ticks = Steps.tick_by_tick(cues, self._gates.moves(self._model.changes, kinds, cues), missed)
        self._state, beliefs = self._model.engine.filter(self._state, ticks, frame.start // TICK)
        latest = History.of(frame, cues, kinds, missed, beliefs)
        self._history = latest if self._history is None else self._history.then(latest)
        return self._reported(project(self._layout.alike @ beliefs, self._layout.in_category), frame.blind)

    def recall(self, start: int, mended: Frame | None = None) -> Recollection:
        """The time from tick `start`, at most a day ago, to the present. Changes nothing.

        `mended` replaces what the sensors were thought to say at the time. It covers that time and some hours before.
        """
        history, incremental = self._since(start, mended), self._model.incremental
        return self._recollect(
            start, self._account(history, incremental.track(history.window) if incremental else None)
        )

    def review(self, start: int, mended: Frame | None = None) -> Recollection:
        """Recalls, then adapts to what was recalled and drops history older than a day."""
        history = self._since(start, mended)
        tracked, trace = self._tracker.track(history.window) if self._tracker else (None, None)
        account = self._account(history, tracked)
        recollection = self._recollect(start, account)
        self._learn(account, trace)
        if tracked:  # the filter alone, once it has taken a pet or a partner for somebody who is out, stays wrong
            self._state = self._model.engine.begin(account.of_ticks[-1])
        self._history = self._past.since(self._past.end - DAY - RUN_UP)
        return recollection

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_model"}

    @cached_property
    def _model(self) -> _Model:
        parts = self._emissions, self._coupling
        engine = Joint(*parts) if self._residents <= 2 else Factored(*parts, self._layout)
        return _Model(engine, self._routine.changes(), IncrementalTracker(self._tracker) if self._tracker else None)

    @property
    def _past(self) -> History:
        assert self._history is not None, "there is nothing to recall before the first frame"
        return self._history

    def _since(self, start: int, mended: Frame | None) -> History:
        layout, history = self._layout, self._past.since(start - RUN_UP)
        return history.with_cues(CueReader(layout.channels, layout.channel_of).read(mended)) if mended else history

    def _account(self, history: History, tracked: LocationEstimate | None) -> _Account:
        layout = self._layout
        moved = differs(tracked.places.argmax(axis=2)) if tracked else np.zeros(len(history), bool)
        steps = Steps.of(history, self._gates, self._model.changes, breaks=moved | np.roll(moved, -1))
        hints = np.add.reduceat(attribution.hints(layout, tracked), steps.first) if tracked else None
        (first,) = history.filtered(slice(1))
        of_steps = layout.alike @ self._model.engine.smooth(first, steps, hints)
        of_ticks = of_steps.repeat(steps.lengths, axis=0)
        surprise, surplus = misfit(layout, self._emissions, steps, of_steps)
        staying = any(arrival <= history.start < leaving for arrival, leaving in self._visits)
        visited = company.visited(layout, history, of_ticks, surplus, tracked, staying)
        afoot = layout.occupied(history.cues.active)[1] & ~visited[:, None]
        return _Account(history, tracked, steps, of_steps, of_ticks, visited, surprise * ~visited, afoot)

    def _recollect(self, start: int, account: _Account) -> Recollection:
        layout, (history, tracked, _, _, of_ticks, visited, surprise, afoot) = self._layout, account
        first, first_edge = (start - history.start) // TICK, np.searchsorted(history.edges.time, start)
        at_instants = (1 - LEADING) * of_ticks + LEADING * np.vstack([of_ticks[:1], of_ticks[:-1]])
        places = layout.alike @ tracked.places if tracked else attribution.places(layout, at_instants)
        doing = project(at_instants, layout.in_category)
        categories = self._reported(attribution.doubted(doing, places) if tracked else doing, history.blind)[first:]
        rooms = attribution.rooms(places, history.blind)[first:, : self._residents]
        shares = attribution.causes(layout, self._emissions, history, tracked, of_ticks)[first_edge:]
        causes = attribution.named(shares, tracked is not None)
        return Recollection(
            categories=categories,
            rooms=rooms,
            together=company.together(categories, rooms),
            edges=history.edges[first_edge:],
            causes=np.where(causes < self._residents, causes, NOBODY),
            shares=shares[:, : self._residents],
            signs=attribution.signs(layout, self._emissions),
            visitors=stretches(start, visited[first:]),
            novel=stretches(start, self._novelty.ticks(surprise, afoot)[first:]),
        )

    def _learn(self, account: _Account, trace: TrackingTrace | None) -> None:
        history, _, steps, beliefs, _, visited, surprise, afoot = account
        moments, until = np.arange(history.start, history.end, TICK), history.end - SETTLES_AFTER
        usable = (moments >= self._learned_until) & (moments < until) & ~history.blind & ~visited
        self._novelty.learn(surprise[usable], afoot[usable])
        if self._tracker and trace:
            self._tracker.learn(trace, usable, next_start=until - RUN_UP)

        rows = 1 + np.flatnonzero(usable[steps.first[1:]])
        ticks = steps.first[rows]
        self._emissions.learn(steps.cues.at(rows), beliefs[rows])
        before = self._layout.alike @ history.filtered(ticks - 1)
        flows = expected_changes(steps.moves.table[rows], before, beliefs[rows])
        self._routine.learn(history.kinds[ticks] % HOURS, flows, beliefs[rows] * steps.lengths[rows, None, None])
        self._learned_until, self._visits = until, stretches(history.start, visited)
        del self._model

    def _reported(self, categories: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.float64]:
        categories = categories[:, : self._residents].round(DECIMALS)
        categories[blind] = [category is Category.UNKNOWN for category in CATEGORIES]
        return categories
