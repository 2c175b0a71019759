"""The service: the listener on its own thread, and everything else as APScheduler jobs."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event, Thread

from ..adapters import systemd
from ..adapters.allocator import release_free_memory
from ..adapters.home_assistant.client import HomeAssistant
from ..home.clock import HOUR, MINUTE, TICK, tick_floor
from ..home.config import Config
from ..home.errors import KettleonError
from ..store.database import Store
from ..store.entities import adopt_new_names
from ..store.lock import pipeline_lock
from ..store.progress import read_progress
from .courier import Courier
from .deputy import Deputy
from .engine import STALE, Engine
from .housekeeping import keep_house
from .ingest.listener import Listener
from .publisher import Publisher
from .schedule import scheduled
from .troubles import Troubles
from .trusted_clock import TrustedClock

BEAT = 2  # seconds between two looks at whether there is a tick to make, or something to send
SLOW_BEAT = 20
SETTLE = 2  # seconds after the minute, in which its last events still arrive
BACKFILL_GRACE = 3 * MINUTE  # after downtime, how long the pipeline waits for history before it calls the time blind
DEPUTY_AFTER = MINUTE  # of waiting for a tick that is due
STOP_PATIENCE = 15  # seconds for the listener to end
_DEPUTY = "Standing in for the pipeline"


class _StoppingError(Exception):
    """Ends a long catch-up between two commits."""


class Service:
    """Each job is a method that does nothing unless there is something to do, so calling it often is harmless."""

    def __init__(
        self, config: Config, store: Store, engine: Engine, home_assistant: HomeAssistant, clock: TrustedClock
    ) -> None:
        self._config, self._store, self._engine, self._clock = config, store, engine, clock
        self.troubles = Troubles(store)
        self._courier = Courier(config, store, home_assistant)
        self._publisher = Publisher(store, config, home_assistant) if home_assistant.settings.publish else None
        self._actions: SimpleQueue[str] = SimpleQueue()
        self.listener = Listener(store, config.sensors, home_assistant, clock, self.troubles, self._actions.put)
        self._stopping = Event()
        self._ticked = _stored_clock(store) or 0.0
        self._advanced_at: float | None = None  # on the steady clock
        self._waiting_since: float | None = None
        self._overdue_since: float | None = None
        self._deputy: Deputy | None = None
        self._published: object = None
        self._retry_at: dict[str, float] = {}

    def tick(self) -> None:
        if (due := self._due_tick()) and not self._awaits_history(due):
            self._attempt("The pipeline", lambda: self._advance(due), retry_after=TICK / 4)

    def deputise(self) -> None:
        due, now = self._due_tick(), self._clock.steady()
        if not due or not self.listener.subscription:
            self._overdue_since = self._deputy = None
            self.troubles.report(_DEPUTY, None)
        elif self._overdue_since is None:
            self._overdue_since = now
        elif now - self._overdue_since >= DEPUTY_AFTER:
            self._attempt(_DEPUTY, lambda: self._deputise(due), retry_after=TICK)

    def deliver(self) -> None:
        self._attempt("Delivery", self._deliver, retry_after=BEAT)

    def beat(self) -> None:
        if self._is_advancing():
            self._attempt("The heartbeat", lambda: self._courier.heartbeat(self._clock.now()), retry_after=MINUTE)

    def publish(self) -> None:
        """After each tick and each new connection, and once a minute in case the pipeline has stopped."""
        publisher, subscription, now = self._publisher, self.listener.subscription, self._clock.now()
        occasion = (subscription, self._ticked, tick_floor(now - TICK / 2))
        if publisher and subscription and subscription.is_admin and occasion != self._published:
            self._published = occasion
            self._attempt("Showing results in Home Assistant", lambda: publisher.publish(now), retry_after=0)

    def do_chores(self) -> None:
        if self._is_advancing():
            chores = partial(keep_house, self._store, self._config, self.troubles, self._clock.now())
            self._attempt("Nightly work", chores, retry_after=HOUR)

    @contextmanager
    def running(self) -> Iterator[None]:
        seconds_between = {
            self.tick: BEAT,
            self.deputise: SLOW_BEAT,
            self.deliver: BEAT,
            self.publish: BEAT,
            self.beat: SLOW_BEAT,
            self.do_chores: SLOW_BEAT,
        }
        with self.listening(), scheduled(seconds_between):
            try:
                yield
            finally:
                self._stopping.set()
        if self._publisher and self._published:
            with suppress(KettleonError):
                self._publisher.withdraw(self._clock.now())

    @contextmanager
    def listening(self) -> Iterator[None]:
        thread = Thread(target=self.listener.run, name="listener", daemon=True)
        thread.start()
        try:
            yield
        finally:
            self.listener.stop()
            thread.join(STOP_PATIENCE)

    def _attempt(self, part: str, work: Callable[[], object], retry_after: float) -> None:
        if self._clock.steady() >= self._retry_at.get(part, 0):
            with self.troubles.watching(part):
                self._retry_at[part] = self._clock.steady() + retry_after
                work()
                del self._retry_at[part]

    def _due_tick(self) -> int | None:
        due = tick_floor(self.listener.accounted_until(self._clock.now()) - SETTLE)
        return due if due > self._ticked else None

    def _advance(self, due: int) -> None:
        with suppress(_StoppingError):
            self._engine.advance(due, self._on_progress)
            self._ticked, self._advanced_at, self._waiting_since = due, self._clock.steady(), None
        release_free_memory()

    def _deputise(self, due: int) -> None:
        deputy, self._deputy = self._deputy or Deputy(self._store, self._config.home, self._ticked, due), None
        if deputy.clock < due:
            deputy.watch(due)
        self._deputy = deputy

    def _deliver(self) -> None:
        while not self._actions.empty():
            self._courier.on_action(self._actions.get(), self._clock.now())
        self._courier.work(self._clock.now())

    def _awaits_history(self, due: int) -> bool:
        """Going on at once would report downtime as blindness, moments before history fills it."""
        if due - self._ticked <= STALE or self.listener.subscription:
            return False
        self._waiting_since = self._waiting_since or self._clock.steady()
        return self._clock.steady() - self._waiting_since < BACKFILL_GRACE

    def _on_progress(self, clock: float) -> None:
        systemd.notify(WATCHDOG=1)
        if self._stopping.is_set():
            raise _StoppingError

    def _is_advancing(self) -> bool:
        return self._advanced_at is not None and self._clock.steady() - self._advanced_at < 2 * TICK


@contextmanager
def open_service(
    config: Config,
    store: Store,
    home_assistant: HomeAssistant,
    clock: Callable[[float | None], TrustedClock] = TrustedClock,
) -> Iterator[Service]:
    """Takes the database's pipeline. `clock` makes the service's clock from the latest time in the database."""
    with pipeline_lock(store.path), store.writing() as connection:
        adopt_new_names(connection, config.sensors)
    with Engine(store, config.home, live=True) as engine:
        yield Service(config, store, engine, home_assistant, clock(_stored_clock(store)))


def _stored_clock(store: Store) -> float | None:
    with store.reading() as connection:
        return read_progress(connection).clock
