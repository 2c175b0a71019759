"""Fits models from the stored labels, in this process or in a child, and keeps them in the cache."""

from __future__ import annotations

import multiprocessing
import os
import time
from collections.abc import Callable
from multiprocessing.process import BaseProcess
from pathlib import Path

from ..home.clock import MINUTE
from ..home.config import Home
from ..home.failures import log_failure
from ..recognition import learning
from ..recognition.learning import Model
from ..store import cache
from ..store.database import Store
from ..store.labels import read_labels, tally_labels
from .history import choose_labels, frames_around
from .pipeline import TRAINING_LEAD, Fit
from .snapshots import fingerprint, pack, unpack

_PATIENCE = TRAINING_LEAD - 10 * MINUTE  # a child that takes longer has failed


class Trainer:
    """The pipeline's `Models`. A failed fit keeps the old model."""

    def __init__(self, store: Store, home: Home, in_child: bool) -> None:
        self.not_before = 0.0  # no model is needed for the time in which a restarted pipeline only warms up
        self.failed = False
        self.while_waiting: Callable[[], object] = lambda: None  # called each second; it may raise to give up
        self._store, self._home, self._in_child = store, home, in_child
        self._loaded: tuple[Fit, Model | None] | None = None
        self._child: tuple[Fit, BaseProcess, float] | None = None

    def plan(self, cutoff: int, last: Fit | None) -> Fit | None:
        if cutoff < self.not_before:
            return None
        fitted_at, fitted_seconds = last or (None, 0.0)
        with self._store.reading() as connection:
            tally = tally_labels(connection, fitted_at or 0, cutoff)
        if tally is None:
            return None
        due = tally.corrected or learning.is_due(tally.seconds, fitted_seconds, tally.changed_at, fitted_at, cutoff)
        return Fit(cutoff, tally.seconds) if due else None

    def prepare(self, fit: Fit) -> None:
        if not self._in_child or (self._child and self._child[0] == fit) or self._is_stored(fit):
            return
        self.stop()
        # Not forked: the daemon has threads, and open SQLite connections must not cross a fork.
        arguments = (self._store.path, self._home, fit.cutoff)
        child = multiprocessing.get_context("spawn").Process(target=_fit_in_child, args=arguments, daemon=True)
        child.start()
        self._child = (fit, child, time.monotonic() + _PATIENCE)

    def get(self, fit: Fit) -> Model | None:
        if self._loaded is None or self._loaded[0] != fit:
            self._finish(fit)
            self.failed = not self._is_stored(fit)
            self._loaded = (fit, _newest_model(self._store, fit.cutoff))
        return self._loaded[1]

    def forget(self, after: float) -> None:
        """Inputs have changed from then on."""
        if self._child and self._child[0].cutoff > after:
            self.stop()
        if self._loaded and self._loaded[0].cutoff > after:
            self._loaded = None

    def stop(self) -> None:
        if self._child:
            self._child[1].kill()
            self._child[1].join()
            self._child = None

    def _finish(self, fit: Fit) -> None:
        self.prepare(fit)
        if self._child and self._child[0] == fit:
            _, child, deadline = self._child
            while child.is_alive() and time.monotonic() < deadline:
                self.while_waiting()
                child.join(1)
            self.stop()
        elif not self._is_stored(fit):
            _fit(self._store, self._home, fit.cutoff)

    def _is_stored(self, fit: Fit) -> bool:
        with self._store.reading() as connection:
            return fit.cutoff in cache.cached_times(connection, "model")


def _newest_model(store: Store, cutoff: float) -> Model | None:
    with store.reading() as connection:
        times = [time for time in cache.cached_times(connection, "model") if time <= cutoff]
        content = cache.read_cached(connection, "model", times[-1]) if times else None
    return unpack(content) if content else None


def _fit_in_child(database: Path, home: Home, cutoff: int) -> None:
    os.nice(10)  # ingest and alerts come first
    with Store(database) as store:
        _fit(store, home, cutoff)


def _fit(store: Store, home: Home, cutoff: int) -> None:
    try:
        with store.reading() as connection:
            known = [label for label in read_labels(connection, cutoff) if label.resident in (None, *home.residents)]
            labels = choose_labels(known)
            frames = frames_around(connection, home, labels, cutoff)
        content = pack(learning.fit(home, frames, labels, _newest_model(store, cutoff)) if frames else None)
        with store.writing() as connection:
            cache.keep_cached(connection, "model", cache.cached_times(connection, "model")[-1:])  # still in use
            cache.save_cached(connection, "model", cutoff, fingerprint(home), content)
    except Exception as error:
        log_failure("training", error)
