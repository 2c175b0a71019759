"""Keeps a subscription to Home Assistant alive. It runs on a thread of its own, and only ever writes to the store."""

from __future__ import annotations

import logging
from collections.abc import Callable
from contextlib import suppress
from threading import Event

from ...adapters.home_assistant import queries
from ...adapters.home_assistant.automations import RAISE_EVENT, alert_of
from ...adapters.home_assistant.by_hand import CALL_EVENT, Commands
from ...adapters.home_assistant.client import Connection, HomeAssistant, HomeAssistantError, Message, NotAnsweringError
from ...adapters.home_assistant.states import COMMANDED_DOMAINS, StateReport
from ...home import gap_reasons
from ...home.alerts import Alert
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Config, Home
from ...home.errors import StoreError
from ...home.events import Gap
from ...home.messages import Tap
from ...home.roles import alarms
from ...store.alerts import raise_alert
from ...store.database import Store
from ...store.events import last_event_time
from ...store.sensors import find_entities, remember_entities
from ...store.service import read_service, write_service
from ..alarms import raise_alarms
from ..job_failures import JobFailures
from ..trusted_clock import TOLERANCE, ClockError, TrustedClock
from .backfill import LONGEST_LAG, MARGIN, Backfill
from .devices import Devices
from .disconnections import DowntimeEvidence, begin_break

FIRST_RETRY, LONGEST_RETRY = 1.0, 30.0
SOUND_CONNECTION = 10  # seconds; after one that lasted, the waits start short again
PART = "Listening to Home Assistant"
_MILLISECOND = 0.001  # the precision of an imported history file
_REASONS = {
    NotAnsweringError: gap_reasons.NOT_ANSWERING,
    ClockError: gap_reasons.WRONG_CLOCK,
    StoreError: gap_reasons.NOT_STORED,
}

log = logging.getLogger(__name__)

REPEATS = (10, 30, 2 * MINUTE)  # seconds after connecting at which history is read again
WHILE_BEHIND = range(MINUTE, HOUR, 30)  # and these too, while it has not caught up: a burst can take it many minutes
STATE_EVENT, REGISTRY_EVENT, ACTION_EVENT = "state_changed", "entity_registry_updated", "mobile_app_notification_action"


class Listener:
    def __init__(
        self,
        store: Store,
        config: Config,
        home_assistant: HomeAssistant,
        clock: TrustedClock,
        failures: JobFailures,
        on_action: Callable[[Tap], object],
    ) -> None:
        self._store, self._home, self._home_assistant = store, config.home, home_assistant
        self._needs_zone = not config.has_timezone
        self._clock, self._failures, self._on_action = clock, failures, on_action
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
        self._last_heard: dict[str, StateReport] = {}
        self._connection: Connection | None = None
        self._stopping = Event()
        self.subscription: Subscription | None = None  # while it is live
        self.zone_offered: str | None = None  # Home Assistant's, to a config that has none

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
                    self._failures.report(PART, error)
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
            if self._needs_zone:  # what it heard would be judged by the wrong hours; its successor reads the history
                self.zone_offered = self._connection.command("get_config")["time_zone"]
                return
            subscription = Subscription(self._store, self._connection, self._clock, self._on_action, self._last_heard)
            self._clock.witness(self._connection.greeted_at or self._clock.now())
            now = self._clock.now()
            if now < self._heard_at - TOLERANCE:
                raise ClockError("the clock has gone back, and Kettleon waits for it to pass what is already stored")
            since = max(self._complete_until or 0, now - self._home_assistant.settings.history_days * DAY)
            subscription.catch_up(self._home, gap, since)
            self._heard_at, self._gap, self._saved_at = now, None, 0.0
            self._complete_until = max(since, now - LONGEST_LAG)
            self._save()
            self._failures.report(PART, None)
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


