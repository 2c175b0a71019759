"""Stores one unbroken run of Home Assistant's reports."""

from __future__ import annotations

import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Mapping, Sequence

from sqlalchemy import Connection

from ...adapters.home_assistant.states import StateReport, Translator
from ...home.clock import HOUR
from ...home.config import Sensor
from ...home.events import Event, Events, Gap, State, as_level
from ...home.outages import Outages
from ...store.events import add_events
from ...store.gaps import save_gap
from ...store.outages import overlapping_outages, save_outage
from ...store.privacy import private_gaps, without_private

log = logging.getLogger(__name__)

MAX_EVENTS_AN_HOUR = 20_000  # of one sensor; flapping once a second is 3,600


class Intake:
    """It keeps state as it goes, so after a failed write it must be replaced."""

    def __init__(self, sensors: Mapping[str, Sensor], start: float, trusted_from: float) -> None:
        """Reports from `start` to `trusted_from` only set the scene: what led up to them is not known."""
        self._start, self._trusted_from = start, trusted_from
        self._translator, self._outages = Translator(), Outages(sensors)
        self._latest: dict[str, Event] = {}
        self._resumed: set[Gap] = set()
        self._hour, self._counts = 0, Counter[str]()

    def store(self, connection: Connection, reports: Iterable[StateReport], now: float) -> None:
        """`reports` are in time order, and reach up to `now`."""
        events = self._translate(reports)
        self._add(connection, self._resuming(events, self._ended(connection, now)))
        for outage in self._outages.follow(events):
            save_outage(connection, outage)

    def fill_in(self, connection: Connection, reports: Iterable[StateReport]) -> None:
        """For time that has been stored before: adds the changes that it lacks, and leaves the rest as it is."""
        self._add(connection, (event for event in self._translate(reports) if event.time >= self._trusted_from))

    def end_forgotten_outage(self, connection: Connection, now: float) -> None:
        """For one whose end is not in the history, as after a change of config."""
        for gap in () if self._outages.lasting else overlapping_outages(connection, now, None):
            if gap.end is None:
                save_gap(connection, gap._replace(end=max(gap.start, now)))

    def has_resumed(self, connection: Connection, now: float) -> bool:
        """Whether a pause has ended, so that there are levels to store even with no new report."""
        return bool(self._ended(connection, now))

    def _translate(self, reports: Iterable[StateReport]) -> list[Event]:
        events = self._translator.translate(reports)
        return list(self._limited(as_level(event) if event.time < self._trusted_from else event for event in events))

    def _add(self, connection: Connection, events: Iterable[Event]) -> None:
        add_events(connection, without_private(connection, Events.of(events)))

    def _ended(self, connection: Connection, now: float) -> list[Gap]:
        gaps = private_gaps(connection, self._start, now)
        return [gap for gap in gaps if gap.end is not None and gap.end <= now and gap not in self._resumed]

    def _resuming(self, events: Sequence[Event], ended: list[Gap]) -> Iterator[Event]:
        """Adds each sensor's level at the end of each private time, since the changes that led to it are not kept."""
        self._resumed.update(ended)
        ends = sorted((gap.end or 0 for gap in ended), reverse=True)
        for event in events:
            while ends and ends[-1] <= event.time:
                yield from self._levels_at(ends.pop())
            self._latest[event.sensor] = event
            yield event
        for end in ends:
            yield from self._levels_at(end)

    def _levels_at(self, time: float) -> list[Event]:
        return [as_level(event)._replace(time=time) for event in self._latest.values() if event.time < time]

    def _limited(self, events: Iterable[Event]) -> Iterator[Event]:
        """A sensor that would fill the disk counts as unavailable for the rest of the hour."""
        for event in events:
            if (hour := int(event.time // HOUR)) > self._hour:
                self._hour, self._counts = hour, Counter()
            self._counts[event.sensor] += 1
            if self._counts[event.sensor] <= MAX_EVENTS_AN_HOUR:
                yield event
            elif self._counts[event.sensor] == MAX_EVENTS_AN_HOUR + 1:
                log.warning(
                    "%s has passed %d changes this hour, and is ignored until the next",
                    event.sensor,
                    MAX_EVENTS_AN_HOUR,
                )
                yield Event(event.time, event.sensor, State.UNAVAILABLE)
