"""Who is doing what, with no labels: a coupled HMM over the residents that adapts to the home.

Live, the HMM is filtered. With hindsight, the tracker first says where everybody was and who caused each event, and the
HMM is then smoothed with those places as hints.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import compress
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.beliefs import NOBODY
from ...home.clock import DAY, HOUR, TICK
from ...home.config import Home, Resident
from ...home.frame import Edges, Frame
from ...home.runs import runs
from ..hmm.factorial import differs
from ..occupancy_evidence import OccupancyEvidence
from ..tracking import IncrementalTracker, LocationEstimate, Tracker, TrackingTrace
from . import attribution, visitors
from .activity_states import StateSpace, project
from .channels import CueReader
from .coupling import coupling
from .exact_inference import ExactInference
from .factored_inference import FactoredInference
from .history import FilterHistory, Steps
from .noisy_or import NoisyOr
from .novelty import NoveltyDetector, misfit
from .transition_constraints import SLOTS, TransitionConstraints
from .transitions import TransitionModel, expected_changes

RUN_UP = HOUR // 2  # hindsight begins this much early, so that it has its bearings by the start
SETTLES_AFTER = 3 * HOUR  # younger beliefs may yet change, and are learned from at the next review
MISSED_AFTER = 18 * HOUR  # with none of their own things used, a resident must have spent a night elsewhere
DECIMALS = 4
LEADING = 0.65  # an instant lies between two ticks, and this is the weight of the one that leads up to it


@dataclass(frozen=True)
class SmoothedBeliefs:
    """Row `i` is what held at the instant `start + i * TICK`. The other fields are those of a `Hindsight`."""

    categories: NDArray[np.float64]  # (ticks, residents, CATEGORIES): probabilities
    rooms: NDArray[np.intp]  # (ticks, residents): position in `Home.rooms`, or -1 when out or unsure
    together: NDArray[np.bool_]  # (ticks, residents): sharing an activity with another resident
    edges: Edges
    causes: NDArray[np.intp]
    shares: NDArray[np.float64]  # (edges, residents): the chance that each caused each
    signs: NDArray[np.float64]  # (residents, CATEGORIES, sensors): how strongly each one's use speaks for each
    visitors: Sequence[tuple[float, float]] = ()
    novel: Sequence[tuple[float, float]] = ()


class _Compiled(NamedTuple):
    """What follows from all that has been learned. It is large and soon rebuilt, so checkpoints leave it out."""

    engine: ExactInference | FactoredInference
    changes: NDArray[np.float64]
    incremental: IncrementalTracker | None


class _Posterior(NamedTuple):
    history: FilterHistory
    tracked: LocationEstimate | None
    steps: Steps
    of_steps: NDArray[np.float64]  # (steps, residents, states): smoothed beliefs
    of_ticks: NDArray[np.float64]  # (ticks, residents, states): the same
    visited: NDArray[np.bool_]  # (ticks,)
    surprise: NDArray[np.float64]  # (ticks,)
    afoot: NDArray[np.bool_]  # (ticks, rooms other than halls): residents were on their feet there


class LabelFree:
    def __init__(self, home: Home) -> None:
        self._residents = len(home.residents)
        if not home.residents:  # follow one unnamed person, and report on nobody
            home = home.model_copy(update={"residents": {"": Resident()}})
        space = self._space = StateSpace(home)
        self._reader, self._constraints = CueReader(space.channels, space.channel_of), TransitionConstraints(space)
        self._emissions, self._transitions = NoisyOr(space), TransitionModel(space)
        self._tracker = Tracker(home) if Tracker.suits(home) else None
        self._novelty, self._coupling = NoveltyDetector(), coupling(space)
        self._state = self._compiled.engine.begin(np.full(space.shape, 1 / space.shape[1]))
        self._history: FilterHistory | None = None
        self._started, self._learned_until = np.inf, 0
        self._background = np.ones(len(home.sensors), np.float32)  # each sensor's least since the last review
        self._visits: list[tuple[float, float]] = []  # as the last review saw them

    def advance(self, frame: Frame, occupancy: OccupancyEvidence) -> NDArray[np.float64]:
        """(ticks, residents, CATEGORIES): what is believed at each of `frame.ends`."""
        cues, kinds = self._reader.read(frame), self._constraints.kinds(frame, occupancy)
        self._background = np.minimum(self._background, frame.background.min(axis=0))
        self._started = min(self._started, frame.start)
        unused_for = frame.ends[:, None] - np.maximum(occupancy.last_used, self._started)
        missed = (unused_for > MISSED_AFTER) & ~occupancy.all_in[:, None]
        ticks = Steps.tick_by_tick(cues, self._constraints.moves(self._compiled.changes, kinds, cues), missed)
        self._state, beliefs = self._compiled.engine.filter(self._state, ticks, frame.start // TICK)
        latest = FilterHistory.of(frame, cues, kinds, missed, beliefs)
        self._history = latest if self._history is None else self._history.then(latest)
        return self._reported(project(self._space.pooled(beliefs), self._space.in_category), frame.blind)

    def rooms(self, categories: NDArray[np.intp]) -> tuple[str | None, ...]:
        """Where each resident is now, given that they are doing this. None unless one room has most of that belief."""
        space, rooms = self._space, []
        (beliefs,) = space.pooled(self._past.filtered(slice(-1, None)))
        for resident, category in enumerate(categories):
            doing = beliefs[resident] * space.in_category[resident, :, category]
            is_there = doing @ space.in_room[resident] > doing.sum() / 2
            rooms.append(next(compress(space.home.rooms, is_there), None))
        return tuple(rooms)

    def recall(self, start: int, imputed: Frame | None = None) -> SmoothedBeliefs:
        """The time from tick `start`, at most a day ago, to the present. Changes nothing.

        `imputed` replaces what the sensors were thought to say at the time. It covers that time and some hours before.
        """
        history, incremental = self._since(start, imputed), self._compiled.incremental
        return self._summarise(
            start, self._posterior(history, incremental.track(history.window) if incremental else None)
        )

    def review(self, start: int, imputed: Frame | None = None) -> SmoothedBeliefs:
        """Recalls, then adapts to what was recalled and drops history older than a day."""
        history = self._since(start, imputed)
        tracked, trace = self._tracker.track(history.window) if self._tracker else (None, None)
        posterior = self._posterior(history, tracked)
        smoothed = self._summarise(start, posterior)
        self._learn(posterior, trace)
        if tracked:  # the filter alone, once it has taken a pet or a partner for somebody who is out, stays wrong
            self._state = self._compiled.engine.begin(posterior.of_ticks[-1])
        self._history = self._past.since(self._past.end - DAY - RUN_UP)
        return smoothed

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_compiled"}

    @cached_property
    def _compiled(self) -> _Compiled:
        parts = self._emissions, self._coupling
        engine = ExactInference(*parts) if self._residents <= 2 else FactoredInference(*parts, self._space)
        return _Compiled(
            engine, self._transitions.changes(), IncrementalTracker(self._tracker) if self._tracker else None
        )

    @property
    def _past(self) -> FilterHistory:
        assert self._history is not None, "there is nothing to recall before the first frame"
        return self._history

    def _since(self, start: int, imputed: Frame | None) -> FilterHistory:
        space, history = self._space, self._past.since(start - RUN_UP)
        return history.with_cues(CueReader(space.channels, space.channel_of).read(imputed)) if imputed else history

    def _posterior(self, history: FilterHistory, tracked: LocationEstimate | None) -> _Posterior:
        space = self._space
        breaks = np.zeros(len(history), bool)
        if tracked:
            moved = differs(tracked.places.argmax(axis=2))
            breaks = moved | np.roll(moved, -1)
        steps = Steps.of(history, self._constraints, self._compiled.changes, breaks)
        hints = np.add.reduceat(attribution.hints(space, tracked), steps.first) if tracked else None
        (first,) = history.filtered(slice(1))
        of_steps = space.pooled(self._compiled.engine.smooth(first, steps, hints))
        of_ticks = of_steps.repeat(steps.lengths, axis=0)
        surprise, surplus = misfit(space, self._emissions, steps, of_steps)
        staying = any(arrival <= history.start < leaving for arrival, leaving in self._visits)
        visited = visitors.visited(space, history, of_ticks, surplus, tracked, staying)
        afoot = space.occupied(history.cues.active)[1] & ~visited[:, None]
        return _Posterior(history, tracked, steps, of_steps, of_ticks, visited, surprise * ~visited, afoot)

    def _summarise(self, start: int, posterior: _Posterior) -> SmoothedBeliefs:
        space, (history, tracked, _, _, of_ticks, visited, surprise, afoot) = self._space, posterior
        first, first_edge = (start - history.start) // TICK, np.searchsorted(history.edges.time, start)
        at_instants = (1 - LEADING) * of_ticks + LEADING * np.vstack([of_ticks[:1], of_ticks[:-1]])
        places = space.pooled(tracked.places) if tracked else attribution.places(space, at_instants)
        doing = project(at_instants, space.in_category)
        categories = self._reported(attribution.doubted(doing, places) if tracked else doing, history.blind)[first:]
        rooms = attribution.rooms(places, history.blind)[first:, : self._residents]
        shares = attribution.causes(space, self._emissions, history, tracked, of_ticks)[first_edge:]
        causes = attribution.named(shares, tracked is not None)
        return SmoothedBeliefs(
            categories=categories,
            rooms=rooms,
            together=attribution.together(categories, rooms),
            edges=history.edges[first_edge:],
            causes=np.where(causes < self._residents, causes, NOBODY),
            shares=shares[:, : self._residents],
            signs=attribution.signs(space, self._emissions),
            visitors=_stretches(start, visited[first:]),
            novel=_stretches(start, self._novelty.ticks(surprise, afoot)[first:]),
        )

    def _learn(self, posterior: _Posterior, trace: TrackingTrace | None) -> None:
        history, _, steps, beliefs, _, visited, surprise, afoot = posterior
        moments, until = np.arange(history.start, history.end, TICK), history.end - SETTLES_AFTER
        usable = (moments >= self._learned_until) & (moments < until) & ~history.blind & ~visited
        self._novelty.learn(surprise[usable], afoot[usable])
        if self._tracker and trace:
            self._tracker.learn(trace, usable, next_start=until - RUN_UP)

        rows = 1 + np.flatnonzero(usable[steps.first[1:]])
        ticks = steps.first[rows]
        self._emissions.learn(steps.cues.at(rows), beliefs[rows])
        steady = self._background * (self._background < 1)  # what is certain to fire is not listened to
        self._emissions.expect(np.bincount(self._space.channel_of, steady, len(self._space.channels)))
        self._background = np.ones_like(steady)
        before = self._space.pooled(history.filtered(ticks - 1))
        flows = expected_changes(steps.moves.table[steps.moves.order[rows]], before, beliefs[rows])
        self._transitions.learn(history.kinds[ticks] % SLOTS, flows, beliefs[rows] * steps.lengths[rows, None, None])
        self._learned_until, self._visits = until, _stretches(history.start, visited)
        del self._compiled

    def _reported(self, categories: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.float64]:
        categories = categories[:, : self._residents].round(DECIMALS)
        categories[blind] = [category is Category.UNKNOWN for category in CATEGORIES]
        return categories


def _stretches(start: int, flags: NDArray[np.bool_]) -> list[tuple[float, float]]:
    """The runs of flagged ticks, as times."""
    starts, ends = runs(flags)
    return list(zip((start + TICK * starts).tolist(), (start + TICK * ends).tolist(), strict=True))
