"""Keeps a subscription to Home Assistant alive. It runs on a thread of its own, and only ever writes to the store."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from contextlib import suppress
from threading import Event

from ...adapters.home_assistant.client import Connection, HomeAssistant
from ...adapters.home_assistant.errors import NotAnsweringError
from ...adapters.home_assistant.states import Report
from ...home import gap_reasons
from ...home.clock import DAY, MINUTE
from ...home.config import Sensor
from ...home.errors import StoreError
from ...home.events import Gap
from ...store.database import Store
from ...store.events import last_event_time
from ...store.service import read_service, write_service
from ..job_failures import JobFailures
from ..trusted_clock import TOLERANCE, ClockError, TrustedClock
from .backfill import LONGEST_LAG
from .breaks import begin_break
from .subscription import Subscription

FIRST_RETRY, LONGEST_RETRY = 1.0, 30.0
SOUND_CONNECTION = 10  # seconds; after one that lasted, the waits start short again
PART = "Listening to Home Assistant"
_MILLISECOND = 0.001  # the precision of an imported history file
_REASONS = {
    NotAnsweringError: gap_reasons.NOT_ANSWERING,
    ClockError: gap_reasons.WRONG_CLOCK,
    StoreError: gap_reasons.NOT_STORED,
}


class Listener:
    def __init__(
        self,
        store: Store,
        sensors: Mapping[str, Sensor],
        home_assistant: HomeAssistant,
        clock: TrustedClock,
        troubles: JobFailures,
        on_action: Callable[[str], object],
    ) -> None:
        self._store, self._sensors, self._home_assistant = store, sensors, home_assistant
        self._clock, self._troubles, self._on_action = clock, troubles, on_action
        with store.reading() as database:
            state, last_event = read_service(database), last_event_time(database)
        if state and state.heard_at:
            self._heard_at, self._complete_until = state.heard_at, state.complete_until
        elif last_event:  # a first run, on imported history
            self._heard_at = self._complete_until = last_event + _MILLISECOND
        else:
            self._heard_at, self._complete_until = clock.now(), None
        self._saved_at = 0.0
        self._gap: Gap | None = None
        self._last_heard: dict[str, Report] = {}
        self._connection: Connection | None = None
        self._stopping = Event()
        self.subscription: Subscription | None = None  # while it is live

    @property
    def heard_until(self) -> float:
        """How far the live subscription has stored everything; 0 if there is none."""
        return self._heard_at if self.subscription else 0

    def accounted_until(self, now: float) -> float:
        """All before it is stored or in a gap. A pipeline that went further could take a break for silence."""
        return now if self._gap else min(self.heard_until, now)

    def run(self) -> None:
        """Until `stop`."""
        reason, delay = gap_reasons.NOT_RUNNING, FIRST_RETRY
        while not self._stopping.is_set():
            began = self._clock.steady()
            try:
                self._listen(self._break(reason))
                reason = gap_reasons.UNREACHABLE
            except Exception as error:
                reason = _REASONS.get(type(error), gap_reasons.UNREACHABLE)
                if not self._stopping.is_set():
                    self._troubles.report(PART, error)
            if self.subscription and self._clock.steady() - began > SOUND_CONNECTION:
                delay = FIRST_RETRY
            self.subscription = None
            with suppress(StoreError):  # the next attempt begins by trying this again, and reports it
                self._break(gap_reasons.NOT_RUNNING if self._stopping.is_set() else reason)
            self._stopping.wait(delay)
            delay = min(2 * delay, LONGEST_RETRY)

    def stop(self) -> None:
        self._stopping.set()
        if self._connection:
            self._connection.close()

    def _break(self, reason: str) -> Gap:
        with self._store.writing() as database:
            gap = begin_break(database, self._heard_at, reason)
            write_service(database, heard_at=self._heard_at, complete_until=self._complete_until)
        self._gap = gap
        return gap

    def _listen(self, gap: Gap) -> None:
        with self._home_assistant.connect() as self._connection:
            subscription = Subscription(self._store, self._connection, self._clock, self._on_action, self._last_heard)
            self._clock.witness(self._connection.greeted_at or self._clock.now())
            now = self._clock.now()
            if now < self._heard_at - TOLERANCE:
                raise ClockError("the clock has gone back, and Kettleon waits for it to pass what is already stored")
            since = max(self._complete_until or 0, now - self._home_assistant.settings.history_days * DAY)
            subscription.catch_up(self._sensors, gap, since)
            self._heard_at, self._gap, self._saved_at = now, None, 0.0
            self._complete_until = max(since, now - LONGEST_LAG)
            self._save()
            self._troubles.report(PART, None)
            self.subscription = subscription
            while not self._stopping.is_set() and not subscription.is_outdated:
                heard_at = subscription.follow()
                if not subscription.is_outdated:
                    self._heard_at = heard_at
                    if subscription.is_complete:
                        self._complete_until = heard_at - TOLERANCE  # Home Assistant's clock may be behind ours
                    self._save()

    def _save(self) -> None:
        """Once a minute is enough, and spares an SD card."""
        if abs(self._heard_at - self._saved_at) >= MINUTE:
            with self._store.writing() as database:
                write_service(database, heard_at=self._heard_at, complete_until=self._complete_until)
            self._saved_at = self._heard_at
