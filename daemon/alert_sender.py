"""Sends what the outbox owes, takes the answers that come back from phones, and keeps the heartbeat."""

from __future__ import annotations

import logging
from collections.abc import Callable, Iterator
from contextlib import suppress
from datetime import timedelta
from functools import partial
from typing import NamedTuple

from sqlalchemy import Connection

from ..adapters.notifiers.channels import DeliveryChannel, open_channels
from ..adapters.notifiers.heartbeat import ping
from ..adapters.notifiers.home_assistant import Connectable
from ..home.clock import DAY, MINUTE, local
from ..home.config import Config
from ..home.errors import InputError, KettleonError, StoreError, log_failure
from ..home.messages import EVENT_BUS, Attempt, Button, Message, Step, recipient_code
from ..home.people import LONGEST_NAME, LONGEST_NOTE
from ..home.renames import renamed_caregivers
from ..rules.delivery.daily_note import daily_note, notes_owed
from ..rules.delivery.escalation import NextTry, Notification, is_stranded, next_try
from ..rules.delivery.notifications import REMEMBERED, History, caregivers, first_due, notifications_for
from ..store import outbox
from ..store.answers import OutdatedAnswerError, UnconfirmedAnswerError, answer_alert
from ..store.database import Store
from ..store.progress import read_home_id
from ..store.status import mended_alerts, read_status
from ..store.trends import read_measures

log = logging.getLogger(__name__)

ATTEMPTS_KEPT = 90 * DAY
BANNER_ADVICE = (
    "If it showed no banner on Android, open the Home Assistant app's notification categories in the phone's settings,"
    ' and let "alarm_stream" pop on screen.'
)


class Directory(NamedTuple):
    """A config with its channels, which change together."""

    config: Config
    channels: dict[Step, DeliveryChannel]

    @classmethod
    def of(cls, config: Config, home_assistant: Connectable | None) -> Directory:
        """Raises `ConfigError` for an address that could never work."""
        return cls(config, open_channels(caregivers(config), config.notify, home_assistant))

    def address(self, step: Step) -> object:
        person = caregivers(self.config).get(step.caregiver)
        return person and person.addresses.get(step.channel)


