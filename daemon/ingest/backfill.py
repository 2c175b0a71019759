"""Reads from Home Assistant's history what was missed, and joins it to the live stream without a seam."""

from __future__ import annotations

import logging
from collections.abc import Callable, Mapping, Sequence

import numpy as np

from ...adapters.home_assistant import queries
from ...adapters.home_assistant.client import Connection, Message, RefusedError
from ...adapters.home_assistant.restarts import SPREAD, START_UP, find_restarts, mark_fresh
from ...adapters.home_assistant.stalls import SHORTEST_STALL, find_stalls, outside, self_reporting
from ...adapters.home_assistant.states import SETTLING, StateReport, value_of
from ...home.clock import DAY, HOUR, MINUTE
from ...home.config import Sensor
from ...home.events import Event, Events, Gap, as_level
from ...store.database import Store
from ...store.events import add_events
from ...store.privacy import without_private
from .disconnections import DowntimeEvidence, end_break, known_restarts
from .intake import Intake

log = logging.getLogger(__name__)

MARGIN = 2 * SETTLING  # read before a stretch, to know what led up to it
LONGEST_LAG = 10 * MINUTE  # of history behind the live stream as a connection opens; 5 s as a rule
_WINDOW = 6 * HOUR  # of history held in memory at a time
_INSTANT = 0.001
_STEADY_CLASSES = ("temperature", "humidity")  # they report by themselves, and seldom enough to read days of them
_MOST_WITNESSES = 12
_SAMPLE = SHORTEST_STALL / 2
_USUAL_OF = 3 * DAY  # before a break, to learn how often they report


