"""Who is doing what, with no labels: a coupled HMM over the residents that adapts to the home."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from ...home.activities import CATEGORIES, Category
from ...home.beliefs import NOBODY
from ...home.clock import DAY, HOUR, TICK
from ...home.config import Home
from ...home.frame import Frame
from .channels import Channels, Cues
from .factored import Factored
from .joint import Joint
from .noisy_or import NoisyOr
from .recollection import Recollection
from .routine import HOURS, Routine
from .coupling import coupling
from .situations import situations

MOST_COMBINATIONS = 9000
DECIMALS = 4
BEFORE = 0.5


class LabelFree:
    def __init__(self, home: Home) -> None:
        self._residents = len(home.residents)
        home = home if home.residents else home.model_copy(update={"residents": {"": None}})
        self._channels = Channels(home)
        own = [situations(home, self._channels.all, resident) for resident in home.residents]
        self._situations = own
        self._emissions = NoisyOr(home, self._channels.all, own)
        self._routine = Routine(list(home.residents), own)
        self._categories = np.array([[[s.category is c for c in CATEGORIES] for s in row] for row in own], np.float64)
        self._rooms = np.array([[[s.room == r for r in [*home.rooms, None]] for s in row] for row in own], np.float64)
        self._exits = np.array([sensor.object == "exit" for sensor in home.sensors.values()], bool)
        self._coupling = coupling(own)
        self._engine = self._build()
        self._state = self._engine.begin(np.full((len(own), len(own[0])), 1 / len(own[0])))
        self._frames: list[Frame] = []
        self._marks = {}
        self._learned = 0
        self._door = np.zeros(2, bool)

    def advance(self, frame: Frame) -> NDArray[np.float64]:
        cues, kinds = self._channels.read(frame), self._kinds(frame)
        if not self._frames:
            self._marks[frame.start] = self._state
            self._hist = (*cues, kinds)
        else:
            self._hist = tuple(np.concatenate(x) for x in zip(self._hist, (*cues, kinds)))
        self._frames.append(frame)
        states, beliefs = self._engine.filter(self._state, cues, kinds, frame.start // TICK)
        for row in np.flatnonzero(frame.ends % HOUR == 0):
            self._marks[int(frame.ends[row])] = states[row].copy()
        self._state = states[-1].copy()
        return self._as_categories(beliefs, frame.blind)

    def recall(self, start: int) -> Recollection:
        return self._recollect(start, *self._smooth(start))

    def review(self, start: int) -> Recollection:
        frame, cues, beliefs = self._smooth(start)
        recollection = self._recollect(start, frame, cues, beliefs)
        rows = slice(max(self._learned - frame.start, 0) // TICK, max(len(frame) - 180, 0))
        if rows.stop - rows.start > 1:
            self._emissions.learn(cues.at(rows), beliefs[rows])
            self._routine.learn(self._k[rows], self._f[rows], beliefs[rows])
            self._learned = frame.start + rows.stop * TICK
            self._engine = self._build()
        self._marks = {at: mark for at, mark in self._marks.items() if at > frame.end - DAY - 2 * HOUR}
        self._frames = [Frame.join(self._frames).between(min(self._marks), frame.end)]
        self._hist = tuple(x[-len(self._frames[0]) :] for x in self._hist)
        return recollection

    def _build(self) -> Joint | Factored:
        residents, size, _ = self._emissions.caused.shape
        if size**residents <= MOST_COMBINATIONS:
            return Joint(self._emissions, self._routine.moves, self._coupling)
        keys = [channel.mat or channel.room or channel for channel in self._channels.all]
        return Factored(self._emissions, self._routine.moves, np.array([keys.index(key) for key in keys] * 5, np.intp))

    def _kinds(self, frame: Frame) -> NDArray[np.intp]:
        trusted = frame.trusted[:, self._exits]
        used = ((frame.rises + frame.falls)[:, self._exits] * trusted).any(axis=1)
        past = np.concatenate([self._door, used])
        self._door = past[-2:]
        door = used + 2 * past[1:-1]
        door = np.where((door > 0) | (trusted.all(axis=1) & self._exits.any()), door, 4)
        return door * HOURS + frame.time_of_day // HOUR

    def _smooth(self, start: int) -> tuple[Frame, Cues, NDArray[np.float64]]:
        since = max((at for at in self._marks if at <= start), default=min(self._marks))
        frame = Frame.join(self._frames)
        frame = frame.between(since, frame.end)
        *cues, self._k = (x[-len(frame) :] for x in self._hist)
        self._f, beliefs = self._engine.smooth(self._marks[since], Cues(*cues), self._k)
        return frame, Cues(*cues), beliefs

    def _recollect(self, start: int, frame: Frame, cues: Cues, beliefs: NDArray[np.float64]) -> Recollection:
        first = (start - frame.start) // TICK
        edges = frame.between(start, frame.end).edges
        ticks, channel = ((edges.time - frame.start) // TICK).astype(np.intp), self._channels.of_sensor[edges.sensor]
        near = beliefs * (1 - BEFORE) + np.vstack([beliefs[:1], beliefs[:-1]]) * BEFORE
        shares = self._emissions.shares(near)[ticks, : self._residents, channel]
        shares = np.column_stack([shares, self._emissions.uncaused[channel]])
        sure = (shares.max(axis=1) > 0.6 * shares.sum(axis=1)) & (shares.argmax(axis=1) < self._residents)
        rooms = (near[first:].swapaxes(0, 1) @ self._rooms).argmax(axis=2).T[:, : self._residents]
        return Recollection(
            categories=self._as_categories(near[first:], frame.blind[first:]),
            rooms=np.where(rooms == self._rooms.shape[2] - 1, -1, rooms),
            together=np.zeros(rooms.shape, bool),
            edges=edges,
            causes=np.where(sure, shares.argmax(axis=1), NOBODY),
        )

    def _as_categories(self, beliefs: NDArray[np.float64], blind: NDArray[np.bool_]) -> NDArray[np.float64]:
        categories = (beliefs.swapaxes(0, 1) @ self._categories).swapaxes(0, 1)[:, : self._residents]
        categories[blind] = [category is Category.UNKNOWN for category in CATEGORIES]
        return categories.round(DECIMALS)
