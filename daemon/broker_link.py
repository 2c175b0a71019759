"""Keeps one broker up to date with the home, and takes the answers that come back.

It has a thread of its own and only reads what is stored, so a slow or absent broker holds up nothing else.
"""

from __future__ import annotations

import secrets
from collections import deque
from collections.abc import Callable
from threading import Event, Thread
from typing import Literal

from pydantic import ValidationError
from sqlalchemy import Connection

from ..adapters.home_assistant.discovery import STATES_KEPT, OwnEntity, config_messages, config_topic, states_message
from ..adapters.mqtt import BrokerConnection, Received
from ..home.alerts import MODES
from ..home.brokers import Broker
from ..home.clock import DAY, HOUR
from ..home.config import Home
from ..home.errors import InputError
from ..home.people import LONGEST_NAME
from ..home.shared_status import OFFLINE, ONLINE, RemoteAnswer, Reply, SharedStatus, topic
from ..store.answers import answer_alert, mode_ends, set_mode
from ..store.database import Store
from ..store.outbox import recent_alerts
from ..store.progress import read_progress
from ..store.service import read_service
from ..store.status import read_status
from .entities import read_entities
from .job_failures import JobFailures
from .shared_status import shared_measures, shared_status

LOOK_EVERY = 1  # seconds
LONGEST_SILENCE = 90  # seconds between two statuses, should the pipeline stop ticking
MOST_WAITING = 100  # messages from the broker
STATUS_KEPT, MEASURES_KEPT = 7 * DAY, 2 * DAY  # by the broker, should the home never come back to remove them
Mode = Literal["away", "visitors"]
SWITCHED_ON_FOR: dict[Mode, int] = {"away": DAY, "visitors": 4 * HOUR}  # so that a forgotten switch does little harm