class Backfill:
    """For one connection. `entities` gives the sensor that each watched entity id stands for."""

    def __init__(
        self,
        store: Store,
        connection: Connection,
        sensors: Mapping[str, Sensor],
        entities: Mapping[str, str],
        evidence: DowntimeEvidence,
    ) -> None:
        self._store, self._connection, self._evidence = store, connection, evidence
        self._sensors, self._entities = sensors, entities
        self._recorded_until: dict[str, float] = {}
        self._found_at: dict[str, float] = {}
        self._written: list[float] = []  # the times of the rows that history has given
        self._has_history = True
        self._unsure_since = queries.to_microsecond(evidence.reached_at - LONGEST_LAG)

    def join(
        self, since: float, now: float, live: Callable[[], list[StateReport]], last_heard: dict[str, StateReport]
    ) -> Intake:
        """Stores everything from `since` on and ends the break. Returns the intake that the live stream goes on with.

        The connection is subscribed already; `live` gives what has come on it since. `last_heard` holds each sensor's
        last report on an earlier connection, and is brought up to date.
        """
        states, evidence = self._connection.command("get_states"), self._evidence
        since = queries.to_microsecond(since)  # as history will give it back
        self._take_bearings(states, since)
        start, self._unsure_since = since, max(since, self._unsure_since)
        while now - start > _WINDOW:
            self._store_stretch(start, start + _WINDOW)
            start += _WINDOW
        history = self._history(start - MARGIN, now + MARGIN)
        evidence.stalls = self._stalls(states, since, now)
        missed, present = self._present(states, start - MARGIN, last_heard)
        self._found_at = {report.entity: report.time for report in present if report.state is not None}
        last_heard.update({report.entity: report for report in present})
        # Of two reports of one change, the live one knows most, and a state that is merely found knows least.
        merged = {(report.time, report.entity): report for report in (*missed, *present, *history, *live())}
        intake = Intake(self._sensors, start - MARGIN, start)
        with self._store.writing() as database:
            intake.store(database, [merged[key] for key in sorted(merged)], now)
            intake.end_forgotten_outage(database, evidence.reached_at)
            # What was stored live may have no row in history, such as a removal, so the present is always restated.
            levels = [as_level(Event(each.time, each.entity, *value_of(each.entity, each.state))) for each in present]
            add_events(database, without_private(database, Events.of(levels)))
            end_break(database, evidence)
        return intake

    @property
    def is_behind(self) -> bool:
        """Whether history still lacks a state that a sensor had as the connection opened."""
        return any(self._recorded_until.get(sensor, time) < time for sensor, time in self._found_at.items())

    def repeat(self, now: float) -> None:
        """History lags, so the moments before the connection were not all in it yet."""
        start = self._unsure_since
        reports = self._history(start - MARGIN, now)
        with self._store.writing() as database:
            Intake(self._sensors, start - MARGIN, start).fill_in(database, reports)

    def _store_stretch(self, start: float, end: float) -> None:
        # What follows the end is read too, since it may show that the last reports were part of a restart.
        reports = [report for report in self._history(start - MARGIN, end + SPREAD) if report.time < end]
        with self._store.writing() as database:
            Intake(self._sensors, start - MARGIN, start).store(database, reports, end)

    def _take_bearings(self, states: Sequence[Message], since: float) -> None:
        # A restart restamps every entity, and some never change again.
        started = min((queries.moment(state["last_changed"]) for state in states), default=0.0)
        with self._store.reading() as database:
            known = known_restarts(database, since - MARGIN - 2 * START_UP)
        # That date creeps on as the first entities to come back change, which is no new restart.
        is_known = started <= self._evidence.gap.start and any(0 <= started - time < START_UP for time in known)
        self._evidence.restarts = known if is_known else sorted([started, *known])
        self._evidence.note_signs_of_life(sorted(queries.moment(state["last_updated"]) for state in states))

    def _history(self, start: float, end: float) -> list[StateReport]:
        evidence = self._evidence
        try:
            rows = queries.history(self._connection, self._entities, start, end) if self._has_history else []
        except RefusedError as error:  # it is not loaded, or its database is in trouble; watching matters more
            log.warning("A break cannot be filled in, and stays a gap: %s", error)
            self._has_history, self._recorded_until, evidence.history_from = False, {}, None
            return []
        reports = [row._replace(entity=self._entities[row.entity]) for row in rows]
        self._recorded_until.update({report.entity: report.time for report in reports})
        self._written += [report.time for report in reports if report.time > start]
        if reports and evidence.history_from is None:
            evidence.history_from = max(reports[0].time, start + MARGIN)
        evidence.restarts = find_restarts(reports, evidence.restarts)
        evidence.note_signs_of_life([report.time for report in reports if report.time > start])
        return mark_fresh(reports, evidence.restarts)

    def _stalls(self, states: Sequence[Message], since: float, now: float) -> list[Gap]:
        """Where the watched sensors were long silent, asks whether the recorder wrote of anything else."""
        written = np.unique([*self._written, now])
        if not self._has_history or np.diff(written, prepend=since).max() <= SHORTEST_STALL:
            return []
        meters = [state["entity_id"] for state in states if state["attributes"].get("device_class") in _STEADY_CLASSES]
        witnesses = list(filter(self_reporting(self._sensors), meters))

        def times_of(entities: Sequence[str], start: float, end: float) -> list[float]:
            start = queries.to_microsecond(start)
            return [row.time for row in queries.history(self._connection, entities, start, end) if row.time > start]

        try:
            routine = np.array(times_of(witnesses[:_MOST_WITNESSES], since - _USUAL_OF, now))
            heard = [Gap(-np.inf, since, "")]  # a stall may have begun while the live stream was still heard
            stalls = [part for stall in find_stalls(written, routine) for part in outside(stall, heard)]
            everything = [state["entity_id"] for state in states]
            # A recorder at work holds a great deal, so only a sample from the middle is asked for.
            middles = [(stall, (stall.start + (stall.end or now) - _SAMPLE) / 2) for stall in stalls]
            return [stall for stall, start in middles if not times_of(everything, start, start + _SAMPLE)]
        except RefusedError as error:
            log.warning("Whether the recorder had stalled is not known: %s", error)
            return []

    def _present(
        self, states: Sequence[Message], start: float, last_heard: Mapping[str, StateReport]
    ) -> tuple[list[StateReport], list[StateReport]]:
        """Reports for the unheard time of the sensors that history misses, and for every sensor's present state."""
        found = {state["entity_id"]: queries.report_of_state(state) for state in states}
        broke_at, reached_at, missed, present = self._evidence.gap.start, self._evidence.reached_at, [], []
        for entity, sensor in self._entities.items():
            report = found.get(entity, StateReport(reached_at, entity, None))
            time = report.time if report.time < reached_at + MARGIN else reached_at
            last_row = self._recorded_until.get(sensor)
            is_recorded = last_row is not None and (last_row >= time or time > reached_at - LONGEST_LAG)
            # One that has not changed since the break began has missed nothing, whatever history holds.
            if not is_recorded and broke_at < min(time, reached_at):
                time = max(time, reached_at)
                if sensor in last_heard:
                    missed.append(last_heard[sensor]._replace(time=broke_at - _INSTANT))
                if self._recorded_until:  # with no history at all, the break's own gap says as much
                    missed.append(StateReport(broke_at, sensor, None))
            present.append(StateReport(max(time, start), sensor, report.state, fresh=True))
        return missed, present
