"""Reviews each night at noon and each day at midnight, and heeds what caregivers answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import compress

import numpy as np

from ...home.alerts import Alert, Answer, FaultChange, Measure, Resolution
from ...home.beliefs import Hindsight
from ...home.clock import HOUR, TICK, at_local, local, tick_after
from ...home.config import Home
from ...home.day_parts import EVENING
from ...home.measures import MEASURES
from ...sensors.roles import Roles
from ..detector import Detector, Finding, Observation
from .config_changes import adapt_to, sensor_uses
from .mean_shift import Baseline, Shift
from .measure_tests import Announcement, MeasureTests
from .measurer import Measurements, Measurer
from .period import MinuteLog, Period, Reading
from .priors import CLOCK_CHANGE_LAG, EXPECTED_FOR
from .sensor_baselines import SensorBaselines
from .series import MeasureSeries
from .stored_form import DriftMemory, SeriesMemory
from .wording import describe_change, describe_return

MOST_EVIDENCE = 3  # sensors named in a message


class DriftDetector(Detector):
    def __init__(self, home: Home) -> None:
        self._home, self._roles = home, Roles(home)
        self._log: MinuteLog | None = None
        self._measurer = Measurer(self._roles)
        self._tests = MeasureTests(home.alerts.drift_alerts_per_month)
        self._night_owed = False  # someone was still in bed at noon
        self._faults: dict[str, FaultChange] = {}  # found since the last review

    def watch(self, observation: Observation) -> list[Finding]:
        page = MinuteLog.of(observation.occupancy, self._roles)
        self._log = self._log.followed_by(page) if self._log else page
        for change in observation.faults:
            if change.fault not in (None, "unavailable"):  # which is known at once, and so is already in the coverage
                self._faults.setdefault(change.sensor, change)
        return [finding for answer in observation.answers for finding in self._heed(answer)]

    def review(self, hindsight: Hindsight) -> list[Finding]:
        if not self._log:
            return []
        self._log.revise(hindsight, self._roles)
        now, zone = hindsight.end, self._home.zone
        day = self._date(now - TICK)
        noon = self._date(now) == day
        findings: list[Finding] = list(self._disown_faulty_days(now))
        if noon or self._night_owed:
            evening = at_local(day - timedelta(days=1), EVENING, zone)
            measurements = self._measurer.night(Period(self._log, self._roles, day, evening), may_wait=noon)
            self._night_owed = measurements is None
            findings += self._record(measurements, now) if measurements else ()
        if not noon:
            period = Period(self._log, self._roles, day, at_local(day, 0, zone))
            findings += self._record(self._measurer.day(period), now)
        return findings

    def amend(self, corrected: Sequence[Measure], now: int) -> Iterator[Resolution]:
        """Takes in what corrections have made of past days, and withdraws the alerts that rested on the old values."""
        for series in self._tests.series.values():
            own = (each for each in corrected if (each.name, each.resident) == (series.name, series.resident))
            was_told = series.told
            series.amend({each.day: each.value for each in own if each.value is not None})
            if was_told and not series.episode:
                yield Resolution(now, series.topic, "Withdrawn: the days behind it have been corrected.")

    def remember(self) -> DriftMemory:
        home, keys, stored = self._home, list(self._home.sensors), []
        for series in self._tests.series.values():
            latest = series.latest
            basis = list(compress(keys, latest.sensors)), latest.inferred, latest.people, latest.detail
            stored.append(SeriesMemory(series.name, series.resident, *basis, *series.remember()))
        measuring = self._measurer.remember(keys)
        return DriftMemory(home.timezone, list(home.residents), sensor_uses(home), measuring, stored)

    def recall(self, memory: DriftMemory, now: int) -> list[Alert]:
        """Replaces what has been learned. Returns the alerts that stand: told of, and not yet answered."""
        memory, keys, standing = adapt_to(memory, self._home), list(self._home.sensors), []
        self._measurer.recall(keys, memory.measuring)
        self._tests.series.clear()
        for past in memory.tracks:
            sensors = np.isin(keys, past.sensors)
            series = self._tests.series_of(
                Reading(past.measure, past.resident, None, sensors, None, past.inferred, past.people, past.detail)
            )
            series.recall(past.days, past.reference, past.episode)
            if past.episode and past.episode.told and not past.episode.remind_on and (shift := series.ongoing()):
                standing.append(self._alert(series, shift, shift.baseline, self._measurer.days, now))
        return standing

    def _record(self, taken: Measurements, now: int) -> Iterator[Finding]:
        updated, slack = [], self._clock_change(now)
        for reading, coverage, ordinary in taken.entries:
            series = self._tests.series_of(reading)
            share = taken.baselines.share(taken.swapped, reading.sensors) if taken.swapped.any() else 0
            if 1 - series.criteria.coverage < share < 1:  # other sensors give other figures
                yield from self._withdraw(series, date.min, now, "Withdrawn: the sensors behind it have changed.")
            elif ordinary and reading.value is not None:
                series.add(taken.day, reading, reading.value, slack if MEASURES[reading.name].unit == "clock" else 0)
                updated.append(series)
            figures = (reading.value, *((series.usual.low, series.usual.high) if series.usual else (None, None)))
            value, low, high = (figure if figure is None else round(float(figure), 2) for figure in figures)
            yield Measure(taken.day, reading.resident, reading.name, value, round(coverage, 2), low, high)
        for news in self._tests.judge(updated, taken.day):
            yield from self._announce(news, taken.baselines, now)

    def _announce(self, news: Announcement, baselines: SensorBaselines, now: int) -> Iterator[Finding]:
        series, shift = news
        if shift is None or series.usual is None:
            yield Resolution(now, series.topic, describe_return(self._home, series))
            return
        if series.usual is not shift.baseline:
            yield Resolution(now, series.topic, "It has gone further since.")
        yield self._alert(series, shift, series.usual, baselines, now)

    def _alert(
        self, series: MeasureSeries, shift: Shift, usual: Baseline, baselines: SensorBaselines, now: int
    ) -> Alert:
        keys = list(self._home.sensors)
        evidence = tuple(keys[position] for position in baselines.busiest(series.latest.sensors)[:MOST_EVIDENCE])
        message = describe_change(self._home, series, shift, usual, evidence)
        about = series.resident, series.name, shift.direction, evidence
        since = at_local(shift.days[0].date, 0, self._home.zone)
        return Alert(now, series.topic, "drift", "notice", message, *about, since=since)

    def _heed(self, answer: Answer) -> Iterator[Resolution]:
        series = next((series for series in self._tests.series.values() if series.topic == answer.topic), None)
        if not series or not series.episode or answer.kind not in ("expected", "new_normal"):
            return
        if answer.kind == "expected":
            until = self._date(answer.until) if answer.until else self._date(answer.time) + EXPECTED_FOR
            series.episode.remind_on = until
        else:
            for changed in [series, *self._tests.followers(series)]:
                changed.accept()
                if changed.name == "routine":
                    self._start_afresh(changed)
        yield Resolution(tick_after(answer.time), series.topic)

    def _disown_faulty_days(self, now: int) -> Iterator[Resolution]:
        """A fault is found some time after it began. The days since then told of the sensor, not of the resident."""
        for change in self._faults.values():
            faulty = np.array([key == change.sensor for key in self._home.sensors])
            reason = f"Withdrawn: it rested on a faulty sensor ({self._home.sensor_name(change.sensor)})."
            for series in self._tests.series.values():
                if self._measurer.days.share(faulty, series.latest.sensors) > 1 - series.criteria.coverage:
                    yield from self._withdraw(series, self._date(change.since), now, reason)
        self._faults = {}

    def _withdraw(self, series: MeasureSeries, since: date, now: int, reason: str) -> Iterator[Resolution]:
        episode = series.episode
        if since == date.min:
            self._start_afresh(series)
        else:
            series.withdraw(since)
        if episode and episode.told and not series.episode:
            yield Resolution(now, series.topic, reason)

    def _start_afresh(self, series: MeasureSeries) -> None:
        series.withdraw(date.min)
        if series.name == "routine":  # its values are distances from a shape that is no longer the usual one
            self._measurer.forget_routine(series.resident)

    def _clock_change(self, now: int) -> float:
        """By how many hours the clocks have lately gone forward."""
        zone = self._home.zone
        before, after = (local(moment, zone).utcoffset() or timedelta() for moment in (now - CLOCK_CHANGE_LAG, now))
        return (after - before).total_seconds() / HOUR

    def _date(self, moment: float) -> date:
        return local(moment, self._home.zone).date()
