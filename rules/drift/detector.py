"""Reviews each night at noon and each day at midnight, and heeds what caregivers answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import replace
from datetime import date, timedelta
from itertools import compress

import numpy as np

from ...home.alerts import CLOSING, Alert, Answer, FaultChange, Measure, Resolution
from ...home.beliefs import Hindsight
from ...home.clock import DAY, HOUR, TICK, at_local, local, tick_after
from ...home.config import Home
from ...home.day_parts import EVENING
from ...home.measures import MEASURES
from ...sensors.roles import Roles
from ..detector import Detector, Finding, Observation
from .config_changes import adapt_to, sensor_uses
from .mean_shift import Baseline, Shift
from .measure_tests import Announcement, MeasureTests
from .measurer import Measurements, Measurer
from .patterns import alerts as pattern_alerts
from .patterns.changes import PatternChanges, PatternUpdate
from .patterns.counts import DayCounts
from .period import MinuteLog, Period, Reading
from .priors import CLOCK_CHANGE_LAG, EXPECTED_FOR, FRESH, PATTERN_DAYS, PATTERNS_SHARE, WINDOWS
from .sensor_baselines import SensorBaselines
from .series import MeasureSeries
from .stored_form import DriftMemory, SeriesMemory
from .wording import MOST_EVIDENCE, describe_change, describe_return

SENSORS_CHANGED = "Withdrawn: the sensors behind it have changed."


class DriftDetector(Detector):
    def __init__(self, home: Home) -> None:
        self._home, self._roles = home, Roles(home)
        self._log: MinuteLog | None = None
        self._measurer = Measurer(self._roles)
        self._tests = MeasureTests(home.alerts.drift_alerts_per_month * (1 - PATTERNS_SHARE))
        self._patterns = PatternChanges(home)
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
            measurements = self._measurer.day(period)
            findings += self._record(measurements, now)
            findings += self._mine(period, now) if measurements.ordinary else ()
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
            stored.append(SeriesMemory(series.name, series.resident, *basis, *series.remember(), series.weeks))
        measuring = self._measurer.remember(keys)
        patterns = list(self._patterns.days), [replace(change) for change in self._patterns.changes]
        return DriftMemory(home.timezone, list(home.residents), sensor_uses(home), measuring, stored, *patterns)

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
            series.weeks = past.weeks
            if past.episode and past.episode.told and not past.episode.remind_on and (shift := series.ongoing()):
                standing.append(self._alert(series, shift, shift.baseline, self._measurer.days, now))
        self._patterns.days, self._patterns.changes = memory.day_counts, memory.pattern_changes
        return standing + [
            pattern_alerts.alert(self._home, each, each.after, now) for each in memory.pattern_changes if each.stands
        ]

    def _record(self, taken: Measurements, now: int) -> Iterator[Finding]:
        updated, slack, any_swapped = [], self._clock_change(now), taken.swapped.any()
        for reading, coverage, ordinary in taken.entries:
            series = self._tests.series_of(reading)
            share = taken.baselines.share(taken.swapped, reading.sensors) if any_swapped else 0
            if 1 - series.criteria.coverage < share < 1:  # other sensors give other figures
                yield from self._withdraw(series, date.min, now, SENSORS_CHANGED)
            elif ordinary and reading.value is not None:
                series.add(taken.day, reading, reading.value, slack if MEASURES[reading.name].unit == "clock" else 0)
                updated.append(series)
            figures = (reading.value, *((series.usual.low, series.usual.high) if series.usual else (None, None)))
            value, low, high = (figure if figure is None else round(float(figure), 2) for figure in figures)
            yield Measure(taken.day, reading.resident, reading.name, value, round(coverage, 2), low, high)
        for news in self._tests.judge(updated, taken.day, self._explained_by_a_pattern):
            yield from self._announce(news, taken.baselines, now)

    def _mine(self, day: Period, now: int) -> Iterator[Finding]:
        """A new pattern gives one alert at most: that of a measure if one tells the same, or else its own."""
        home, baselines = self._home, self._measurer.days
        for update in self._patterns.add(DayCounts.of(home, day)):
            yield from pattern_alerts.follow_up(home, update, day.day, now, SENSORS_CHANGED)
        clocks_changed = any(self._clock_change(now - ago) for ago in (0, PATTERN_DAYS * DAY))  # while it could show
        change = self._patterns.find(clocks_changed, self._tests.told)
        if not change:
            return
        telling = self._patterns.telling_measures(change) if change.told else []
        corroborated = (self._tests.corroborate(*measure, change.since, day.day) for measure in telling)
        announcements = next(filter(None, corroborated), [])
        leaning = any(self._tests.leans(*measure, change.since) for measure in telling)
        if leaning and not announcements and (day.day - change.since).days < max(WINDOWS) - 1:
            return
        keys = list(home.sensors)
        change.sensors = [keys[position] for position in baselines.busiest(np.isin(keys, change.sensors))]
        change.told &= not announcements
        self._patterns.changes.append(change)
        yield from pattern_alerts.first_days(home, change)
        for news in announcements:
            yield from self._announce(news, baselines, now)
        if change.told:
            yield pattern_alerts.alert(home, change, change.after, now)

    def _explained_by_a_pattern(self, series: MeasureSeries, shift: Shift) -> bool:
        since = series.episode.since if series.episode else shift.days[0].date
        return any(
            since - change.noticed <= FRESH
            and change.concerns(series.resident)
            and self._patterns.accounts_for(change, series.name, shift.direction)
            for change in self._patterns.changes
        )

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
        change = next(
            (each for each in self._patterns.changes if each.topic == answer.topic and not each.accepted), None
        )
        episode = series.episode if series else change
        if not episode or answer.kind not in CLOSING:
            return
        if answer.kind == "expected":
            episode.remind_on = self._date(answer.until) if answer.until else self._date(answer.time) + EXPECTED_FOR
        else:
            self._accept([series, *self._tests.followers(series)] if series else self._following_patterns())
            self._patterns.accept(episode.since, episode.noticed, answer.topic)
        yield Resolution(tick_after(answer.time), answer.topic or "", CLOSING[answer.kind])

    def _following_patterns(self) -> list[MeasureSeries]:
        """Those whose changes were not told of because a pattern's was."""
        untold = {series: series.ongoing() for series in self._tests.series.values() if not series.told}
        return [series for series, shift in untold.items() if shift and self._explained_by_a_pattern(series, shift)]

    def _accept(self, changed: Sequence[MeasureSeries]) -> None:
        for series in changed:
            series.accept()
            if series.name == "routine":
                self._start_afresh(series)

    def _disown_faulty_days(self, now: int) -> Iterator[Finding]:
        """A fault is found some time after it began. The days since then told of the sensor, not of the resident."""
        for change in self._faults.values():
            faulty = np.array([key == change.sensor for key in self._home.sensors])
            reason = f"Withdrawn: it rested on a faulty sensor ({self._home.sensor_name(change.sensor)})."
            for series in self._tests.series.values():
                if self._measurer.days.share(faulty, series.latest.sensors) > 1 - series.criteria.coverage:
                    yield from self._withdraw(series, self._date(change.since), now, reason)
            if change.fault == "silent" and self._roles.pillboxes[faulty].any():
                continue  # patterns take it for unopened
            for void in self._patterns.disown(change.sensor, self._date(change.since)):
                update = PatternUpdate(void, "withdrawn", {})
                yield from pattern_alerts.follow_up(self._home, update, self._date(now), now, reason)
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
        series.weeks = []
        if series.name == "routine":  # its values are distances from a shape that is no longer the usual one
            self._measurer.forget_routine(series.resident)

    def _clock_change(self, now: int) -> float:
        """By how many hours the clocks have lately gone forward."""
        zone = self._home.zone
        before, after = (local(moment, zone).utcoffset() or timedelta() for moment in (now - CLOCK_CHANGE_LAG, now))
        return (after - before).total_seconds() / HOUR

    def _date(self, moment: float) -> date:
        return local(moment, self._home.zone).date()
