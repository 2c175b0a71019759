"""Measures each night at noon and each day at midnight, and keeps what is fit to learn from."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from datetime import date, timedelta
from statistics import median

import numpy as np

from ...home.alerts import Alert, Answer, FaultChange, Measure, Resolution
from ...home.beliefs import Hindsight
from ...home.clock import DAY, HOUR, TICK, at_local, local, tick_after
from ...home.config import Home
from ...home.measures import MEASURES
from ..detector import Detector, Finding, Observation
from .day import measure_day
from .diary import Diary
from .drift import Drift, News
from .night import EVENING, Night
from .norms import MEMORY, Norms
from .roles import Roles
from .routine import Routine
from .stretch import Reading, Stretch
from .track import Track
from .wording import describe_change, describe_return

SHOWN, LEARNED = 0.5, 0.85  # the least coverage at which a value is shown, and at which it is learned from
EXPECTED_FOR = timedelta(days=28)  # unless the caregiver gives an end
CLOCK_CHANGE_LAG = 7 * DAY  # for so long, people may keep to the old clock
MOST_EVIDENCE = 3  # sensors named in a message


class Habits(Detector):
    def __init__(self, home: Home) -> None:
        self._home, self._roles = home, Roles(home)
        self._diary: Diary | None = None
        self._nights, self._days = Norms(self._roles), Norms(self._roles)
        self._drift = Drift(home.alerts.drift_alerts_per_month)
        self._routines: dict[str | None, Routine] = {}
        self._rests: deque[tuple[float, float]] = deque(maxlen=MEMORY)  # the household's bedtimes and risings
        self._night_owed = False  # someone was still in bed at noon
        self._absent: set[str] = set()  # residents who did not sleep at home last night
        self._faults: dict[str, FaultChange] = {}  # found since the last review

    def watch(self, observation: Observation) -> list[Finding]:
        page = Diary.of(observation, self._roles)
        self._diary = self._diary.followed_by(page) if self._diary else page
        for change in observation.faults:
            if change.fault not in (None, "unavailable"):  # which is known at once, and so is already in the coverage
                self._faults.setdefault(change.sensor, change)
        return [finding for answer in observation.answers for finding in self._heed(answer)]

    def review(self, hindsight: Hindsight) -> list[Finding]:
        if not self._diary:
            return []
        self._diary.revise(hindsight, self._roles)
        now, zone = hindsight.end, self._home.zone
        day = local(now - TICK, zone).date()
        noon = local(now, zone).date() == day
        findings: list[Finding] = list(self._disown_faulty_days(now))
        if noon or self._night_owed:
            night = Stretch(self._diary, self._roles, day, at_local(day - timedelta(days=1), EVENING, zone))
            findings += self._review_night(night, may_wait=noon)
        if not noon:
            findings += self._review_day(Stretch(self._diary, self._roles, day, at_local(day, 0, zone)))
        return findings

    def _review_night(self, stretch: Stretch, may_wait: bool) -> Iterator[Finding]:
        usual = (median(bed for bed, _ in self._rests), median(up for _, up in self._rests)) if self._rests else None
        night, empty = Night(stretch, usual), self._nights.is_empty(stretch)
        self._night_owed = may_wait and not (night.over or empty)
        if self._night_owed:
            return
        self._absent = night.absent
        ordinary = not self._nights.had_guests(stretch) and not empty
        whole_home = {
            reading.name: reading.value for reading in night.readings if reading.resident == self._roles.household
        }
        bed_time, wake_time = whole_home.get("bed_time"), whole_home.get("wake_time")
        if ordinary and bed_time is not None and wake_time is not None:
            self._rests.append((bed_time, wake_time))
        yield from self._record(stretch, night.readings, self._nights, empty, ordinary)

    def _review_day(self, stretch: Stretch) -> Iterator[Finding]:
        roles, empty = self._roles, self._days.is_empty(stretch)
        ordinary = not self._days.had_guests(stretch) and not empty
        readings = list(measure_day(stretch))
        for movement in [reading for reading in readings if reading.name == "movement"]:
            routine = self._routines.setdefault(movement.resident, Routine(movement.resident, movement.inferred))
            whole = not self._absent and self._days.coverage(roles.stirring, stretch.seen) >= LEARNED
            readings.append(routine.measure(stretch, learn=ordinary and whole))
        yield from self._record(stretch, readings, self._days, empty, ordinary)

    def _record(
        self, stretch: Stretch, readings: Iterable[Reading], norms: Norms, empty: bool, ordinary: bool
    ) -> Iterator[Finding]:
        now, updated = stretch.diary.end, []
        slack = self._clock_change(now)
        for reading in readings:
            track, coverage = self._drift.track(reading), norms.coverage(reading.sensors, stretch.seen)
            gone = empty or reading.resident in self._absent
            value = None if coverage < SHOWN or (gone and reading.name != "time_out") else reading.value
            # With one resident away, the household's figures and any share of them are not the usual ones either.
            short_handed = bool(self._absent) and (reading.resident is None or reading.inferred)
            if value is not None and ordinary and coverage >= LEARNED and not (gone or short_handed):
                clock = MEASURES[reading.name].unit == "clock"
                track.add(stretch.day, reading._replace(slack=slack) if clock else reading, value)
                updated.append(track)
            figures = (value, track.usual.low, track.usual.high) if track.usual else (value, None, None)
            value, low, high = (figure if figure is None else round(float(figure), 2) for figure in figures)
            yield Measure(stretch.day, reading.resident, reading.name, value, round(coverage, 2), low, high)
        if ordinary and not self._absent:
            norms.learn(stretch)
        for news in self._drift.judge(updated, stretch.day):
            yield from self._announce(news, norms, now)

    def _announce(self, news: News, norms: Norms, now: int) -> Iterator[Finding]:
        track, shift = news
        if shift is None or track.usual is None:
            yield Resolution(now, track.topic, describe_return(self._home, track))
            return
        if track.usual is not shift.baseline:
            yield Resolution(now, track.topic)  # makes way for the word that it has gone further
        keys = list(self._home.sensors)
        evidence = tuple(keys[position] for position in norms.busiest(track.latest.sensors)[:MOST_EVIDENCE])
        message = describe_change(self._home, track, shift, track.usual, evidence)
        yield Alert(now, track.topic, "drift", "notice", message, track.resident, track.name, shift.direction, evidence)

    def _heed(self, answer: Answer) -> Iterator[Resolution]:
        track = next((track for track in self._drift.tracks.values() if track.topic == answer.topic), None)
        if not track or not track.episode or answer.kind not in ("expected", "new_normal"):
            return
        if answer.kind == "expected":
            until = self._date(answer.until) if answer.until else self._date(answer.time) + EXPECTED_FOR
            track.episode.remind_on = until
        else:
            for changed in [track, *self._drift.followers(track)]:
                self._accept(changed)
        yield Resolution(tick_after(answer.time), track.topic)

    def _accept(self, track: Track) -> None:
        track.accept()
        if track.name == "routine":  # its values are distances from the old shape, so both start afresh
            track.withdraw(date.min)
            self._routines.pop(track.resident, None)

    def _disown_faulty_days(self, now: int) -> Iterator[Resolution]:
        """A fault is found some time after it began. The days since then told of the sensor, not of the resident."""
        keys = np.array(list(self._home.sensors))
        for change in self._faults.values():
            sound = (keys != change.sensor).astype(np.float64)
            for track in self._drift.tracks.values():
                if self._days.coverage(track.latest.sensors, sound) < LEARNED:
                    episode = track.episode
                    track.withdraw(self._date(change.since))
                    if episode and episode.told and not track.episode:
                        sensor = self._home.sensor_name(change.sensor)
                        yield Resolution(now, track.topic, f"Withdrawn: it rested on a faulty sensor ({sensor}).")
        self._faults = {}

    def _clock_change(self, now: int) -> float:
        """By how many hours the clocks have lately gone forward."""
        zone = self._home.zone
        before, after = (local(moment, zone).utcoffset() or timedelta() for moment in (now - CLOCK_CHANGE_LAG, now))
        return (after - before).total_seconds() / HOUR

    def _date(self, moment: float) -> date:
        return local(moment, self._home.zone).date()
