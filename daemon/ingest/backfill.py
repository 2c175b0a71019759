"""Reads from Home Assistant's history what was missed, and joins it to the live stream without a seam."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence

from ...adapters.home_assistant import queries
from ...adapters.home_assistant.client import Connection, Message
from ...adapters.home_assistant.errors import RefusedError
from ...adapters.home_assistant.restarts import START_UP, find_restarts, mark_fresh
from ...adapters.home_assistant.states import SETTLING, Report, value_of
from ...home.clock import DAY
from ...home.events import Event, Events
from ...home.levels import as_level
from ...store.database import Store
from ...store.events import add_events
from ...store.privacy import without_private
from .breaks import Evidence, end_break, known_restarts
from .intake import Intake

MARGIN = 2 * SETTLING  # read before a stretch, to know what led up to it
_WINDOW = DAY  # of history held in memory at a time
_INSTANT = 0.001


class Backfill:
    """For one connection. `sensors` gives the sensor that each watched entity id stands for."""

    def __init__(self, store: Store, connection: Connection, sensors: Mapping[str, str], evidence: Evidence) -> None:
        self._store, self._connection, self._sensors, self._evidence = store, connection, sensors, evidence
        self._recorded: set[str] = set()

    def join(self, since: float, now: float, live: Callable[[], list[Report]], last_heard: dict[str, Report]) -> Intake:
        """Stores everything from `since` on and ends the break. Returns the intake that the live stream goes on with.

        The connection is subscribed already; `live` gives what has come on it since. `last_heard` holds each sensor's
        last report on an earlier connection, and is brought up to date.
        """
        states, evidence = self._connection.command("get_states"), self._evidence
        self._take_bearings(states, since)
        start = since
        while now - start > _WINDOW:
            self._store_stretch(start, start + _WINDOW, with_outages=True)
            start += _WINDOW
        history = self._history(start - MARGIN, now + MARGIN)
        missed, present = self._present(states, start - MARGIN, last_heard)
        last_heard.update({report.entity: report for report in present})
        # Of two reports of one change, the live one knows most, and a state that is merely found knows least.
        merged = {(report.time, report.entity): report for report in (*missed, *present, *history, *live())}
        intake = Intake(self._sensors.values(), start - MARGIN, start)
        with self._store.writing() as database:
            intake.note_outages(database, intake.store(database, [merged[key] for key in sorted(merged)], now))
            intake.end_forgotten_outage(database, evidence.reached_at)
            # What was stored live may have no row in history, such as a removal, so the present is always restated.
            levels = [as_level(Event(time, entity, *value_of(entity, state))) for time, entity, state, _ in present]
            add_events(database, without_private(database, Events.of(levels)))
            end_break(database, evidence)
        return intake

    def repeat(self, now: float) -> None:
        """History lags by some seconds, so the moments before the connection were not all in it yet."""
        self._store_stretch(self._evidence.reached_at - MARGIN, now, with_outages=False)

    def _store_stretch(self, start: float, end: float, with_outages: bool) -> None:
        reports, intake = self._history(start - MARGIN, end), Intake(self._sensors.values(), start - MARGIN, start)
        with self._store.writing() as database:
            events = intake.store(database, reports, end)
            if with_outages:
                intake.note_outages(database, events)

    def _take_bearings(self, states: Sequence[Message], since: float) -> None:
        # A restart restamps every entity, and some never change again.
        started = min((queries.moment(state["last_changed"]) for state in states), default=0.0)
        with self._store.reading() as database:
            self._evidence.restarts = sorted({started, *known_restarts(database, since - MARGIN - START_UP)})
        self._evidence.note_signs_of_life(sorted(queries.moment(state["last_updated"]) for state in states))

    def _history(self, start: float, end: float) -> list[Report]:
        evidence, start = self._evidence, queries.to_microsecond(start)
        try:
            rows = queries.history(self._connection, self._sensors, start, end)
        except RefusedError as error:
            if error.code != "unknown_command":  # which means that the history integration is not loaded
                raise
            return []
        reports = [row._replace(entity=self._sensors[row.entity]) for row in rows]
        self._recorded.update(report.entity for report in reports)
        if reports and evidence.history_from is None:
            evidence.history_from = max(reports[0].time, start + MARGIN)
        evidence.restarts = find_restarts(reports, evidence.restarts)
        evidence.note_signs_of_life([report.time for report in reports if report.time > start])
        return mark_fresh(reports, evidence.restarts)

    def _present(
        self, states: Sequence[Message], start: float, last_heard: Mapping[str, Report]
    ) -> tuple[list[Report], list[Report]]:
        """Reports for the unheard time of the sensors that have no history, and for every sensor's present state."""
        found = {state["entity_id"]: queries.report_of_state(state) for state in states}
        broke_at, reached_at, missed, present = self._evidence.gap.start, self._evidence.reached_at, [], []
        for entity, sensor in self._sensors.items():
            report = found.get(entity, Report(reached_at, entity, None))
            time = max(report.time, start) if report.time < reached_at + MARGIN else reached_at
            if sensor not in self._recorded and broke_at < min(time, reached_at):
                time = max(time, reached_at)
                if sensor in last_heard:
                    missed.append(last_heard[sensor]._replace(time=broke_at - _INSTANT))
                if self._recorded:  # with no history at all, the break's own gap says as much
                    missed.append(Report(broke_at, sensor, None))
            present.append(Report(time, sensor, report.state, fresh=True))
        return missed, present