class Subscription:
    def __init__(
        self,
        store: Store,
        connection: Connection,
        clock: TrustedClock,
        on_action: Callable[[Tap], object],
        last_heard: dict[str, StateReport],
    ) -> None:
        self._store, self._connection, self._clock = store, connection, clock
        self._on_action, self._last_heard = on_action, last_heard
        self._sensors: dict[str, str] = {}  # by entity id
        self._repeats: list[int] = []
        self._devices: Devices | None = None
        self._commands = Commands()
        self._raised: list[Alert] = []  # by automations, and not yet stored
        self.is_admin = False
        self.is_outdated = False  # a new subscription is needed: an entity was renamed, or a clock has jumped

    @property
    def is_complete(self) -> bool:
        """Whether history has been read again since it had all that came before this connection."""
        return not self._repeats

    def catch_up(self, home: Home, gap: Gap, since: float) -> None:
        connection, self._home, sensors = self._connection, home, home.sensors
        reached_at = connection.greeted_at or self._clock.now()
        if connection.command("get_config")["state"] != "RUNNING":
            raise HomeAssistantError("Home Assistant is starting or stopping")
        self.is_admin = queries.is_admin(connection)
        connection.wanted = self._is_wanted
        connection.command("subscribe_events", event_type=REGISTRY_EVENT)
        entries = connection.command("config/entity_registry/list")
        entities = self._find(entries)
        for event_type in (STATE_EVENT, *[ACTION_EVENT, RAISE_EVENT] * self.is_admin):
            connection.command("subscribe_events", event_type=event_type)
        if self.is_admin and any(entity.startswith(COMMANDED_DOMAINS) for entity in entities):
            connection.command("subscribe_events", event_type=CALL_EVENT)
            self._commands.begin(self._clock.now())
        self._devices = Devices(home, entities, entries, connection.command("get_states"))
        self._store_news()
        evidence = DowntimeEvidence(gap, reached_at, self._clock.booted_at)
        self._backfill = Backfill(self._store, connection, sensors, self._sensors, evidence)
        self._intake = self._backfill.join(since, self._clock.now(), self._reports, self._last_heard)
        self._raise_alarms(since - MARGIN)
        self._joined_at = self._clock.steady()
        self._repeats = sorted({*REPEATS, *WHILE_BEHIND})

    def follow(self) -> float:
        """Waits a little for changes, and stores them in one transaction. Returns the time up to which it has all."""
        try:
            self._connection.wait()
            now = self._clock.now()
            self._connection.drain()
        finally:
            self._store_changes()  # those that came before the connection broke may be in no history
        age = self._clock.steady() - self._joined_at
        if self._repeats and self._repeats[0] <= age and not self.is_outdated:
            self._backfill.repeat(now)
            self._raise_alarms(now - age - LONGEST_LAG - MARGIN)
            self._repeats = [due for due in self._repeats if due > age and (due in REPEATS or self._backfill.is_behind)]
        return now

    def _find(self, entries: list[Message]) -> dict[str, str]:
        """The config's key for each entity id."""
        sensors, registry = self._home.sensors, {entry["entity_id"]: entry["id"] for entry in entries}
        with self._store.writing() as database:
            entities = find_entities(database, sensors, registry)
            remember_entities(database, entities, registry)
        for sensor, entity in entities.items():
            self._sensors[entity] = sensor.lower()
            if entity != sensor.lower():
                log.info("%s is now called %s in Home Assistant, and is followed under that name", sensor, entity)
        return {entity: sensor for sensor, entity in entities.items()}

    def _is_wanted(self, event: Message) -> bool:
        if event["event_type"] in (ACTION_EVENT, RAISE_EVENT, CALL_EVENT):
            return True
        entity, former = event["data"].get("entity_id"), event["data"].get("old_entity_id")
        if event["event_type"] == REGISTRY_EVENT:
            known = {*self._sensors, *self._sensors.values()}
            changes_ids = former or event["data"].get("action") == "create"
            return bool(changes_ids) and (not self._sensors or entity in known or former in known)
        return entity in self._sensors or bool(self._devices and self._devices.follows(entity))

    def _store_changes(self) -> None:
        reports, now = self._reports(), self._clock.now()
        self._store_news()
        if not reports:
            with self._store.reading() as database:
                if not self._intake.has_resumed(database, now):
                    return
        with self._store.writing() as database:
            self._intake.store(database, reports, now)
            watched = {key.lower() for key in alarms(self._home)}
            if times := [report.time for report in reports if report.entity in watched]:
                raise_alarms(database, self._home, min(times) - MARGIN, now + MARGIN, now, live=True)

    def _raise_alarms(self, since: float) -> None:
        """For what history has brought."""
        if alarms(self._home):
            now = self._clock.now()
            with self._store.writing() as database:
                raise_alarms(database, self._home, since, now + MARGIN, now, live=True)

    def _store_news(self) -> None:
        """All that is heard besides the sensors' states."""
        if self._devices and (self._devices.has_news or self._raised):
            with self._store.writing() as database:
                self._devices.store(database, self._clock.now())
                for alert in self._raised:
                    raise_alert(database, alert, deliver=True)
            self._raised.clear()

    def _reports(self) -> list[StateReport]:
        reports = []
        for event in self._connection.events():
            if event["event_type"] == ACTION_EVENT:
                self._on_action(Tap(str(event["data"].get("action")), str(event["data"].get("reply_text") or "")))
            elif event["event_type"] == RAISE_EVENT:
                self._raised.append(alert_of(event["data"], self._clock.now()))
            elif event["event_type"] == CALL_EVENT:
                self._commands.hear(event)
            elif event["event_type"] == STATE_EVENT and self._clock.agrees_with(queries.moment(event["time_fired"])):
                if self._devices and event["data"]["new_state"]:
                    self._devices.hear(event["data"]["new_state"])
                if (report := queries.report_of_change(event)) and report.entity in self._sensors:
                    by_hand = self._commands.is_by_hand(event)
                    reports.append(report._replace(entity=self._sensors[report.entity], by_hand=by_hand))
            else:
                self.is_outdated = True
        self._last_heard.update({report.entity: report for report in reports})
        return reports
