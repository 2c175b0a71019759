"""Fits models from the stored labels, in this process or in a child, and has them stored."""

from __future__ import annotations

import multiprocessing
import os
import time
from collections import Counter
from collections.abc import Callable, Mapping, Sequence
from multiprocessing.process import BaseProcess
from pathlib import Path

from sqlalchemy import Connection

from ..home.activities import Label
from ..home.clock import DAY, MINUTE, tick_floor
from ..home.config import Home
from ..home.errors import log_failure
from ..recognition import learning
from ..recognition.learning import Model
from ..recognition.supervised.distillation import stand_in_labels
from ..sensors.recording import as_learned
from ..sensors.wiring import Findings
from ..store.database import Store
from ..store.events import first_event_time
from ..store.labels import LabelCounts, read_labels, tally_labels
from ..store.learned import LearnedRecord, note_loss
from ..store.overlay import Overlay
from ..store.progress import read_progress
from .history import ReplayedPast, choose_labels, sample_frame
from .memory import return_large_blocks_at_once
from .pipeline import TRAINING_LEAD, Fit
from .stored_models import LabelSummary, ModelInfo, load_as_taught, load_model, newest_record, save_model

_STAND_IN_DAYS = 28
_FORGOTTEN = (
    "Kettleon no longer knows these activities, which it had not seen for weeks, and whose labels are gone: {}."
)
_TIMEOUT = TRAINING_LEAD - 10 * MINUTE  # a child that takes longer has failed


class Trainer:
    """The pipeline's `Models`. A failed fit keeps the old model."""

    def __init__(self, store: Store, home: Home, in_child: bool) -> None:
        self.not_before = 0.0  # no model is needed for the time in which a restarted pipeline only warms up
        self.failed = False
        self.while_waiting: Callable[[], object] = lambda: None  # called each second; it may raise to give up
        self._store, self._home, self._in_child = store, home, in_child
        self._past = ReplayedPast(home)
        self._loaded: tuple[Fit, Model | None] | None = None
        self._child: tuple[Fit, BaseProcess, float] | None = None

    def plan(self, cutoff: int, last: Fit | None, findings: Findings) -> Fit | None:
        """A new fit if one is due, or else a stored one that the pipeline has not taken up yet."""
        with self._store.reading() as connection:
            record = newest_record(connection, cutoff)
            unused = _fit_of(record) if record and (last is None or record.time > last.cutoff) else None
            last = unused or last
            tally = tally_labels(connection, last.cutoff if last else 0, cutoff)
        return (cutoff >= self.not_before and self._due(cutoff, last, findings, tally, record)) or unused

    def _due(
        self, cutoff: int, last: Fit | None, findings: Findings, tally: LabelCounts | None, record: LearnedRecord | None
    ) -> Fit | None:
        fitted_at, fitted_seconds = (last.cutoff, last.labelled_seconds) if last else (None, 0.0)
        model = self.get(last) if last and record else None
        is_outdated = model and learning.is_outdated(self._home, model.findings, findings, cutoff - (fitted_at or 0))
        if tally is None:
            is_another_wanted = record and ModelInfo.of(record).model != self._home.recognition.model
            return Fit(cutoff, fitted_seconds, findings) if is_another_wanted or is_outdated else None
        due = tally.corrected or learning.is_due(tally.seconds, fitted_seconds, tally.changed_at, fitted_at, cutoff)
        if model and not (tally.corrected or is_outdated):
            findings = model.findings  # or each week's labels would have the whole past replayed
        return Fit(cutoff, tally.seconds, findings) if due or is_outdated else None

    def prepare(self, fit: Fit) -> None:
        if not self._in_child or (self._child and self._child[0] == fit) or self._is_stored(fit):
            return
        self.stop()
        # Not forked: the daemon has threads, and open SQLite connections must not cross a fork.
        arguments = (self._store.path, self._home, fit)
        child = multiprocessing.get_context("spawn").Process(target=_fit_in_child, args=arguments, daemon=True)
        child.start()
        self._child = (fit, child, time.monotonic() + _TIMEOUT)

    def get(self, fit: Fit) -> Model | None:
        if self._loaded is None or self._loaded[0] != fit:
            self._finish(fit)
            self.failed = not self._is_stored(fit)
            with self._store.reading() as connection:
                self._loaded = (fit, load_model(connection, self._home, newest_record(connection, fit.cutoff)))
        return self._loaded[1]

    def forget(self, after: float) -> None:
        """Inputs have changed from then on."""
        self._past = ReplayedPast(self._home)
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
            past, self._past = self._past, ReplayedPast(self._home)
            if _fit(self._store, self._home, fit, past):  # a failure may have left it half way
                self._past = past

    def _is_stored(self, fit: Fit) -> bool:
        with self._store.reading() as connection:
            record = newest_record(connection, fit.cutoff)
        return record is not None and record.time == fit.cutoff