class BrokerLink:
    def __init__(
        self,
        broker: Broker,
        home: Home,
        store: Store,
        failures: JobFailures,
        now: Callable[[], float],
        last_sign: Callable[[], float | None],
    ) -> None:
        """Starts at once. `home` may be replaced at any time."""
        self.home = home
        self._broker, self._store, self._failures, self._now, self._last_sign = broker, store, failures, now, last_sign
        self._part = f"Sharing with {broker.title}"
        self._inbox: deque[Received] = deque(maxlen=MOST_WAITING)
        self._tickets: dict[int, str] = {}  # by alert. Each is good once, so a replayed answer changes nothing.
        self._retained: dict[str, str] = {}  # by topic, what the broker was last given
        self._session = 0
        self._occasion: object = None
        self._wake, self._stopping = Event(), Event()
        modes = SWITCHED_ON_FOR if broker.takes_modes else ()
        self._switches: dict[str, Mode] = {topic(broker.id, mode): mode for mode in modes}
        topics = [topic(broker.id, "answer"), *self._switches, *[config_topic(broker.id)] * broker.discovery]
        self._connection = BrokerConnection(broker, topics, self._receive, is_home=True)
        self._thread = Thread(target=self._run, name="broker", daemon=True)
        self._connection.start()
        self._thread.start()

    def stop(self, successor: Broker | None) -> None:
        """Takes back from the broker whatever its next settings, if there are any, would not have given it."""
        self._stopping.set()
        self._wake.set()
        self._thread.join()
        home_id = self._broker.id
        plain = {topic(home_id, name) for name in ("status", "measures", "availability")}
        if self._connection.session:
            self._connection.retain(topic(home_id, "availability"), OFFLINE)
            for name in self._retained:
                if successor is None or not (successor.discovery or name in plain):
                    self._connection.retain(name, "")
        self._connection.close()
        self._failures.withdraw(self._part)

    def _receive(self, message: Received) -> None:
        self._inbox.append(message)
        self._wake.set()

    def _run(self) -> None:
        while not self._stopping.is_set():
            with self._failures.watching(self._part):
                self._work()
            self._wake.wait(LOOK_EVERY)
            self._wake.clear()

    def _work(self) -> None:
        error = self._connection.error or self._connection.refusal
        if self._connection.session:
            self._publish()
            for _ in range(len(self._inbox)):
                self._take(self._inbox.popleft())
        else:
            self._inbox.clear()
        if error:
            raise error.with_traceback(None)

    def _publish(self) -> None:
        """On each new connection, after each tick, and whenever an alert or a mode has changed."""
        now, home, session = self._now(), self.home, self._connection.session
        with self._store.reading() as connection:
            occasion = session, home, _changeable(connection, now)
            if occasion == self._occasion:
                return
            messages = self._messages(connection, home, now)
        afresh = session != self._session or self._connection.refusal
        self._connection.refusal = None
        for name in self._retained.keys() - messages.keys():
            self._connection.retain(name, "")
        for name, (payload, seconds) in messages.items():
            if afresh or name == topic(self._broker.id, "entities") or payload != self._retained.get(name):
                self._connection.retain(name, payload, seconds)
        self._retained = {name: payload for name, (payload, _) in messages.items()}
        self._session, self._occasion = session, occasion

    def _messages(self, connection: Connection, home: Home, now: float) -> dict[str, tuple[str, int | None]]:
        """By topic, each with how long the broker may keep it."""
        broker, status = self._broker, read_status(connection, now)
        if broker.takes_answers:
            self._tickets = {row.id: self._tickets.get(row.id) or secrets.token_hex(8) for row in status.alerts}
        shared = shared_status(connection, home.name or broker.id, status, self._tickets.get, now)
        messages: dict[str, tuple[str, int | None]] = {
            topic(broker.id, "status"): (shared.model_dump_json(), STATUS_KEPT),
            topic(broker.id, "measures"): (shared_measures(connection, home, now).model_dump_json(), MEASURES_KEPT),
        }
        if broker.discovery:
            entities = [*read_entities(connection, home, status, self._last_sign(), now), _button(shared)]
            entities = [entity for entity in entities if entity.platform == "sensor" or broker.takes_modes]
            configs = config_messages(broker.id, home.name or "Kettleon", entities)
            messages[topic(broker.id, "entities")] = states_message(entities), STATES_KEPT
            messages |= {name: (config, None) for name, config in configs.items()}
        return messages | {topic(broker.id, "availability"): (ONLINE, None)}  # last, so that it vouches for the rest

    def _take(self, message: Received) -> None:
        if not message.payload:  # someone has cleared the topic
            return
        if message.topic == topic(self._broker.id, "answer"):
            reply = self._answer(message)
            self._publish()  # so that whoever hears the reply has the new status already
            self._connection.send(topic(self._broker.id, "reply"), reply.model_dump_json())
        elif mode := self._switches.get(message.topic):
            if not message.retained:
                self._switch(mode, message.payload)
                self._publish()
        elif message.topic not in self._retained:  # an entity from an earlier run, such as a former resident's
            self._connection.retain(message.topic, "")

    def _answer(self, message: Received) -> Reply:
        try:
            answer = RemoteAnswer.model_validate_json(message.payload)
        except ValidationError as error:
            problem = error.errors()[0]
            return Reply(error=": ".join([*map(str, problem["loc"]), problem["msg"]]))
        try:
            if not self._broker.takes_answers:
                raise InputError("this home takes no answers from here")
            if message.retained:
                raise InputError("a retained answer is never taken")
            if self._tickets.get(answer.alert) != answer.ticket:
                raise InputError("that alert has ended or been answered since you saw it")
            del self._tickets[answer.alert]
            self._occasion = None
            # With the broker's name, so that nobody there can pass for one of the family.
            suffix = f" ({self._broker.title[:30]})"
            said = {"author": answer.by[: LONGEST_NAME - len(suffix)] + suffix, "note": answer.note}
            with self._store.writing() as connection:
                answer_alert(connection, answer.alert, answer.answer, self._now(), confirmed=answer.confirmed, **said)
        except InputError as error:
            return Reply(ticket=answer.ticket, error=str(error))
        return Reply(ticket=answer.ticket)

    def _switch(self, mode: Mode, payload: bytes) -> None:
        now = self._now()
        with self._store.writing() as connection:
            end = mode_ends(connection, mode, now)
            if payload == b"ON" and (end or 0) < now + SWITCHED_ON_FOR[mode]:  # it never cuts a longer one short
                set_mode(connection, mode, now, now + SWITCHED_ON_FOR[mode])
            elif payload == b"OFF" and end:
                set_mode(connection, mode, now, now)


def _changeable(connection: Connection, now: float) -> object:
    """It differs whenever there is something to say, and is far cheaper to read than the status."""
    service, clock = read_service(connection), read_progress(connection).clock or 0
    modes = [mode_ends(connection, mode, now) for mode in MODES]
    return recent_alerts(connection, now), modes, clock, (now - clock) // LONGEST_SILENCE, service and service.troubles


def _button(shared: SharedStatus) -> OwnEntity:
    """It answers the alert that the entity "Open alert" shows."""
    about = {}
    if shared.alerts and (alert := shared.alerts[0]).ticket and alert.acknowledged_at is None:
        answer = RemoteAnswer(alert=alert.id, ticket=alert.ticket, answer="acknowledge", by="Home Assistant")
        about = {"answer": answer.model_dump(exclude_defaults=True)}
    return OwnEntity("acknowledge", "Acknowledge", "check", None, about, platform="button")