class AlertSender:
    """`work` is for one thread at a time. The other methods may run beside it, and `directory` may be replaced."""

    def __init__(self, directory: Directory, store: Store, is_connected: Callable[[], bool] = lambda: True) -> None:
        """While Home Assistant is not connected, its channels are not blamed for failing."""
        self.directory, self._store, self._is_connected = directory, store, is_connected
        self._used: Directory | None = None
        self._unsaved: list[Attempt] = []  # while the disk is full, so that a message is not sent again and again
        self._failing: set[str] = set()
        self._stranded = False  # an urgent alert can reach nobody
        self._next_heartbeat = 0.0
        with store.reading() as connection:
            self._home_id = read_home_id(connection)

    def work(self, now: float) -> None:
        """Looks afresh after each message, so that slow notices never keep a new urgent alert waiting."""
        self._save(now)
        while due := self._first_due(directory := self._latest_directory(), now):
            notification, turn = due
            error = _try(
                directory.channels[turn.step], notification.message.addressed(self._home_id, turn.step.caregiver)
            )
            moot = turn.step.needs_home_assistant and not self._is_connected()
            self._report(f"Sending to {turn.step.caregiver} by {turn.step.channel}", error)
            self._unsaved.append(
                Attempt(notification.key, notification.alert_id, now, turn.step, turn.round, error, moot)
            )
            self._save(now)

    def on_action(self, action: str, now: float, note: str | None = None) -> None:
        """Takes any `mobile_app_notification_action` event. Its author is the caregiver to whom the message went."""
        button = Button.of(action)
        if button is None or button.home_id not in ("", self._home_id):
            return
        names = {recipient_code(name): name[:LONGEST_NAME] for name in self.directory.config.notify.caregivers}
        with suppress(InputError), self._store.writing() as connection:  # the alert may have been erased
            stored = outbox.read_alert(connection, button.alert_id)
            if int(stored.alert.time) == button.raised_at:
                answer = partial(answer_alert, connection, stored.id, now=now, author=names.get(button.recipient))
                note = note and note[:LONGEST_NOTE]  # a phone cannot be asked for a shorter one
                try:
                    answer(button.kind, note=note)
                except (OutdatedAnswerError, UnconfirmedAnswerError):  # the tap still shows that someone has seen it
                    answer("acknowledge", note=note)

    def heartbeat(self, now: float) -> None:
        """It also stops while an urgent alert can reach nobody, since the switch may be the last way left."""
        settings = self.directory.config.notify
        interval = settings.heartbeat_minutes * MINUTE
        if not settings.heartbeat_url or self._stranded or 0 < self._next_heartbeat - now <= interval:
            return
        try:
            ping(settings.heartbeat_url.get_secret_value())
        except KettleonError as error:
            self._next_heartbeat = now + MINUTE
            self._report("The heartbeat", str(error))
        else:
            self._next_heartbeat = now + interval
            self._report("The heartbeat", None)

    def _latest_directory(self) -> Directory:
        """A dropped or changed channel is no longer said to be failing, and a renamed caregiver keeps their past."""
        new = self.directory
        if self._used is not new:
            old = self._used or new
            renamed = renamed_caregivers(old.config, new.config)
            with suppress(StoreError):  # a full disk must not hold up a message
                with self._store.writing() as connection:
                    for names in renamed.items():
                        outbox.rename_caregiver(connection, *names)
                    unchanged = [step for step in new.channels if new.address(step) == old.address(step)]
                    outbox.set_failures_aside(connection, unchanged)
                self._used = new
        return new

    def _first_due(self, directory: Directory, now: float) -> tuple[Notification, NextTry] | None:
        config = directory.config
        with self._store.reading() as connection:
            stored_alerts = outbox.alerts_to_deliver(connection, now - REMEMBERED)
            history: dict[str, list[Attempt]] = {}
            for attempt in [*outbox.read_attempts(connection, stored_alerts, now - DAY), *self._unsaved]:
                history.setdefault(attempt.letter, []).append(attempt)
            mended = mended_alerts(connection, now) if any(stored.awaits_answer for stored in stored_alerts) else ()
            notifications = list(notifications_for(config, stored_alerts, mended, history, now))
            self._stranded = any(
                is_stranded(history.get(each.key, ())) for each in notifications if each.message.urgent
            )
            return first_due(config, notifications, history, now) or _note_due(connection, config, history, now)

    def _save(self, now: float) -> None:
        if not self._unsaved:
            return
        try:
            with self._store.writing() as connection:
                for attempt in self._unsaved:
                    outbox.add_attempt(connection, attempt)
                outbox.forget_attempts(connection, now - ATTEMPTS_KEPT)
        except StoreError as error:
            self._report("Recording what was sent", str(error))
        else:
            self._unsaved.clear()
            self._report("Recording what was sent", None)

    def _report(self, what: str, error: str | None) -> None:
        """Warns once, then stays quiet until it works again."""
        if error and what not in self._failing:
            self._failing.add(what)
            log.warning("%s failed: %s", what, error)
        elif not error and what in self._failing:
            self._failing.remove(what)
            log.info("%s works again", what)


def send_test(
    config: Config, home_assistant: Connectable | None, urgent: bool, to: str | None = None
) -> Iterator[tuple[Step, str | None]]:
    """Tries each channel of one caregiver, or of all, and gives its error."""
    for step, channel in Directory.of(config, home_assistant).channels.items():
        if step != EVENT_BUS and to in (None, step.caregiver):
            advice = f" {BANNER_ADVICE}" if urgent and step.needs_home_assistant else ""
            message = Message(config.titled("Kettleon: test"), f"This is a test. Nothing is wrong.{advice}", urgent)
            yield step, _try(channel, message)


def _note_due(
    connection: Connection, config: Config, history: History, now: float
) -> tuple[Notification, NextTry] | None:
    for key, route in notes_owed(config, now):
        notification = Notification(key, None, Message("", ""), route)  # written only once it is due
        turn = next_try(notification, history.get(key, ()))
        if turn and turn.time <= now:
            return notification._replace(message=_write_note(connection, config, now)), turn
    return None


def _write_note(connection: Connection, config: Config, now: float) -> Message:
    today = local(now, config.zone).date()
    measures = [
        measure
        for resident in [*config.residents, None]
        for measure in read_measures(connection, resident, today - timedelta(days=1), today)
    ]
    status = read_status(connection, now)
    unwell = status.verdict in ("stopped", "paused", "blind", "failing")
    problems = [status.headline, *status.problems] if unwell else [*status.problems]
    problems += [f"{reduction.cause}. {reduction.effect}" for reduction in status.reductions]
    stored_alerts = outbox.recent_alerts(connection, now - DAY)
    return daily_note(config, measures, stored_alerts, mended_alerts(connection, now), problems)


def _try(channel: DeliveryChannel, message: Message) -> str | None:
    try:
        channel.send(message)
    except KettleonError as error:
        return str(error)
    except Exception as error:  # whatever is wrong with one channel, the next must get its turn
        log_failure("a notifier", error)
        return f"unexpected {type(error).__name__}"
    return None
