"""Plays the check-ins that the rules ask for, and tells the pipeline which tries were played."""

from __future__ import annotations

from collections.abc import Callable

from ..adapters.home_assistant.check_in import play
from ..adapters.home_assistant.client import HomeAssistant
from ..home.alerts import Alert
from ..home.check_ins import PLAYABLE_FOR, RETRY_AFTER, TEST_WORDS, TRIES
from ..home.clock import DAY, MINUTE
from ..home.errors import KettleonError
from ..home.messages import DeliveryError
from ..home.settings import CheckInSettings
from ..store.alerts import open_alerts
from ..store.check_ins import CheckInTest, finish_test, note_played, read_test, times_played
from ..store.database import Store
from .job_failures import JobFailures

AFTER_FAILURE = MINUTE
FAILURE_SHOWN = DAY  # unless a later check-in, or a test, works
_PART = "The latest check-in"


class CheckInPlayer:
    """What is still to play follows from the database, so a restart between two tries loses neither."""

    def __init__(self, store: Store, failures: JobFailures, now: Callable[[], float]) -> None:
        self._store, self._failures, self._now = store, failures, now
        self._not_before: dict[Alert, float] = {}  # also while the disk is full, so that it is not played on and on
        self._tested: CheckInTest | None = None  # likewise
        self._played_at = 0.0

    def work(self, home_assistant: HomeAssistant, settings: CheckInSettings | None) -> None:
        if self._played_at and (settings is None or self._now() > self._played_at + FAILURE_SHOWN):
            self._played_at = 0.0
            self._failures.withdraw(_PART)
        if settings is None:
            return
        with self._store.reading() as connection:
            test, asked = read_test(connection), (one for one in open_alerts(connection) if one.kind == "check_in")
            tries = {check_in: times_played(connection, check_in) for check_in in asked}
        self._not_before = {check_in: time for check_in, time in self._not_before.items() if check_in in tries}
        for check_in, played in tries.items():
            due = max([self._not_before.get(check_in, 0), *(time + RETRY_AFTER for time in played)])
            if len(played) < TRIES and due <= self._now() < check_in.time + PLAYABLE_FOR:
                self._try(home_assistant, settings, check_in)
        if test and test.is_waiting(self._now()) and test != self._tested:
            self._tested = test
            errors = self._play(home_assistant, settings, TEST_WORDS)
            with self._store.writing() as connection:
                finish_test(connection, errors)

    def _try(self, home_assistant: HomeAssistant, settings: CheckInSettings, check_in: Alert) -> None:
        self._not_before[check_in] = self._now() + AFTER_FAILURE
        if None in self._play(home_assistant, settings, check_in.message).values():
            self._not_before[check_in] = self._now() + RETRY_AFTER
            with self._store.writing() as connection:
                note_played(connection, check_in, self._now())

    def _play(self, home_assistant: HomeAssistant, settings: CheckInSettings, words: str) -> dict[str, str | None]:
        errors: dict[str, str | None]
        try:
            errors = play(home_assistant, settings, words)
        except KettleonError as error:
            errors = dict.fromkeys(settings.entities, str(error))
        self._played_at = self._now()
        causes = "; ".join(f"on {entity}, {error}" for entity, error in errors.items() if error)
        self._failures.report(_PART, DeliveryError(f"{causes}. Try the test on the Alerts page") if causes else None)
        return errors
