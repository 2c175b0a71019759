"""Runs the pipeline over what the database holds, and writes its results back.

Anyone may store inputs, at any time and for any time. When some lie behind the clock, the engine goes back to a
checkpoint before them and works forward again: estimates and measures are rewritten, what was said live is not.
"""

from __future__ import annotations

from collections.abc import Callable
from contextlib import ExitStack
from datetime import tzinfo
from typing import NamedTuple, Self

from sqlalchemy import Connection

from ..home.clock import DAY, HOUR, MINUTE, TICK, next_review, tick_floor
from ..home.config import Home
from ..home.errors import log_failure
from ..rules import learned
from ..store import cache
from ..store.database import Store
from ..store.description import save_home
from ..store.events import first_event_time, time_of_nth_event
from ..store.gaps import read_gaps
from ..store.learned import LearnedRecord, relearn_after, save_learned
from ..store.lock import pipeline_lock
from ..store.measures import correct_measures, has_corrections_after
from ..store.progress import read_progress, write_progress
from .alarms import end_answered, raise_alarms
from .inputs import learned_by, read_inputs
from .pipeline import Outcome, Pipeline
from .results import reconcile_alerts, write_absence, write_endings, write_live, write_revisable
from .snapshots import fingerprint, pack, unpack
from .stored_models import review_models
from .training import Trainer, stored_fit

# The most that is worked through, and held in memory, between two commits.
STRIDE, STRIDE_EVENTS = 14 * DAY, 200_000

WARM_UP = 120 * DAY  # with no checkpoint to start from, what is not stored is learned from this much of the past
STALE = 5 * MINUTE  # a live pipeline that is further behind than this catches up in silence
FAILURES_KEPT = DAY
UNSETTLED = 2 * DAY  # a review may still measure, or revise, this much of the past


class RunPlan(NamedTuple):
    """Four times, in this order. Before the first, the pipeline only regains the state that it had."""

    rework_since: float  # estimates and measures are written from here
    written: int  # the stored results reach this far
    live_from: int  # beliefs and alerts are said from here
    until: int

    @property
    def is_empty(self) -> bool:
        return self.rework_since >= self.until

    def stride_end(self, start: int, full_at: float | None, zone: tzinfo) -> int:
        """A review, where a checkpoint can be taken, or else the next change of manner.

        `full_at` is when there have been `STRIDE_EVENTS` since `start`, if ever.
        """
        limit = self.live_from if start < self.live_from else self.until
        reach, end = min(limit, start + STRIDE, full_at or limit), next_review(start, zone)
        if start < self.rework_since:  # a stride is rewritten whole, so it must not reach far back
            reach = min(reach, self.rework_since)
        while (review := next_review(end, zone)) <= reach:
            end = review
        return min(end, limit)