def stored_fit(connection: Connection, time: float) -> Fit | None:
    """The newest by then."""
    record = newest_record(connection, time)
    return record and _fit_of(record)


def _fit_of(record: LearnedRecord) -> Fit:
    return Fit(int(record.time), ModelInfo.of(record).labelled_seconds)


def _fit_in_child(database: Path, home: Home, fit: Fit) -> None:
    os.nice(10)  # ingest and alerts come first
    return_large_blocks_at_once()
    with Store(database) as store:
        _fit(store, home, fit, ReplayedPast(home))


def _fit(store: Store, home: Home, fit: Fit, past: ReplayedPast) -> bool:
    """Returns whether it succeeded."""
    try:
        with store.reading() as connection:
            record = newest_record(connection, fit.cutoff)
            previous = load_model(connection, home, record)
            known = read_labels(connection, fit.cutoff)
            known = [label for label in known if label.resident in (None, *home.residents)]
            inherited = _inherited_lessons(connection, record) if record and previous else {}
            if record and previous and inherited:
                known = _with_stand_ins(connection, home, known, record, previous, fit)
            labels = choose_labels(known)
            past.read(connection, labels, fit.cutoff, fit.findings)
        # The previous model would win any exam on its own stand-ins.
        model = learning.fit_days(home, past.days(), labels, None if inherited else previous, fit.findings)
        about = ModelInfo.new(home, fit.labelled_seconds, _lessons(labels, inherited) if model else {})
        if record and inherited.keys() - about.lessons.keys() and _has_only_findings_to_learn(record, previous, fit):
            model = previous  # better without the sensors that it would misread than without an activity
        with store.writing() as connection:
            if record and model and model is previous:
                about = ModelInfo.of(record)._replace(labelled_seconds=fit.labelled_seconds)
                model = load_as_taught(connection, record)
            if lost := sorted(inherited.keys() - about.lessons.keys()):
                note_loss(connection, _FORGOTTEN.format(", ".join(lost)))
            save_model(connection, fit.cutoff, about, model)
    except Exception as error:
        log_failure("training", error)
        return False
    return True


def _has_only_findings_to_learn(record: LearnedRecord, model: Model | None, fit: Fit) -> bool:
    has_same_labels = ModelInfo.of(record).labelled_seconds == fit.labelled_seconds
    return has_same_labels and model is not None and model.findings != fit.findings


def _inherited_lessons(connection: Connection, record: LearnedRecord) -> dict[str, LabelSummary]:
    """Those from which `keep_days` has removed labels."""
    horizon = read_progress(connection).forgotten_before or 0
    return {name: lesson for name, lesson in ModelInfo.of(record).lessons.items() if lesson.since < horizon}


def _with_stand_ins(
    connection: Connection, home: Home, labels: Sequence[Label], record: LearnedRecord, model: Model, fit: Fit
) -> list[Label]:
    """In order of start. Where the model's word and a label overlap, the label holds."""
    left = Counter(label.activity for label in labels if label.end <= record.time)
    wanted = {name: max(own.labels - left[name], 1) for name, own in _inherited_lessons(connection, record).items()}
    start = tick_floor(max(fit.cutoff - _STAND_IN_DAYS * DAY, first_event_time(connection) or 0))
    past = as_learned(home, [sample_frame(connection, home, start, fit.cutoff)], fit.findings)
    stand_ins = stand_in_labels(past, model, wanted)
    given: Overlay[None] = Overlay()
    for label in labels:
        for resident in [label.resident] if label.resident else home.residents:
            given.lay(label._replace(resident=resident), None)
    pieces = (piece for label in stand_ins for piece in given.uncovered(label))
    return sorted([*labels, *pieces], key=lambda label: label.start)


def _lessons(labels: Sequence[Label], inherited: Mapping[str, LabelSummary]) -> dict[str, LabelSummary]:
    """`labels` are in order of start."""
    first = {label.activity: label.start for label in reversed(labels)}
    first |= {name: lesson.since for name, lesson in inherited.items()}
    return {
        name: LabelSummary(first[name], count) for name, count in Counter(label.activity for label in labels).items()
    }
