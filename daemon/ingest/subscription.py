"""One connection's life: it catches up, then stores each change as it comes."""

from __future__ import annotations

import logging
from collections.abc import Callable, Collection, Mapping

from ...adapters.home_assistant import queries
from ...adapters.home_assistant.client import Connection, Message
from ...adapters.home_assistant.errors import HomeAssistantError
from ...adapters.home_assistant.states import Report
from ...home.clock import HOUR, MINUTE
from ...home.config import Sensor
from ...home.events import Gap
from ...store.database import Store
from ...store.entities import find_entities, remember_entities
from ..trusted_clock import TrustedClock
from .backfill import Backfill
from .breaks import Evidence

log = logging.getLogger(__name__)

REPEATS = (10, 30, 2 * MINUTE)  # seconds after connecting at which history is read again
WHILE_BEHIND = range(MINUTE, HOUR, 30)  # and these too, while it has not caught up: a burst can take it many minutes
STATE_EVENT, REGISTRY_EVENT, ACTION_EVENT = "state_changed", "entity_registry_updated", "mobile_app_notification_action"


class Subscription:
    def __init__(
        self,
        store: Store,
        connection: Connection,
        clock: TrustedClock,
        on_action: Callable[[str], object],
        last_heard: dict[str, Report],
    ) -> None:
        self._store, self._connection, self._clock = store, connection, clock
        self._on_action, self._last_heard = on_action, last_heard
        self._sensors: dict[str, str] = {}  # by entity id
        self._repeats: list[int] = []
        self.is_admin = False
        self.is_outdated = False  # a new subscription is needed: an entity was renamed, or a clock has jumped

    @property
    def is_complete(self) -> bool:
        """Whether history has been read again since it had all that came before this connection."""
        return not self._repeats

    def catch_up(self, sensors: Mapping[str, Sensor], gap: Gap, since: float) -> None:
        connection = self._connection
        reached_at = connection.greeted_at or self._clock.now()
        if connection.command("get_config")["state"] != "RUNNING":
            raise HomeAssistantError("Home Assistant is starting or stopping")
        self.is_admin = queries.is_admin(connection)
        connection.wanted = self._is_wanted
        connection.command("subscribe_events", event_type=REGISTRY_EVENT)
        self._find(sensors)
        for event_type in (STATE_EVENT, *[ACTION_EVENT] * self.is_admin):
            connection.command("subscribe_events", event_type=event_type)
        evidence = Evidence(gap, reached_at, self._clock.booted_at)
        self._backfill = Backfill(self._store, connection, sensors, self._sensors, evidence)
        self._intake = self._backfill.join(since, self._clock.now(), self._reports, self._last_heard)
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
            self._repeats = [due for due in self._repeats if due > age and (due in REPEATS or self._backfill.is_behind)]
        return now

    def _find(self, sensors: Collection[str]) -> None:
        registry = queries.registry_ids(self._connection)
        with self._store.writing() as database:
            entities = find_entities(database, sensors, registry)
            remember_entities(database, entities, registry)
        for sensor, entity in entities.items():
            self._sensors[entity] = sensor.lower()
            if entity != sensor.lower():
                log.info("%s is now called %s in Home Assistant, and is followed under that name", sensor, entity)

    def _is_wanted(self, event: Message) -> bool:
        entity, former = event["data"].get("entity_id"), event["data"].get("old_entity_id")
        if event["event_type"] == REGISTRY_EVENT:
            known = {*self._sensors, *self._sensors.values()}
            changes_ids = former or event["data"].get("action") == "create"
            return bool(changes_ids) and (not self._sensors or entity in known or former in known)
        return event["event_type"] == ACTION_EVENT or entity in self._sensors

    def _store_changes(self) -> None:
        reports, now = self._reports(), self._clock.now()
        if not reports:
            with self._store.reading() as database:
                if not self._intake.has_resumed(database, now):
                    return
        with self._store.writing() as database:
            self._intake.store(database, reports, now)

    def _reports(self) -> list[Report]:
        reports = []
        for event in self._connection.events():
            if event["event_type"] == ACTION_EVENT:
                self._on_action(str(event["data"].get("action")))
            elif event["event_type"] == STATE_EVENT and self._clock.agrees_with(queries.moment(event["time_fired"])):
                if report := queries.report_of_change(event):
                    reports.append(report._replace(entity=self._sensors[report.entity]))
            else:
                self.is_outdated = True
        self._last_heard.update({report.entity: report for report in reports})
        return reports
