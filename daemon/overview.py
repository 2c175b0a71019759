"""Listens to many homes, passes answers on to them, and raises an alert of its own for one that falls silent."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from concurrent.futures import Future, InvalidStateError
from contextlib import closing, contextmanager, suppress

from pydantic import ValidationError

from ..adapters.mqtt import BrokerConnection, BrokerError, Received
from ..home.alerts import Alert, Resolution
from ..home.clock import MINUTE
from ..home.errors import ConfigError, InputError
from ..home.overview import OF_THE_BROKER, HomeReport, OverviewConfig, offline_topic
from ..home.shared_status import OFFLINE, RemoteAnswer, Reply, SharedMeasures, SharedStatus, topic
from ..store.alerts import open_alerts, raise_alert, resolve_alert
from ..store.database import Store
from .alert_sender import AlertSender, Directory
from .job_failures import JobFailures
from .schedule import scheduled

BEAT = 2  # seconds
STALE = 3 * MINUTE  # a home speaks every minute
REPLY_TIMEOUT = 8  # seconds
_NOBODY = "the config names no caregiver, so nobody hears of a home that goes offline"
_OFFLINE = "It has gone offline: its power, its internet or Kettleon itself may have failed."
_UNREADABLE = "What it sends cannot be read."
_WITHDRAWN = "It has stopped sharing."


class Overview:
    def __init__(self, config: OverviewConfig, store: Store, failures: JobFailures, now: Callable[[], float]) -> None:
        """Raises `ConfigError` for an address that could never work."""
        self.config, self._store, self._failures, self.now = config, store, failures, now
        self._sender = AlertSender(Directory.of(config.as_config, None), store)
        self._reports = {home_id: HomeReport(home_id) for home_id in config.homes}  # paho's thread alone writes them
        self._awaited: dict[tuple[str, str | None], tuple[RemoteAnswer, Future[Reply]]] = {}  # by home and ticket
        self._silent_since: dict[str, float] = {}  # by the topic of the alert that it would become
        topics = [topic("+", name) for name in ("status", "measures", "availability", "reply")]
        self._connection = BrokerConnection(config.mqtt, topics, self._receive, is_home=False)

    @contextmanager
    def running(self) -> Iterator[None]:
        nobody = None if self.config.notify.caregivers else ConfigError(_NOBODY)
        self._failures.report("Finding someone to tell", nobody)
        self._connection.start()
        with closing(self._connection), scheduled({self.watch: BEAT, self.deliver: BEAT}):
            yield

    def reports(self) -> list[HomeReport]:
        now = self.now()
        return [self._judged(report, now) for report in self._reports.values()]

    def answer(self, home_id: str, answer: RemoteAnswer) -> None:
        """Returns once the home has stored it. A second tap waits for the reply to the first."""
        key = (home_id, answer.ticket)
        first, awaited = self._awaited.setdefault(key, (answer, Future[Reply]()))
        if first != answer:
            raise InputError("another answer to that alert is already on its way")
        try:
            if first is answer:
                self._connection.send(topic(home_id, "answer"), answer.model_dump_json())
            reply = awaited.result(REPLY_TIMEOUT)
        except TimeoutError:
            raise InputError("the home has not confirmed your answer, so take it as not given") from None
        finally:
            if first is answer:
                del self._awaited[key]
        if reply.error:
            raise InputError(f"the home refused your answer: {reply.error}")

    def watch(self) -> None:
        with self._failures.watching("Watching for silent homes"):
            self._watch(self.now())
        self._failures.report("Listening to the homes", self._connection.error)

    def deliver(self) -> None:
        with self._failures.watching("Delivery"):
            self._sender.work(self.now())
            self._sender.heartbeat(self.now())

    def _watch(self, now: float) -> None:
        """A lost broker is one alert, and says nothing of any home, either way."""
        is_connected = bool(self._connection.session)
        if is_connected:
            silent = {offline_topic(each.id): _words(each) for each in self.reports() if each.silence}
        else:
            cause = self._connection.error or BrokerError("the broker has not answered")
            silent = {OF_THE_BROKER: f"The overview hears no home, because {cause}."}
        since = {key: self._silent_since.get(key, now) for key in silent}
        self._silent_since = since if is_connected else self._silent_since | since  # or breaks would hide a home
        with self._store.reading() as connection:
            standing = {alert.topic for alert in open_alerts(connection)}
        patience = self.config.offline_minutes * MINUTE
        new = [key for key in silent if now - since[key] >= patience and key not in standing]
        over = standing - silent.keys() if is_connected else ()
        if new or over:
            watched = {OF_THE_BROKER, *map(offline_topic, self._reports)}
            with self._store.writing() as connection:
                for key in new:
                    raise_alert(connection, Alert(now, key, "offline", "notice", silent[key]), deliver=True)
                for key in over:
                    how = "It can be heard again." if key in watched else "It has been taken off the overview."
                    resolve_alert(connection, Resolution(now, key, how))

    def _judged(self, report: HomeReport, now: float) -> HomeReport:
        if silence := self._silence(report, now):
            return report._replace(silence=silence)
        if report.status and report.status.verdict == "stopped":
            silence = report.status.summary or "Kettleon is not watching."
        return report._replace(silence=silence, is_reachable=True)

    def _silence(self, report: HomeReport, now: float) -> str | None:
        if not self._connection.session:
            return "The overview is not connected to its broker."
        if report.silence:
            return report.silence
        if report.status is None or report.heard_at is None:
            return "Nothing has been heard from it."
        return "It has stopped reporting." if now - report.heard_at > STALE else None

    def _receive(self, message: Received) -> None:
        """The topic alone says whose a message is, since that is what the broker's access list vouches for."""
        _, home_id, name = message.topic.split("/")
        report = self._reports.get(home_id)
        if report is None:
            return
        if name == "reply":
            with suppress(ValidationError, KeyError, InvalidStateError):
                reply = Reply.model_validate_json(message.payload)
                self._awaited[home_id, reply.ticket][1].set_result(reply)
        else:
            self._reports[home_id] = _updated(report, name, message, self.now())


def _updated(report: HomeReport, name: str, message: Received, now: float) -> HomeReport:
    if name == "availability":
        if message.payload == OFFLINE.encode():
            return report._replace(silence=_OFFLINE)
        return report._replace(silence=None) if message.payload and report.silence == _OFFLINE else report
    if name == "measures":
        with suppress(ValidationError):
            return report._replace(measures=SharedMeasures.model_validate_json(message.payload).measures)
        return report._replace(measures=())
    if not message.payload:
        return HomeReport(report.id, silence=_WITHDRAWN)
    try:
        status = SharedStatus.model_validate_json(message.payload)
    except ValidationError:
        return report._replace(silence=_UNREADABLE)
    if message.retained:  # it may be old, and then only the home's own clock can say how old
        silence = _OFFLINE if report.silence == _OFFLINE else None
        return report._replace(status=status, heard_at=min(now, status.time or 0) or None, silence=silence)
    return report._replace(status=status, heard_at=now, silence=None)


def _words(report: HomeReport) -> str:
    """With its id, since a home may call itself anything."""
    who = report.id if report.name == report.id else f"{report.name} ({report.id})"
    return f"Nothing is known of {who}. {report.silence} This does not mean that all is well."
