"""Reviews each night at noon and each day at midnight, and heeds what caregivers answer."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from datetime import date, timedelta
from itertools import compress

import numpy as np

from ...home.alerts import Alert, Answer, FaultChange, Measure, Resolution
from ...home.beliefs import Hindsight
from ...home.clock import DAY, HOUR, TICK, at_local, local, tick_after
from ...home.config import Home
from ...home.day_parts import EVENING
from ...home.measures import MEASURES
from ...sensors.roles import Roles
from ..detector import Detector, Finding, Observation
from .carrying_over import carry_over, sensor_uses
from .diary import Diary
from .drift import Drift, News
from .measuring import Measuring, Sheet
from .memory import HabitsMemory, TrackMemory
from .norms import Norms
from .shift import Baseline, Shift
from .stretch import Reading, Stretch
from .track import Track
from .wording import describe_change, describe_return

EXPECTED_FOR = timedelta(days=28)  # unless the caregiver gives an end
CLOCK_CHANGE_LAG = 7 * DAY  # for so long, people may keep to the old clock
MOST_EVIDENCE = 3  # sensors named in a message


class Habits(Detector):
    def __init__(self, home: Home) -> None:
        self._home, self._roles = home, Roles(home)
        self._diary: Diary | None = None
        self._measuring = Measuring(self._roles)
        self._drift = Drift(home.alerts.drift_alerts_per_month)
        self._night_owed = False  # someone was still in bed at noon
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
        day = self._date(now - TICK)
        noon = self._date(now) == day
        findings: list[Finding] = list(self._disown_faulty_days(now))
        if noon or self._night_owed:
            evening = at_local(day - timedelta(days=1), EVENING, zone)
            sheet = self._measuring.night(Stretch(self._diary, self._roles, day, evening), may_wait=noon)
            self._night_owed = sheet is None
            findings += self._record(sheet, now) if sheet else ()
        if not noon:
            stretch = Stretch(self._diary, self._roles, day, at_local(day, 0, zone))
            findings += self._record(self._measuring.day(stretch), now)
        return findings

    def amend(self, corrected: Sequence[Measure], now: int) -> Iterator[Resolution]:
        """Takes in what corrections have made of past days, and withdraws the alerts that rested on the old values."""
        for track in self._drift.tracks.values():
            own = (each for each in corrected if (each.name, each.resident) == (track.name, track.resident))
            was_told = track.told
            track.amend({each.day: each.value for each in own if each.value is not None})
            if was_told and not track.episode:
                yield Resolution(now, track.topic, "Withdrawn: the days behind it have been corrected.")

    def remember(self) -> HabitsMemory:
        home, keys, tracks = self._home, list(self._home.sensors), []
        for track in self._drift.tracks.values():
            latest = track.latest
            basis = list(compress(keys, latest.sensors)), latest.inferred, latest.people, latest.detail
            tracks.append(TrackMemory(track.name, track.resident, *basis, *track.remember()))
        measuring = self._measuring.remember(keys)
        return HabitsMemory(home.timezone, list(home.residents), sensor_uses(home), measuring, tracks)

    def recall(self, memory: HabitsMemory, now: int) -> list[Alert]:
        """Replaces what has been learned. Returns the alerts that stand: told of, and not yet answered."""
        memory, keys, standing = carry_over(memory, self._home), list(self._home.sensors), []
        self._measuring.recall(keys, memory.measuring)
        self._drift.tracks.clear()
        for past in memory.tracks:
            sensors = np.isin(keys, past.sensors)
            track = self._drift.track(
                Reading(past.measure, past.resident, None, sensors, None, past.inferred, past.people, past.detail)
            )
            track.recall(past.days, past.reference, past.episode)
            if past.episode and past.episode.told and not past.episode.remind_on and (shift := track.ongoing()):
                standing.append(self._alert(track, shift, shift.baseline, self._measuring.days, now))
        return standing

    def _record(self, sheet: Sheet, now: int) -> Iterator[Finding]:
        updated, slack = [], self._clock_change(now)
        for reading, coverage, ordinary in sheet.entries:
            track = self._drift.track(reading)
            share = sheet.norms.share(sheet.swapped, reading.sensors) if sheet.swapped.any() else 0
            if 1 - track.concern.coverage < share < 1:  # other sensors give other figures
                yield from self._withdraw(track, date.min, now, "Withdrawn: the sensors behind it have changed.")
            elif ordinary and reading.value is not None:
                track.add(sheet.day, reading, reading.value, slack if MEASURES[reading.name].unit == "clock" else 0)
                updated.append(track)
            figures = (reading.value, *((track.usual.low, track.usual.high) if track.usual else (None, None)))
            value, low, high = (figure if figure is None else round(float(figure), 2) for figure in figures)
            yield Measure(sheet.day, reading.resident, reading.name, value, round(coverage, 2), low, high)
        for news in self._drift.judge(updated, sheet.day):
            yield from self._announce(news, sheet.norms, now)

    def _announce(self, news: News, norms: Norms, now: int) -> Iterator[Finding]:
        track, shift = news
        if shift is None or track.usual is None:
            yield Resolution(now, track.topic, describe_return(self._home, track))
            return
        if track.usual is not shift.baseline:
            yield Resolution(now, track.topic, "It has gone further since.")
        yield self._alert(track, shift, track.usual, norms, now)

    def _alert(self, track: Track, shift: Shift, usual: Baseline, norms: Norms, now: int) -> Alert:
        keys = list(self._home.sensors)
        evidence = tuple(keys[position] for position in norms.busiest(track.latest.sensors)[:MOST_EVIDENCE])
        message = describe_change(self._home, track, shift, usual, evidence)
        about = track.resident, track.name, shift.direction, evidence
        since = at_local(shift.days[0].date, 0, self._home.zone)
        return Alert(now, track.topic, "drift", "notice", message, *about, since=since)

    def _heed(self, answer: Answer) -> Iterator[Resolution]:
        track = next((track for track in self._drift.tracks.values() if track.topic == answer.topic), None)
        if not track or not track.episode or answer.kind not in ("expected", "new_normal"):
            return
        if answer.kind == "expected":
            until = self._date(answer.until) if answer.until else self._date(answer.time) + EXPECTED_FOR
            track.episode.remind_on = until
        else:
            for changed in [track, *self._drift.followers(track)]:
                changed.accept()
                if changed.name == "routine":
                    self._start_afresh(changed)
        yield Resolution(tick_after(answer.time), track.topic)

    def _disown_faulty_days(self, now: int) -> Iterator[Resolution]:
        """A fault is found some time after it began. The days since then told of the sensor, not of the resident."""
        for change in self._faults.values():
            faulty = np.array([key == change.sensor for key in self._home.sensors])
            reason = f"Withdrawn: it rested on a faulty sensor ({self._home.sensor_name(change.sensor)})."
            for track in self._drift.tracks.values():
                if self._measuring.days.share(faulty, track.latest.sensors) > 1 - track.concern.coverage:
                    yield from self._withdraw(track, self._date(change.since), now, reason)
        self._faults = {}

    def _withdraw(self, track: Track, since: date, now: int, reason: str) -> Iterator[Resolution]:
        episode = track.episode
        if since == date.min:
            self._start_afresh(track)
        else:
            track.withdraw(since)
        if episode and episode.told and not track.episode:
            yield Resolution(now, track.topic, reason)

    def _start_afresh(self, track: Track) -> None:
        track.withdraw(date.min)
        if track.name == "routine":  # its values are distances from a shape that is no longer the usual one
            self._measuring.forget_routine(track.resident)

    def _clock_change(self, now: int) -> float:
        """By how many hours the clocks have lately gone forward."""
        zone = self._home.zone
        before, after = (local(moment, zone).utcoffset() or timedelta() for moment in (now - CLOCK_CHANGE_LAG, now))
        return (after - before).total_seconds() / HOUR

    def _date(self, moment: float) -> date:
        return local(moment, self._home.zone).date()
