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
from ...home.clock import DAY, HOUR, TICK
from ...home.config import Home, Resident
from ...home.frame import Frame
from ..tracking import Tracker, Tracks
from . import attribution, company
from .channels import CueReader
from .coupling import coupling
from .doors import Doors
from .factored import Factored
from .history import History
from .joint import Joint
from .layout import Layout, project
from .noisy_or import NoisyOr
from .novelty import novel_ticks
from .recollection import Recollection, stretches
from .routine import Routine

RUN_UP = HOUR // 2  # hindsight begins this much early, so that it has its bearings by the start
SETTLES_AFTER = 3 * HOUR  # younger beliefs may yet change, and are learned from at the next review
LEAST_BELIEF = 1e-7  # what half precision would round to nothing
DECIMALS = 4
BEFORE = 0.5


class _Account(NamedTuple):
    history: History
    tracks: Tracks
    beliefs: NDArray[np.float64]  # (ticks, residents, situations), smoothed
    visited: NDArray[np.bool_]  # (ticks,)


class LabelFree:
    def __init__(self, home: Home) -> None:
        self._residents = len(home.residents)
        if not home.residents:  # follow one unnamed person, and report on nobody
            home = home.model_copy(update={"residents": {"": Resident()}})
        self._layout = Layout(home)
        self._reader, self._doors = CueReader(self._layout.channels, self._layout.channel_of), Doors(home)
        self._emissions, self._routine, self._tracker = NoisyOr(self._layout), Routine(self._layout), Tracker(home)
        self._coupling = coupling(self._layout)
        self._state = self._engine.begin(np.full(self._layout.shape, 1 / self._layout.shape[1]))
        self._history: History | None = None
        self._learned_until = 0

    def advance(self, frame: Frame) -> NDArray[np.float64]:
        """(ticks, residents, CATEGORIES): what is believed at each of `frame.ends`."""
        cues, kinds = self._reader.read(frame), self._doors.kinds(frame)
        self._state, beliefs = self._engine.filter(
            self._state, cues, self._routine.moves(kinds, cues), frame.start // TICK
        )
        believable = frame.trusted[frame.edge_ticks, frame.edges.sensor]
        answers = cues.asked.astype(np.int8) + cues.yes
        latest = History(frame.start, frame.edges, believable, answers, kinds, frame.blind, beliefs.astype(np.float16))
        self._history = latest if self._history is None else self._history.then(latest)
        return self._categories(beliefs, frame.blind)

    def recall(self, start: int) -> Recollection:
        """The time from tick `start`, at most a day ago, to the present. Changes nothing."""
        return self._recollect(start, self._account(start))

    def review(self, start: int) -> Recollection:
        """Recalls, then adapts to what was recalled and drops history older than a day."""
        account = self._account(start)
        recollection = self._recollect(start, account)
        self._learn(account)
        self._history = self._past.since(self._past.end - DAY - RUN_UP)
        return recollection

    def __getstate__(self) -> dict[str, object]:
        return {name: value for name, value in vars(self).items() if name != "_engine"}  # large, and soon rebuilt

    @cached_property
    def _engine(self) -> Joint | Factored:
        residents, _ = self._layout.shape
        if residents <= 2:
            return Joint(self._emissions, self._coupling)
        return Factored(self._emissions, self._coupling, self._layout.place_of)

    @property
    def _past(self) -> History:
        assert self._history is not None, "there is nothing to recall before the first frame"
        return self._history

    def _account(self, start: int) -> _Account:
        layout, history = self._layout, self._past.since(start - RUN_UP)
        tracks = attribution.follow(self._tracker, layout, self._emissions, history)
        hints = attribution.hints(layout, history, tracks)
        first = history.filtered[0].astype(np.float64) + LEAST_BELIEF
        moves = self._routine.moves(history.kinds, history.cues)
        beliefs = layout.alike @ self._engine.smooth(first, history.cues, moves, hints)
        return _Account(history, tracks, beliefs, company.visited(layout, history, beliefs))

    def _recollect(self, start: int, account: _Account) -> Recollection:
        layout, (history, tracks, beliefs, visited) = self._layout, account
        first, first_edge = (start - history.start) // TICK, np.searchsorted(history.edges.time, start)
        at_instants = (1 - BEFORE) * beliefs + BEFORE * np.vstack([beliefs[:1], beliefs[:-1]])
        categories = self._categories(at_instants[first:], history.blind[first:])
        rooms = attribution.rooms(layout, history, tracks, at_instants)[first:, : self._residents]
        causes = attribution.causes(layout, self._emissions, history, tracks, beliefs)[first_edge:]
        return Recollection(
            categories=categories,
            rooms=rooms,
            together=company.together(categories, rooms),
            edges=history.edges[first_edge:],
            causes=causes if self._residents else np.full_like(causes, -1),
            visitors=stretches(start, visited[first:]),
            novel=stretches(start, (novel_ticks(self._emissions, history.cues, beliefs) & ~visited)[first:]),
        )

    def _learn(self, account: _Account) -> None:
        history, tracks, beliefs, visited = account
        moments = np.arange(history.start, history.end, TICK)
        usable = (moments >= self._learned_until) & (moments < history.end - SETTLES_AFTER) & ~history.blind & ~visited
        self._learned_until = history.end - SETTLES_AFTER
        self._emissions.learn(history.cues.at(usable), beliefs[usable])
        filtered = self._layout.alike @ history.filtered.astype(np.float64) + LEAST_BELIEF
        rows = np.flatnonzero(usable[1:])
        self._routine.learn(
            self._routine.moves(history.kinds[rows + 1], history.cues.at(rows + 1)),
            history.kinds[rows + 1] % 24,
            filtered[rows],
            beliefs[rows + 1],
            beliefs[rows],
        )
        self._tracker.learn(history.edges, tracks.only(usable[history.edge_ticks[tracks.rows]]))
        del self._engine

    def _categories(self, beliefs: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.float64]:
        categories = project(self._layout.alike @ beliefs, self._layout.in_category)[:, : self._residents]
        categories[blind] = [category is Category.UNKNOWN for category in CATEGORIES]
        return categories.round(DECIMALS)