class Engine:
    """Holds the database's pipeline lock while it is open. Call it from one thread at a time."""

    def __init__(self, store: Store, home: Home, live: bool = False) -> None:
        """`live` means on the wall clock: alerts are delivered, and training runs in a child process."""
        self._store, self._home, self._live = store, home, live
        self._fingerprint = fingerprint(home)
        self._trainer = Trainer(store, home, in_child=live)
        self._pipeline: Pipeline | None = None
        with ExitStack() as stack:
            stack.enter_context(pipeline_lock(store.path))
            stack.callback(self._trainer.stop)
            with store.writing() as connection:
                save_home(connection, home)
                review_models(connection, home)
                if live and (progress := read_progress(connection)).live_since is None:
                    write_progress(connection, live_since=progress.clock or 0)
            self._cleanup = stack.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._cleanup.close()

    @property
    def last_sign(self) -> float | None:
        """When there last was a sign of life. Any thread may ask."""
        pipeline = self._pipeline
        return pipeline.last_sign if pipeline else None

    def advance(self, until: float, on_progress: Callable[[float], object] = lambda clock: None) -> None:
        """Brings the results up to the last tick at or before `until`. The clock never goes back."""
        try:
            self._advance(tick_floor(until), on_progress)
        except BaseException:
            self._pipeline = None  # it may be ahead of what was committed
            raise

    def _advance(self, until: int, on_progress: Callable[[float], object]) -> None:
        with self._store.writing() as connection:
            pipeline, plan = self._plan_run(connection, until)
        self._trainer.while_waiting = lambda: on_progress(pipeline.clock)
        while not plan.is_empty and pipeline.clock < plan.until:
            self._stride(pipeline, plan)
            on_progress(pipeline.clock)

    def _stride(self, pipeline: Pipeline, plan: RunPlan) -> None:
        """Moves the pipeline on, and commits what it found together with the new clock."""
        start, standing = pipeline.clock, dict(pipeline.open_alerts)
        with self._store.reading() as connection:
            # Measures are corrected as they are stored, so then each review must be stored before the next begins.
            is_corrected = start >= plan.written and has_corrections_after(connection, start - UNSETTLED)
            full_at = start if is_corrected else time_of_nth_event(connection, start, STRIDE_EVENTS)
            end = plan.stride_end(start, full_at, self._home.zone)
        outcome = pipeline.advance(read_inputs(self._store, start, end), end, self._trainer)
        revises, is_up_to_date = end > plan.rework_since, end >= plan.written
        if revises and is_up_to_date:
            pipeline.look_back(outcome, self._trainer)
        with self._store.writing() as connection:
            if revises:
                write_revisable(connection, self._home, outcome, start, plan.rework_since)
                clock = plan.until if self._live else plan.written
                raise_alarms(connection, self._home, max(start, plan.rework_since), end, clock, self._live)
                end_answered(connection, self._home, end)
            if outcome.judged:
                correct_measures(connection, start - UNSETTLED, end)
            for time, known in outcome.learned.items():
                save_learned(connection, "rules", LearnedRecord(time, 0, learned.VERSION, {}), known.encode())
            if start == plan.live_from:
                reconcile_alerts(connection, standing, start, self._live)
            if start >= plan.live_from:
                write_live(connection, self._home, outcome, self._live)
            else:
                write_endings(connection, outcome)
                if start <= plan.written < end:
                    write_absence(connection, self._home, plan.written + TICK)
            if is_up_to_date:
                failures = self._failures(connection, outcome, end)
                write_progress(connection, clock=end, rework_since=None, failures=failures)
            self._checkpoint(connection, pipeline)

    def _plan_run(self, connection: Connection, until: int) -> tuple[Pipeline, RunPlan]:
        progress = read_progress(connection)
        origin = tick_floor(_earliest(progress.origin, first_event_time(connection), progress.clock, until - TICK))
        written = origin if progress.clock is None else int(progress.clock)
        rework_since = _earliest(progress.changed_since, progress.rework_since, written)
        late = rework_since < written
        write_progress(connection, origin=origin, changed_since=None, rework_since=rework_since if late else None)
        if late:
            self._pipeline = None
            self._trainer.forget(rework_since)
            cache.drop_cached_after(connection, rework_since)
            relearn_after(connection, rework_since)
        if self._pipeline is None:
            self._pipeline = self._restore(connection, origin, rework_since)
        live_from = until - TICK if self._live and until - written > STALE else written
        return self._pipeline, RunPlan(rework_since, written, live_from, max(until, written))

    def _restore(self, connection: Connection, origin: int, rework_since: float) -> Pipeline:
        for time in cache.cached_times(connection, "checkpoint")[-1:]:
            try:
                if content := cache.read_cached(connection, "checkpoint", time, self._fingerprint):
                    return unpack(content, self._home)
            except Exception as error:
                log_failure("reading the checkpoint", error)
        cache.keep_cached(connection, "checkpoint", ())
        self._trainer.not_before = rework_since - 2 * DAY
        start = max(origin, next_review(rework_since - WARM_UP, self._home.zone))
        past = learned_by(connection, start)
        pipeline = Pipeline(self._home, start if past else origin)  # with nothing stored, from all that is kept
        if past:
            pipeline.recall(past)
        pipeline.use(stored_fit(connection, pipeline.clock))
        return pipeline

    def _failures(self, connection: Connection, outcome: Outcome, now: float) -> dict[str, float]:
        known = {part: time for part, time in read_progress(connection).failures.items() if time > now - FAILURES_KEPT}
        for part, error in outcome.failures.items():
            if part not in known:
                log_failure(part, error)
            known[part] = now
        if self._trainer.failed:
            known["training"] = now
        return known

    def _checkpoint(self, connection: Connection, pipeline: Pipeline) -> None:
        """Only at reviews: a restart works forward from the last one, which spares an SD card a write a minute."""
        clock = pipeline.clock
        if next_review(clock - 1, self._home.zone) != clock:
            return
        cache.save_cached(connection, "checkpoint", clock, self._fingerprint, pack(pipeline))
        # Late inputs come from the last moments, or from history that fills a gap: keep a way back for each.
        times = cache.cached_times(connection, "checkpoint")
        reaches = [clock, *(gap.start for gap in read_gaps(connection, clock - DAY, clock))]
        before = (max((time for time in times if time < reach - HOUR), default=clock) for reach in reaches)
        cache.keep_cached(connection, "checkpoint", {clock, *before})


def _earliest(*times: float | None) -> float:
    return min(time for time in times if time is not None)
