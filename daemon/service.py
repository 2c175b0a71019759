"""The service: the listener on its own thread, and everything else as APScheduler jobs."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import partial
from queue import SimpleQueue
from threading import Event, Lock, Thread

from ..adapters import systemd
from ..adapters.home_assistant.client import HomeAssistant
from ..home.clock import HOUR, MINUTE, TICK, tick_floor
from ..home.config import Config
from ..home.errors import ConfigError, KettleonError
from ..home.messages import Tap
from ..store.database import Store
from ..store.description import save_home
from ..store.lock import pipeline_lock
from ..store.progress import read_progress
from ..store.sensors import adopt_new_names
from . import admission
from .alarms import end_answered, endings
from .alert_sender import AlertSender, Directory
from .check_in_player import CheckInPlayer
from .engine import STALE, Engine
from .fallback_alerter import FallbackAlerter
from .housekeeping import run_nightly_jobs
from .ingest.listener import Listener
from .job_failures import JobFailures
from .memory import release_free_memory
from .publisher import Publisher
from .schedule import scheduled
from .sharing import Sharing
from .trusted_clock import TrustedClock

log = logging.getLogger(__name__)

BEAT = 2  # seconds between two looks at whether there is a tick to make, or something to send
SLOW_BEAT = 20
SETTLE = 2  # seconds after the minute, in which its last events still arrive
BACKFILL_GRACE = 3 * MINUTE  # after downtime, how long the pipeline waits for history before it calls the time blind
FALLBACK_AFTER = MINUTE  # of waiting for a tick that is due
STOP_TIMEOUT = 15  # seconds for the listener to end
_PIPELINE, _FALLBACK = "The pipeline", "Standing in for the pipeline"
_PUBLISHING, _CAREGIVERS = "Showing results in Home Assistant", "Finding someone to tell"
_NOBODY = "there is no caregiver, so alerts reach no phone; add one in Settings"
_ZONE = "Finding the home's time zone"
_NO_ZONE = "no timezone is set, and Home Assistant has not been reached; until it is, times are shown in UTC"


class _InterruptedError(Exception):
    """Ends a long catch-up between two commits."""


class Service:
    """Each job is a method that does nothing unless there is something to do, so calling it often is harmless."""

    def __init__(self, config: Config, store: Store, home_assistant: HomeAssistant, clock: TrustedClock) -> None:
        self._config, self._store, self._home_assistant, self._clock = config, store, home_assistant, clock
        self.failures = JobFailures(store)
        self._sender = AlertSender(
            Directory.of(config, home_assistant), store, lambda: bool(self.listener.subscription)
        )
        self._check_ins = CheckInPlayer(store, self.failures, clock.now)
        self._publisher = self._new_publisher()
        self._sharing = Sharing(store, self.failures, clock.now, self._last_sign)
        self._actions: SimpleQueue[Tap] = SimpleQueue()
        self.listener = self._new_listener(config, home_assistant)
        self._listener_thread: Thread | None = None
        self._engine: Engine | None = None
        self._engine_stack, self._engine_lock = ExitStack(), Lock()
        self._interrupted = Event()  # the engine is wanted back, for a stop or a new config
        self._ticked = _stored_clock(store) or 0.0
        self._advanced_at: float | None = None  # on the steady clock
        self._waiting_since: float | None = None
        self._overdue_since: float | None = None
        self._fallback: FallbackAlerter | None = None
        self._published: object = None
        self._retry_at: dict[str, float] = {}
        self._open_engine()
        self._check_config()

    def close(self) -> None:
        self._sharing.close()
        self._close_engine()

    def reconfigure(self, config: Config, home_assistant: HomeAssistant) -> None:
        """Replaces only the parts that the change concerns. If it raises, the old config is still in force.

        What is owed to caregivers is in the database, and history fills the moment between two listeners.
        """
        directory, old = Directory.of(config, home_assistant), self._config
        relearns, reconnects = config.home != old.home, home_assistant is not self._home_assistant
        relistens = reconnects or _heard_as(config) != _heard_as(old)
        if relearns or relistens:
            with self._holding_engine():
                _describe(self._store, config)
                if relistens:
                    self._stop_listener()
                    self.listener = self._new_listener(config, home_assistant)
                    self._start_listener()
                self._config, self._home_assistant = config, home_assistant
                if relearns:
                    self._close_engine()
                    self._fallback = None
                    self._attempt(_PIPELINE, self._open_engine, retry_after=0)
        self._config, self._sender.directory = config, directory
        self._check_config()
        if relearns or reconnects:
            self._replace_publisher(self._new_publisher())

    def take_zone(self) -> None:
        """Home Assistant's, if the config has none. Call it from the thread that calls `reconfigure`."""
        if zone := self.listener.zone_offered:
            with self.failures.watching(_ZONE):
                self.reconfigure(self._config.model_copy(update={"timezone": zone}), self._home_assistant)

    def tick(self) -> None:
        with self._engine_lock:
            if (due := self._due_tick()) and not self._awaits_history(due):
                self._attempt(_PIPELINE, lambda: self._advance(due), retry_after=TICK / 4)

    def deputise(self) -> None:
        due, now = self._due_tick(), self._clock.steady()
        if not due or not self.listener.subscription:
            self._overdue_since = self._fallback = None
            self.failures.report(_FALLBACK, None)
        elif self._overdue_since is None:
            self._overdue_since = now
        elif now - self._overdue_since >= FALLBACK_AFTER:
            self._attempt(_FALLBACK, lambda: self._run_fallback(due), retry_after=TICK)

    def deliver(self) -> None:
        self._attempt("Delivery", self._deliver, retry_after=BEAT)

    def ask(self) -> None:
        playing = partial(self._check_ins.work, self._home_assistant, self._config.check_in)
        self._attempt("Playing check-ins", playing, retry_after=BEAT)

    def beat(self) -> None:
        if self._is_advancing():
            self._attempt("The heartbeat", lambda: self._sender.heartbeat(self._clock.now()), retry_after=MINUTE)

    def publish(self) -> None:
        """After each tick and each new connection, and once a minute in case the pipeline has stopped."""
        publisher, subscription, now = self._publisher, self.listener.subscription, self._clock.now()
        occasion = (subscription, self._ticked, tick_floor(now - TICK / 2))
        if not (publisher and subscription and subscription.is_admin):
            self.failures.withdraw(_PUBLISHING)
        elif occasion != self._published:
            self._published = occasion
            self._attempt(_PUBLISHING, lambda: publisher.publish(now, self._last_sign()), retry_after=0)

    def share(self) -> None:
        """Each broker has a thread of its own; this only starts and stops them as the config changes."""
        self._attempt("Sharing by MQTT", partial(self._sharing.follow, self._config), retry_after=SLOW_BEAT)

    def do_chores(self) -> None:
        if self._is_advancing():
            chores = partial(run_nightly_jobs, self._store, self._config, self.failures, self._clock.now())
            self._attempt("Nightly work", chores, retry_after=HOUR)

    @contextmanager
    def running(self) -> Iterator[None]:
        seconds_between = {
            self.tick: BEAT,
            self.deputise: SLOW_BEAT,
            self.deliver: BEAT,
            self.ask: BEAT,
            self.publish: BEAT,
            self.share: BEAT,
            self.beat: SLOW_BEAT,
            self.do_chores: SLOW_BEAT,
        }
        with self.listening(), scheduled(seconds_between):
            try:
                yield
            finally:
                self._interrupted.set()
        self._replace_publisher(None)

    @contextmanager
    def listening(self) -> Iterator[None]:
        self._start_listener()
        try:
            yield
        finally:
            self._stop_listener()

    def _new_listener(self, config: Config, home_assistant: HomeAssistant) -> Listener:
        return Listener(self._store, config, home_assistant, self._clock, self.failures, self._actions.put)

    def _start_listener(self) -> None:
        self._listener_thread = Thread(target=self.listener.run, name="listener", daemon=True)
        self._listener_thread.start()

    def _stop_listener(self) -> None:
        self.listener.stop()
        if self._listener_thread:
            self._listener_thread.join(STOP_TIMEOUT)

    def _new_publisher(self) -> Publisher | None:
        home_assistant = self._home_assistant
        return Publisher(self._store, self._config, home_assistant) if home_assistant.settings.publish else None

    def _replace_publisher(self, successor: Publisher | None) -> None:
        publisher, self._publisher = self._publisher, successor
        if publisher and self._published:
            with suppress(KettleonError):
                publisher.withdraw(self._clock.now(), successor)

    def _last_sign(self) -> float | None:
        engine = self._engine
        return engine.last_sign if engine else None

    def _open_engine(self) -> Engine:
        if self._engine is None:
            self._engine = self._engine_stack.enter_context(Engine(self._store, self._config.home, live=True))
        return self._engine

    def _close_engine(self) -> None:
        self._engine = None
        self._engine_stack.close()

    @contextmanager
    def _holding_engine(self) -> Iterator[None]:
        self._interrupted.set()
        with self._engine_lock:
            self._interrupted.clear()
            yield

    def _check_config(self) -> None:
        self.failures.report(_CAREGIVERS, None if self._config.notify.caregivers else ConfigError(_NOBODY))
        self.failures.report(_ZONE, None if self._config.has_timezone else ConfigError(_NO_ZONE))

    def _attempt(self, part: str, work: Callable[[], object], retry_after: float) -> None:
        if self._clock.steady() >= self._retry_at.get(part, 0):
            with self.failures.watching(part):
                self._retry_at[part] = self._clock.steady() + retry_after
                work()
                del self._retry_at[part]

    def _due_tick(self) -> int | None:
        due = tick_floor(self.listener.accounted_until(self._clock.now()) - SETTLE)
        return due if due > self._ticked else None

    def _advance(self, due: int) -> None:
        with suppress(_InterruptedError):
            self._open_engine().advance(due, self._on_progress)
            self._ticked, self._advanced_at, self._waiting_since = due, self._clock.steady(), None
        release_free_memory()

    def _run_fallback(self, due: int) -> None:
        config = self._config
        fallback, self._fallback = self._fallback or FallbackAlerter(self._store, config.home, self._ticked, due), None
        if fallback.clock < due:
            fallback.watch(due)
        self._fallback = fallback if config is self._config else None

    def _deliver(self) -> None:
        while not self._actions.empty():
            tap = self._actions.get()
            self._sender.on_action(tap.action, self._clock.now(), tap.note)
        self._sender.work(self._clock.now())
        self._end_alarms()

    def _end_alarms(self) -> None:
        home, now = self._config.home, self._clock.now()
        with self._store.reading() as connection:
            if not endings(connection, home, now):
                return
        with self._store.writing() as connection:
            end_answered(connection, home, now)

    def _awaits_history(self, due: int) -> bool:
        """Going on at once would report downtime as blindness, moments before history fills it."""
        if due - self._ticked <= STALE or self.listener.subscription:
            return False
        self._waiting_since = self._waiting_since or self._clock.steady()
        return self._clock.steady() - self._waiting_since < BACKFILL_GRACE

    def _on_progress(self, clock: float) -> None:
        systemd.notify(WATCHDOG=1)
        if self._interrupted.is_set():
            raise _InterruptedError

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
    with pipeline_lock(store.path):
        _describe(store, config)
    with closing(Service(config, store, home_assistant, clock(_stored_clock(store)))) as service:
        yield service


def _describe(store: Store, config: Config) -> None:
    with store.writing() as connection:
        adopt_new_names(connection, config.sensors)
        admission.check_description(connection, config.home, admission.SAME_SENSORS)
        for sentence in admission.household_news(connection, config.home):
            log.warning("%s", sentence)
        save_home(connection, config.home)


def _heard_as(config: Config) -> object:
    """What the listener goes by, in storing events and in wording alarms."""
    return config.sensors, config.residents, config.timezone, config.has_timezone


def _stored_clock(store: Store) -> float | None:
    with store.reading() as connection:
        return read_progress(connection).clock
